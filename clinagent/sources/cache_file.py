"""The cache's file: kept under its cap, and set aside and started afresh when it is damaged."""

import logging
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from xml.parsers.expat import ExpatError

import orjson
from filelock import FileLock
from sqlite_utils import Database

from clinagent import faults
from clinagent.errors import ClinAgentError, NewerFormatError
from clinagent.state.formats import Schema

# A question reads back what it has just fetched, and would take a gap for a missing record.
IN_USE_SECONDS = 300.0
REBUILT = (
    "The cache of fetched records was damaged, so it was set aside and is being rebuilt. "
    "Conversations and imported records are not affected."
)

_FIRST_TABLES = """
create table if not exists trials (
    nct_id text, part text, version text, saved real, body blob, primary key (nct_id, part)
);
create table if not exists aliases (alias text primary key, nct_id text);
create table if not exists articles (pmid text primary key, saved real, body blob);
create table if not exists replies (key text primary key, saved real, body blob);
"""
_SCHEMA = Schema(migrations=[_FIRST_TABLES])
_DATED = ("trials", "articles", "replies")

log = logging.getLogger(__name__)


class DamagedCacheError(ClinAgentError):
    """The cache is empty and sound again, so the same work can be tried anew."""


class CacheFile:
    def __init__(self, path: Path, max_bytes: float) -> None:
        self.rebuilds = 0
        """Work that spans a change in this may have taken the emptied cache for an absence."""
        self._path, self._max_bytes = path, max_bytes
        self._lock = threading.RLock()
        self._among_processes = FileLock(f"{path}.lock")
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(DamagedCacheError), self.mending():
            self._open()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self.mending(), self._db:
            yield self._db

    @contextmanager
    def tables(self) -> Iterator[Database]:
        """The same, through sqlite-utils."""
        with self.transaction():
            yield self._tables

    @contextmanager
    def mending(self) -> Iterator[None]:
        """Around any use of the file or of its contents, since SQLite has no checksums."""
        rebuilds = self.rebuilds
        try:
            yield
        except (sqlite3.DatabaseError, orjson.JSONDecodeError, ExpatError) as error:
            if isinstance(error, sqlite3.DatabaseError) and not _is_damage(error):
                raise
            with self._lock:
                if rebuilds == self.rebuilds:
                    self._start_afresh()
            raise DamagedCacheError(f"{REBUILT} Please try again.") from None

    def trim(self) -> None:
        """Over the cap, drop the oldest until a tenth of it is free. SQLite reuses the space."""
        with self.transaction() as db:
            (used,) = db.execute(
                "select (page_count - freelist_count) * page_size "
                "from pragma_page_count, pragma_freelist_count, pragma_page_size"
            ).fetchone()
            if used <= self._max_bytes:
                return
            rows = " union all ".join(f"select saved, length(body) from {t}" for t in _DATED)
            sizes = db.execute(f"{rows} order by 1").fetchall()
            # As a share, because keys, indexes and part-filled pages take room too.
            excess = sum(size for _, size in sizes) * (1 - 0.9 * self._max_bytes / used)
            last, in_use = 0.0, time.time() - IN_USE_SECONDS
            for saved, size in sizes:
                if excess <= 0 or saved >= in_use:
                    break
                last, excess = saved, excess - size
            for table in _DATED:
                db.execute(f"delete from {table} where saved <= ?", [last])
            db.execute("delete from aliases where nct_id not in (select nct_id from trials)")

    def erase_copies(self) -> None:
        """Deleted rows live on in the write-ahead log, and in a cache that was set aside."""
        with self.transaction() as db:
            is_blocked = db.execute("pragma wal_checkpoint(truncate)").fetchone()[0]
        for copy in self._path.parent.glob(f"{self._path.name}.damaged*"):
            copy.unlink(missing_ok=True)
        if is_blocked:
            raise ClinAgentError(
                f"Another program is reading {self._path.name}, so it was not wiped."
            )

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def _open(self) -> None:
        self._db = db = sqlite3.connect(self._path, timeout=30, check_same_thread=False)
        self._tables = Database(db, recursive_triggers=False, execute_plugins=False)
        self._inode = self._path.stat().st_ino
        try:
            with self._among_processes:
                _SCHEMA.migrate(db, self._path)
        except NewerFormatError:
            db.close()
            raise
        db.execute("pragma synchronous = normal")
        db.execute("pragma secure_delete = on")

    def _start_afresh(self) -> None:
        aside = self._path.with_name(f"{self._path.name}.damaged")
        with self._among_processes:
            # Another process may have got there first, and its new file is sound.
            is_ours = self._path.exists() and self._path.stat().st_ino == self._inode
            self._db.close()
            if is_ours:
                self._path.replace(aside)
                for suffix in ("-wal", "-shm"):
                    Path(f"{self._path}{suffix}").unlink(missing_ok=True)
            self._open()
        self.rebuilds += 1
        log.error("%s You can delete %s.", REBUILT, aside)


def _is_damage(error: sqlite3.DatabaseError) -> bool:
    return faults.is_damage(error) or "UTF-8" in str(error)
