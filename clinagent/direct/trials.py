"""A question about trials in general, from its reading to its answer."""

from clinagent.answer import Draft
from clinagent.direct import analyses, listings, queries, records, roles, wording
from clinagent.direct.context import Earlier
from clinagent.direct.reading import Reading
from clinagent.sources.query import TrialQuery
from clinagent.tools import Research


def reply(reading: Reading, earlier: Earlier, research: Research) -> Draft:
    analyses.settle(reading)
    terms = roles.terms_of(reading.phrases, research.sources.registry)
    filters = queries.filters_of(reading, terms)
    follows = earlier.query is not None and (
        research.attached is not None or queries.follows_on(reading, filters)
    )
    is_explicit = reading.lean in ("swap", "among") or not terms
    is_on_topic = reading.names_trials or reading.filters or (follows and is_explicit)
    is_sure = any(t.is_sure or (follows and t.role in ("place", "near", "sponsor")) for t in terms)
    if not (is_on_topic or is_sure or research.attached):
        return Draft(text=wording.OFF_TOPIC, status="declined")
    if follows and earlier.query:
        filters = queries.changed(earlier.query, reading, filters)
    query = queries.valid(filters)
    if reading.unread:
        unknown = [term.text for term in terms if not term.role]
        problem = (
            f"No trial that I can see has {wording.quoted(unknown, ' or ')} as a condition, "
            "drug, sponsor or place. Check the spelling, try a generic name, or leave it out."
            if unknown
            else f"I can't narrow a search by {wording.quoted(reading.unread, ' or ')}, and "
            "leaving it out would answer a different question."
        )
        return wording.unclear(problem, str(query))
    if not follows and not _stands_alone(reading, query):
        return wording.unclear("Which trials? Name a condition, a drug, a sponsor or a place.")
    searched = f"for trials ({query})" if query.filters else "all trials"
    read_as = wording.read_as(searched, reading.glosses, follows=follows)
    return _answer(query, reading, read_as, earlier if follows else Earlier(), research)


def _stands_alone(reading: Reading, query: TrialQuery) -> bool:
    """Without an earlier search, "only the phase 3 ones" must not become all phase 3 trials."""
    if query.condition or query.intervention or query.sponsor or query.text:
        return "drop" not in reading.wants
    if reading.lean in ("among", "swap") or not reading.names_trials:
        return False
    return bool(query.filters or query.sort != "relevance" or "count" in reading.wants)


def _answer(
    query: TrialQuery, reading: Reading, read_as: str, earlier: Earlier, research: Research
) -> Draft:
    page = earlier.next_page if "more" in reading.wants and query == earlier.query else 1
    if page > 1 and (page - 1) * listings.page_size(query) >= earlier.total:
        text = f"There are no more: the search matched {earlier.total:,} in all."
        return Draft(text=wording.paragraphs(text, read_as), status="declined")
    if "judgement" in reading.wants and query.has_results is None:
        posted = query.model_copy(update={"has_results": True})
        if research.sources.registry.count(posted):
            query, read_as = posted, f"{read_as} I kept to those with posted results."
    found = listings.search(query, research, page)
    if not found.ok or not found.result_set:
        return wording.failed(found)
    if not (total := found.result_set.total):
        return listings.nothing(found, read_as)
    last = earlier.arguments if earlier.tool == "analyze_trials" else {}
    # "What about Germany", after a breakdown, asks for the same breakdown.
    if analyses.is_wanted(reading) or (reading.lean == "swap" and "breakdown" in last):
        return analyses.analysis(reading, found, read_as, last, research)
    if total == 1 and reading.details:
        question = f"{' '.join(reading.details)} {found.retrieved[0]}"
        if draft := records.reply(question, research):
            text = wording.paragraphs(draft.text, f"{read_as} That matches this one trial.")
            return draft.model_copy(update={"text": text})
    return listings.listing(found, reading, read_as, research, page)
