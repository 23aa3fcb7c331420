"""One check of many watches, which share their requests."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from clinagent.sources import Sources
from clinagent.watch import changes, fresh
from clinagent.watch.model import Change, Snapshot, Watch

PAPERS_DESCRIBED = 10


@dataclass(frozen=True)
class Checked:
    watch: Watch
    snapshot: Snapshot
    changes: list[Change]
    as_of: date | None = None
    was_answered: bool = True
    """False if only PubMed answered for a trial, which is then still due."""


def check(watches: Sequence[Watch], sources: Sources) -> Iterator[Checked]:
    """A search whose source gave no fresh answer is left out, and so stays as it was."""
    yield from _trials([watch for watch in watches if watch.is_of_a_trial], sources)
    yield from _searches(watches, sources)
    yield from _papers(watches, sources)


def _trials(watches: Sequence[Watch], sources: Sources) -> Iterator[Checked]:
    trials = fresh.trials(sources, sorted({watch.id for watch in watches}))
    known: dict[str, set[str]] = {}
    for watch in watches:
        cited = changes.reports_of(trials.get(watch.id))
        known.setdefault(watch.id, set()).update(cited, watch.snapshot.papers)
    papers = fresh.papers(sources, known)
    for watch in watches:
        trial = trials.get(watch.id)
        snapshot, news = changes.in_trial(watch.snapshot, trial, papers.get(watch.id))
        yield Checked(watch, snapshot, news, trial.data_date if trial else None, bool(trial))


def _searches(watches: Sequence[Watch], sources: Sources) -> Iterator[Checked]:
    queries = {watch.id: watch.query for watch in watches if watch.query}
    searches = {id_: fresh.matches(sources, query) for id_, query in queries.items()}
    answered = [(watch, found) for watch in watches if (found := searches.get(watch.id))]
    known = {trial.id: trial for _, found in answered for trial in found.records}
    dropped = {nct_id for watch, _ in answered for nct_id in watch.snapshot.held} - known.keys()
    known |= {i: trial for i, trial in fresh.trials(sources, sorted(dropped), ()).items() if trial}
    for watch, found in answered:
        if watch.follows_matches:
            gone = watch.snapshot.held.keys() - {trial.id for trial in found.records}
            others = [known[nct_id] for nct_id in gone if nct_id in known]
            update = changes.in_landscape(watch.snapshot, found.records, others)
        else:
            update = changes.in_search(watch.snapshot, found.records)
        yield Checked(watch, *update, found.as_of)


def _papers(watches: Sequence[Watch], sources: Sources) -> Iterator[Checked]:
    queries = {watch.id: watch.paper_query for watch in watches if watch.paper_query}
    searches = {id_: fresh.paper_matches(sources, query) for id_, query in queries.items()}
    for watch in watches:
        if hits := searches.get(watch.id):
            known = set(watch.snapshot.matches)
            new = [pmid for pmid in hits.pmids if pmid not in known]
            if found := fresh.articles(sources, new[:PAPERS_DESCRIBED]):
                yield Checked(watch, *changes.in_papers(watch.snapshot, new, found.records))
