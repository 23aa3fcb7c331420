"""A trial's facts about its results, each with the terms and times that say what it is about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from clinagent.check.rules.phrases import cue
from clinagent.check.rules.results.comparisons import Comparison, by_row
from clinagent.check.rules.results.terms import Glossary, Time, plain_terms, times_in
from clinagent.check.rules.results.vocabulary import RECORD_UNITS
from clinagent.facts import Fact, Value, facts_of
from clinagent.facts.fact import Kind
from clinagent.records.harms import AdverseEvent
from clinagent.records.numbers import in_digits, posted_number
from clinagent.records.results import FlowRow, Measure, names_a_composite
from clinagent.records.text import clip
from clinagent.records.trial import Trial
from clinagent.records.units import unit_after

_OPEN_ENDED = cue(r"up to|until|through|approx|about|median|maximum|end of|average")


@dataclass(frozen=True, slots=True)
class ArmValue(Value):
    """A value that was posted as a number."""

    number: float = 0
    spread: float | None = None
    limits: tuple[float | None, float | None] = (None, None)


@dataclass(frozen=True, slots=True, eq=False)
class Topic:
    """One row of a table: an outcome at a time point, an adverse event, a step of the flow."""

    table: Kind
    name: str
    terms: frozenset[str]
    values: tuple[ArmValue, ...]
    groups: tuple[str, ...]
    can_be_summed: bool
    title: str = ""
    """An outcome's title, as posted."""
    row: str = ""
    unit: str = "people"
    """In the spelling of `units`, or "people", or "" when it is none of those."""
    posted_unit: str = "participants"
    row_terms: frozenset[str] = frozenset()
    """Those of its terms that set it apart from the other rows of its table."""
    background: frozenset[str] = frozenset()
    """Terms of its description."""
    times: tuple[Time, ...] = ()
    is_timed: bool = False
    """Whether `times` says when it was measured, rather than how long follow-up could last."""
    rank: str = ""
    """Whether an outcome is "primary" or "secondary", or a harm "serious" or "nonserious"."""
    is_composite: bool = False
    dispersion: str = ""
    comparisons: tuple[Comparison, ...] = ()

    def is_at(self, times: tuple[Time, ...]) -> bool:
        return not self.times or any(time.is_about(own) for time in times for own in self.times)

    def share(self, arm: ArmValue) -> float:
        """The value in a form that compares across groups of different sizes."""
        is_count = self.unit == "people" and arm.out_of
        return 100 * arm.number / (arm.out_of or 1) if is_count else arm.number


def topics_of(trial: Trial, glossary: Glossary) -> Iterator[Topic]:
    facts = [fact for fact in facts_of(trial) if fact.values]
    harm_times = times_in(trial.harms.time_frame) if trial.harms else ()
    for _, table in groupby(facts, key=lambda fact: (fact.heading, id(fact.origin))):
        rows = list(table)
        match rows[0].origin:
            case Measure() as measure:
                yield from _rows(rows, measure, glossary)
            case FlowRow() as step:
                yield _step(rows[0], step)
            case _:
                yield from (_harm(row, harm_times) for row in rows if row.kind.startswith("harm"))


def _rows(rows: list[Fact], measure: Measure, glossary: Glossary) -> Iterator[Topic]:
    is_baseline = measure.kind == "BASELINE"
    title = re.sub(r"^Sex\b.*|\(NIH/OMB\)", "", measure.title) if is_baseline else measure.title
    name = "baseline " * is_baseline + f"“{clip(measure.title, 140)}”"
    title_terms = glossary.terms(title)
    background = glossary.terms(f"{measure.description[:400]} {measure.unit}")
    comparisons = by_row(measure.analyses, [fact.words for fact in rows])
    if len(rows) > 1:
        # A title that lists its rows, as "Systolic and Diastolic Pressure" does, names none.
        by_title = [glossary.terms(fact.words) for fact in rows]
        title_terms -= frozenset[str]().union(*by_title) - frozenset.intersection(*by_title)
    dispersions = {
        (each.row, each.group): (
            posted_number(each.spread),
            (posted_number(each.lower), posted_number(each.upper)),
        )
        for each in measure.measurements
    }
    for fact in rows:
        row = fact.words
        named_times, row_terms = times_in(row) or times_in(title), glossary.terms(row)
        yield Topic(
            table=fact.kind,
            name=f"{name} ({row})" if row else name,
            terms=title_terms | row_terms,
            values=tuple(
                ArmValue(v.group, v.text, v.number, v.out_of, *dispersions[row, v.group])
                for v in _numbered(fact)
            ),
            groups=tuple(group.title for group in measure.groups),
            can_be_summed=fact.can_be_summed,
            title="" if is_baseline else in_digits(measure.title, above=1).rstrip("."),
            row=row,
            unit="people" if fact.unit == "people" else _unit(measure),
            posted_unit=measure.unit,
            row_terms=row_terms if len(rows) > 1 else frozenset(),
            background=background,
            times=named_times or times_in(measure.time_frame),
            is_timed=bool(named_times) or not _OPEN_ENDED.search(measure.time_frame),
            rank=measure.kind.lower(),
            is_composite=names_a_composite(row if len(rows) > 1 else title),
            dispersion=measure.dispersion,
            comparisons=tuple(comparisons[row]),
        )


def _numbered(fact: Fact) -> tuple[ArmValue, ...]:
    return tuple(
        ArmValue(v.group, v.text, v.number, v.out_of) for v in fact.values if v.number is not None
    )


def _unit(measure: Measure) -> str:
    if named := next((unit for name, unit in RECORD_UNITS if name.search(measure.unit)), ""):
        return named
    symbol = re.search(r"\((.+)\)$", measure.unit)
    for spelling in filter(None, (symbol and symbol[1], measure.unit)):
        unit, end = unit_after(spelling, 0)
        if unit and not re.search(r"/|\bper\b", spelling[end:]):
            return unit
    return ""


def _step(fact: Fact, step: FlowRow) -> Topic:
    terms = plain_terms(step.step)
    return Topic(
        table="flow",
        name=f"“{step.step}” in the participant flow ({step.period})",
        terms=terms | {"discontinuation"} if step.is_dropout else terms,
        values=_numbered(fact),
        groups=tuple(value.group for value in fact.values),
        can_be_summed=fact.can_be_summed,
        row=step.step,
        background=plain_terms(step.period),
        row_terms=terms - {"discontinuation"} if step.is_dropout else frozenset(),
    )


def _harm(fact: Fact, times: tuple[Time, ...]) -> Topic:
    if isinstance(event := fact.origin, AdverseEvent):
        rank, words = "serious" if event.serious else "nonserious", event.term
        name = f"“{words}” as a {'serious' if event.serious else 'non-serious'} adverse event"
    else:
        rank = "".join(plain_terms(fact.words) & {"serious", "nonserious"})
        name = words = fact.words.lower() + (rank and " adverse event")
    groups = tuple(value.group for value in fact.values)
    return Topic(
        fact.kind, name, plain_terms(words), _numbered(fact), groups, fact.can_be_summed,
        row=words, rank=rank, times=times,
    )  # fmt: skip
