"""One outcome pooled across the last search, with no model to check the rows that code chose."""

from clinagent import markup
from clinagent.answer import Draft
from clinagent.direct import wording
from clinagent.tools import Research

SEARCH_FIRST = "Search for trials first, such as “finerenone trials”, and then pool them."
UNREAD = "Code matched the outcomes by their words. Check that each row is the one that you mean."


def reply(outcome: str, research: Research) -> Draft:
    """The table and its plot are added to this, as to any answer that has made them."""
    if not research.known.result_sets:
        return wording.declined(SEARCH_FIRST)
    pooled = research.call("analyze_trials", {"evidence": outcome, "pool": True})
    if not pooled.ok:
        return wording.failed(pooled)
    return Draft(text=markup.escape(pooled.summary), notices=[UNREAD])
