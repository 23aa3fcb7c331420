"""Two sides of one trial on one option, with every estimate that can be had of them."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from clinagent.analysis.evidence import posted, values
from clinagent.analysis.evidence.arms import Arms, Treatments
from clinagent.analysis.evidence.options import Option
from clinagent.analysis.evidence.posted import Posted
from clinagent.analysis.evidence.request import Choice, RefusedError, Request
from clinagent.analysis.pooling.effects import OF_COUNTS, Counts, Effect, Mean, Metric
from clinagent.records.results import Analysis, Measure
from clinagent.records.trial import Trial

# An SE posted as an SD, or the other way round, is out by the root of the arm's size.
MOST_DISCORD = 2.5
NO_EVENTS = "No events in either arm, or in everyone"


@dataclass
class Comparison:
    trial: Trial
    option: Option
    arms: Arms
    is_chosen: bool
    """Someone named this trial in a choice."""
    counts: Counts | None = None
    means: tuple[Mean, Mean] | None = None
    effects: dict[Metric, Effect] = field(default_factory=dict)
    posted: dict[Metric, Posted] = field(default_factory=dict)
    """Those effects that are the sponsor's own estimates."""
    refusals: dict[Metric, str] = field(default_factory=dict)

    @property
    def sizes(self) -> tuple[int, int]:
        treated, control = (sum(self.option.sizes[g] for g in side) for side in self.sides)
        return treated, control

    @property
    def sides(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return self.arms.treated, self.arms.control

    @property
    def groups(self) -> tuple[str, ...]:
        return *self.arms.treated, *self.arms.control

    @property
    def unit(self) -> str:
        return values.unit_of(self.option.outcome) if self.option.outcome else ""


def compare(trial: Trial, option: Option, request: Request, choice: Choice) -> Comparison:
    treatments, outcome = Treatments(trial), option.outcome
    arms = treatments.arms(option, request, choice)
    found = Comparison(trial, option, arms, is_chosen=bool(choice.trial))
    if outcome and outcome.analysed_unit != "participants":
        raise RefusedError("It counts eyes, lesions or the like, and not people")
    if trial.enrollment is not None and sum(found.sizes) > trial.enrollment:
        raise RefusedError("Its arms hold more people than were enrolled")
    if outcome and values.kind_of(outcome) == "mean":
        with _refusing(found, "MD"):
            found.means = values.mean(option, arms.treated), values.mean(option, arms.control)
            found.effects["MD"] = found.means[0].less(found.means[1])
    else:
        with _refusing(found, *OF_COUNTS):
            _add_counts(found)
    if outcome:
        expected = treatments.is_tested_against(arms.treated[0], arms.control[0])
        _add_posted(found, outcome, expected, choice.analysis)
    if not found.effects:
        raise RefusedError(_why_none(found))
    return found


@contextmanager
def _refusing(found: Comparison, *metrics: Metric) -> Iterator[None]:
    try:
        yield
    except RefusedError as refusal:
        found.refusals |= dict.fromkeys(metrics, str(refusal))


def _add_counts(found: Comparison) -> None:
    treated, control = (values.people(found.option, side) for side in found.sides)
    found.counts = Counts(*treated, *control)
    for metric in OF_COUNTS:
        if effect := found.counts.effect(metric):
            found.effects[metric] = effect
        else:
            found.refusals[metric] = NO_EVENTS


def _add_posted(found: Comparison, outcome: Measure, expected: bool | None, chosen: str) -> None:
    offered = posted.analyses(found.option, found.groups)
    if chosen and chosen not in offered:
        raise RefusedError("The estimate that was chosen is not of these arms")
    by_metric: dict[Metric, list[Analysis]] = defaultdict(list)
    for analysis in [offered[chosen]] if chosen else offered.values():
        if metric := posted.metric_of(analysis, outcome):
            by_metric[metric].append(analysis)
    if "MD" in found.effects:
        _require_accord(found, by_metric["MD"])
    for metric, analyses in by_metric.items():
        if not analyses or metric in found.effects or (found.counts and metric in OF_COUNTS):
            continue
        with _refusing(found, metric):
            analysis = analyses[0] if chosen else posted.only(analyses)
            if metric == "MD":
                own = posted.difference(analysis, found.option, found.groups)
            else:
                own = posted.ratio(analysis, metric, found.option, found.groups, expected)
            found.posted[metric], found.effects[metric] = own, own.effect


def _require_accord(found: Comparison, analyses: list[Analysis]) -> None:
    """Drop a difference of means whose precision the sponsor's own analysis belies."""
    own = found.effects["MD"].error
    with suppress(RefusedError):
        theirs = posted.effect_of(posted.only(analyses), "MD").error
        if max(own / theirs, theirs / own) > MOST_DISCORD:
            del found.effects["MD"]
            found.means = None


def _why_none(found: Comparison) -> str:
    """What was wrong with the sponsor's estimate says more than that its values are not counts."""
    assert found.refusals
    outcome = found.option.outcome
    kind = values.kind_of(outcome) if outcome else "people"
    if kind in ("rate", "events", "time", "other") and len(set(found.refusals.values())) == 1:
        return "Its values are medians, rates or the like, with no ratio that can be used"
    last = list(found.refusals.values())[-1]
    return next((why for m, why in found.refusals.items() if m not in OF_COUNTS), last)
