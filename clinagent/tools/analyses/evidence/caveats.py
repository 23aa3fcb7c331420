"""What a reader must be told beside an evidence table, whatever the model writes."""

from collections import defaultdict
from collections.abc import Iterator

from clinagent.analysis.evidence.gathering import NO_RESULTS, Evidence
from clinagent.analysis.evidence.request import Request
from clinagent.analysis.evidence.wording import without_doses
from clinagent.records.text import first_few
from clinagent.records.words import tokens
from clinagent.tools.analyses.evidence import figures

SUBSTANTIAL = 50
"""I², from which the Cochrane Handbook says that heterogeneity may be substantial."""
MOST_NAMED = 6


def caveats(evidence: Evidence, request: Request, of_the_search: list[str]) -> list[str]:
    does = "pools" if evidence.pool else "lists"
    return [
        f"This {does} posted results and is not a systematic review.",
        *of_the_search,
        *_of_the_pool(evidence, request),
        *_of_the_rows(evidence),
    ]


def left_out(evidence: Evidence) -> list[str]:
    """By reason, with the trials that posted nothing last."""
    by_reason = defaultdict(list)
    for each in sorted(evidence.left_out, key=lambda each: each.reason == NO_RESULTS):
        by_reason[each.reason].append(each.trial.id)
    return [f"{why}: {first_few(ids, MOST_NAMED)}." for why, ids in by_reason.items()]


def _of_the_pool(evidence: Evidence, request: Request) -> Iterator[str]:
    if not (pool := evidence.pool):
        if request.pool:
            yield "Nothing was pooled: that takes two trials with the same measure."
        return
    if pool.i2 >= SUBSTANTIAL:
        yield "The trials' results differ substantially, so one average may mislead."
    if pool.common.interval.spans_zero != pool.random.interval.spans_zero:
        yield "One model's interval spans no effect, and the other's does not."
    arms = [row.found.arms for row in evidence.estimated]
    if len({each.treatment for each in arms if each.treatment}) > 1:
        yield "The treatments differ."
    if len({each.comparator for each in arms}) > 1:
        yield "The controls differ."


def _of_the_rows(evidence: Evidence) -> Iterator[str]:
    found = [row.found for row in evidence.rows]
    if len({tuple(tokens(without_doses(each.option.name))) for each in found}) > 1:
        yield "The outcomes are worded differently: check that they mean the same."
    if not evidence.is_exact and not all(each.is_chosen for each in found):
        yield "No outcome has just the words asked for, so a measure named with them is shown."
    if evidence.pool and len({e.option.days or e.option.time_frame for e in found}) > 1:
        yield "The time frames differ."
    if len({row.metric for row in evidence.rows}) > 1:
        yield "The measures differ, and cannot be compared with each other."
    tables = {each.option.is_serious for each in found if each.option.is_event}
    if True in tables:
        yield "Rows of a serious event leave out milder cases."
    if False in tables:
        yield "Rows of a non-serious event leave out serious cases, and trials where it was rare."
    if any(len(each.groups) > 2 for each in found):
        yield "Arms joined by + are merged, so that nobody counts twice."
    ids = [each.trial.id for each in found if figures.is_from_percentages(each)]
    if ids and not (evidence.pool and evidence.rows[0].metric == "HR"):
        yield f"Counts were worked out from percentages for {first_few(ids, MOST_NAMED)}."
