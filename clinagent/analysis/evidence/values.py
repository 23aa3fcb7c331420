"""What the arms' own values are: people with an event, means, or something that cannot be used."""

from collections.abc import Sequence
from math import sqrt
from typing import Literal

from clinagent.analysis.evidence.options import Option
from clinagent.analysis.evidence.request import RefusedError
from clinagent.analysis.evidence.wording import names_sizes
from clinagent.analysis.pooling.effects import Mean
from clinagent.analysis.pooling.methods import t_of
from clinagent.records.numbers import find_numbers, posted_number
from clinagent.records.results import Measure, Measurement
from clinagent.records.units import TIME_UNITS, unit_after
from clinagent.records.words import stems, tokens

Kind = Literal["people", "percent", "proportion", "rate", "events", "mean", "time", "other"]

NO_VALUE = "An arm's value is not given, which is not zero"
_PEOPLE = stems("participant subject patient people person responder men women children")
_PERCENT = stems("percent percentage")
_PER_TIME = stems("year yr yrs py month week day")
_MODELLED = stems("kaplan km adjusted estimated cumulative probability")
_SCALE = stems("scale score point")


def kind_of(outcome: Measure) -> Kind:
    unit, statistic = stems(outcome.unit), outcome.statistic
    is_percent = "%" in outcome.unit or bool(unit & _PERCENT)
    if statistic == "Count of participants":
        return "people"
    if statistic in ("Mean", "Least squares mean"):
        return "mean"
    if statistic == "Median" and unit & set(TIME_UNITS):
        return "time"
    if statistic != "Number":
        return "other"
    if unit & _PER_TIME:
        return "rate" if "per" in unit or "/" in outcome.unit else "other"
    if unit & _PEOPLE and (is_percent or "proportion" in unit):
        return "percent" if is_percent else "proportion"
    if "event" in unit and not is_percent:
        return "people" if unit & _PEOPLE and "with" in tokens(outcome.unit) else "events"
    return "people" if unit & _PEOPLE and "per" not in unit and "/" not in outcome.unit else "other"


def posted(option: Option, group: str) -> Measurement:
    assert option.outcome
    return next(m for m in option.outcome.measurements if (m.group, m.row) == (group, option.row))


def people(option: Option, groups: Sequence[str]) -> tuple[int, int]:
    """Those with the event, and those at risk."""
    at_risk = sum(option.sizes[group] for group in groups)
    if not option.outcome:
        affected = [option.rates[group].affected for group in groups]
        if None in affected:
            raise RefusedError(NO_VALUE)
        events = sum(filter(None, affected))
    else:
        _require_people(option, option.outcome)
        events = sum(_events(posted(option, group), kind_of(option.outcome)) for group in groups)
    if not 0 <= events <= at_risk:
        raise RefusedError("More events than people are posted")
    return events, at_risk


def mean(option: Option, groups: Sequence[str]) -> Mean:
    assert option.outcome
    arms = [_mean(posted(option, group), option.outcome) for group in groups]
    return Mean.merged(arms) if arms[1:] else arms[0]


def unit_of(outcome: Measure) -> str:
    """In one spelling, so that only means of one unit are pooled."""
    words = stems(outcome.unit)
    if "%" in outcome.unit or words & _PERCENT:
        title = stems(outcome.title)
        is_relative = "change" in title and ("%" in outcome.title or title & _PERCENT)
        return "% change" if is_relative else "%"
    if words & _SCALE:
        return "points"
    spelt = (unit_after(word, 0) for word in tokens(outcome.unit) if word != "per")
    plain = (word for word in tokens(outcome.unit) if word != "per")
    units = [unit if end == len(w) else w for w, (unit, end) in zip(plain, spelt, strict=True)]
    return "/".join(dict.fromkeys(units))


def _require_people(option: Option, outcome: Measure) -> None:
    kind, named = kind_of(outcome), stems(f"{option.name} {outcome.unit}")
    if kind not in ("people", "percent", "proportion"):
        raise RefusedError("Its values are not people with an event")
    if "survival" in named:
        raise RefusedError("Its values may count those who survived or those who did not")
    if kind != "people" and (named | stems(outcome.description) - {"adjusted"}) & _MODELLED:
        raise RefusedError("Its percentages are estimates, and not counts of people")


def _events(value: Measurement, kind: Kind) -> int:
    number, size = _number(value), value.analysed or 0
    if kind == "people":
        if not number.is_integer():
            raise RefusedError("Its values are not people with an event")
        return int(number)
    whole = 100 if kind == "percent" else 1
    events = round(number * size / whole)
    step = 10.0 ** -len(value.value.replace(",", ".").partition(".")[2])
    if abs(whole * events / size - number) > step / 2 + 1e-9:
        raise RefusedError("Its percentages are of no whole number of those analysed")
    return events


def _number(value: Measurement) -> float:
    if (number := posted_number(value.value)) is None:
        raise RefusedError(NO_VALUE)
    if names_sizes(value.row):
        raise RefusedError("The numbers analysed are only in a row's title")
    return number


def _mean(value: Measurement, outcome: Measure) -> Mean:
    average, size, spread = _number(value), value.analysed or 0, posted_number(value.spread)
    lower, upper = posted_number(value.lower), posted_number(value.upper)
    dispersion, sd = outcome.dispersion.lower(), 0.0
    if spread and dispersion == "standard deviation":
        sd = spread
    elif spread and dispersion == "standard error":
        sd = spread * sqrt(size)
    elif "confidence" in dispersion and lower is not None and upper is not None and size > 1:
        levels = [level for number in find_numbers(dispersion) for level in number.values]
        if levels and 50 < levels[0] < 100 and lower < average < upper:
            sd = (upper - lower) / (2 * t_of(levels[0], size - 1)) * sqrt(size)
    if sd <= 0 or size < 2:
        raise RefusedError("Its means have no usable SD, SE or interval")
    return Mean(size, average, sd)
