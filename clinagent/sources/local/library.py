"""Imported records. They cannot be fetched again, so they are kept apart from the cache."""

import sqlite3
import threading
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, Self
from xml.etree.ElementTree import Element

import orjson
from filelock import FileLock

from clinagent.records import parts, study
from clinagent.records.article import parse_article, revision_of, trimmed
from clinagent.records.ids import is_nct_id
from clinagent.records.parts import Part
from clinagent.records.results import Raw
from clinagent.sources.lists import LISTED, as_list
from clinagent.sources.local import paper_index, trial_index
from clinagent.state import damage
from clinagent.state.formats import Schema

Kind = Literal["trial", "paper"]
Outcome = Literal["added", "updated", "kept"]

# `body` is the record as it came, JSON or XML, deflated. `core` spares a list from inflating it.
_FIRST_TABLES = f"""
create table if not exists records (
    kind text, n integer, is_whole integer, version text, copied text, size integer,
    core blob, body blob, primary key (kind, n)
);
{trial_index.SCHEMA} {paper_index.SCHEMA}
"""
_SCHEMA = Schema(migrations=[_FIRST_TABLES])


class Edition(NamedTuple):
    """Of two copies of a record, the greater is kept."""

    is_whole: bool
    version: str
    copied: str
    size: int

    def yields_to(self, fetched_version: str) -> bool:
        return not self.is_whole or fetched_version > self.version


@dataclass(frozen=True)
class ImportedRecord:
    """Ready to be saved. Making one raises whatever reading it later would."""

    kind: Kind
    edition: Edition
    entry: trial_index.Entry | paper_index.Entry
    body: bytes
    core: bytes | None = None

    @classmethod
    def of_study(cls, raw: Raw) -> Self:
        trial = study.parse_trial(raw)
        if not is_nct_id(trial.id):
            raise ValueError("its id is not NCT and eight digits")
        # These are parsed only when read, and a fault in them must show now.
        _ = trial.harms, trial.results and (trial.results.baseline, trial.results.flow)
        body = orjson.dumps(raw)
        copied = str(trial.data_date or "")
        edition = Edition(study.is_whole(raw), study.version_of(raw), copied, len(body))
        entry = trial_index.Entry(trial, [raw], trial.sites)
        return cls("trial", edition, entry, body, orjson.dumps(parts.cut(raw, Part.CORE)))

    @classmethod
    def of_article(cls, element: Element) -> Self:
        article, body = parse_article(element), trimmed(element)
        if len(article.pmid) > 9:
            raise ValueError("its PMID is too long")
        edition = Edition(True, revision_of(element), "", len(body))
        return cls("paper", edition, paper_index.Entry(article), body)


class Library:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._db: sqlite3.Connection | None = None

    @property
    def exists(self) -> bool:
        return self._db is not None or self._path.exists()

    def save(self, records: Iterable[ImportedRecord]) -> Counter[tuple[Kind, Outcome]]:
        """Save those that are better than the copy held, all or none."""
        outcomes: Counter[tuple[Kind, Outcome]] = Counter()
        with self.connection(create=True) as db:
            db.execute("begin immediate")
            for record in records:
                key = record.kind, record.entry.n
                held = _editions(db, record.kind, [record.entry.n]).get(record.entry.n)
                if held and held >= record.edition:
                    outcomes[record.kind, "kept"] += 1
                    continue
                row = *key, *record.edition, record.core, zlib.compress(record.body, 1)
                db.execute("replace into records values (?, ?, ?, ?, ?, ?, ?, ?)", row)
                record.entry.write(db)
                outcomes[record.kind, "updated" if held else "added"] += 1
        return outcomes

    def editions(self, kind: Kind, numbers: Collection[int]) -> dict[int, Edition]:
        if not self.exists:
            return {}
        with self.connection() as db:
            return _editions(db, kind, numbers)

    def aliases(self, names: Collection[str]) -> dict[str, int]:
        with self.connection() as db:
            sql = f"select alias, n from trial_aliases where alias in {LISTED}"
            return dict(db.execute(sql, [as_list(names)]).fetchall())

    def study(self, n: int, wanted: Collection[Part] | None = None) -> Raw:
        """These parts of a study that is held, as a fetch would give them, or else all of it."""
        if wanted is None:
            whole: Raw = orjson.loads(zlib.decompress(self._read("body", "trial", n)))
            return whole
        core = orjson.loads(self._read("core", "trial", n))
        others = sorted(set(wanted) - {Part.CORE})
        whole = self.study(n) if others else {}
        return parts.join(core, [parts.cut(whole, part) for part in others])

    def article(self, n: int) -> bytes:
        return zlib.decompress(self._read("body", "paper", n))

    @contextmanager
    def connection(self, create: bool = False) -> Iterator[sqlite3.Connection]:
        """A transaction. Until something is imported there is no file, and this is an empty one."""
        with damage.explained(self._path):
            if not (create or self.exists):
                with closing(sqlite3.connect(":memory:")) as empty:
                    _SCHEMA.migrate(empty, self._path)
                    yield empty
                return
            with self._lock:
                self._db = self._db or self._open()
                with self._db:
                    yield self._db

    def close(self) -> None:
        with self._lock:
            if self._db:
                self._db.close()

    def _read(self, column: Literal["core", "body"], kind: Kind, n: int) -> bytes:
        with self.connection() as db:
            sql = f"select {column} from records where kind = ? and n = ?"
            return bytes(db.execute(sql, (kind, n)).fetchone()[0])

    def _open(self) -> sqlite3.Connection:
        db = sqlite3.connect(self._path, timeout=30, check_same_thread=False)
        try:
            with FileLock(self._path.with_suffix(".lock")):
                _SCHEMA.migrate(db, self._path)
            db.executescript("pragma synchronous = normal; pragma cache_size = -16000;")
        except BaseException:
            db.close()
            raise
        return db


def _editions(db: sqlite3.Connection, kind: Kind, numbers: Collection[int]) -> dict[int, Edition]:
    rows = db.execute(
        f"select n, is_whole, version, copied, size from records where kind = ? and n in {LISTED}",
        (kind, as_list(numbers)),
    )
    return {n: Edition(*edition) for n, *edition in rows}
