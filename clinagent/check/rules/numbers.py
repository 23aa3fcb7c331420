"""Finding the figures in a sentence."""

import re
from dataclasses import replace
from itertools import pairwise

from clinagent.check.rules.dates import IN_DIGITS, find_dates
from clinagent.check.rules.figure import Figure, Hedge
from clinagent.check.rules.names import is_in_a_name
from clinagent.check.rules.roles import REACH, with_role
from clinagent.records.numbers import Number, find_numbers, in_digits
from clinagent.records.units import unit_after

# "One" is mostly a pronoun, so it is a figure only before these words.
_COUNTED_ONE = re.compile(
    r"\bone(?=[ \-](?:\w+ )?(?:patient|participant|person|subject|death|case|event|site|arm|year"
    r"|month|week|day|died|per ?cent)\b| (?:vs|versus|of \d|on placebo|in each|in the))",
    re.IGNORECASE,
)
# A dash straight after a number makes a range; anywhere else it is a minus sign.
_MINUS = re.compile(r"(?:^|[\s(\[=,;:/]|[\d%][-–])[-–]$")
_HEDGE_WORDS: dict[Hedge, str] = {
    "nearly": r"\b(?:nearly|almost|just (?:under|below|short of)"
    r"|slightly (?:under|less than|fewer than))",
    "just over": r"\b(?:just|slightly|a little) (?:over|above|more than)",
    "about": r"\b(?:about|around|roughly|approximately|approx\.|some|close to|circa)|[~≈]",
    "more than": r"\b(?:(?<!no )(?:more|greater|older) than|over|above|at least"
    r"|exceed(?:ing|ed))|[>≥]|>=",
    "less than": r"\b(?:(?:less|fewer|younger) than|under|below|at most|up to|no more than)"
    r"|[<≤]|<=",
}
_HEDGES = {hedge: re.compile(rf"(?:{words})$", re.I) for hedge, words in _HEDGE_WORDS.items()}
_PAIRED = re.compile(r" *(?:vs?\.?|versus|and|to|or|[-–]) *\+?")
_PLAIN_SIGNS = str.maketrans("\u00a0\u2009\u202f*\\`−＜＞＝", "      -<>=")


def find_figures(text: str) -> list[Figure]:
    """The figures in reading order. Dates are left to `find_dates`, and names are left out."""
    dates = find_dates(text)
    text = IN_DIGITS.sub(lambda date: "_" * len(date[0]), text)
    for when in dates:
        text = text[: when.start] + "_" * len(when.text) + text[when.end :]
    figures: list[Figure] = []
    taken = end = 0
    for number in find_numbers(text):
        start = text.index(number.text, end)
        end = start + len(number.text.rstrip(" %"))
        if start >= taken and (figure := _read(number, text, start, end)):
            unit, taken = unit_after(text, end)
            figures.append(with_role(replace(figure, unit=unit), figures, text))
    return _with_shared_units(figures, text)


def plain_digits(text: str) -> str:
    """The text with number words as digits, and journals' signs as plain ones."""
    text = _COUNTED_ONE.sub("1", in_digits(text, above=1))
    return re.sub(r"(?<=\d)·(?=\d)", ".", text).translate(_PLAIN_SIGNS)


def _read(number: Number, text: str, start: int, end: int) -> Figure | None:
    before, after = text[max(0, start - REACH) : start], text[end : end + REACH]
    if number.parts or not number.amounts or number.is_in_a_name:
        return None
    if is_in_a_name(text[start:end], before, after):
        return None
    value, step = number.amounts[0].value, number.amounts[0].step
    if _MINUS.search(before):
        value, start, before = -value, start - 1, before[:-1]
    return Figure(text[start:end], start, end, value, step, hedge=_hedge(before))


def _hedge(before: str) -> Hedge:
    lead = before.rstrip(" +")[-24:]
    return next((hedge for hedge, words in _HEDGES.items() if words.search(lead)), "")


def _with_shared_units(figures: list[Figure], text: str) -> list[Figure]:
    """In "4.8 vs 1.5 months", the unit is that of both."""
    shared = list(figures)
    for later, earlier in pairwise(reversed(range(len(shared)))):
        figure, following = shared[earlier], shared[later]
        alike = figure.role in (following.role, "lower")
        if alike and not figure.unit and _PAIRED.fullmatch(text, figure.end, following.start):
            shared[earlier] = replace(figure, unit=following.unit)
    return shared
