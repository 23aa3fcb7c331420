"""How things stand when a watch is made. Only what changes afterwards is news."""

from dataclasses import replace
from typing import Any

from clinagent.errors import ClinAgentError
from clinagent.sources import Sources
from clinagent.sources.pubmed import PaperQuery
from clinagent.sources.query import TrialQuery
from clinagent.sources.registry import PAGE_SIZE
from clinagent.state.formats import digest
from clinagent.watch import changes, fresh
from clinagent.watch.model import Facts, Snapshot
from clinagent.watch.subjects import Subject

MAX_MATCHES = PAGE_SIZE
# Half of what PubMed will list, which leaves the search room to grow.
MAX_PAPERS = 5_000
NO_SOURCE = (
    "A watch starts from today's record, and I can't get that from {} just now. No watch was made."
)
NO_REGISTRY = NO_SOURCE.format("ClinicalTrials.gov")

Starts = dict[str, dict[str, Any]]
"""Each watch's own fields, by its id."""


def of(subject: Subject, sources: Sources) -> Starts:
    if isinstance(subject, TrialQuery):
        return _of_search(subject.without("sort"), sources)
    if isinstance(subject, PaperQuery):
        return _of_papers(replace(subject, sort="newest"), sources)
    return _of_trials(subject, sources)


def _of_trials(nct_ids: list[str], sources: Sources) -> Starts:
    answered = fresh.trials(sources, nct_ids)
    if set(nct_ids) - answered.keys():
        raise ClinAgentError(NO_REGISTRY)
    if missing := [nct_id for nct_id, trial in answered.items() if trial is None]:
        raise ClinAgentError(f"ClinicalTrials.gov has no {', '.join(missing)}. No watch was made.")
    trials = {trial.id: trial for trial in answered.values() if trial}
    papers = fresh.papers(sources, {i: changes.reports_of(t) for i, t in trials.items()})
    starts: Starts = {}
    for id_, trial in trials.items():
        snapshot, _ = changes.in_trial(Snapshot(facts=Facts.of(trial)), trial, papers.get(id_))
        starts[id_] = {"title": trial.full_title, "snapshot": snapshot}
    return starts


def _of_search(query: TrialQuery, sources: Sources) -> Starts:
    title, found = str(query) or "all trials", fresh.matches(sources, query)
    if found and found.total > MAX_MATCHES:
        raise _too_wide(title, f"{found.total:,} trials", MAX_MATCHES)
    if found is None or len(found.records) < found.total:
        raise ClinAgentError(NO_REGISTRY)
    snapshot, _ = changes.in_landscape(Snapshot(), found.records, [])
    id_ = digest(query.model_dump_json(exclude_defaults=True).casefold())
    return {id_: {"title": title, "query": query, "follows_matches": True, "snapshot": snapshot}}


def _of_papers(query: PaperQuery, sources: Sources) -> Starts:
    title, hits = str(query).removeprefix("search: "), fresh.paper_matches(sources, query)
    if hits and hits.total > MAX_PAPERS:
        raise _too_wide(title, f"{hits.total:,} papers", MAX_PAPERS)
    if hits is None or len(hits.pmids) < hits.total:
        raise ClinAgentError(NO_SOURCE.format("PubMed"))
    start = {"title": title, "paper_query": query, "snapshot": Snapshot(matches=hits.pmids)}
    return {digest(f"papers: {title}".casefold()): start}


def _too_wide(title: str, matches: str, most: int) -> ClinAgentError:
    return ClinAgentError(
        f"I read that as “{title}”, which matches {matches}. A watched search may match up to "
        f"{most:,}, so please narrow it."
    )
