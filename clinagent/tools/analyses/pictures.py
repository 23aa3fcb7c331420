"""Charts with a row for each trial: timelines and forest plots."""

from collections.abc import Callable, Sequence
from itertools import chain

from clinagent.analysis import charts
from clinagent.analysis.charts.ratios import Picks
from clinagent.analysis.loading import Loader
from clinagent.answer import Cell
from clinagent.answer.chart import Chart, Forest, Timeline
from clinagent.facts import counts
from clinagent.records.numbers import posted_number
from clinagent.records.parts import Part
from clinagent.records.results import Analysis, Measure
from clinagent.records.text import clip, count_of
from clinagent.records.trial import Trial
from clinagent.sources.query import ResultSet
from clinagent.tools.analyses import computed
from clinagent.tools.result import ToolResult
from clinagent.tools.tool import Context

KINDS = ("timeline", "forest")
# Columns of the frame `analyses`.
_TELLING: dict[str, Callable[[Measure, Analysis], Cell]] = {
    "outcome": lambda outcome, _: outcome.title,
    "outcome_number": lambda outcome, _: outcome.position,
    "description": lambda _, analysis: analysis.description,
    "estimate": lambda _, analysis: posted_number(analysis.estimate),
    "lower": lambda _, analysis: posted_number(analysis.lower),
    "upper": lambda _, analysis: posted_number(analysis.upper),
}


def run(
    result_set: ResultSet,
    kind: str,
    title: str,
    find: str | None,
    context: Context,
    earlier: ToolResult | None = None,
) -> ToolResult:
    """`earlier` holds the breakdowns of the same call."""
    loader = Loader(context.sources.registry, context.report)
    loaded = loader.load(result_set)
    result = earlier or ToolResult(
        text=str(loaded),
        summary=f"Charted from {count_of(len(loaded.trials), 'trial')}.",
        coverage=[loaded.coverage],
        facts=counts.said(str(loaded)),
    )
    title = computed.without_foreign_ids(title, {trial.id for trial in loaded.trials})
    return add(result, loaded.trials, kind, title, find, context)


def add(
    result: ToolResult,
    trials: Sequence[Trial],
    kind: str,
    title: str,
    find: str | None,
    context: Context,
    picks: Picks | None = None,
) -> ToolResult:
    name, source = f"{kind}-{context.step}", "; ".join(map(str, result.coverage))
    loader = Loader(context.sources.registry, context.report)
    if kind == "timeline":
        chart = charts.timeline(name, title or "Trial timeline", trials, source=source)
        lack = "the dates for a timeline"
    else:
        # Those without results go in too, so that the chart's note accounts for every trial.
        unposted = (trial for trial in trials if not trial.has_results)
        read = chain(loader.with_part(trials, Part.RESULTS), unposted)
        chart = charts.forest(
            name, title or "Posted ratios", read, source=source, find=find, picks=picks
        )
        outcome = f"an outcome like {find!r}" if find else "a primary outcome"
        outcome = "a row that the code chose" if picks else outcome
        lack = f"posted a ratio with its interval for {outcome}"
    if chart is None:
        return result.plus(f"No chart: none of these trials has {lack}.")
    return result.plus(
        f"Drawn as [chart: {chart.name}]. {_contents(chart)}",
        retrieved=chart.sources,
        facts=counts.said(*_contents(chart).splitlines()),
        charts=[chart],
        coverage=loader.caveats,
    )


def picks_of(headings: Sequence[str], rows: Sequence[Sequence[Cell]]) -> Picks | None:
    """The posted analyses that are rows of a computed table, if its columns tell them apart."""
    telling = [name for name in _TELLING if name in headings]
    if "nct_id" not in headings or not telling:
        return None
    places = [headings.index(name) for name in ("nct_id", *telling)]
    chosen = {tuple(row[at] or None for at in places) for row in rows if len(row) == len(headings)}

    def picks(trial: Trial, outcome: Measure, analysis: Analysis) -> bool:
        return (trial.id, *(_TELLING[n](outcome, analysis) or None for n in telling)) in chosen

    return picks


def _contents(chart: Chart) -> str:
    """The model cannot see the picture, and alt text has room for only a few ratios."""
    if isinstance(chart.plot, Timeline):
        spans = ([*row.heading.partition(" ")[::2], *row.details] for row in chart.plot.rows)
        listed = (
            f"[{nct_id}] {clip(name, 80)} | {' | '.join(rest)}" for nct_id, name, *rest in spans
        )
        return "\n".join([chart.note, *listed])
    if not isinstance(chart.plot, Forest):
        return chart.alt_text
    lines = [chart.note]
    for row in chart.plot.rows:
        nct_id, _, name = row.trial.partition(" ")
        facts = [row.outcome, row.figures, row.caution, *row.details]
        lines.append(f"[{nct_id}] {' | '.join(filter(None, [clip(name, 60), *facts]))}")
    return "\n".join(lines)
