"""The closed list of ways in which a figure may differ from the lines that it rests on."""

import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, permutations
from typing import TypeVar

from clinagent.facts.fact import Fact
from clinagent.records.numbers import Amount, Number, find_numbers
from clinagent.records.units import DAYS, unit_after
from clinagent.records.words import has_phrase, stems

T = TypeVar("T")

# How far from the truth a round number may be: "about 6,000", and "more than 5,000".
NEAR = 0.05
BOUND = 0.2
# Pairs grow with the square of a line's numbers, and subsets faster still.
MOST_PAIRED = 30
MOST_SUMMED = 8

# No effect, and the usual levels of significance: "the interval includes 1", "p < 0.05".
_CONVENTIONS = (0, 1, 0.05, 0.01, 0.001, 0.0001)
_PER_TIME = ("per year", "per patient year", "per person year")
_TIME = "|".join(DAYS)
_AMOUNT = re.compile(r"\d+(?:\.\d+)?")
_TIME_POINT = re.compile(rf"({_TIME})s? (\d+)", re.IGNORECASE)
_METRIC = r"(?:[kmµμn]?g|mcg|m?l|lit(?:er|re)s?|k?m|met(?:er|re)s?)\b"
_MEASURED = re.compile(rf"(\d+(?:\.\d+)?) ?{_METRIC}", re.IGNORECASE)
_DATE = re.compile(r"\b((?:19|20)\d\d)-(\d\d)(?:-(\d\d))?")


class Quantities:
    """Values that a figure may be a way of writing."""

    def __init__(self, values: Iterable[float]) -> None:
        self._values = sorted({abs(value) for value in values})

    def hold(self, figure: Number, leeway: float = NEAR) -> bool:
        if any(self._hold(amount, leeway) for amount in figure.amounts):
            return True
        return bool(figure.parts) and all(self.hold(part, leeway) for part in figure.parts)

    def _hold(self, amount: Amount, leeway: float) -> bool:
        reach = reach_of(amount, leeway)
        at = bisect_left(self._values, amount.value - reach)
        return at < len(self._values) and self._values[at] <= amount.value + reach


def reach_of(amount: Amount, leeway: float = NEAR) -> float:
    """How far a value may lie from it. Of 6,000 only the 6 may be meant; 5,988 means itself."""
    digits = f"{amount.value:.0f}" if amount.step >= 1 and amount.value else ""
    zeros = len(digits) - len(digits.rstrip("0"))
    loosely = min(0.999 * 10.0**zeros, leeway * amount.value) if zeros else 0
    return max(amount.step / 2 * (1 + 1e-6), loosely)


def stated(facts: Iterable[Fact]) -> Iterator[float]:
    return (value for fact in facts for number in fact.numbers for value in number.values)


def derived(facts: Sequence[Fact]) -> Iterator[float]:
    """All that may be worked out from these lines."""
    for fact in facts:
        worked_out = _from_estimate if fact.kind == "estimate" else _from_words
        own = [*(_from_row(fact) if fact.values else worked_out(fact)), *_from_dates(fact)]
        yield from own
        yield from _in_other_units(fact, own)
        if fact.kind in ("analysis", "passage", "estimate"):
            yield from _CONVENTIONS
    yield from _across(facts[:MOST_PAIRED])


def totals(facts: Sequence[Fact]) -> Iterator[float]:
    """Sums of two counts that may share people. They confirm nothing, and are not invented."""
    alike: dict[str, list[float]] = defaultdict(list)
    for fact in facts[:MOST_PAIRED]:
        if fact.kind == "passage":
            alike[fact.words] += _by_kind([fact])[1]
        elif fact.kind == "outcome" and fact.unit == "people":
            for value in fact.values:
                alike[value.group] += filter(None, [value.number, value.out_of])
    return (sum(pair) for counts in alike.values() for pair in combinations(counts, 2))


def _from_row(fact: Fact) -> Iterator[float]:
    values = [(v.number, v.out_of) for v in fact.values[:MOST_PAIRED] if v.number is not None]
    numbers = [number for number, _ in values]
    yield from _compared(numbers)
    if fact.are_apart and fact.unit != "trials":
        yield from map(sum, _subsets([size for _, size in values if size]))
    if fact.unit in ("people", "trials"):
        counts = [(number, size) for number, size in values if size]
        yield from (size - number for number, size in counts)
        yield 1000  # as in "164 per 1,000"
        yield from _from_percentages([100 * number / size for number, size in counts])
        # A row may give its own denominator, as in "Day 729 (n=1187)".
        sizes = [size for named in find_numbers(fact.words) for size in named.values]
        yield from (100 * number / size for number in numbers for size in sizes if size > number)
        for some in _subsets(counts) if fact.can_be_summed else ():
            total = sum(number for number, _ in some)
            size = some[0][1] if fact.unit == "trials" else sum(size for _, size in some)
            yield from (total, size - total, 100 * total / size, 100 - 100 * total / size)
    elif re.search("percent|%|proportion|probability|per 100", fact.unit, re.IGNORECASE):
        are_risks = not _is_of_rates(fact.unit)
        yield from _from_percentages(numbers, are_risks)
        yield from _from_percentages([100 * n for n in numbers if abs(n) <= 1], are_risks)
        yield from (number * size / 100 for number, size in values if size)


