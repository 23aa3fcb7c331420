"""A sponsor's own estimate: what it measures, how sure it is, and which way up it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log

from clinagent.analysis.evidence import values
from clinagent.analysis.evidence.options import Option, rows_of
from clinagent.analysis.evidence.request import RefusedError, letter
from clinagent.analysis.evidence.wording import wording
from clinagent.analysis.pooling.effects import Effect, Metric, is_ratio
from clinagent.records.numbers import posted_number
from clinagent.records.results import Analysis, Measure
from clinagent.records.words import stems

PLAUSIBLE_LEVELS = (80, 99.99)
# A ratio beyond 1.1, or its inverse, clearly differs from no effect.
CLEAR = log(1.1)
# How far off its interval's middle an estimate may be, as a share of the interval's reach.
LOPSIDED = 0.3
SEVERAL = "Several estimates are posted for these arms"

_RECURRENT = stems("frailty andersen anderson lwyy binomial recurrent")
_WITHOUT_THE_EVENT = stems("survival survived surviving alive free freedom without")


@dataclass(frozen=True)
class Posted:
    analysis: Analysis
    effect: Effect
    """Of the treated against the control."""
    is_reversed: bool
    """It was posted the other way round."""


def analyses(option: Option, arms: Sequence[str]) -> dict[str, Analysis]:
    """Those of this row and of just these arms, by their letter within the outcome."""
    if not (outcome := option.outcome):
        return {}
    return {
        letter(index).lower(): analysis
        for index, analysis in enumerate(outcome.analyses)
        if len(arms) == 2 and set(analysis.groups) == set(arms)
        if _row_of(analysis, outcome) == option.row
    }


def metric_of(analysis: Analysis, outcome: Measure) -> Metric | None:
    name, method, kind = stems(analysis.parameter), stems(analysis.method), values.kind_of(outcome)
    if (name | method) & {"win", "posterior", "bayesian"}:
        return None
    if not analysis.is_ratio:
        is_of_means = kind == "mean" and not name & {"median", "log", "percent", "slope"}
        return "MD" if is_of_means and "difference" in name else None
    if name & {"hazard", "hr"}:
        is_of_events = kind == "events" or (kind == "rate" and "recurrent" in stems(outcome.title))
        return "recurrent-event HR" if is_of_events or method & _RECURRENT else "HR"
    if kind in ("rate", "events"):
        return "rate ratio" if "rate" in name else None
    if kind in ("people", "percent", "proportion") and not method & _RECURRENT:
        return "OR" if "odd" in name else "RR" if "risk" in name else None
    return None


def only(found: Sequence[Analysis]) -> Analysis:
    """One estimate may be posted twice, as for non-inferiority and then superiority."""
    whole = [each for each in found if "subgroup" not in stems(each.description)]
    if not whole:
        raise RefusedError("Its estimate is of a subgroup")
    if len({posted_number(each.estimate) for each in whole}) > 1:
        raise RefusedError(SEVERAL)
    return min(whole, key=lambda each: (each.one_sided, posted_number(each.level) != 95))


def effect_of(analysis: Analysis, metric: Metric) -> Effect:
    """As it was posted, whichever way round that is."""
    written = analysis.estimate, analysis.lower, analysis.upper
    estimate, lower, upper = map(posted_number, written)
    level = posted_number(analysis.level)
    if estimate is None or lower is None or upper is None or analysis.one_sided:
        raise RefusedError("Its estimate has no two-sided interval")
    if level is None or not PLAUSIBLE_LEVELS[0] <= level <= PLAUSIBLE_LEVELS[1]:
        raise RefusedError("Its interval's level is missing or implausible")
    if not lower < estimate < upper or (is_ratio(metric) and lower <= 0):
        raise RefusedError("Its interval does not fit its estimate")
    rounding = 10.0 ** -len(analysis.lower.partition(".")[2])
    if is_ratio(metric):
        off_if_logged = abs(estimate - (lower + upper) / 2) / (upper - lower)
        estimate, lower, upper, rounding = log(estimate), log(lower), log(upper), rounding / lower
        off = abs(estimate - (lower + upper) / 2) / (upper - lower)
        if "log" in stems(analysis.parameter) and off_if_logged < off:
            raise RefusedError("Its estimate may be a logarithm")
    if abs(estimate - (lower + upper) / 2) > LOPSIDED * (upper - lower) / 2 + rounding / 2:
        raise RefusedError("Its interval does not fit its estimate")
    return Effect.within(estimate, lower, upper, level)


def ratio(
    analysis: Analysis, metric: Metric, option: Option, arms: Sequence[str], expected: bool | None
) -> Posted:
    """`expected` is whether the trial's design puts the treated arm on top, if it says."""
    effect, crude = effect_of(analysis, metric), _crude(option, arms, metric)
    is_upright = expected
    # An adjusted ratio near 1 can honestly fall on the other side of the arms' own.
    if crude is not None and min(abs(crude), abs(effect.estimate)) > CLEAR:
        agrees = (crude > 0) == (effect.estimate > 0)
        if agrees != expected:
            is_a_match = 0.5 < abs(crude / effect.estimate) < 2
            if not is_a_match or _may_count_the_others(option):
                raise RefusedError("Its estimate and its arms' values do not agree")
            is_upright = agrees
    if is_upright is None:
        raise RefusedError("Unclear which arm is the reference")
    return _turned(analysis, effect, is_upright)


