"""Completed trials with no results posted, and whether a paper is linked to them."""

from collections import Counter

from clinagent.analysis.design.reporting import Report, State, reporting_of
from clinagent.answer import Cell, Coverage, Table
from clinagent.records.text import clip, count_of
from clinagent.tools.analyses.design.showing import MOST_EXAMPLES, Scope, with_all_rows
from clinagent.tools.result import ToolResult

NOT_PROOF = (
    "Many trials need not post results, and results under review are not shown. A paper can exist "
    "without a link, and a linked one may be only a protocol."
)
STATES: dict[State, str] = {
    "RESULTS_POSTED": "Results posted",
    "PAPER_LINKED": "None posted; a paper is linked",
    "NO_LINK_FOUND": "None posted; no linked paper found",
    "NOT_CHECKED": "None posted; PubMed not checked",
}
_PAPER = {"PAPER_LINKED": "Yes", "NO_LINK_FOUND": "None found", "NOT_CHECKED": "Not checked"}
_COLUMNS = ["Trial", "Lead sponsor", "Enrolment", "Primary completion"]


def add(result: ToolResult, scope: Scope) -> ToolResult:
    found = reporting_of(scope.trials, scope.context.sources.pubmed, scope.context.report)
    reports = sorted(found.reports, key=lambda r: (-(r.trial.enrollment or 0), r.trial.id))
    among = count_of(len(scope.trials), "trial")
    if not reports:
        return scope.say(result, f"None of the {among} was completed over a year ago.")
    tally, total = Counter(report.state for report in reports), len(reports)
    counts = [(words, tally[state]) for state, words in STATES.items() if tally[state]]
    unposted = [report for report in reports if report.state != "RESULTS_POSTED"]
    table = Table(
        name=scope.name("reporting"),
        title="Reporting, a year or more after primary completion",
        columns=["Results", "Trials", f"% of {total:,}"],
        rows=[[words, count, round(100 * count / total, 1)] for words, count in counts],
        note=f"Of {among}, {total:,} are completed with primary completion over a year ago, and "
        f"{len(unposted):,} of those have no results posted. {NOT_PROOF}",
    )
    every = ([*_about(each), STATES[each.state], each.pmid] for each in reports)
    table = with_all_rows(table, "Each trial's reporting", [*_COLUMNS, "Results", "PMID"], every)
    lines = [f"{words}: {count} of {total:,} ({share}%)" for words, count, share in table.text_rows]
    result = scope.draw(scope.offer(result, table, lines, caveat=NOT_PROOF), table, counts)
    if found.problem:
        result = result.plus(found.problem, coverage=[not_checked(found.problem)])
    return _with_the_largest(result, scope, unposted) if unposted else result


def not_checked(problem: str) -> Coverage:
    return Coverage(source="PubMed", caveat=f"{problem} Papers linked there may be missing.")


def _with_the_largest(result: ToolResult, scope: Scope, unposted: list[Report]) -> ToolResult:
    rows = [[*_about(report), _PAPER[report.state]] for report in unposted]
    whole = Table(
        name=scope.name("no-results"),
        title="Completed trials with no results posted",
        columns=[*_COLUMNS, "Linked paper"],
        rows=rows,
        note=NOT_PROOF,
    )
    shown = unposted[:MOST_EXAMPLES]
    extent = f"The {len(shown)} largest of {len(unposted):,}." * (len(unposted) > len(shown))
    cut = {"rows": rows[:MOST_EXAMPLES], "note": extent, "in_full": [whole]}
    table = whole.model_copy(update=cut | {"sources": [report.trial.id for report in shown]})
    lines = [
        f"[{nct_id}] {sponsor} | n={size} | primary completion {day} | linked paper: {paper}"
        for nct_id, sponsor, size, day, paper in table.text_rows
    ]
    return scope.offer(result, table, lines)


def _about(report: Report) -> list[Cell]:
    trial = report.trial
    ended = trial.primary_completion.text if trial.primary_completion else None
    return [trial.id, clip(trial.sponsor, 60), trial.enrollment, ended]
