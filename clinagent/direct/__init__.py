"""Questions answered without a model."""

import re

from clinagent import markup
from clinagent.answer import Draft
from clinagent.records import ids
from clinagent.records.words import tokens
from clinagent.tools import TOOLS, Research
from clinagent.tools.result import ToolResult

LIST_THEM = "List the trials in the attached file."
"""The question that a file asks when it comes without one. It needs no model."""
ONLY_LISTED = "With no model set, I have listed the trials and not answered the question."

_FILLER = re.compile(
    r"an?|the|any|and|about|by|for|in|of|on|to|with|me|it|there|please|find|list|show|tell|known|"
    r"how|many|what|which|who|is|are|was|were|do|does|did|has|have|help|work|"
    r"clinical|stud(?:y|ies)|trials?"
)
_PAPERS = re.compile(r"papers?|articles?|publications?|literature|pubmed")
# A tool's advice on what to call next means nothing to a person.
_FOR_A_MODEL = re.compile("|".join([*TOOLS, r"\[table: "]))
_ASIDE = re.compile(rf" \([^()]*(?:{_FOR_A_MODEL.pattern})[^()]*\)")


def reply(question: str, research: Research) -> Draft:
    """The attached list, or the records that the question names, or else a search of its words."""
    if listed := research.attached:
        notices = [ONLY_LISTED] if listed.result_set and question != LIST_THEM else []
        return _listing(listed).model_copy(update={"notices": notices})
    nct_ids, pmids = ids.find_nct_ids(question), ids.find_pmids(question)
    results = []
    if nct_ids:
        results.append(research.call("search_trials", {"nct_ids": nct_ids}))
    if pmids:
        results.append(research.call("search_pubmed", {"pmids": pmids}))
    if results:
        return _draft(results, "\n\n".join(_quoted(result) for result in results))
    if malformed := ids.find_malformed_nct_ids(question):
        text = f"{malformed[0]} is not an NCT ID, which has eight digits after NCT."
        return Draft(text=markup.escape(text), status="declined")
    return _search([word for word in tokens(question) if not _FILLER.fullmatch(word)], research)


def _search(asked: list[str], research: Research) -> Draft:
    words = " ".join(word for word in asked if not _PAPERS.fullmatch(word))
    if not words:
        return Draft(text="Name a trial, a paper, a condition or a drug.", status="declined")
    if any(map(_PAPERS.fullmatch, asked)):
        found = research.call("search_pubmed", {"query": words})
    else:
        found = research.call("search_trials", {"text": words})
    return _listing(found)


def _listing(found: ToolResult) -> Draft:
    tables = "".join(f"\n\n[table: {table.name}]" for table in found.tables)
    return _draft([found], markup.escape(found.summary) + tables)


def _quoted(result: ToolResult) -> str:
    if not result.retrieved:
        return markup.escape(result.summary)
    lines = _ASIDE.sub("", result.text).splitlines()
    text = "  \n".join(markup.escape(line) for line in lines if not _FOR_A_MODEL.search(line))
    for record_id in result.retrieved:
        text = text.replace(markup.escape(f"[{record_id}]"), f"[{record_id}]")
    return text


def _draft(results: list[ToolResult], text: str) -> Draft:
    if any(result.retrieved for result in results):
        return Draft(text=text)
    return Draft(text=text, status="declined" if all(r.ok for r in results) else "failed")
