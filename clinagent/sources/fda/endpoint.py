"""What labels and applications share: searches that are saved, and records read by their keys."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import Generic

from clinagent.records.kinds import Kind
from clinagent.records.label import Raw
from clinagent.sources.cache import LIFETIME, Cache
from clinagent.sources.fda.service import Page, Searcher, dated
from clinagent.sources.found import Found, R
from clinagent.sources.http import SourceError


class Endpoint(ABC, Generic[R]):
    setting_names = "CLINAGENT_FDA_URL or FDA_API_KEY"
    kind: Kind
    path: str

    def __init__(self, searcher: Searcher, cache: Cache) -> None:
        self._searcher, self._cache = searcher, cache

    def read(self, keys: list[str], max_age: float = LIFETIME, whole: bool = False) -> Found[R]:
        pages, caveat = {}, ""
        for key in keys:
            pages[key], outage = self._one(key, max_age)
            caveat = caveat or outage
        records = [self._parse(raw) for page in pages.values() for raw in page["records"]]
        missing = [key for key, page in pages.items() if not page["records"]]
        return Found(records, len(records), dated(pages.values()), missing, caveat)

    def known(self, keys: list[str]) -> dict[str, R]:
        records: list[R] = []
        for key in keys:
            with suppress(SourceError):
                records += self.read([key], float("inf")).records
        return {self.kind.key_of(record.id): record for record in records}

    def ping(self) -> str:
        page = self._fetch({"limit": "1"})
        return f"{page['total']:,} {self.kind.noun}s, data of {page['as_of']}"

    def close(self) -> None:
        self._searcher.close()

    @abstractmethod
    def _parse(self, raw: Raw) -> R: ...

    @abstractmethod
    def _trimmed(self, raw: Raw) -> Raw | None:
        """What is worth saving of it, or None if it cannot be cited."""

    @abstractmethod
    def _by_key(self, key: str) -> dict[str, str]:
        """The request that finds one record."""

    def _saved_search(
        self, request: dict[str, str], listed: Callable[[Raw], Raw] = dict
    ) -> tuple[Page, str]:
        """Each match is saved under its key too, so that reading it takes no request."""

        def fetch() -> Page:
            page = self._fetch(request)
            for raw in page["records"]:
                alone = Page(records=[raw], total=1, unsent=0, as_of=page["as_of"])
                self._cache.save_reply(alone, self.path, self._key(raw))
            return page | {"records": list(map(listed, page["records"]))}

        return self._cache.latest(fetch, self.path, request)

    def _one(self, key: str, max_age: float) -> tuple[Page, str]:
        def fetch() -> Page:
            page = self._fetch(self._by_key(key) | {"limit": "1"})
            return page | {"records": [raw for raw in page["records"] if self._key(raw) == key]}

        return self._cache.latest(fetch, self.path, key, max_age=max_age)

    def _fetch(self, request: dict[str, str]) -> Page:
        def keep(raw: Raw) -> Raw | None:
            # Parsed once here, so that nothing unreadable is saved.
            if kept := self._trimmed(raw):
                self._parse(kept)
            return kept

        return self._searcher.search(self.path, request, keep)

    def _key(self, raw: Raw) -> str:
        return self.kind.key_of(self._parse(raw).id)
