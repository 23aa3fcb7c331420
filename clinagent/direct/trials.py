"""A question about trials in general, from its reading to its answer."""

from clinagent import markup
from clinagent.answer import Draft
from clinagent.direct import analyses, listings, queries, records, roles, wording
from clinagent.direct.context import Earlier
from clinagent.direct.reading import ParsedSearch
from clinagent.sources.query import TrialQuery
from clinagent.tools import Research
from clinagent.tools.result import ToolResult


def reply(reading: ParsedSearch, earlier: Earlier, research: Research) -> Draft:
    analyses.settle(reading)
    terms = roles.terms_of(reading.phrases, research.sources.registry)
    filters = queries.filters_of(reading, terms)
    follows = earlier.query is not None and (
        research.attached is not None or queries.follows_on(reading, filters)
    )
    is_named = any(term.role in roles.SUBJECTS for term in terms)
    if not (reading.names_trials or reading.filters or is_named or follows):
        return Draft(text=wording.OFF_TOPIC, status="declined")
    if follows and earlier.query:
        filters = queries.changed(earlier.query, reading, filters)
    query = queries.valid(filters)
    # After one trial's deaths, "cardiovascular only" is about that trial, and is no search.
    is_after_one = earlier.total == 1 and not (earlier.is_search or research.attached)
    is_new = not follows and (reading.names_trials or reading.filters)
    is_repeat = follows and query == earlier.query and not reading.asks_again
    if reading.unread or is_repeat or (is_after_one and not is_new):
        return wording.unclear(wording.cannot_read(reading.unread), str(query))
    is_filtered = reading.filters.keys() & {"statuses", "phases"}
    if not (follows or is_filtered or reading.is_research or "judgement" in reading.wants):
        return wording.unclear(wording.NOT_A_SEARCH, str(query))
    if not follows and not _stands_alone(reading, query):
        return wording.unclear("Which trials? Name a condition, a drug, a sponsor or a place.")
    searched = f"for trials ({query})" if query.filters else "all trials"
    read_as = wording.read_as(searched, reading.glosses, follows=follows)
    return _answer(query, reading, read_as, earlier if follows else Earlier(), research)


def _stands_alone(reading: ParsedSearch, query: TrialQuery) -> bool:
    """Without an earlier search, "only the phase 3 ones" must not become all phase 3 trials."""
    if query.condition or query.intervention or query.sponsor or query.text:
        return "drop" not in reading.wants
    if reading.follow_up in ("among", "swap") or not reading.names_trials:
        return False
    return bool(query.filters or query.sort != "relevance" or "count" in reading.wants)


def _answer(
    query: TrialQuery, reading: ParsedSearch, read_as: str, earlier: Earlier, research: Research
) -> Draft:
    page = earlier.next_page if "more" in reading.wants and query == earlier.query else 1
    if page > 1 and (page - 1) * listings.page_size(query) >= earlier.total:
        text = f"There are no more: the search matched {earlier.total:,} in all."
        return wording.declined(text, read_as)
    if "judgement" in reading.wants and query.has_results is None:
        posted = query.model_copy(update={"has_results": True})
        if research.sources.registry.count(posted):
            query, read_as = posted, f"{read_as} I kept to those with posted results."
    found = listings.search(query, research, page)
    if not found.ok or not found.result_set:
        return wording.failed(found)
    details = listings.unlisted(reading, query)
    if not found.result_set.total:
        if details or "judgement" in reading.wants:
            return wording.unclear(wording.NOT_A_SEARCH, str(query))
        return wording.declined(found.summary, read_as)
    if details:
        return _of_one_trial(details, found, read_as, research)
    if analyses.is_of_readouts(reading, found.result_set.total):
        reading.chart = "timeline"
    last = earlier.arguments if earlier.tool == "analyze_trials" else {}
    # "What about Germany", after a breakdown, asks for the same breakdown.
    if analyses.is_wanted(reading) or (reading.follow_up == "swap" and "breakdown" in last):
        return analyses.analysis(reading, found, read_as, last, research)
    return listings.listing(found, reading, read_as, research, page)


def _of_one_trial(details: list[str], found: ToolResult, read_as: str, research: Research) -> Draft:
    """Results, side effects and criteria are read from one record at a time."""
    assert found.result_set
    question = f"{' '.join(details)} {found.retrieved[0]}"
    if found.result_set.total == 1 and (draft := records.reply(question, research)):
        text = markup.paragraphs(draft.text, f"{read_as} That matches this one trial.")
        return draft.model_copy(update={"text": text})
    problem = (
        f"Reading {wording.quoted(details)} across {found.result_set.total:,} trials takes a "
        "model, and this answer was made without one. Say “list them”, then ask about one."
    )
    return wording.declined(problem, read_as)
