"""Questions answered without a model."""

import re

from clinagent import markup
from clinagent.answer import Draft
from clinagent.records import ids
from clinagent.records.words import tokens
from clinagent.tools import TOOLS, Research
from clinagent.tools.result import ToolResult

_FILLER = re.compile(
    r"an?|the|any|and|about|for|in|of|on|to|with|me|it|there|please|find|list|show|tell|known|"
    r"how|many|what|which|who|is|are|was|were|do|does|did|has|have|help|work|"
    r"clinical|stud(?:y|ies)|trials?"
)
# A tool's advice on what to call next means nothing to a person.
_ADVICE = re.compile(rf" \([^()]*\b(?:{'|'.join(TOOLS)})\b[^()]*\)")


def reply(question: str, research: Research) -> Draft:
    """The summary of each record that the question names, or else a search of its words."""
    nct_ids, pmids = ids.find_nct_ids(question), ids.find_pmids(question)
    results = []
    if nct_ids:
        results.append(research.call("search_trials", {"nct_ids": nct_ids}))
    if pmids:
        results.append(research.call("search_pubmed", {"pmids": pmids}))
    if results:
        return _draft(results, "\n\n".join(_quoted(result) for result in results))
    words = " ".join(word for word in tokens(question) if not _FILLER.fullmatch(word))
    if not words:
        return Draft(text="Name a trial, a paper, a condition or a drug.", status="declined")
    found = research.call("search_trials", {"text": words})
    tables = "".join(f"\n\n[table: {table.name}]" for table in found.tables)
    return _draft([found], markup.escape(found.summary) + tables)


def _quoted(result: ToolResult) -> str:
    if not result.retrieved:
        return markup.escape(result.summary)
    text = "  \n".join(map(markup.escape, _ADVICE.sub("", result.text).splitlines()))
    for record_id in result.retrieved:
        text = text.replace(markup.escape(f"[{record_id}]"), f"[{record_id}]")
    return text


def _draft(results: list[ToolResult], text: str) -> Draft:
    if any(result.retrieved for result in results):
        return Draft(text=text)
    return Draft(text=text, status="declined" if all(r.ok for r in results) else "failed")
