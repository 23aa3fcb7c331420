"""The registry's lookups, searches and counts, on local records."""

import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

from clinagent.records.ids import is_nct_id
from clinagent.records.parts import Part
from clinagent.records.study import parse_trial, version_of
from clinagent.records.trial import Trial
from clinagent.sources.cache import Cache
from clinagent.sources.found import Found, lacking, naming, saved_on
from clinagent.sources.lists import batches
from clinagent.sources.local import trial_index
from clinagent.sources.local.library import Library
from clinagent.sources.local.trial_index import id_of, number_of
from clinagent.sources.query import TrialQuery
from clinagent.sources.registry import sql
from clinagent.sources.registry.online import IDS_PER_REQUEST, data_date_of


@dataclass(frozen=True)
class _Copy:
    trial: Trial
    fetched_at: float | None = None
    is_whole: bool = True
    """False for a record that was imported with only some of its fields."""


class LocalRegistry:
    """A trial that is both imported and fetched is read from the newer copy."""

    def __init__(self, cache: Cache, library: Library) -> None:
        self._cache = cache
        self._library = library
        self._indexing = threading.Lock()

    def lookup(self, nct_ids: Sequence[str], parts: Collection[Part] = ()) -> Found[Trial]:
        """Only a malformed id is `missing`: any other may well be in the registry."""
        valid = list(dict.fromkeys(filter(is_nct_id, nct_ids)))
        copies = self._copies(valid, parts)
        # A record without the part that was asked for would read as if the trial had none.
        cores = self._copies(valid, ()) if set(parts) - {Part.CORE} else copies
        partial = [i for i in cores if i not in copies]
        outdated = [i for i in copies if _version(cores[i].trial) > _version(copies[i].trial)]
        notes = [
            *_notes(copies.values()),
            naming("Saved only in part, without what was asked for", partial),
            naming("The registry has since updated", outdated),
            lacking([i for i in valid if i not in cores]),
        ]
        trials = list({copies[i].trial.id: copies[i].trial for i in valid if i in copies}.values())
        malformed = [text for text in nct_ids if not is_nct_id(text)]
        caveat = " ".join(filter(None, notes))
        return Found(trials, len(trials), data_date_of(trials), malformed, caveat)

    def search(self, query: TrialQuery, limit: int, parts: Collection[Part] = ()) -> Found[Trial]:
        fetched = self._index_fetched()
        with self._library.connection() as db:
            ranks, total = sql.first(db, query, limit, hidden=fetched)
        with self._cache.file.transaction() as db:
            more_ranks, more = sql.first(db, query, limit, hidden=[])
        nct_ids = [id_of(n) for _, n in sorted(ranks + more_ranks)[:limit]]
        copies = self._copies(nct_ids, parts)
        partial = self._copies([i for i in nct_ids if i not in copies], ())
        copies |= partial
        trials = [copies[i].trial for i in nct_ids if i in copies]
        notes = [*_notes(copies.values()), naming("Saved only in part", list(partial))]
        caveat = " ".join(filter(None, notes))
        return Found(trials, total + more, data_date_of(trials), caveat=caveat)

    def count_where(self, query: TrialQuery, clause: str = "") -> int:
        fetched, matching = self._index_fetched(), sql.where(query, clause)
        with self._library.connection() as db:
            imported = sql.count(db, matching, hidden=fetched)
        with self._cache.file.transaction() as db:
            return imported + sql.count(db, matching, hidden=[])

    def recent_data_date(self) -> date | None:
        """Local records are of many dates."""
        return None

    def newest(self, trials: list[Trial], parts: Collection[Part]) -> list[Trial]:
        """These fetched trials, or the imported copy of any that is newer."""
        held = self._library.editions("trial", [number_of(trial.id) for trial in trials])
        newest = []
        for trial in trials:
            edition = held.get(n := number_of(trial.id))
            is_newer = edition and edition.is_whole and edition.version > _version(trial)
            newest.append(parse_trial(self._library.study(n, parts)) if is_newer else trial)
        return newest

    def _copies(self, nct_ids: list[str], parts: Collection[Part]) -> dict[str, _Copy]:
        """The newest copy that has the parts, by the id or alias that was asked for."""
        wanted = {Part.CORE, *parts}
        copies: dict[str, _Copy] = {}
        for batch in batches(nct_ids, IDS_PER_REQUEST):
            numbers = {i: number_of(i) for i in batch} | self._library.aliases(batch)
            held = self._library.editions("trial", numbers.values())
            for nct_id, saved in self._cache.studies(batch, wanted):
                edition = held.get(numbers[nct_id])
                if not edition or edition.yields_to(version_of(saved.value)):
                    copies[nct_id] = _Copy(parse_trial(saved.value), saved.at)
            for nct_id, n in numbers.items():
                if n in held and nct_id not in copies:
                    trial = parse_trial(self._library.study(n, wanted))
                    copies[nct_id] = _Copy(trial, is_whole=held[n].is_whole)
        return copies

    def _index_fetched(self) -> list[int]:
        """Index the fetched trials that the library has no better copy of, and list them.

        Done only when local records are needed, so that fetching never pays for it.
        """
        with self._indexing:
            fetched = {number_of(i): held for i, held in self._cache.trial_versions().items()}
            imported = self._library.editions("trial", fetched)
            stamps = {
                n: f"{version} {parts} {imported.get(n)}"
                for n, (version, parts) in fetched.items()
                if n not in imported or imported[n].yields_to(version)
            }
            with self._cache.file.transaction() as db:
                db.executescript(trial_index.SCHEMA)
                indexed = dict(db.execute("select n, stamp from trial_facts").fetchall())
                for n in indexed.keys() - stamps.keys():
                    trial_index.remove(db, n)
            due = [n for n, stamp in stamps.items() if indexed.get(n) != stamp]
            for batch in batches(due, IDS_PER_REQUEST):
                entries = [self._entry(n, fetched[n][1], n in imported, stamps[n]) for n in batch]
                with self._cache.file.transaction() as db:
                    for entry in filter(None, entries):
                        entry.write(db)
            return list(stamps)

    def _entry(
        self, n: int, parts: list[Part], is_imported: bool, stamp: str
    ) -> trial_index.Entry | None:
        """A fetch lacks many fields, so the imported copy's words and sites are still found."""
        for _, saved in self._cache.studies([id_of(n)], parts):
            studies = [saved.value, *([self._library.study(n)] if is_imported else [])]
            trial = parse_trial(saved.value)
            sites = trial.sites if Part.SITES in parts else parse_trial(studies[-1]).sites
            return trial_index.Entry(trial, studies, sites, stamp)
        return None


def _notes(copies: Collection[_Copy]) -> list[str]:
    thin = [copy.trial.id for copy in copies if not copy.is_whole]
    return [
        saved_on([copy.fetched_at for copy in copies if copy.fetched_at]),
        naming("Imported with only some fields, so the registry may hold more", thin),
    ]


def _version(trial: Trial) -> str:
    return trial.last_updated.text if trial.last_updated else ""
