"""Built-in breakdowns, as text, tables and charts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from clinagent.analysis import charts
from clinagent.analysis.breakdowns import (
    DIMENSIONS,
    Breakdown,
    By,
    break_down,
    enrollment_statistics,
)
from clinagent.analysis.counting import COUNTABLE, count_buckets
from clinagent.analysis.loading import Loader, TooManyError
from clinagent.answer import Cell, Chart, Coverage, Table
from clinagent.facts import Fact, counts
from clinagent.records.text import clip, count_of
from clinagent.records.trial import Trial
from clinagent.sources.query import ResultSet
from clinagent.tools.analyses import scope
from clinagent.tools.result import ToolResult
from clinagent.tools.tool import Context

MISSING = "Not given"
MOST_YEARS = 24


def run(
    result_set: ResultSet, wanted: Sequence[By], chart: str | None, context: Context
) -> ToolResult:
    registry = context.sources.registry
    try:
        loaded = Loader(registry, context.report).load_to_count(result_set, wanted)
    except TooManyError as error:
        if not COUNTABLE.keys() >= set(wanted):
            raise
        (breakdowns, as_of), caveat = registry.counted(
            result_set.query,
            lambda source: (
                [count_buckets(result_set.query, by, source, context.report) for by in wanted],
                source.recent_data_date(),
            ),
        )
        total, filters = breakdowns[0].total, str(result_set.query) or "no filters"
        coverage = Coverage(
            source="ClinicalTrials.gov",
            filters=filters,
            seen=total,
            total=total,
            as_of=as_of,
            caveat=caveat or "Too many to fetch, so the registry counted each bucket",
        )
        whose = "" if caveat else "the registry's own "
        lead = f"{error} These are {whose}exact counts of all of them ({filters}). {caveat}".strip()
        trials = []
    else:
        trials, coverage = loaded.trials, loaded.coverage
        breakdowns = [break_down(trials, by) for by in wanted]
        lead = scope.describe(loaded)
    report = _Report(context.step, coverage.filters, [lead], counts.said(lead))
    for breakdown in breakdowns if coverage.total else []:
        report.add(breakdown)
        if breakdown.by == "enrollment":
            report.add_statistics(trials)
        if chart:
            report.add_chart(breakdown, chart, str(coverage))
    headings = ", ".join(DIMENSIONS[by].heading.lower() for by in wanted)
    return ToolResult(
        text="\n".join(report.lines),
        summary=f"Counted {count_of(coverage.seen, 'trial')} by {headings}.",
        tables=report.tables,
        charts=report.charts,
        coverage=[coverage],
        facts=report.facts,
    )


@dataclass
class _Report:
    step: int
    filters: str
    lines: list[str]
    facts: list[Fact]
    tables: list[Table] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)

    def add(self, breakdown: Breakdown) -> None:
        heading, buckets = DIMENSIONS[breakdown.by].heading, _with_the_rest(breakdown)
        rows: list[list[Cell]] = [
            [name, count, round(100 * count / breakdown.total, 1)]
            for name, count in (_recent(buckets) if breakdown.by == "year" else buckets)
        ]
        table = Table(
            name=f"{breakdown.by}-{self.step}",
            title=_title(breakdown),
            columns=[heading, "Trials", f"% of {breakdown.total:,}"],
            rows=rows,
            note=_note(breakdown),
        )
        self.tables.append(table)
        self.lines.append(f"\n{table.title}, as [table: {table.name}]. {table.note}".rstrip())
        about = f"{table.title}, of {breakdown.total:,} ({self.filters})"
        fact = counts.buckets(about, buckets, breakdown.total, overlap=bool(breakdown.overlapping))
        self.lines += [value.text for value in fact.values]
        self.facts += [fact, *counts.said(table.note and f"{about}. {table.note}")]

    def add_statistics(self, trials: Sequence[Trial]) -> None:
        groups = enrollment_statistics(trials)
        if not groups:
            self.lines.append("No enrolment was read, so there is no median, mean or total.")
            return
        table = Table(
            name=f"enrollment-statistics-{self.step}",
            title="Enrolment",
            columns=["Statistic", *groups],
            rows=[[name, *(group[name] for group in groups.values())] for name in groups["All"]],
            note="Of the trials that give one. A few very large studies can sway the mean and sum.",
        )
        self.tables.append(table)
        self.lines.append(f"\nEnrolment statistics, as [table: {table.name}]. {table.note}")
        for group, figures in groups.items():
            listed = "; ".join(f"{name.lower()} {value:,.12g}" for name, value in figures.items())
            self.lines.append(f"{group}: {listed}")
            self.facts += counts.said(f"Enrolment statistics ({self.filters}), {group}: {listed}")

    def add_chart(self, breakdown: Breakdown, kind: str, source: str) -> None:
        if not breakdown.buckets:
            self.lines.append("There is nothing to chart.")
            return
        name, title = f"{breakdown.by}-chart-{self.step}", _title(breakdown)
        years = {int(year): n for year, n in breakdown.buckets if year.isdecimal()}
        if breakdown.by == "year" and years and (kind == "trend" or len(years) > MOST_YEARS):
            last = min(max(years), max(min(years), date.today().year + 5))
            points = {year: float(years.get(year, 0)) for year in range(min(years), last + 1)}
            off = breakdown.total - int(sum(points.values()))
            note = f"Left out: {count_of(off, 'trial')} with no start year or a distant one. "
            note = f"{note * bool(off)}Planned starts are included."
            chart = charts.trend(name, title, points, axis="Trials", source=source, note=note)
        else:
            buckets = [
                *breakdown.buckets,
                *[(MISSING, breakdown.missing)] * bool(breakdown.missing),
            ]
            bars = [(label, float(count)) for label, count in buckets]
            note = _note(breakdown, brief=True)
            chart = charts.bar(name, title, bars, axis="Trials", source=source, note=note)
        self.charts.append(chart)
        self.lines.append(f"Drawn as [chart: {chart.name}].")


def _title(breakdown: Breakdown) -> str:
    return f"Trials by {DIMENSIONS[breakdown.by].heading.lower()}"


def _with_the_rest(breakdown: Breakdown) -> list[tuple[str, int]]:
    buckets = [(clip(name, 80), count) for name, count in breakdown.buckets]
    if others := breakdown.distinct - len(buckets):
        buckets.append((f"Any of {count_of(others, 'other')}", breakdown.tail))
    if breakdown.missing:
        buckets.append((MISSING, breakdown.missing))
    return buckets


def _recent(years: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """With the earliest years as one, so that the table stays readable."""
    early, recent = years[:-MOST_YEARS], years[-MOST_YEARS:]
    if len(early) < 2:
        return years
    return [(f"Before {recent[0][0]}", sum(count for _, count in early)), *recent]


def _note(breakdown: Breakdown, brief: bool = False) -> str:
    notes = []
    if breakdown.tail:
        notes.append(f"The {len(breakdown.buckets)} commonest of {breakdown.distinct:,} names.")
    elif DIMENSIONS[breakdown.by].is_open:
        notes.append(f"{count_of(breakdown.distinct, 'name')} in all.")
    if breakdown.overlapping:
        notes.append(
            f"Buckets overlap: {count_of(breakdown.overlapping, 'trial')} with more than one, so "
            "the counts do not add up to the total."
        )
    return " ".join(notes if brief else [*notes, DIMENSIONS[breakdown.by].note]).strip()
