"""The `analyze_trials` tool: pandas over every trial that a search matched."""

from pydantic import Field

from clinagent.analysis.frames import COLUMNS, trials_frame
from clinagent.answer import Coverage, Table
from clinagent.records import ids
from clinagent.records.text import count_of
from clinagent.tools.result import ToolResult, failure
from clinagent.tools.tool import Arguments, Context, Tool

MOST_TRIALS = 10_000


class AnalyzeTrials(Arguments):
    code: str = Field(
        max_length=10_000,
        description="Python over the frame `trials`. Prints and the last expression come back.",
    )


def run(arguments: AnalyzeTrials, context: Context) -> ToolResult:
    if not context.notes.result_sets:
        return failure("There are no trials to analyse yet.", "Call search_trials first.")
    result_set = context.notes.result_sets[-1]
    found = context.sources.registry.search(result_set.query, MOST_TRIALS)
    run = context.sandbox.run(arguments.code, {"trials": trials_frame(found.records)})
    if run.error:
        return failure(run.error, "Correct the code and call again.")
    lines = [
        f"Computed over {len(found.records):,} of {found.total:,} trials ({result_set.query})."
    ]
    tables = []
    if run.table:
        columns, rows = run.table
        name = f"computed-{context.step}"
        tables.append(Table(name=name, title="Computed", columns=columns, rows=rows))
        lines.append(f"Attach the last expression as [table: {name}].")
    analysed = {trial.id for trial in found.records}
    coverage = Coverage(
        source="ClinicalTrials.gov",
        filters=str(result_set.query),
        seen=len(found.records),
        total=found.total,
        as_of=found.as_of,
        caveat=found.caveat,
    )
    return ToolResult(
        text="\n".join([*lines, run.output]),
        summary=f"Ran over {count_of(len(found.records), 'trial')}.",
        retrieved=[nct_id for nct_id in ids.find_nct_ids(run.output) if nct_id in analysed],
        tables=tables,
        coverage=[coverage],
    )


TOOL = Tool(
    "analyze_trials",
    "Run pandas over all the trials of the latest search, one row each, in the frame `trials`. "
    f"Columns: {', '.join(COLUMNS)}. Values are codes: PHASE2/PHASE3, COMPLETED.",
    AnalyzeTrials,
    run,
)
