"""ClinicalTrials.gov, through its API."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import orjson

from clinagent.records import study
from clinagent.records.ids import is_nct_id
from clinagent.records.kinds import TRIAL
from clinagent.records.parts import WHOLE, Part, fields_of
from clinagent.records.results import Raw
from clinagent.records.study import parse_trial
from clinagent.records.trial import Trial
from clinagent.settings import Settings
from clinagent.sources.cache import LIFETIME, Cache, Saved
from clinagent.sources.found import Found, outage
from clinagent.sources.http import RefusedError, Service, SourceError
from clinagent.sources.lists import batches
from clinagent.sources.query import TrialQuery
from clinagent.sources.registry import essie
from clinagent.sources.registry.order import in_order

IDS_PER_REQUEST = 200
PAGE_SIZE = 1000
LARGE_PAGE = 50
# The most trials within a radius whose sites are read, at a request for each thousand.
MOST_NEARBY = 25_000

OnProgress = Callable[[int, int], None]
"""Told how many trials have been fetched, and of how many."""


@dataclass(frozen=True)
class _Page:
    studies: list[Raw]
    total: int | None
    token: str | None


@dataclass(frozen=True)
class Skim:
    """A few fields of many trials."""

    trials: dict[str, Trial]
    total: int
    caveat: str = ""


class OnlineRegistry:
    def __init__(self, settings: Settings, cache: Cache) -> None:
        self._cache = cache
        self.service = Service(TRIAL.source, settings.ctgov_url, settings.ctgov_rate, settings)

    def lookup(
        self,
        nct_ids: Sequence[str],
        parts: Collection[Part] = (),
        max_age: float = LIFETIME,
        on_progress: OnProgress | None = None,
    ) -> Found[Trial]:
        """Trials by id or alias, in the order given. A malformed id is missing, and is not sent."""
        wanted = {Part.CORE, *parts}
        saved = self._saved(nct_ids, wanted)
        due = [
            nct_id
            for nct_id in dict.fromkeys(nct_ids)
            if is_nct_id(nct_id)
            and not _is_fresh(saved.get(nct_id) or self._cache.reply("absent", nct_id), max_age)
        ]
        if due:
            absent = set(due)
            # One trial is fetched whole, which spares its check a second request.
            for raw in self._fetch(due, wanted if nct_ids[1:] else WHOLE, on_progress):
                absent -= {study.id_of(raw), *study.aliases_of(raw)}
            for nct_id in absent:
                self._cache.save_reply(True, "absent", nct_id)
            saved |= self._saved(due, wanted)
            saved = {nct_id: copy for nct_id, copy in saved.items() if nct_id not in absent}
        missing = [i for i in nct_ids if i not in saved]
        # Each trial once, even if it was asked for by id and by alias.
        trials = list({saved[i].value.id: saved[i].value for i in nct_ids if i in saved}.values())
        is_absent = not trials and any(map(is_nct_id, missing))
        as_of = self.recent_data_date() if is_absent else data_date_of(trials)
        return Found(trials, len(trials), as_of, missing)

    def search(
        self,
        query: TrialQuery,
        limit: int,
        parts: Collection[Part] = (),
        on_progress: OnProgress | None = None,
        max_age: float = LIFETIME,
    ) -> Found[Trial]:
        """The first `limit` matches, and how many there are in all."""
        wanted = {Part.CORE, *parts}
        request = essie.parameters(query)
        earlier = self._saved_search(request, limit, wanted)
        if earlier and earlier.is_within(max_age):
            return earlier.value
        try:
            trials, total = self._search(query, limit, wanted, on_progress)
        except SourceError as error:
            if earlier is None or isinstance(error, RefusedError):
                raise
            return replace(earlier.value, caveat=outage(error, earlier.at))
        # An empty reply carries no date.
        as_of = data_date_of(trials[:limit]) if trials else self.recent_data_date()
        listing = {"ids": [trial.id for trial in trials], "total": total, "as_of": as_of}
        self._cache.save_reply(listing, "search", request, limit)
        if len(trials) >= total:
            self._cache.save_reply(listing, "search", request, "whole")
        return Found(trials[:limit], total, as_of)

    def holds(self, query: TrialQuery) -> bool:
        """Whether every match has been fetched, and is still fresh."""
        return _is_fresh(self._cache.reply("search", essie.parameters(query), "whole"), LIFETIME)

    def skim(
        self, query: TrialQuery, clause: str, fields: str, limit: int, on_progress: OnProgress
    ) -> Skim:
        """Only these fields of the matches that also meet an Essie clause."""
        request = _narrowed(query, clause) | {"fields": f"NCTId,VersionHolder,{fields}"}
        del request["sort"]

        def fetch() -> tuple[list[Raw], int]:
            studies, total = [], 0
            for page in self._paged(request, limit):
                total += page.total or 0
                studies += page.studies
                on_progress(len(studies), total)
            return studies, total

        # They are not records, so they are kept only as the reply to this same request.
        (studies, total), caveat = self._cache.latest(fetch, "skim", request)
        return Skim(study.parse_alike(studies), total, caveat)

    def count_where(self, query: TrialQuery, clause: str = "") -> int:
        """How many matches also meet an Essie clause. No record is saved."""
        request = _narrowed(query, clause)

        def fetch() -> int:
            if query.needs_site_test:
                return len(self._with_a_matching_site(query, request, None))
            counting = request | {"fields": "NCTId", "pageSize": "1", "countTotal": "true"}
            return self.service.call("studies", counting, _read_count)

        return self._cache.fresh(fetch, "count", request)

    def data_date(self) -> date:
        """The day on which the registry last processed its data."""
        return self.service.call(
            "version", {}, lambda body: date.fromisoformat(orjson.loads(body)["dataTimestamp"][:10])
        )

    def recent_data_date(self) -> date | None:
        """The date for a figure that no record dates, or None if the registry does not give it."""
        try:
            return date.fromisoformat(self._cache.fresh(lambda: str(self.data_date()), "version"))
        except SourceError:
            return None

    def _saved(self, nct_ids: Sequence[str], parts: Collection[Part]) -> dict[str, Saved[Trial]]:
        """Read in batches, so that the cache's lock is never held for long."""
        return {
            nct_id: copy
            for batch in batches(nct_ids, IDS_PER_REQUEST)
            for nct_id, copy in self._cache.trials(batch, parts).items()
        }

    def _fetch(
        self, nct_ids: list[str], parts: Collection[Part], on_progress: OnProgress | None = None
    ) -> Iterator[Raw]:
        for number, batch in enumerate(batches(nct_ids, IDS_PER_REQUEST), 1):
            for page in self._pages({"filter.ids": ",".join(batch)}, PAGE_SIZE, parts):
                yield from page.studies
            if on_progress:
                on_progress(min(number * IDS_PER_REQUEST, len(nct_ids)), len(nct_ids))

    def _search(
        self, query: TrialQuery, limit: int, parts: set[Part], on_progress: OnProgress | None
    ) -> tuple[list[Trial], int]:
        if len(query.nct_ids) > IDS_PER_REQUEST:
            return self._search_in_batches(query, parts, on_progress)
        valid = list(filter(is_nct_id, query.nct_ids))
        if query.nct_ids and not valid:
            return [], 0
        request = essie.parameters(query.model_copy(update={"nct_ids": valid}))
        trials: dict[str, Trial] = {}
        if query.needs_site_test:
            nct_ids = self._with_a_matching_site(query, request, on_progress)
            trials = {study.id_of(r): parse_trial(r) for r in self._fetch(nct_ids[:limit], parts)}
            return [trials[i] for i in nct_ids if i in trials], len(nct_ids)
        total = 0
        for page in self._pages(request, limit, parts):
            total += page.total or 0
            trials |= {study.id_of(raw): parse_trial(raw) for raw in page.studies}
            if on_progress:
                on_progress(min(len(trials), limit), min(total, limit))
        return list(trials.values()), max(total, len(trials))

    def _with_a_matching_site(
        self, query: TrialQuery, request: dict[str, str], on_progress: OnProgress | None
    ) -> list[str]:
        """The ids of every match, in order. All in the radius are read, so the count is true."""
        request = request | {"fields": essie.site_fields(query)}
        matches = query.site_test()
        is_match: dict[str, bool] = {}
        total = 0
        for page in self._paged(request, MOST_NEARBY):
            total += page.total or 0
            if total > MOST_NEARBY:
                raise RefusedError(
                    self.service.source,
                    f"has {total:,} trials within that radius, and the sites of at most "
                    f"{MOST_NEARBY:,} can be read. Add a condition, or give fewer miles",
                )
            is_match |= {t.id: any(map(matches, t.sites)) for t in map(parse_trial, page.studies)}
            if on_progress:
                on_progress(len(is_match), total)
        return [nct_id for nct_id, matched in is_match.items() if matched]

    def _search_in_batches(
        self, query: TrialQuery, parts: set[Part], on_progress: OnProgress | None
    ) -> tuple[list[Trial], int]:
        """Every match: that takes no more requests than the first few would."""
        trials: dict[str, Trial] = {}
        unsent = 0
        for number, batch in enumerate(batches(query.nct_ids, IDS_PER_REQUEST), 1):
            among = query.model_copy(update={"nct_ids": batch})
            sent, total = self._search(among, PAGE_SIZE, parts, None)
            trials |= {trial.id: trial for trial in sent}
            unsent += total - len(sent)
            if on_progress:
                on_progress(min(number * IDS_PER_REQUEST, len(query.nct_ids)), len(query.nct_ids))
        return in_order(list(trials.values()), query.sort), len(trials) + unsent

    def _pages(
        self, request: dict[str, str], limit: int, parts: Collection[Part]
    ) -> Iterator[_Page]:
        # A whole record is asked for without a list of fields, which would save next to nothing.
        fields = {} if set(parts) == WHOLE else {"fields": ",".join(fields_of(parts))}
        for page in self._paged(request | fields, limit):
            self._cache.save_studies(page.studies, parts)
            yield page

    def _paged(self, request: dict[str, str], limit: int) -> Iterator[_Page]:
        paging = {"countTotal": "true"}
        named = request.get("filter.ids")
        is_large = min(limit, named.count(",") + 1 if named else limit) > LARGE_PAGE
        while limit > 0:
            size = {"pageSize": str(min(limit, PAGE_SIZE))}
            page = self.service.call("studies", request | paging | size, _read_page, slow=is_large)
            yield page
            if page.token is None:
                return
            # A full last page still carries a token, so the count says when to stop.
            limit = min(limit, limit if page.total is None else page.total) - len(page.studies)
            paging = {"pageToken": page.token}

    def _saved_search(
        self, request: dict[str, str], limit: int, parts: set[Part]
    ) -> Saved[Found[Trial]] | None:
        listings = (self._cache.reply("search", request, size) for size in (limit, "whole"))
        listing = max(filter(None, listings), key=lambda saved: saved.at, default=None)
        if listing is None:
            return None
        nct_ids = listing.value["ids"][:limit]
        saved = self._saved(nct_ids, parts)
        if len(saved) < len(nct_ids):
            return None
        oldest = min([listing.at, *(copy.at for copy in saved.values())])
        trials = [saved[nct_id].value for nct_id in nct_ids]
        listed = listing.value.get("as_of")
        # The total is of the listing's day, even if its trials have been fetched again since.
        as_of = date.fromisoformat(listed) if listed else data_date_of(trials)
        return Saved(Found(trials, listing.value["total"], as_of), oldest)


def _narrowed(query: TrialQuery, clause: str) -> dict[str, str]:
    request = essie.parameters(query)
    if clauses := list(filter(None, [request.get("filter.advanced"), clause])):
        request["filter.advanced"] = " AND ".join(clauses)
    return request


def _read_page(body: bytes) -> _Page:
    reply = orjson.loads(body)
    return _Page(reply["studies"], reply.get("totalCount"), reply.get("nextPageToken"))


def _read_count(body: bytes) -> int:
    return int(orjson.loads(body)["totalCount"])


def _is_fresh(saved: Saved[Any] | None, max_age: float) -> bool:
    return saved is not None and saved.is_within(max_age)


def data_date_of(trials: list[Trial]) -> date | None:
    return min((trial.data_date for trial in trials if trial.data_date), default=None)
