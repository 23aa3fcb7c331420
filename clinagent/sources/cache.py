"""This host's copy of what the services sent. All of it can be fetched again."""

import hashlib
import sqlite3
import threading
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Generic, TypeVar

import orjson
from sqlite_utils import Database

from clinagent.errors import NewerFormatError
from clinagent.records import parts, study
from clinagent.records.parts import Part
from clinagent.records.results import Raw
from clinagent.records.trial import Trial

T = TypeVar("T")
_Pieces = tuple[tuple[str, bytes], ...]

FORMAT = 1
# The registry changes once a working day.
LIFETIME = 6 * 3600.0

_SCHEMA = """
create table if not exists trials (
    nct_id text, part text, version text, saved real, body blob, primary key (nct_id, part)
);
create table if not exists aliases (alias text primary key, nct_id text);
create table if not exists articles (pmid text primary key, saved real, body blob);
create table if not exists replies (key text primary key, saved real, body blob);
"""
_LISTED = "(select value from json_each(?))"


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
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._lock = threading.Lock()
        self._db = Database(
            sqlite3.connect(path, timeout=30, check_same_thread=False), execute_plugins=False
        )
        stored_format = self._db.execute("pragma user_version").fetchone()[0]
        if stored_format > FORMAT:
            self._db.close()
            raise NewerFormatError(f"{path} was written by a later ClinAgent. Please upgrade.")
        if stored_format < FORMAT:
            self._db.enable_wal()
            self._db.executescript(f"{_SCHEMA} pragma user_version = {FORMAT};")
        self._db.execute("pragma synchronous = normal")
        self._db.execute("pragma secure_delete = on")

    def studies(
        self, nct_ids: Collection[str], wanted: Collection[Part]
    ) -> Iterator[tuple[str, Saved[Raw]]]:
        """The studies that have all the wanted parts, each with the id or alias asked for.

        Decoded one at a time: JSON that outlives a few collections makes Python scan its heap.
        """
        for nct_id, copy in self._pieces(nct_ids, wanted):
            yield nct_id, Saved(_joined(copy.value), copy.at)

    def trials(self, nct_ids: Collection[str], wanted: Collection[Part]) -> dict[str, Saved[Trial]]:
        """The same studies, parsed."""
        return {i: Saved(_parsed(c.value), c.at) for i, c in self._pieces(nct_ids, wanted)}

    def _pieces(
        self, nct_ids: Collection[str], wanted: Collection[Part]
    ) -> Iterator[tuple[str, Saved[_Pieces]]]:
        current = dict(self._rows(f"select * from aliases where alias in {_LISTED}", nct_ids))
        pieces: dict[str, dict[str, tuple[float, bytes]]] = {}
        for nct_id, part, saved, body in self._rows(
            "select nct_id, part, saved, body from trials "
            f"where nct_id in {_LISTED} and part in {_LISTED}",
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
        with self.connection() as db:
            # Parts of two versions must never be read as one record.
            db.executemany("delete from trials where nct_id = ? and version != ?", versions)
            db.executemany("replace into trials values (?, ?, ?, ?, ?)", rows)
            db.executemany("replace into aliases values (?, ?)", aliases)

    def articles(self, pmids: Collection[str]) -> dict[str, Saved[bytes]]:
        rows = self._rows(f"select pmid, body, saved from articles where pmid in {_LISTED}", pmids)
        return {pmid: Saved(xml, saved) for pmid, xml, saved in rows}

    def save_articles(self, xml_by_pmid: Mapping[str, bytes]) -> None:
        rows = [(pmid, time.time(), xml) for pmid, xml in xml_by_pmid.items()]
        with self.connection() as db:
            db.executemany("replace into articles values (?, ?, ?)", rows)

    def reply(self, *request: Any) -> Saved[Any] | None:
        """What was saved for a request, such as the ids that a search found."""
        rows = self._rows(
            f"select body, saved from replies where key in {_LISTED}", [_key(request)]
        )
        return next((Saved(orjson.loads(body), saved) for body, saved in rows), None)

    def save_reply(self, value: Any, *request: Any) -> None:
        row = _key(request), time.time(), orjson.dumps(value)
        with self.connection() as db:
            db.execute("replace into replies values (?, ?, ?)", row)

    def forget_searches(self) -> None:
        """Drop PubMed's search replies, the only ones that repeat the words searched for."""
        with self.connection() as db:
            db.execute("begin immediate")
            wordless = """select * from replies where not instr(body, '"translation":')"""
            kept = db.execute(wordless).fetchall()
            # Emptying the table zeroes whole pages, and with them any stale copy of a row.
            db.execute("delete from replies")
            db.executemany("insert into replies values (?, ?, ?)", kept)
        self._rows("pragma wal_checkpoint(truncate)")

    def trial_versions(self) -> dict[str, tuple[str, list[Part]]]:
        """The version of each trial, and which of its parts are held."""
        rows = self._rows("select nct_id, version, group_concat(part) from trials group by nct_id")
        return {i: (version, sorted(map(Part, held.split(",")))) for i, version, held in rows}

    def article_times(self) -> dict[str, float]:
        return dict(self._rows("select pmid, saved from articles"))

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """A transaction. The local search keeps its index of fetched records in this file."""
        with self._lock, self._db.conn:
            yield self._db.conn

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def _rows(self, sql: str, *lists: Collection[str]) -> list[Any]:
        with self._lock:
            return self._db.execute(sql, [orjson.dumps(list(v)).decode() for v in lists]).fetchall()


def _key(request: tuple[Any, ...]) -> str:
    """A digest, so that what people searched for is not kept here."""
    return hashlib.sha256(orjson.dumps(request, option=orjson.OPT_SORT_KEYS)).hexdigest()
