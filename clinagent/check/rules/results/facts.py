"""A trial's posted results as typed facts: each row of each table, with what it is about."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from clinagent.check.rules.results.comparisons import Comparison, by_row
from clinagent.check.rules.results.terms import Glossary, Time, plain_terms, times_in
from clinagent.check.rules.results.vocabulary import RECORD_UNITS
from clinagent.check.rules.units import unit_after
from clinagent.records.harms import Harms, Rate
from clinagent.records.results import FlowRow, Measure, Measurement
from clinagent.records.text import clip, number
from clinagent.records.trial import Trial

Table = Literal["outcome", "baseline", "flow", "harm total", "harm"]
_COMPOSITE = re.compile(
    r"composite|\bMACE\b|(?:death|mortality)\b.*(?:,|\bor\b)|\bor\b.*(?:death|mortality)", re.I
)
_OPEN_ENDED = re.compile(r"up to|until|through|approx|about|median|maximum|end of|average", re.I)


@dataclass(frozen=True, slots=True)
class Fact:
    """One group's value."""

    group: str
    value: float
    out_of: int | None = None
    spread: float | None = None
    limits: tuple[float | None, float | None] = (None, None)


@dataclass(frozen=True, slots=True, eq=False)
class Topic:
    """One row of a table: an outcome at a time point, an adverse event, a step of the flow."""

    table: Table
    name: str
    terms: frozenset[str]
    facts: tuple[Fact, ...]
    groups: tuple[str, ...]
    title: str = ""
    """An outcome's title, as posted."""
    heading: str = ""
    """What its table is called: an outcome's or a baseline measure's title, or a flow's period."""
    row: str = ""
    time_frame: str = ""
    unit: str = "people"
    """In the spelling of `grounding.units`, or "people", or "" when it is none of those."""
    posted_unit: str = "participants"
    row_terms: frozenset[str] = frozenset()
    """Those of its terms that set it apart from the other rows of its table."""
    background: frozenset[str] = frozenset()
    """Terms of its description."""
    notes: str = ""
    """Its description, and who was analysed."""
    times: tuple[Time, ...] = ()
    is_timed: bool = False
    """Whether `times` says when it was measured, rather than how long follow-up could last."""
    rank: str = ""
    """Whether an outcome is "primary" or "secondary", or a harm "serious" or "nonserious"."""
    is_composite: bool = False
    statistic: str = ""
    dispersion: str = ""
    comparisons: tuple[Comparison, ...] = ()

    def share(self, fact: Fact) -> float:
        """The value in a form that compares across groups of different sizes."""
        is_count = self.unit == "people" and fact.out_of
        return 100 * fact.value / (fact.out_of or 1) if is_count else fact.value


def topics_of(trial: Trial, glossary: Glossary) -> Iterator[Topic]:
    if results := trial.results:
        for measure in (*results.outcomes, *results.baseline):
            yield from _rows(measure, glossary)
        for step in results.flow:
            yield _step(step, is_first=step.period == results.flow[0].period)
    if trial.harms:
        yield from _harms(trial.harms)


def _rows(measure: Measure, glossary: Glossary) -> Iterator[Topic]:
    rows: dict[str, list[Measurement]] = defaultdict(list)
    for measurement in measure.measurements:
        rows[measurement.row].append(measurement)
    is_baseline = measure.kind == "BASELINE"
    title = re.sub(r"^Sex\b.*|\(NIH/OMB\)", "", measure.title) if is_baseline else measure.title
    title_terms = glossary.terms(title)
    background = glossary.terms(f"{measure.description[:400]} {measure.unit}")
    comparisons = by_row(measure.analyses, list(rows) or [""])
    if len(rows) > 1:
        # A title that lists its rows, as "Systolic and Diastolic Pressure" does, names none.
        by_title = [glossary.terms(row) for row in rows]
        title_terms -= frozenset[str]().union(*by_title) - frozenset.intersection(*by_title)
    for row, measurements in (rows or {"": []}).items():
        named_times = times_in(row) or times_in(title)
        row_terms = glossary.terms(row)
        yield Topic(
            table="baseline" if is_baseline else "outcome",
            name=("baseline " if is_baseline else "")
            + f"“{clip(measure.title, 140)}”"
            + (f" ({row})" if row else ""),
            terms=title_terms | row_terms,
            facts=tuple(fact for each in measurements if (fact := _fact(each))),
            groups=tuple(group.title for group in measure.groups),
            title="" if is_baseline else measure.title,
            heading=measure.title,
            row=row,
            time_frame=measure.time_frame,
            unit=_unit(measure),
            posted_unit=measure.unit,
            row_terms=row_terms if len(rows) > 1 else frozenset(),
            background=background,
            notes=f"{measure.description} {measure.population}",
            times=named_times or times_in(measure.time_frame),
            is_timed=bool(named_times) or not _OPEN_ENDED.search(measure.time_frame),
            rank=measure.kind.lower(),
            is_composite=bool(_COMPOSITE.search(row if len(rows) > 1 else title)),
            statistic=measure.statistic.lower(),
            dispersion=measure.dispersion,
            comparisons=tuple(comparisons[row]),
        )


def _fact(posted: Measurement) -> Fact | None:
    if (value := number(posted.value)) is None:
        return None
    limits = (number(posted.lower), number(posted.upper))
    return Fact(posted.group, value, posted.analysed, number(posted.spread), limits)


def _unit(measure: Measure) -> str:
    if measure.statistic.lower().startswith("count of participants"):
        return "people"
    if named := next((unit for name, unit in RECORD_UNITS if name.search(measure.unit)), ""):
        return named
    symbol = re.search(r"\((.+)\)$", measure.unit)
    for spelling in filter(None, (symbol and symbol[1], measure.unit)):
        unit, end = unit_after(spelling, 0)
        if unit and not re.search(r"/|\bper\b", spelling[end:]):
            return unit
    return ""


def _step(step: FlowRow, is_first: bool) -> Topic:
    terms = plain_terms(step.step)
    if step.is_dropout:
        terms |= {"discontinuation"}
    return Topic(
        table="flow",
        name=f"“{step.step}” in the participant flow ({step.period})",
        terms=terms,
        facts=tuple(Fact(group, n) for group, n in step.counts.items() if n is not None),
        groups=tuple(step.counts),
        heading=step.period,
        row=step.step,
        background=plain_terms(step.period),
        rank=step.period if not is_first else "",
        row_terms=terms - {"discontinuation"} if step.is_dropout else frozenset(),
    )


def _harms(harms: Harms) -> Iterator[Topic]:
    def topic(table: Table, name: str, words: str, rank: str, rates: dict[str, Rate]) -> Topic:
        facts = tuple(
            Fact(group, rate.affected, rate.at_risk)
            for group, rate in rates.items()
            if rate.affected is not None
        )
        terms = plain_terms(words)
        return Topic(table, name, terms, facts, groups, row=words, rank=rank, times=times)

    groups = tuple(total.group.title for total in harms.totals)
    times = times_in(harms.time_frame)
    for name, rank, rates in (
        ("all-cause deaths", "", [total.deaths for total in harms.totals]),
        ("serious adverse events", "serious", [total.serious for total in harms.totals]),
        ("non-serious adverse events", "nonserious", [total.other for total in harms.totals]),
    ):
        yield topic("harm total", name, name, rank, dict(zip(groups, rates, strict=True)))
    for event in harms.events:
        rank = "serious" if event.serious else "nonserious"
        name = f"“{event.term}” as a {'serious' if event.serious else 'non-serious'} adverse event"
        yield topic("harm", name, event.term, rank, event.rates)
