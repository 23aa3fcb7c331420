"""Records straight from the services, in batches. Saved or local ones never stand in."""

import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from clinagent.errors import ClinAgentError
from clinagent.records import ids
from clinagent.records.article import Article
from clinagent.records.kinds import PAPER, TRIAL
from clinagent.records.parts import Part
from clinagent.records.trial import Trial
from clinagent.sources import Sources
from clinagent.sources.found import Found, Hits, by_name
from clinagent.sources.lists import batches
from clinagent.sources.pubmed import PaperQuery
from clinagent.sources.query import TrialQuery
from clinagent.sources.registry import IDS_PER_REQUEST, PAGE_SIZE
from clinagent.tools import alternatives

WATCHED_PARTS = (Part.PROTOCOL, Part.SITES)
TRIALS_PER_PAPER_SEARCH = 50
# All that PubMed will list for one search.
MOST_PAPERS = 9_999

R = TypeVar("R", bound=Found[Any] | Hits)
log = logging.getLogger(__name__)


def trials(
    sources: Sources, nct_ids: Sequence[str], parts: Collection[Part] = WATCHED_PARTS
) -> dict[str, Trial | None]:
    """By the id asked for. None if the registry left it out; no entry if it did not answer."""
    answered: dict[str, Trial | None] = {}
    for batch in batches(nct_ids, IDS_PER_REQUEST):
        if found := _fresh(TRIAL.source, sources.registry.lookup, batch, parts):
            # Every whole record has a status.
            named = by_name(trial for trial in found.records if trial.status)
            answered |= {nct_id: named.get(nct_id) for nct_id in batch}
    return answered


def matches(sources: Sources, query: TrialQuery) -> Found[Trial] | None:
    """One page, the latest updates first, since a trial starts to match by being updated."""
    latest_first = query.model_copy(update={"sort": "updated"})
    return _fresh(TRIAL.source, sources.registry.search, latest_first, PAGE_SIZE)


def paper_matches(sources: Sources, query: PaperQuery) -> Hits | None:
    """All their PMIDs, since a paper can start to match long after it came out, once indexed."""
    hits = _fresh(PAPER.source, sources.pubmed.search, replace(query, sort="newest"), MOST_PAPERS)
    # PubMed searches without a word that it has never seen, such as a new drug's name.
    if hits and hits.ignored and not alternatives.are_harmless(hits.ignored, query.terms):
        return replace(hits, pmids=[], total=0)
    return hits


def articles(sources: Sources, pmids: Sequence[str]) -> Found[Article] | None:
    return _fresh(PAPER.source, sources.pubmed.lookup, pmids)


def papers(sources: Sources, known: Mapping[str, Collection[str]]) -> dict[str, list[Article]]:
    """For each trial, its known PMIDs and any that name it. No entry if PubMed did not answer."""
    answered = {}
    for batch in batches(list(known), TRIALS_PER_PAPER_SEARCH):
        query = PaperQuery(" OR ".join(f"{i}[si] OR {i}[tiab]" for i in batch), sort="newest")
        hits = _fresh(PAPER.source, sources.pubmed.search, query, MOST_PAPERS)
        pmids = sorted({pmid for i in batch for pmid in known[i]})
        if hits and (found := articles(sources, [*hits.pmids, *pmids])):
            named = {a.pmid: {*a.nct_ids, *ids.find_nct_ids(a.title)} for a in found.records}
            for i in batch:
                answered[i] = [a for a in found.records if a.pmid in known[i] or i in named[a.pmid]]
    return answered


def _fresh(source: str, ask: Callable[..., R], *arguments: object) -> R | None:
    with suppress(ClinAgentError):
        if not (found := ask(*arguments, max_age=0)).caveat:
            return found
    log.warning("%s gave no fresh answer for some watches, which stay as they were.", source)
    return None
