"""A patient's value against a criterion's threshold, with a small table of units."""

import math
import operator
import re
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from clinagent.records.numbers import find_numbers, in_digits
from clinagent.records.units import DAYS, unit_after
from clinagent.records.words import has_phrase


class Quantity(NamedTuple):
    number: float
    unit: str


_OPERATORS: dict[str, Callable[[float, float], bool]] = {
    **dict.fromkeys(["<=", "≤"], operator.le),
    **dict.fromkeys([">=", "≥"], operator.ge),
    **dict.fromkeys(["=", "=="], operator.eq),
    "<": operator.lt,
    ">": operator.gt,
    "!=": operator.ne,
}
_PREFIXES = {"": 1, "m": 1e-3, "u": 1e-6, "mc": 1e-6, "n": 1e-9, "p": 1e-12}
_LITRES = {"l": 1, "dl": 0.1, "ml": 1e-3, "ul": 1e-6, "mcl": 1e-6, "mm3": 1e-6}
_COUNTS = {"": 1, "cells": 1, "k": 1e3, "103": 1e3, "106": 1e6, "109": 1e9, "1012": 1e12}
_WORDS = {
    "micro": "u",
    "μ": "u",
    "milli": "m",
    "nano": "n",
    "pico": "p",
    "deci": "d",
    "grams": "g",
    "gram": "g",
    "moles": "mol",
    "liter": "l",
    "litre": "l",
    "degrees": "°",
    "celsius": "c",
    "fahrenheit": "f",
    " per ": "/",
    "⁄": "/",
}
# Grams in a mole, for analytes that are reported both ways.
_MOLAR_MASS = {
    "creatinine": 113.12,
    "glucose": 180.16,
    "bilirubin": 584.66,
    "cholesterol": 386.65,
    "LDL": 386.65,
    "HDL": 386.65,
    "triglycerides": 885.7,
    "calcium": 40.08,
    "uric acid": 168.11,
}


def read(number: str, unit: str) -> Quantity | None:
    """None if there is no lone number. A unit may have been written with it."""
    number = number.strip().replace("−", "-")
    found = find_numbers(number)
    if not found or not found[0].values or found[0].is_in_a_name:
        return None
    before, _, after = number.partition(found[0].text)
    sign = -1 if before.strip() == "-" else 1
    return Quantity(sign * found[0].values[0], unit or after.strip())


def numbers_in(text: str) -> set[float]:
    """Every reading of every number, without its sign."""
    return {
        amount.value
        for number in find_numbers(in_digits(text))
        for each in (number, *number.parts)
        for amount in each.amounts
    }


def stands_in(quantity: Quantity, text: str) -> bool:
    """Whether the text has the number, and not only with some other unit after it."""
    text, at, claimed = in_digits(text), 0, _size(quantity.unit)
    for number in find_numbers(text):
        at = text.find(number.text, at) + len(number.text)
        if abs(quantity.number) in numbers_in(number.text) | numbers_in(number.text.rstrip("k")):
            following = next(iter(text[at:].split()), "").rstrip(".,;:)")
            # The letter in "72F" or "58M" is no unit.
            written = _size(following) if following[1:] else None
            if not (written and claimed) or _is_same(written, claimed):
                return True
    return False


def compare(value: Quantity, op: str, threshold: Quantity, about: str) -> bool | None:
    """None if the units cannot be brought together. `about` names the analyte."""
    test, number = _OPERATORS.get(op.strip()), _converted(value, threshold.unit, about)
    if test is None or number is None:
        return None
    is_equal = math.isclose(number, threshold.number)
    return test(threshold.number if is_equal else number, threshold.number)


def _converted(value: Quantity, unit: str, about: str) -> float | None:
    # Notes seldom give a unit: "eGFR 38".
    if not value.unit or not unit or _spelt(value.unit) == _spelt(unit):
        return value.number
    given, wanted = _size(value.unit), _size(unit)
    if not given or not wanted:
        return None
    number = value.number * given[1] / wanted[1]
    if given[0] == wanted[0]:
        return number
    if {given[0], wanted[0]} == {"°C", "°F"}:
        return number * 1.8 + 32 if given[0] == "°C" else (number - 32) / 1.8
    masses = {mass for name, mass in _MOLAR_MASS.items() if has_phrase(about, name)}
    if {given[0], wanted[0]} != {"g/L", "mol/L"} or len(masses) != 1:
        return None
    return number / masses.pop() if given[0] == "g/L" else number * masses.pop()


def _is_same(one: tuple[str, float], other: tuple[str, float]) -> bool:
    return one[0] == other[0] and math.isclose(one[1], other[1])


def _size(unit: str) -> tuple[str, float] | None:
    """What the unit measures, and how large it is."""
    if size := _sizes().get(_spelt(unit)):
        return size
    usual, end = unit_after(unit, 0)
    is_whole = unit[end:].strip(" -") in ("", "old", "of age")
    return _sizes().get(_spelt(usual)) if usual and is_whole else None


def _spelt(unit: str) -> str:
    """One spelling: "× 10^9/L" and UCUM's "10*9/L" are both "109/l"."""
    text = unicodedata.normalize("NFKC", unit).lower()
    for word, short in _WORDS.items():
        text = text.replace(word, short)
    return re.sub(r"^[x×](?=10)|(?<=10)e|[{}\[\]()^*_]", "", "".join(text.split()))


@cache
def _sizes() -> dict[str, tuple[str, float]]:
    sizes: dict[str, tuple[str, float]] = {name: ("time", days) for name, days in DAYS.items()}
    for volume, litres in _LITRES.items():
        for prefix, part in _PREFIXES.items():
            sizes[f"{prefix}g/{volume}"] = "g/L", part / litres
            sizes[f"{prefix}mol/{volume}"] = "mol/L", part / litres
            sizes[f"{prefix}u/{volume}"] = sizes[f"{prefix}iu/{volume}"] = "U/L", part / litres
        sizes |= {f"{name}/{volume}": ("/L", count / litres) for name, count in _COUNTS.items()}
    sizes |= {f"{prefix}g": ("mass", part) for prefix, part in _PREFIXES.items()}
    sizes |= {"kg": ("mass", 1e3), "lb": ("mass", 453.59237), "lbav": ("mass", 453.59237)}
    sizes |= {"mm": ("length", 1e-3), "cm": ("length", 0.01), "m": ("length", 1)}
    sizes |= {"ml": ("volume", 1e-3), "l": ("volume", 1), "mmhg": ("pressure", 1)}
    sizes |= dict.fromkeys(["%", "percentage", "percentage%"], ("%", 1))
    sizes |= dict.fromkeys(["bpm", "/min", "beats/min", "beats/minute"], ("rate", 1))
    # Criteria and notes both write an eGFR with and without its body surface.
    surfaces = ["", "/1.73", "/1.73m2", "/1,73m2"]
    sizes |= dict.fromkeys(["c", "°c", "cel"], ("°C", 1))
    sizes |= dict.fromkeys(["f", "°f", "degf"], ("°F", 1))
    return sizes | {f"ml/min{surface}": ("clearance", 1) for surface in surfaces}
