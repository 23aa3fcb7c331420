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
from clinagent.state.collection import Collection
from clinagent.state.databases import Databases
from clinagent.state.formats import Format
from clinagent.waiting import in_background
from clinagent.watch import checking, starts
from clinagent.watch.model import News, Watch
from clinagent.watch.subjects import Subject

MAX_WATCHES = 50
_WATCHES = Collection(("watches",), Format("A watch"))


class Watches:
    """A destination is any name that the sender of the news can resolve."""

    def __init__(self, databases: Databases, sources: Sources) -> None:
        self._databases = databases
        self._sources = sources

    def add(
        self, subject: Subject, asker: str | None, destination: str, weekly: bool | None = None
    ) -> tuple[list[Watch], list[Watch]]:
        """The watches made, and those that were there already. On any error, none is made.

        Unless `weekly` is None, those that were there take it too.
        """
        if isinstance(subject, list):
            _require_room(0, len(set(subject)))
        wanted, now = starts.of(subject, self._sources), time.time()
        with self._exclusive():
            held = {watch.id: watch for watch in self.of(destination)}
            new = {id_: start for id_, start in wanted.items() if id_ not in held}
            _require_room(len(held), len(new))
            numbers = count(max((watch.number for watch in held.values()), default=0) + 1)
            made = [
                Watch(
                    id=id_,
                    number=next(numbers),
                    asker=asker,
                    destination=destination,
                    is_weekly=bool(weekly),
                    made_at=now,
                    checked_at=now,
                    **start,
                )
                for id_, start in new.items()
            ]
            pace = {} if weekly is None else {"is_weekly": weekly}
            kept = [held[id_].model_copy(update=pace) for id_ in wanted if id_ in held]
            for watch in [*made, *kept]:
                self._put(watch)
        return made, kept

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
        watches = [w for w in every if w.rests_until < due and w.destination not in waiting]
        # All are checked before any is stored, so that a destination's news comes in one digest.
        for each in list(checking.check(watches, self._sources)):
            checked_at = now if each.was_answered else each.watch.checked_at
            if each.changes:
                news = News(
                    tag=tag,
                    found_at=now,
                    as_of=each.as_of,
                    changes=each.changes,
                    snapshot=each.snapshot,
                )
                self._update(each.watch, checked_at=checked_at, news=news)
            else:
                self._update(each.watch, checked_at=checked_at, snapshot=each.snapshot)

    def sent(self, watches: Sequence[Watch]) -> None:
        """Move the snapshots on, now that the destination has these watches' news."""
        for watch in watches:
            if watch.news:
                self._update(watch, snapshot=watch.news.snapshot, news=None)

    def _update(self, watch: Watch, **fields: Any) -> None:
        """Unless it has been ended since it was read. Its pace may have changed meanwhile."""
        with self._exclusive():
            stored = _WATCHES.of(watch.destination).get(self._databases.store, watch.id)
            if stored and stored["made_at"] == watch.made_at:
                pace = {"is_weekly": stored.get("is_weekly", False)}
                self._put(watch.model_copy(update=fields | pace))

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
