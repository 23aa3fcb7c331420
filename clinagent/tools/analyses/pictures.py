"""Charts with a row for each trial: timelines and forest plots."""

from collections.abc import Sequence
from dataclasses import replace

from clinagent.analysis import charts
from clinagent.analysis.loading import Loader
from clinagent.answer import Coverage
from clinagent.records.parts import Part
from clinagent.records.text import count_of
from clinagent.records.trial import Trial
from clinagent.sources.query import ResultSet
from clinagent.tools.analyses import computed, scope
from clinagent.tools.result import ToolResult
from clinagent.tools.tool import Context

KINDS = ("timeline", "forest")


def run(
    result_set: ResultSet, kind: str, title: str, find: str | None, context: Context
) -> ToolResult:
    loader = Loader(context.sources.registry, context.report)
    loaded = loader.load(result_set)
    result = ToolResult(
        text=scope.describe(loaded),
        summary=f"Charted from {count_of(len(loaded.trials), 'trial')}.",
        coverage=[loaded.coverage],
        counts=scope.totals(loaded),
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
) -> ToolResult:
    name, source = f"{kind}-{context.step}", "; ".join(map(str, result.coverage))
    loader = Loader(context.sources.registry, context.report)
    if kind == "timeline":
        chart = charts.timeline(name, title or "Trial timeline", trials, source=source)
        lack = "the dates for a timeline"
    else:
        posted = list(loader.with_part(trials, Part.RESULTS))
        chart = charts.forest(name, title or "Posted ratios", posted, source=source, find=find)
        outcome = f"an outcome like {find!r}" if find else "a primary outcome"
        lack = f"posted a ratio with its interval for {outcome}"
    if chart is None:
        return replace(result, text=f"{result.text}\nNo chart: none of these trials has {lack}.")
    caveats = [Coverage(source="ClinicalTrials.gov", caveat=text) for text in loader.caveats]
    return replace(
        result,
        text=f"{result.text}\nDrawn as [chart: {chart.name}]. {chart.alt_text}",
        retrieved=list(dict.fromkeys([*result.retrieved, *chart.sources])),
        charts=[chart],
        coverage=[*result.coverage, *caveats],
    )
