"""Two to five trials side by side."""

from collections.abc import Callable, Hashable, Sequence

from clinagent.answer import Cell, Table
from clinagent.facts import figures
from clinagent.facts.registration import who
from clinagent.records.results import Measure
from clinagent.records.text import some
from clinagent.records.trial import PlannedOutcome, Trial
from clinagent.records.words import stems


def compare(trials: Sequence[Trial], name: str) -> Table:
    rows: list[list[Cell]] = [[row, *map(read, trials)] for row, read in _ROWS.items()]
    return Table(
        name=name,
        title="Side by side",
        columns=["Trial", *(trial.id for trial in trials)],
        rows=[row for row in rows if any(row[1:])],
        note=caution(trials),
        sources=[trial.id for trial in trials],
    )


def caution(trials: Sequence[Trial]) -> str:
    """Why their figures may not be comparable. Wording is all that code can compare."""
    differing = [
        name
        for name, parts in _ASPECTS.items()
        if any(len(set(map(read, trials))) > 1 for read in parts)
    ]
    if not differing:
        return "These are separate trials, so a difference between them is not a tested one."
    listed = " and ".join(filter(None, (", ".join(differing[:-1]), differing[-1])))
    return f"Their {listed} are worded differently, so their figures may not be comparable."


def _first_primary(trial: Trial) -> Measure | PlannedOutcome | None:
    """As posted if it is, since the posted outcomes need not follow the plan's order."""
    posted = [o for o in trial.results.outcomes if o.kind == "PRIMARY"] if trial.results else []
    return posted[0] if posted else next(iter(trial.primary_outcomes), None)


def _primary_result(trial: Trial) -> str:
    first = _first_primary(trial)
    if not isinstance(first, Measure):
        return "posted; ask for its results" if trial.has_results else "not posted"
    # With several analyses or rows, any one of them shown alone would pass for the result.
    if len(first.analyses) != 1 or len({value.row for value in first.measurements}) > 1:
        return "posted; ask for its results"
    analysis = first.analyses[0]
    groups = " and ".join(analysis.groups)
    return f"{figures.effect_text(analysis)} (test: {analysis.hypothesis}; arms: {groups})"


_ROWS: dict[str, Callable[[Trial], str]] = {
    "Name": lambda trial: trial.acronym or some([trial.title], 130),
    "Status": lambda trial: trial.status_text,
    "Phase": lambda trial: trial.phase,
    "Lead sponsor": lambda trial: trial.sponsor,
    "Enrolment": lambda trial: trial.enrollment_text,
    "Conditions": lambda trial: some(trial.conditions, 70),
    "Who": who,
    "Interventions": lambda trial: some((item.name for item in trial.interventions), 70),
    "Start": lambda trial: str(trial.start or ""),
    "Primary completion": lambda trial: str(trial.primary_completion or ""),
    "First primary outcome": lambda trial: o.title if (o := _first_primary(trial)) else "",
    "Its time frame": lambda trial: o.time_frame if (o := _first_primary(trial)) else "",
    "Its result": _primary_result,
}
_ASPECTS: dict[str, list[Callable[[Trial], Hashable]]] = {
    "primary endpoints": [lambda trial: frozenset(stems(o.title) for o in trial.primary_outcomes)],
    "time frames": [lambda trial: frozenset(stems(o.time_frame) for o in trial.primary_outcomes)],
    "populations": [
        who,
        lambda trial: stems(" ".join(trial.conditions)),
        lambda trial: stems(" ".join(item.text for item in trial.criteria)),
    ],
}