def _from_words(fact: Fact) -> Iterator[float]:
    """A sentence does not say which of its numbers belong together, so any two alike may."""
    percentages, others = _by_kind([fact])
    yield from _from_percentages(percentages, _may_give_risks(fact))
    yield from (100 * value for value in others if 0 < value < 1)
    yield from (100 * (1 - value) for value in others if 0 < value < 10)
    if fact.kind != "analysis":
        yield from _compared(others)
        yield from (
            100 * part / whole for part, whole in permutations(others, 2) if 0 < part < whole
        )


def _from_estimate(fact: Fact) -> Iterator[float]:
    """A ratio as a percentage, and "per 100" as per 1,000. Its line states any number needed."""
    values = [value for n in find_numbers(fact.body) if not n.is_percent for value in n.values]
    if has_phrase(fact.body, "per 100"):
        yield from (10 * value for value in values)
    else:
        yield from (share for v in values if 0 < v < 10 for share in (100 * v, 100 * (1 - v)))


def _may_give_risks(fact: Fact) -> bool:
    """An analysis's percentages are its level of confidence and the like."""
    return fact.kind != "analysis" and not any(has_phrase(fact.body, per) for per in _PER_TIME)


def _is_of_rates(unit: str) -> bool:
    return not stems(unit).isdisjoint([*DAYS, "yr", "yrs", "py"]) and (
        "/" in unit or has_phrase(unit, "per")
    )


def _across(facts: Sequence[Fact]) -> Iterator[float]:
    """One group in two rows of a table, the sizes of trials, and counts from two sentences."""
    columns: dict[tuple[str, str, str], list[float]] = defaultdict(list)
    for fact in facts:
        for value in fact.values:
            if value.number is not None:
                columns[fact.kind, fact.heading, value.group].append(value.number)
    for column in columns.values():
        yield from _compared(column)
    yield from map(sum, _subsets(columns["identity", "", ""]))
    sentences = [fact for fact in facts if fact.kind in ("passage", "count", "computed")]
    percentages, others = _by_kind(sentences)
    yield from _from_percentages(percentages, all(map(_may_give_risks, sentences)))
    yield from _compared(_by_kind([fact for fact in facts if fact.kind == "count"])[1])
    # Among more than two sentences, some pair of measurements gives almost any percentage.
    parts = [value for value in others if value.is_integer() or len(sentences) == 2]
    yield from (100 * part / whole for part, whole in permutations(parts, 2) if 0 < part < whole)


def _from_percentages(percentages: Sequence[float], are_risks: bool = True) -> Iterator[float]:
    """Remainders, differences (per 1,000 too), and of risks the number needed to treat or harm."""
    yield from percentages
    yield from (100 - share for share in percentages)
    for shares in (percentages, [round(share, 1) for share in percentages]):
        yield from _compared(shares)
        for first, second in combinations(shares, 2):
            if gap := abs(first - second):
                yield 10 * gap
                yield from (100 / gap, math.ceil(100 / gap)) if are_risks else ()


def _compared(values: Sequence[float]) -> Iterator[float]:
    for first, second in permutations(values, 2):
        yield first - second
        if second:
            yield from (first / second, 100 * (first / second - 1))


def _from_dates(fact: Fact) -> Iterator[float]:
    """The months and the years between them."""
    found = _DATE.findall(fact.body)[:MOST_SUMMED]
    months = [12 * int(year) + int(month) + int(day or 15) / 30.4 for year, month, day in found]
    for first, second in combinations(months, 2):
        yield from (second - first, (second - first) / 12)


def _in_other_units(fact: Fact, worked_out: Sequence[float]) -> Iterator[float]:
    text = fact.text
    amounts = [(float(n[0]), unit_after(text, n.end())[0]) for n in _AMOUNT.finditer(text)]
    times = [(amount, unit) for amount, unit in amounts if unit in DAYS]
    times += [(float(amount), unit) for unit, amount in _TIME_POINT.findall(text)]
    sizes = [float(size) for size in _MEASURED.findall(text)]
    if unit := re.match(_TIME, fact.unit, re.IGNORECASE):
        times += [(value, unit[0]) for value in chain(stated([fact]), worked_out)]
    elif re.match(_METRIC, fact.unit, re.IGNORECASE):
        sizes += chain(stated([fact]), worked_out)
    yield from (value * DAYS[u.lower()] / days for value, u in times for days in DAYS.values())
    yield from (size * factor for size in sizes for factor in (1000, 0.001))


def _by_kind(facts: Sequence[Fact]) -> tuple[list[float], list[float]]:
    """The percentages of these lines, and their other numbers."""
    numbers = [number for fact in facts for number in fact.numbers if not number.is_in_a_name]
    percentages, others = (
        list(dict.fromkeys(v for n in numbers if n.is_percent is wanted for v in n.values))
        for wanted in (True, False)
    )
    return percentages[:MOST_PAIRED], others[:MOST_PAIRED]


def _subsets(items: Sequence[T]) -> Iterator[Sequence[T]]:
    """Any two or more of a few. Of many, any two, and any run."""
    sizes = range(2, len(items) + 1) if len(items) <= MOST_SUMMED else [2]
    yield from (some for size in sizes for some in combinations(items, size))
    yield from (items[start : end + 1] for start, end in combinations(range(len(items)), 2))
