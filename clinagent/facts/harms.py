"""A trial's posted deaths and adverse events."""

from collections.abc import Iterable, Mapping

from clinagent.facts.fact import Fact, Value
from clinagent.facts.results import are_apart
from clinagent.records.harms import AdverseEvent, Harms, Rate
from clinagent.records.text import clip
from clinagent.records.trial import Trial

HEADING = "Adverse events, as people affected/at risk"


def overview(trial: Trial) -> list[Fact]:
    return [*totals(trial), *notes(trial)]


def totals(trial: Trial) -> list[Fact]:
    groups = trial.harms.totals if trial.harms else ()
    rows = {
        "Deaths (all causes)": {each.group.title: each.deaths for each in groups},
        "Any serious": {each.group.title: each.serious for each in groups},
        "Any non-serious": {each.group.title: each.other for each in groups},
    }
    return [
        Fact(
            trial.id,
            "harm total",
            HEADING,
            name,
            _values(rates),
            unit="people",
            are_apart=are_apart(trial, (rate.at_risk for rate in rates.values())),
            is_key=name != "Any non-serious",
        )
        for name, rates in rows.items()
        if rates
    ]


def notes(trial: Trial) -> list[Fact]:
    if not (harms := trial.harms):
        return []
    described = harms.description and f"Sponsor's note: {harms.description}"
    lines = [threshold_note(harms), time_frame(harms), described]
    return [Fact(trial.id, "note", HEADING, line, brief=clip(line, 300)) for line in lines if line]


def events(trial: Trial, chosen: Iterable[AdverseEvent] | None = None) -> list[Fact]:
    """The events chosen, or else all, with the commonest first."""
    if not (harms := trial.harms):
        return []
    sizes = (max(each.serious.at_risk or 0, each.other.at_risk or 0) for each in harms.totals)
    apart = are_apart(trial, sizes)
    return [
        Fact(
            trial.id,
            "harm",
            HEADING,
            event_name(event) + (event.notes and f" (note: {event.notes})"),
            _values(event.rates),
            unit="people",
            are_apart=apart,
            origin=event,
        )
        for event in chosen or sorted(harms.events, key=lambda event: -event.most_affected)
    ]


def event_name(event: AdverseEvent) -> str:
    return f"{event.term} ({'serious' if event.serious else 'non-serious'})"


def threshold_note(harms: Harms) -> str:
    if harms.threshold in ("", "0"):
        return ""
    return (
        f"Non-serious events are listed only above {harms.threshold}% in some group, "
        "so one that is not listed may still have occurred."
    )


def time_frame(harms: Harms) -> str:
    return harms.time_frame and f"Time frame: {harms.time_frame.rstrip('.')}."


def _values(rates: Mapping[str, Rate]) -> tuple[Value, ...]:
    return tuple(
        Value(group, f"{group}: {rate}", rate.affected, rate.at_risk)
        for group, rate in rates.items()
    )
