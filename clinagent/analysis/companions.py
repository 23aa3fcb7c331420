"""The frames beside `trials`, which have many rows to a trial and join to it on `nct_id`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from clinagent.analysis.frames import typed_frame
from clinagent.records.harms import Rate
from clinagent.records.names import treatments
from clinagent.records.numbers import posted_number
from clinagent.records.parts import Part
from clinagent.records.results import Measure
from clinagent.records.trial import Trial

if TYPE_CHECKING:
    import pandas as pd

Rows = Iterator[tuple[Any, ...]]


@dataclass(frozen=True)
class Companion:
    part: Part
    columns: dict[str, str]
    """Each one's type, in the order of the rows."""
    rows: Callable[[Trial], Rows]

    def frame(self, trials: Iterable[Trial]) -> "pd.DataFrame":
        rows = [(trial.id, *row) for trial in trials for row in self.rows(trial)]
        return typed_frame({"nct_id": "str", **self.columns}, rows)


def _typed(**names_by_type: str) -> dict[str, str]:
    return {name: dtype for dtype, names in names_by_type.items() for name in names.split()}


def _interventions(trial: Trial) -> Rows:
    for item in trial.interventions:
        yield item.name, item.kind, list(item.other_names), treatments.merged(item)


def _measures(trial: Trial) -> tuple[Measure, ...]:
    return trial.results.outcomes if trial.results else ()


def _outcomes(trial: Trial) -> Rows:
    for outcome in _measures(trial):
        about = outcome.title, outcome.kind, outcome.time_frame, outcome.statistic, outcome.unit
        for value in outcome.measurements:
            words = value.group, value.row, outcome.dispersion, outcome.analysed_unit
            figures = map(posted_number, (value.value, value.spread, value.lower, value.upper))
            yield *about, *words, outcome.position, value.analysed, *figures


def _analyses(trial: Trial) -> Rows:
    for outcome in _measures(trial):
        for test in outcome.analyses:
            operator, _, p_value = test.p_value.partition(" ")
            words = test.description, test.hypothesis, test.parameter, operator
            figures = map(
                posted_number, (test.estimate, test.lower, test.upper, test.level, p_value)
            )
            yield outcome.title, outcome.kind, *words, list(test.groups), outcome.position, *figures


def _figures(rate: Rate) -> tuple[int | None, int | None, float | None]:
    return rate.affected, rate.at_risk, rate.percent


def _adverse_events(trial: Trial) -> Rows:
    for event in trial.harms.events if trial.harms else ():
        for arm, rate in event.rates.items():
            yield arm, event.term, event.organ_system, event.serious, *_figures(rate)


def _adverse_event_totals(trial: Trial) -> Rows:
    for total in trial.harms.totals if trial.harms else ():
        rates = {"DEATHS": total.deaths, "SERIOUS": total.serious, "OTHER": total.other}
        for kind, rate in rates.items():
            yield total.group.title, kind, *_figures(rate)


_RATE = _typed(Int64="affected at_risk", Float64="percent")
COMPANIONS = {
    "interventions": Companion(
        Part.CORE, _typed(str="name type", object="other_names ingredients"), _interventions
    ),
    "outcomes": Companion(
        Part.RESULTS,
        _typed(
            str="outcome type time_frame statistic unit arm category dispersion analysed_unit",
            Int64="outcome_number analysed",
            Float64="value spread lower upper",
        ),
        _outcomes,
    ),
    "analyses": Companion(
        Part.RESULTS,
        _typed(
            str="outcome type description hypothesis parameter p_operator",
            object="arms",
            Int64="outcome_number",
            Float64="estimate lower upper ci_level p_value",
        ),
        _analyses,
    ),
    "adverse_events": Companion(
        Part.HARMS, _typed(str="arm term organ_system", bool="serious") | _RATE, _adverse_events
    ),
    "adverse_event_totals": Companion(
        Part.HARMS, _typed(str="arm kind") | _RATE, _adverse_event_totals
    ),
}
