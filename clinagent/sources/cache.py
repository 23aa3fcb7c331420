"""This host's copy of what the services sent. All of it can be fetched again."""

import hashlib
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Generic, TypeVar
from xml.parsers import expat

import orjson

from clinagent.records import parts, study
from clinagent.records.parts import Part
from clinagent.records.results import Raw
from clinagent.records.trial import Trial
from clinagent.sources.cache_file import CacheFile, DamagedCacheError
from clinagent.sources.found import outage
from clinagent.sources.http import RefusedError, SourceError
from clinagent.sources.lists import LISTED, as_list

T = TypeVar("T")
_Pieces = tuple[tuple[str, bytes], ...]

# The registry changes once a working day.
LIFETIME = 6 * 3600.0


@dataclass(frozen=True, slots=True)
class Saved(Generic[T]):
    value: T
    at: float

    def is_within(self, seconds: float) -> bool:
        return time.time() - self.at < seconds


def _joined(pieces: _Pieces) -> Raw:
    raw = {part: orjson.loads(body) for part, body in pieces}
    return parts.join(raw.pop(Part.CORE), raw.values())


@lru_cache(maxsize=128)
def _parsed(pieces: _Pieces) -> Trial:
    """One answer reads a record several times. The key is its bytes, so it is never stale."""
    return study.parse_trial(_joined(pieces))