def difference(analysis: Analysis, option: Option, arms: Sequence[str]) -> Posted:
    """Sponsors subtract either way round, so only the arms' own means can say which."""
    effect = effect_of(analysis, "MD")
    treated, control = (posted_number(values.posted(option, arm).value) for arm in arms)
    if treated is None or control is None:
        raise RefusedError(values.NO_VALUE)
    crude = treated - control
    if abs(abs(crude) - abs(effect.estimate)) > max(abs(crude), abs(effect.estimate)) / 4:
        raise RefusedError("Its estimate and its arms' values do not agree")
    return _turned(analysis, effect, (crude > 0) == (effect.estimate > 0))


def _turned(analysis: Analysis, effect: Effect, is_upright: bool) -> Posted:
    turned = effect if is_upright else Effect(-effect.estimate, effect.variance)
    return Posted(analysis, turned, not is_upright)


def _crude(option: Option, arms: Sequence[str], metric: Metric) -> float | None:
    """The logarithm of the ratio that the arms' own values give."""
    assert option.outcome
    kind, sides = values.kind_of(option.outcome), []
    for arm in arms:
        value, size = posted_number(values.posted(option, arm).value), option.sizes[arm]
        if value is None or value < 0:
            return None
        if kind in ("people", "percent", "proportion"):
            events = value * {"people": 1, "percent": size / 100, "proportion": size}[kind]
            sides.append((events + 0.5) / (max(size - events, 0) + 0.5 if metric == "OR" else size))
        else:
            sides.append(value / size if kind == "events" else value)
    if not all(sides):
        return None
    # A longer time to the event is a lower hazard.
    return log(sides[0] / sides[1]) * (-1 if kind in ("time", "mean") else 1)


def _may_count_the_others(option: Option) -> bool:
    """Whether its values may be of people without the event, which would point the other way."""
    assert option.outcome
    kind, words = values.kind_of(option.outcome), stems(f"{option.name} {option.outcome.unit}")
    return kind in ("mean", "other") or (kind != "time" and bool(words & _WITHOUT_THE_EVENT))


def _row_of(analysis: Analysis, outcome: Measure) -> str | None:
    """The record does not say which row an analysis is of, unless its description does."""
    rows = [row for row in rows_of(outcome) if row.casefold() != "baseline"]
    if len(rows) == 1:
        return rows[0]
    said = wording(analysis.description)
    named = {
        row: own.core | own.days
        for row in rows
        if ((own := wording(row)).core or own.days)
        if own.core <= said.words and own.days <= said.days
    }
    fullest = [row for row, words in named.items() if not any(words < w for w in named.values())]
    return fullest[0] if len(fullest) == 1 else None
