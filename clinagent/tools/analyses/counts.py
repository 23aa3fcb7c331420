"""Built-in breakdowns, as text, tables and charts."""

from collections.abc import Sequence
from dataclasses import replace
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
from clinagent.answer import Coverage, Table
from clinagent.facts import counts
from clinagent.records.text import clip, count_of
from clinagent.records.trial import Trial
from clinagent.sources.found import Found
from clinagent.sources.query import ResultSet, TrialQuery
from clinagent.sources.registry import Counting
from clinagent.sources.registry.coverage import coverage_of
from clinagent.tools.analyses import sponsors
from clinagent.tools.result import ToolResult
from clinagent.tools.tool import Context

MISSING = "Not given"
MOST_YEARS = 24


def run(
    result_set: ResultSet, wanted: Sequence[By], chart: str | None, context: Context
) -> ToolResult:
    try:
        loaded = Loader(context.sources.registry, context.report).load_to_count(result_set, wanted)
    except TooManyError as error:
        if not COUNTABLE.keys() >= set(wanted):
            raise
        breakdowns, coverage, how = _counted_by_the_source(result_set.query, wanted, context)
        trials, lead = [], f"{error} {how}"
    else:
        trials, coverage, lead = loaded.trials, loaded.coverage, str(loaded)
        breakdowns = [break_down(trials, by) for by in wanted]

    headings = ", ".join(DIMENSIONS[by].heading.lower() for by in wanted)
    summary = f"Counted {count_of(coverage.seen, 'trial')} by {headings}."
    result = ToolResult(lead, summary, coverage=[coverage], facts=counts.said(lead))
    for breakdown in breakdowns if coverage.total else []:
        result = _with_table(result, breakdown, trials, context.step)
        if breakdown.by == "enrollment":
            result = _with_statistics(result, trials, context.step)
        if chart:
            result = _with_chart(result, breakdown, chart, context.step)
    if trials and {"sponsor", "phase"} <= set(wanted):
        result = sponsors.with_phases(result, trials, context.step)
    return result


def _counted_by_the_source(
    query: TrialQuery, wanted: Sequence[By], context: Context
) -> tuple[list[Breakdown], Coverage, str]:
    def count(source: Counting) -> tuple[list[Breakdown], date | None]:
        breakdowns = [count_buckets(query, by, source, context.report) for by in wanted]
        return breakdowns, source.recent_data_date()

    (breakdowns, as_of), caveat = context.sources.registry.counted(query, count)
    total, note = breakdowns[0].total, "Too many to fetch, so the registry counted each bucket"
    coverage = coverage_of(Found([], total, as_of, caveat=caveat or note), query, total)
    whose = "" if caveat else "the registry's own "
    how = f"These are {whose}exact counts of all of them ({coverage.filters}). {caveat}"
    return breakdowns, coverage, how.strip()


def _with_table(
    result: ToolResult, breakdown: Breakdown, trials: Sequence[Trial], step: int
) -> ToolResult:
    name, buckets = f"{breakdown.by}-{step}", _with_the_rest(breakdown)
    table = _table(name, breakdown, _recent(buckets) if breakdown.by == "year" else buckets)
    whole = replace(breakdown, buckets=[*breakdown.buckets, *breakdown.rest], tail=0)
    in_full = [_table(name, whole, [*whole.buckets, *_missing(whole)])]
    if breakdown.by == "sponsor":
        in_full.append(sponsors.each_trial(trials, f"{name}-all"))
    if in_full != [table]:
        table = table.model_copy(update={"in_full": in_full})
    about = f"{table.title}, of {breakdown.total:,} ({result.coverage[0].filters})"
    fact = counts.buckets(about, buckets, breakdown.total, overlap=bool(breakdown.overlapping))
    lead = f"\n{table.title}, as [table: {table.name}]. {table.note}".rstrip()
    text = "\n".join([lead, *(value.text for value in fact.values)])
    facts = [fact, *counts.said(table.note and f"{about}. {table.note}")]
    return result.plus(text, tables=[table], facts=facts)