class Cache:
    """Trials and replies use plain SQL, which is faster than sqlite-utils."""

    def __init__(self, path: Path, max_bytes: float) -> None:
        self.file = CacheFile(path, max_bytes)
        """The local search keeps its index of fetched records in it too."""

    def studies(
        self, nct_ids: Collection[str], wanted: Collection[Part]
    ) -> Iterator[tuple[str, Saved[Raw]]]:
        """The studies that have all the wanted parts, each with the id or alias asked for.

        Decoded one at a time, since holding many at once slows the garbage collector.
        """
        for nct_id, copy in self._pieces(nct_ids, wanted):
            with self.file.mending():
                raw = _joined(copy.value)
            yield nct_id, Saved(raw, copy.at)

    def trials(self, nct_ids: Collection[str], wanted: Collection[Part]) -> dict[str, Saved[Trial]]:
        """The same studies, parsed."""
        with self.file.mending():
            return {i: Saved(_parsed(c.value), c.at) for i, c in self._pieces(nct_ids, wanted)}

    def _pieces(
        self, nct_ids: Collection[str], wanted: Collection[Part]
    ) -> Iterator[tuple[str, Saved[_Pieces]]]:
        current = dict(self._rows(f"select * from aliases where alias in {LISTED}", nct_ids))
        pieces: dict[str, dict[str, tuple[float, bytes]]] = {}
        for nct_id, part, saved, body in self._rows(
            "select nct_id, part, saved, body from trials "
            f"where nct_id in {LISTED} and part in {LISTED}",
            [current.get(nct_id, nct_id) for nct_id in nct_ids],
            wanted,
        ):
            pieces.setdefault(nct_id, {})[part] = saved, body
        for nct_id in nct_ids:
            held = pieces.get(current.get(nct_id, nct_id), {})
            if len(held) == len(wanted):
                bodies = tuple((part, body) for part, (_, body) in held.items())
                yield nct_id, Saved(bodies, min(saved for saved, _ in held.values()))

    def save_studies(self, studies: Iterable[Raw], held: Collection[Part]) -> None:
        """`held` names the parts that were asked for."""
        now = time.time()
        versions, rows = [], []
        aliases: list[tuple[str, str]] = []
        # Encoded before the lock is taken, since every conversation waits on it.
        for raw in studies:
            nct_id, version = study.id_of(raw), study.version_of(raw)
            versions.append((nct_id, version))
            aliases += [(alias, nct_id) for alias in study.aliases_of(raw)]
            for part in held:
                piece = parts.cut(raw, part) if len(held) > 1 else raw
                rows.append((nct_id, part, version, now, orjson.dumps(piece)))
        with self.file.transaction() as db:
            # Parts of two versions must never be read as one record.
            db.executemany("delete from trials where nct_id = ? and version != ?", versions)
            db.executemany("replace into trials values (?, ?, ?, ?, ?)", rows)
            db.executemany("replace into aliases values (?, ?)", aliases)
        self.file.trim()

    def articles(self, pmids: Collection[str]) -> dict[str, Saved[bytes]]:
        rows = self._rows(f"select pmid, body, saved from articles where pmid in {LISTED}", pmids)
        with self.file.mending():
            for _, xml, _ in rows:
                expat.ParserCreate().Parse(xml, True)
        return {pmid: Saved(xml, saved) for pmid, xml, saved in rows}

    def save_articles(self, xml_by_pmid: Mapping[str, bytes]) -> None:
        now = time.time()
        rows = [{"pmid": pmid, "saved": now, "body": xml} for pmid, xml in xml_by_pmid.items()]
        with self.file.tables() as db:
            db.table("articles").insert_all(rows, replace=True)
        self.file.trim()

    def reply(self, *request: Any) -> Saved[Any] | None:
        """What was saved for a request, such as the ids that a search found."""
        rows = self._rows(f"select body, saved from replies where key in {LISTED}", [_key(request)])
        with self.file.mending():
            return next((Saved(orjson.loads(body), saved) for body, saved in rows), None)

    def save_reply(self, value: Any, *request: Any) -> None:
        row = _key(request), time.time(), orjson.dumps(value)
        with self.file.transaction() as db:
            db.execute("replace into replies values (?, ?, ?)", row)
        self.file.trim()

    def fresh(self, fetch: Callable[[], T], *request: Any, max_age: float = LIFETIME) -> T:
        """The saved reply if it is young enough, or else what `fetch` gives: plain JSON values."""
        saved: Saved[T] | None = self.reply(*request)
        if saved and saved.is_within(max_age):
            return saved.value
        value = fetch()
        self.save_reply(value, *request)
        return value

    def latest(
        self, fetch: Callable[[], T], *request: Any, max_age: float = LIFETIME
    ) -> tuple[T, str]:
        """The same, or in an outage a reply of any age, with a caveat for the reader."""
        try:
            return self.fresh(fetch, *request, max_age=max_age), ""
        except SourceError as error:
            if isinstance(error, RefusedError) or not (saved := self.reply(*request)):
                raise
            return saved.value, outage(error, saved.at)

    def forget_searches(self) -> None:
        """Drop PubMed's search replies, the only ones that repeat the words searched for."""
        # A cache found damaged here is set aside, and goes with the other copies.
        with suppress(DamagedCacheError), self.file.transaction() as db:
            db.execute("begin immediate")
            wordless = """select * from replies where not instr(body, '"translation":')"""
            kept = db.execute(wordless).fetchall()
            # Emptying the table zeroes whole pages, and with them any stale copy of a row.
            db.execute("delete from replies")
            db.executemany("insert into replies values (?, ?, ?)", kept)
        self.file.erase_copies()

    def trial_versions(self) -> dict[str, tuple[str, list[Part]]]:
        """The version of each trial, and which of its parts are held."""
        rows = self._rows("select nct_id, version, group_concat(part) from trials group by nct_id")
        return {i: (version, sorted(map(Part, held.split(",")))) for i, version, held in rows}

    def article_times(self) -> dict[str, float]:
        with self.file.tables() as db:
            rows = db.table("articles").rows_where(select="pmid, saved")
            return {row["pmid"]: row["saved"] for row in rows}

    def _rows(self, sql: str, *lists: Collection[str]) -> list[Any]:
        with self.file.transaction() as db:
            return db.execute(sql, [as_list(values) for values in lists]).fetchall()


def _key(request: tuple[Any, ...]) -> str:
    """A digest, so that what people searched for is not kept here."""
    return hashlib.sha256(orjson.dumps(request, option=orjson.OPT_SORT_KEYS)).hexdigest()
