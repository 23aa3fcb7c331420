"""Where an answer's list goes on."""

from collections.abc import Sequence

from clinagent.answer import Page, Step, Table
from clinagent.sources.registry import PAGE_SIZE
from clinagent.tools.hits import PER_PAGE
from clinagent.tools.lookup import LISTED_PER_PAGE
from clinagent.tools.result import ToolResult
from clinagent.tools.search_pubmed import LAST_RESULT, SearchPubmed

_LISTS = {"search_trials": "list-", "search_pubmed": "papers-"}


def next_page(
    steps: Sequence[Step], results: Sequence[ToolResult], shown: Sequence[Table], cited: set[str]
) -> Page | None:
    """The first page with anything unseen, of the last list that the reader was shown."""
    for step, result in zip(reversed(steps), reversed(results), strict=False):
        prefix = _LISTS.get(step.tool)
        listed = next((t for t in result.tables if prefix and t.name.startswith(prefix)), None)
        if listed is None:
            continue
        seen = cited.intersection(listed.sources)
        if len(seen) > 1 or any(t.name.removesuffix("-top") == listed.name for t in shown):
            return _after(step, result, is_all_seen=seen == set(listed.sources))
    return None


def _after(step: Step, result: ToolResult, *, is_all_seen: bool) -> Page | None:
    total = result.coverage[0].total
    if step.tool == "search_pubmed":
        size, last = SearchPubmed.model_validate(step.arguments).limit, LAST_RESULT
    elif total is None:
        size, last = LISTED_PER_PAGE, PAGE_SIZE
        total = result.result_set.total if result.result_set else None
    else:
        size, last = PER_PAGE, PAGE_SIZE
    number = int(float(step.arguments.get("page") or 1))
    start = (number - 1 - result.pages_before) * size
    # The last page gets no button, even if the answer picked from it: its footer says "8 of 8".
    if start + size >= (total or 0):
        return None
    if is_all_seen:
        number, start = number + 1, start + size
    if start + size > last:
        return None
    return Page(tool=step.tool, arguments=step.arguments | {"page": number}, start=start)
