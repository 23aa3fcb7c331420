"""Records straight from the services, in batches. Saved or local ones never stand in."""

import logging
from collections.abc import Collection, Mapping, Sequence

from clinagent.errors import ClinAgentError
from clinagent.records import ids
from clinagent.records.article import Article
from clinagent.records.parts import Part
from clinagent.records.trial import Trial
from clinagent.sources import SourceError, Sources
from clinagent.sources.found import Found
from clinagent.sources.lists import batches
from clinagent.sources.pubmed import PaperQuery
from clinagent.sources.query import TrialQuery
from clinagent.sources.registry import IDS_PER_REQUEST, PAGE_SIZE

TRIALS_PER_PAPER_SEARCH = 50
# All that PubMed will list for one search.
MOST_PAPERS = 9_999

log = logging.getLogger(__name__)


def trials(sources: Sources, nct_ids: Sequence[str]) -> dict[str, Trial | None]:
    """By the id asked for. None if the registry left it out; no entry if it did not answer."""
    answered: dict[str, Trial | None] = {}
    for batch in batches(nct_ids, IDS_PER_REQUEST):
        try:
            found = sources.registry.lookup(batch, (Part.PROTOCOL, Part.SITES), max_age=0)
        except SourceError as error:
            _log_failure(error.source)
            continue
        if found.caveat:
            _log_failure("ClinicalTrials.gov")
            continue
        # Every whole record has a status.
        named = {name: t for t in found.records if t.status for name in (*t.aliases, t.id)}
        answered |= {nct_id: named.get(nct_id) for nct_id in batch}
    return answered


def matches(sources: Sources, query: TrialQuery) -> Found[Trial] | None:
    """One page, the latest updates first, since a trial starts to match by being updated."""
    latest_first = query.model_copy(update={"sort": "updated"})
    try:
        found = sources.registry.search(latest_first, PAGE_SIZE, max_age=0)
    except SourceError:
        found = None
    if found is None or found.caveat:
        _log_failure("ClinicalTrials.gov")
        return None
    return found


def papers(sources: Sources, known: Mapping[str, Collection[str]]) -> dict[str, list[Article]]:
    """For each trial, its known PMIDs and any that name it. No entry if PubMed did not answer."""
    answered = {}
    for batch in batches(list(known), TRIALS_PER_PAPER_SEARCH):
        articles = _articles(sources, batch, {pmid for i in batch for pmid in known[i]})
        if articles is None:
            _log_failure("PubMed")
            continue
        named = {a.pmid: {*a.nct_ids, *ids.find_nct_ids(a.title)} for a in articles}
        for i in batch:
            answered[i] = [a for a in articles if a.pmid in known[i] or i in named[a.pmid]]
    return answered


def _articles(sources: Sources, nct_ids: Sequence[str], known: set[str]) -> list[Article] | None:
    query = PaperQuery(" OR ".join(f"{i}[si] OR {i}[tiab]" for i in nct_ids), sort="newest")
    try:
        hits = sources.pubmed.search(query, MOST_PAPERS, max_age=0)
        if hits.caveat:
            return None
        found = sources.pubmed.lookup([*hits.pmids, *sorted(known)], max_age=0)
    except ClinAgentError:
        return None
    return None if found.caveat else found.records


def _log_failure(source: str) -> None:
    log.warning("%s gave no fresh answer for some watches, which stay as they were.", source)
