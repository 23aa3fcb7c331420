"""The designer's breakdowns, as text, tables and charts."""

from collections.abc import Sequence
from dataclasses import replace

from clinagent.analysis.design import NEEDS, WHERE_SITES_ARE, DesignBy
from clinagent.analysis.loading import Loader
from clinagent.facts import counts
from clinagent.records.text import count_of
from clinagent.sources.query import ResultSet
from clinagent.tools.analyses.design import experience, rates, reporting, wordings
from clinagent.tools.analyses.design.showing import Scope
from clinagent.tools.result import MAX_CHARACTERS, ToolResult
from clinagent.tools.tool import Context

_SHOWN_BY = {
    "site": experience.sites,
    "investigator": experience.investigators,
    "enrollment_rate": rates.add,
    "reporting": reporting.add,
}


def run(
    result_set: ResultSet,
    wanted: Sequence[DesignBy],
    groups: Sequence[str],
    wants_chart: bool,
    context: Context,
    earlier: ToolResult | None,
) -> ToolResult:
    """`earlier` holds the other breakdowns of the same call."""
    query = result_set.query
    fields = [field for by in wanted for field in NEEDS[by].fields]
    if "site" in wanted and (query.place or query.near):
        fields += WHERE_SITES_ARE
    loader = Loader(context.sources.registry, context.report)
    loaded = loader.load_fields(result_set, fields, {NEEDS[by].part for by in wanted})
    result = earlier or ToolResult(
        str(loaded), "", coverage=[loaded.coverage], facts=counts.said(str(loaded))
    )
    named = ", ".join(by.replace("_", " ") for by in wanted)
    summary = f"{result.summary} Analysed {count_of(len(loaded.trials), 'trial')} by {named}."
    result = replace(result, summary=summary.strip())
    if not loaded.trials:
        return result
    scope = Scope(loaded.trials, query, loaded.coverage, wants_chart, context)
    for by in wanted:
        if by in _SHOWN_BY:
            result = _SHOWN_BY[by](result, scope)
    # Their rows take whatever room is left. Reasons are fewer, so they go first.
    worded = [by for by in ("why_stopped", "primary_outcome") if by in wanted]
    for done, name in enumerate(worded):
        room = (MAX_CHARACTERS - len(result.text)) // (len(worded) - done)
        result = wordings.add(result, scope, name, wordings.SUBJECTS[name], groups, room)
    return result
