"""A trial's posted outcomes, analyses, participant flow and baseline."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from clinagent.facts import figures
from clinagent.facts.analyses import analysis_line
from clinagent.facts.fact import Fact, Kind, Value
from clinagent.records.numbers import posted_number
from clinagent.records.results import FlowRow, Measure, Measurement
from clinagent.records.text import clip
from clinagent.records.trial import Trial
from clinagent.records.vocabulary import label

# A trial can have a hundred primary analyses, and only the first few go with every claim.
MOST_KEY = 2


def outcomes(trial: Trial) -> list[Fact]:
    if not trial.results:
        return []
    posted = sorted(trial.results.outcomes, key=lambda outcome: outcome.kind != "PRIMARY")
    described = {group.description: group for each in posted[::-1] for group in each.groups}
    return [
        *(fact for each in posted for fact in [*outcome(trial, each), *notes(trial, each)]),
        *limitations(trial),
        *(
            Fact(trial.id, "arm", "Groups in the results", f"{group.title}: {description}")
            for description, group in described.items()
            if description
        ),
    ]


def participants(trial: Trial) -> list[Fact]:
    if not trial.results:
        return []
    recruitment = trial.results.flow_notes
    return [
        *(flow_row(trial, row) for row in trial.results.flow),
        *([Fact(trial.id, "note", "Recruitment", recruitment)] if recruitment else []),
        *(fact for measure in trial.results.baseline for fact in rows(trial, measure)),
    ]


def heading(measure: Measure) -> str:
    title = f"{measure.title} {figures.unit_tag(measure)}"
    if measure.kind == "BASELINE":
        return f"At baseline: {title}"
    time_frame = measure.time_frame or "not given"
    return f"{label(measure.kind)} outcome: {title} Time frame: {time_frame}"


def outcome(trial: Trial, measure: Measure) -> list[Fact]:
    """Its rows, and then its analyses."""
    title = heading(measure)
    analyses = [
        Fact(
            trial.id,
            "analysis",
            title,
            analysis_line(analysis, measure, in_full=True),
            brief=analysis_line(analysis, measure, in_full=False),
            unit=measure.unit,
            is_key=_is_key(measure) and index < MOST_KEY,
            origin=analysis,
        )
        for index, analysis in enumerate(measure.analyses)
    ]
    return [*rows(trial, measure), *analyses]


def rows(trial: Trial, measure: Measure) -> list[Fact]:
    """Each row with every group's value, then whatever groups have none."""
    title = heading(measure)
    kind: Kind = "baseline" if measure.kind == "BASELINE" else "outcome"
    unit = "people" if _counts_people(measure) else measure.unit
    found: list[Fact] = []
    for row, measurements in groupby(measure.measurements, key=lambda value: value.row):
        values = tuple(_value(measurement, measure) for measurement in measurements)
        fact = Fact(
            trial.id,
            kind,
            title,
            row,
            values,
            unit=unit,
            are_apart=are_apart(trial, (v.out_of for v in values)),
            is_key=_is_key(measure) and not found,
            origin=measure,
        )
        found.append(fact)
    measured = {value.group for value in measure.measurements}
    others = [
        f"{figures.group_text(group.title, measure.analysed.get(group.title))}: no value posted"
        for group in measure.groups
        if group.title not in measured
    ]
    if people := [f"{group}: {n:,}" for group, n in measure.participants.items() if n is not None]:
        others.append(f"Participants analysed → {' | '.join(people)}")
    if not found and not others:
        others.append("No values are posted.")
    return [*found, *(Fact(trial.id, "note", title, words) for words in others)]


def notes(trial: Trial, measure: Measure) -> list[Fact]:
    """Who was analysed, and how the outcome is defined."""
    named = [("Population", measure.population, 240), ("Definition", measure.description, 200)]
    return [
        Fact(trial.id, "note", heading(measure), f"{n}: {text}", brief=f"{n}: {clip(text, limit)}")
        for n, text, limit in named
        if text
    ]


def limitations(trial: Trial) -> list[Fact]:
    words = trial.results and trial.results.limitations
    return [Fact(trial.id, "note", "Sponsor's limitations", words)] if words else []


def flow_row(trial: Trial, row: FlowRow) -> Fact:
    assert trial.results
    started = next(other for other in trial.results.flow if other.period == row.period)
    values = tuple(
        Value(
            group,
            f"{group}: {'not reported' if count is None else f'{count:,}'}",
            count,
            started.counts.get(group),
        )
        for group, count in row.counts.items()
    )
    return Fact(
        trial.id,
        "flow",
        f"Participant flow, {row.period}",
        flow_step(row) + (row.note and f" (note: {clip(row.note, 300)})"),
        values,
        unit="people",
        are_apart=sum(filter(None, started.counts.values())) <= (trial.enrollment or 0),
        is_key=row is trial.results.flow[0],
        origin=row,
    )


def flow_step(row: FlowRow) -> str:
    return f"Left because of: {row.step}" if row.is_dropout else row.step


def are_apart(trial: Trial, sizes: Iterable[int | None]) -> bool:
    """Whether groups of these sizes can hold different people, for all that the record shows.

    A crossover period, an extension and an "all patients" group each repeat people, and so come
    to more than ever took part at one time.
    """
    started: Counter[str] = Counter()
    for row in trial.results.flow if trial.results else ():
        started[row.period] = max(started[row.period], sum(filter(None, row.counts.values())))
    people = min(filter(None, [trial.enrollment, max(started.values(), default=0)]), default=0)
    return 0 < sum(filter(None, sizes)) <= people


def _is_key(measure: Measure) -> bool:
    return measure.kind == "PRIMARY" and measure.position <= MOST_KEY


def _counts_people(measure: Measure) -> bool:
    if measure.statistic != "Number":
        return measure.statistic.startswith("Count of")
    people = ("participants", "patients", "subjects")
    return measure.unit.lower().removeprefix("number of ") in people


def _value(measurement: Measurement, measure: Measure) -> Value:
    group = figures.group_text(measurement.group, measurement.analysed)
    text = f"{group}: {figures.value_text(measurement, measure)}"
    return Value(measurement.group, text, posted_number(measurement.value), measurement.analysed)
