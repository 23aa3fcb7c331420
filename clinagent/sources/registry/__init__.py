"""The registry as the rest of ClinAgent sees it: the service, or local records in its place."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from clinagent.answer import long_date
from clinagent.errors import ClinAgentError
from clinagent.records.parts import WHOLE, Part
from clinagent.records.trial import Trial
from clinagent.settings import Settings
from clinagent.sources.cache import LIFETIME, Cache
from clinagent.sources.found import Found, by_name
from clinagent.sources.http import SourceError
from clinagent.sources.local.library import Library
from clinagent.sources.query import TrialQuery
from clinagent.sources.registry.local import LocalRegistry
from clinagent.sources.registry.online import (
    IDS_PER_REQUEST,
    PAGE_SIZE,
    OnlineRegistry,
    OnProgress,
    data_date_of,
)
from clinagent.sources.standby import Standby

__all__ = ["IDS_PER_REQUEST", "PAGE_SIZE", "Counting", "Registry"]

T = TypeVar("T")
Counting = OnlineRegistry | LocalRegistry


class Registry:
    setting_names = "CLINAGENT_CTGOV_URL"

    def __init__(self, settings: Settings, cache: Cache, library: Library) -> None:
        self.online = OnlineRegistry(settings, cache)
        self._local = LocalRegistry(cache, library)
        self.standby = Standby(self.online.service, settings.offline)

    def lookup(
        self,
        nct_ids: Sequence[str],
        parts: Collection[Part] = (),
        max_age: float = LIFETIME,
        on_progress: OnProgress | None = None,
    ) -> Found[Trial]:
        """Trials by id or alias, in the order given."""

        def online() -> Found[Trial]:
            found = self.online.lookup(nct_ids, parts, max_age, on_progress)
            # The service's answer does not depend on the library being readable.
            with suppress(ClinAgentError):
                trials = self._local.newest(found.records, parts)
                return replace(found, records=trials, as_of=data_date_of(trials) or found.as_of)
            return found

        return self.standby.lookup(online, lambda: self._local.lookup(nct_ids, parts))

    def read(self, keys: list[str], max_age: float = LIFETIME, whole: bool = False) -> Found[Trial]:
        return self.lookup(keys, WHOLE if whole else (), max_age)

    def search(
        self,
        query: TrialQuery,
        limit: int,
        parts: Collection[Part] = (),
        on_progress: OnProgress | None = None,
        max_age: float = LIFETIME,
    ) -> Found[Trial]:
        """The first `limit` matches, and how many there are in all."""
        return self.standby.search(
            lambda: self.online.search(query, limit, parts, on_progress, max_age),
            lambda: self._local.search(query, limit, parts),
        )

    def count(self, query: TrialQuery) -> int:
        return self.search(query, limit=1).total

    def counted(self, query: TrialQuery, work: Callable[[Counting], T]) -> tuple[T, str]:
        """Counts of the query's matches that all come from one place, and their caveat."""

        def online() -> Found[T]:
            return Found([work(self.online)], 1, None)

        def local() -> Found[T]:
            return Found([work(self._local)], self._local.count_where(query), None)

        found = self.standby.search(online, local)
        return found.records[0], found.caveat

    def known(self, nct_ids: list[str]) -> dict[str, Trial]:
        """As many of the trials as can be had: saved at any age, or else fetched."""
        with suppress(SourceError):
            named = by_name(self.lookup(nct_ids, max_age=float("inf")).records)
            return {nct_id: named[nct_id] for nct_id in nct_ids if nct_id in named}
        return {}

    def ping(self) -> str:
        return f"data of {long_date(self.online.data_date())}"

    def close(self) -> None:
        self.online.service.close()