def _table(name: str, breakdown: Breakdown, buckets: list[tuple[str, int]]) -> Table:
    return Table(
        name=name,
        title=_title(breakdown),
        columns=[DIMENSIONS[breakdown.by].heading, "Trials", f"% of {breakdown.total:,}"],
        rows=[[value, count, round(100 * count / breakdown.total, 1)] for value, count in buckets],
        note=_note(breakdown),
    )


def _with_statistics(result: ToolResult, trials: Sequence[Trial], step: int) -> ToolResult:
    if not (groups := enrollment_statistics(trials)):
        return result.plus("No enrolment was read, so there is no median, mean or total.")
    table = Table(
        name=f"enrollment-statistics-{step}",
        title="Enrolment",
        columns=["Statistic", *groups],
        rows=[[name, *(group[name] for group in groups.values())] for name in groups["All"]],
        note="Of the trials that give one. A few very large studies can sway the mean and sum.",
    )
    lead = f"\nEnrolment statistics, as [table: {table.name}]. {table.note}"
    result = result.plus(lead, tables=[table])
    for group, figures in groups.items():
        listed = "; ".join(f"{name.lower()} {value:,.12g}" for name, value in figures.items())
        said = f"Enrolment statistics ({result.coverage[0].filters}), {group}: {listed}"
        result = result.plus(f"{group}: {listed}", facts=counts.said(said))
    return result


def _with_chart(result: ToolResult, breakdown: Breakdown, kind: str, step: int) -> ToolResult:
    if not breakdown.buckets:
        return result.plus("There is nothing to chart.")
    name, title, source = f"{breakdown.by}-chart-{step}", _title(breakdown), str(result.coverage[0])
    years = {int(year): n for year, n in breakdown.buckets if year.isdecimal()}
    if breakdown.by == "year" and years and (kind == "trend" or len(years) > MOST_YEARS):
        last = min(max(years), max(min(years), date.today().year + 5))
        points = {year: float(years.get(year, 0)) for year in range(min(years), last + 1)}
        off = breakdown.total - int(sum(points.values()))
        note = f"Left out: {count_of(off, 'trial')} with no start year or a distant one. "
        note = f"{note * bool(off)}Planned starts are included."
        chart = charts.trend(name, title, points, axis="Trials", source=source, note=note)
    else:
        note = _note(breakdown, brief=True)
        bars = [*breakdown.buckets, *_missing(breakdown)]
        chart = charts.bar(name, title, bars, axis="Trials", source=source, note=note)
    return result.plus(f"Drawn as [chart: {chart.name}].", charts=[chart])


def _title(breakdown: Breakdown) -> str:
    return f"Trials by {DIMENSIONS[breakdown.by].heading.lower()}"


def _with_the_rest(breakdown: Breakdown) -> list[tuple[str, int]]:
    buckets = [(clip(name, 80), count) for name, count in breakdown.buckets]
    if others := breakdown.distinct - len(buckets):
        buckets.append((f"Any of {count_of(others, 'other')}", breakdown.tail))
    return [*buckets, *_missing(breakdown)]


def _missing(breakdown: Breakdown) -> list[tuple[str, int]]:
    return [(MISSING, breakdown.missing)] if breakdown.missing else []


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
    if breakdown.apart:
        apart = (f"{name.lower()}, in {count_of(n, 'trial')}" for name, n in breakdown.apart)
        notes.append(f"Set apart: {'; '.join(apart)}.")
    if breakdown.overlapping:
        notes.append(
            f"Buckets overlap: {count_of(breakdown.overlapping, 'trial')} with more than one, so "
            "the counts do not add up to the total."
        )
    return " ".join(notes if brief else [*notes, DIMENSIONS[breakdown.by].note]).strip()
