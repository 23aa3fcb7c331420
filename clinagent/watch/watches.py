"""Making, checking and ending watches, which live in the LangGraph store."""

import sys
import time
import uuid
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from itertools import count
from typing import Any

from clinagent.errors import ClinAgentError
from clinagent.sources import Sources
from clinagent.sources.query import TrialQuery
from clinagent.sources.registry import PAGE_SIZE
from clinagent.state.collection import Collection
from clinagent.state.databases import Databases
from clinagent.state.formats import Format, digest
from clinagent.waiting import in_background
from clinagent.watch import changes, fresh
from clinagent.watch.model import Change, Facts, News, Snapshot, Watch
from clinagent.watch.subjects import Subject

MAX_WATCHES = 50
MAX_MATCHES = PAGE_SIZE
NO_REGISTRY = (
    "A watch starts from today's record, and I can't get that from ClinicalTrials.gov just now. "
    "No watch was made."
)
_WATCHES = Collection(("watches",), Format("A watch"))

_Start = tuple[str, TrialQuery | None, Snapshot]


class Watches:
    """A destination is any name that the sender of the news can resolve."""

    def __init__(self, databases: Databases, sources: Sources) -> None:
        self._databases = databases
        self._sources = sources

    def add(
        self, subject: Subject, asker: str | None, destination: str
    ) -> tuple[list[Watch], list[Watch]]:
        """The watches made, and those that were there already. On any error, none is made."""
        if isinstance(subject, TrialQuery):
            starts = self._start_search(subject)
        else:
            _require_room(0, len(set(subject)))
            starts = self._start_trials(subject)
        now = time.time()
        with self._exclusive():
            held = {watch.id: watch for watch in self.of(destination)}
            new = {id_: start for id_, start in starts.items() if id_ not in held}
            _require_room(len(held), len(new))
            numbers = count(max((watch.number for watch in held.values()), default=0) + 1)
            made = [
                Watch(
                    id=id_,
                    number=next(numbers),
                    asker=asker,
                    destination=destination,
                    title=title,
                    query=query,
                    made_at=now,
                    checked_at=now,
                    snapshot=snapshot,
                )
                for id_, (title, query, snapshot) in new.items()
            ]
            for watch in made:
                self._put(watch)
        return made, [held[id_] for id_ in starts if id_ in held]

    def of(self, destination: str) -> list[Watch]:
        return self._read(_WATCHES.of(destination))

    def every(self) -> list[Watch]:
        return self._read(_WATCHES)

    def remove(self, destination: str, watch_ids: Iterable[str]) -> None:
        with self._exclusive():
            for watch_id in watch_ids:
                _WATCHES.of(destination).delete(self._databases.store, watch_id)

    @in_background()
    def check(self, due: float) -> None:
        """Find the news of watches not checked since `due`, and keep it until it is `sent`."""
        now, tag = time.time(), uuid.uuid4().hex
        every = self.every()
        # Their snapshots are behind, so a check would find the unsent news a second time.
        waiting = {watch.destination for watch in every if watch.news}
        watches = [w for w in every if w.checked_at < due and w.destination not in waiting]
        trials = fresh.trials(self._sources, sorted({w.id for w in watches if not w.query}))
        known: dict[str, set[str]] = {}
        for watch in watches:
            if not watch.query:
                cited = changes.reports_of(trials.get(watch.id))
                known.setdefault(watch.id, set()).update(cited, watch.snapshot.papers)
        papers = fresh.papers(self._sources, known)
        queries = {watch.id: watch.query for watch in watches if watch.query}
        searches = {id_: fresh.matches(self._sources, query) for id_, query in queries.items()}
        for watch in watches:
            snapshot, found_changes, as_of = watch.snapshot, list[Change](), None
            if found := searches.get(watch.id):
                snapshot, found_changes = changes.in_search(snapshot, found.records)
                as_of = found.as_of
            elif not watch.query:
                trial = trials.get(watch.id)
                snapshot, found_changes = changes.in_trial(snapshot, trial, papers.get(watch.id))
                as_of = trial.data_date if trial else None
            checked_at = now if found or trials.get(watch.id) else watch.checked_at
            if found_changes:
                news = News(
                    tag=tag, found_at=now, as_of=as_of, changes=found_changes, snapshot=snapshot
                )
                self._update(watch, checked_at=checked_at, news=news)
            else:
                self._update(watch, checked_at=checked_at, snapshot=snapshot)

    def sent(self, watches: Sequence[Watch]) -> None:
        """Move the snapshots on, now that the destination has these watches' news."""
        for watch in watches:
            if watch.news:
                self._update(watch, snapshot=watch.news.snapshot, news=None)

    def _start_trials(self, nct_ids: list[str]) -> dict[str, _Start]:
        answered = fresh.trials(self._sources, nct_ids)
        if set(nct_ids) - answered.keys():
            raise ClinAgentError(NO_REGISTRY)
        if missing := [nct_id for nct_id, trial in answered.items() if trial is None]:
            raise ClinAgentError(
                f"ClinicalTrials.gov has no {', '.join(missing)}. No watch was made."
            )
        trials = {trial.id: trial for trial in answered.values() if trial}
        papers = fresh.papers(self._sources, {i: changes.reports_of(t) for i, t in trials.items()})
        starts: dict[str, _Start] = {}
        for id_, trial in trials.items():
            snapshot, _ = changes.in_trial(Snapshot(facts=Facts.of(trial)), trial, papers.get(id_))
            starts[id_] = trial.full_title, None, snapshot
        return starts

    def _start_search(self, asked: TrialQuery) -> dict[str, _Start]:
        query = asked.without("sort")
        found = fresh.matches(self._sources, query)
        if found and found.total > MAX_MATCHES:
            raise ClinAgentError(
                f"I read that as “{str(query) or 'all trials'}”, which matches {found.total:,} "
                f"trials. A watched search may match up to {MAX_MATCHES:,}, so please narrow it."
            )
        if found is None or len(found.records) < found.total:
            raise ClinAgentError(NO_REGISTRY)
        snapshot, _ = changes.in_search(Snapshot(), found.records)
        id_ = digest(query.model_dump_json(exclude_defaults=True).casefold())
        return {id_: (str(query) or "all trials", query, snapshot)}

    def _update(self, watch: Watch, **fields: Any) -> None:
        """Unless it has been ended since it was read."""
        with self._exclusive():
            stored = _WATCHES.of(watch.destination).get(self._databases.store, watch.id)
            if stored and stored["made_at"] == watch.made_at:
                self._put(watch.model_copy(update=fields))

    def _put(self, watch: Watch) -> None:
        record = watch.model_dump(mode="json", exclude_defaults=True)
        _WATCHES.of(watch.destination).put(self._databases.store, watch.id, record)

    def _read(self, collection: Collection) -> list[Watch]:
        # In one page, so that no write can hide one.
        items = collection.items(self._databases.store, at_a_time=sys.maxsize)
        watches = (Watch.model_validate(collection.format.read(item.value)) for item in items)
        return sorted(watches, key=lambda watch: watch.number)

    def _exclusive(self) -> AbstractContextManager[None]:
        return self._databases.lock("watches")


def _require_room(held: int, wanted: int) -> None:
    if wanted and held + wanted > MAX_WATCHES:
        raise ClinAgentError(
            f"That would make {held + wanted:,} watches, and a channel or a person may have "
            f"{MAX_WATCHES}. No watch was made."
        )
