"""Copying a data folder's lasting state to PostgreSQL, in one transaction."""

import fcntl
import shutil
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path

import psycopg
from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.store.base import Item
from psycopg.types.json import Jsonb

from clinagent import faults
from clinagent.errors import ClinAgentError
from clinagent.records.text import count_of
from clinagent.state import jobs
from clinagent.state.collection import Collection
from clinagent.state.databases.connections import Connection, connect, explain
from clinagent.state.databases.plain_json import PlainJson
from clinagent.state.databases.postgres import Postgres, pack, unpack
from clinagent.state.databases.sqlite import Sqlite
from clinagent.state.formats import Format, digest

STATE, QUEUE = "conversations.db", "jobs.db"
LASTING = ("answers", "feedback", "watches")
UNCHANGED = "Nothing was copied."

_MOVES = Collection(("moves",), Format("A record of a migration"))
_PUT = """INSERT INTO store (prefix, key, value, created_at, updated_at) VALUES (%s, %s, %s, %s, %s)
    ON CONFLICT (prefix, key) DO UPDATE SET value = excluded.value"""
_IN_USE = """SELECT FROM pg_locks WHERE locktype = 'advisory'
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"""
_HAS_DATA = """SELECT FROM checkpoints UNION ALL
    SELECT FROM store WHERE split_part(prefix, '.', 1) = ANY(%s) LIMIT 1"""


@dataclass(frozen=True)
class _Source:
    databases: Sqlite
    rows: sqlite3.Connection
    job_ids: list[str]

    def conversations(self) -> Iterator[CheckpointTuple]:
        for (name,) in self.rows.execute("SELECT DISTINCT thread_id FROM checkpoints"):
            if saved := _latest(self.databases.checkpointer, name):
                yield saved

    def items(self) -> Iterator[Item]:
        """With their dates, which retention goes by, and a mark for each job that has run."""
        for prefix, key in self.rows.execute("SELECT prefix, key FROM store"):
            if item := self.databases.store.get(tuple(prefix.split(".")), key):
                yield item
        yield from (_new(jobs.ERASED, digest(job_id)) for job_id in self.job_ids)

    def fingerprint(self) -> str:
        """Of what people would miss, so that a second run knows whether there is more to copy."""
        turns = sorted(saved.checkpoint["id"] for saved in self.conversations())
        kept = (item for item in self.items() if item.namespace[0] in LASTING)
        return digest("".join([*turns, *sorted(digest(f"{i.key}{i.value}") for i in kept)]))


def to_postgres(folder: Path, url: str) -> Counter[str] | None:
    """How many of each kind were copied and read back, or None if they had been already."""
    with _opened(folder) as source:
        Postgres(url).close()
        try:
            with connect(url) as target, target.transaction():
                target.execute("LOCK TABLE store, checkpoints IN EXCLUSIVE MODE")
                done = _new(_MOVES, source.fingerprint())
                if _stored(target, done) is not None:
                    return None
                _require_unused(target)
                _copy(source, target, done)
                return _verified(source, target)
        except psycopg.Error as error:
            raise ClinAgentError(f"{explain(error)} {UNCHANGED}") from None


@contextmanager
def _opened(folder: Path) -> Iterator[_Source]:
    """A private copy, since merely opening a SQLite file can write to it."""
    if not (folder / STATE).exists():
        raise ClinAgentError(f"There is no {STATE} in {folder}. Check CLINAGENT_DATA_DIR.")
    with ExitStack() as held:
        _keep_the_bot_out(folder, held)
        copy = Path(held.enter_context(tempfile.TemporaryDirectory()))
        for name in (STATE, QUEUE, f"{STATE}-wal", f"{QUEUE}-wal"):
            if (folder / name).exists():
                shutil.copyfile(folder / name, copy / name)
        for name in (STATE, QUEUE):
            _require_sound(copy / name, folder / name)
        databases = held.enter_context(closing(Sqlite(copy)))
        rows = held.enter_context(closing(sqlite3.connect(copy / STATE)))
        yield _Source(databases, rows, _finished_jobs(copy / QUEUE))


def _keep_the_bot_out(folder: Path, held: ExitStack) -> None:
    """A worker, and any question under way, holds one of these locks."""
    for path in (folder / "locks").glob("*"):
        try:
            fcntl.flock(held.enter_context(path.open("rb")), fcntl.LOCK_SH | fcntl.LOCK_NB)
        except (BlockingIOError, FileNotFoundError):
            raise ClinAgentError(f"The bot is running on {folder}. Stop it. {UNCHANGED}") from None


def _require_sound(copy: Path, original: Path) -> None:
    try:
        with closing(sqlite3.connect(copy)) as database:
            is_sound = database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
    except sqlite3.Error as error:
        if not faults.is_damage(error):
            raise
        is_sound = False
    if not is_sound:
        raise ClinAgentError(f"{original} is damaged. Restore a backup first. {UNCHANGED}")


def _finished_jobs(path: Path) -> list[str]:
    with closing(sqlite3.connect(path)) as queue:
        if not queue.execute(
            "SELECT 1 FROM sqlite_master WHERE name = 'workflow_status'"
        ).fetchone():
            return []
        # A schedule's ticks are nobody's question, and the next one does their work.
        query = "SELECT workflow_uuid, status FROM workflow_status WHERE schedule_name IS NULL"
        statuses = dict(queue.execute(query))
    if waiting := sum(status in ("ENQUEUED", "PENDING") for status in statuses.values()):
        raise ClinAgentError(
            f"The queue still holds {count_of(waiting, 'question')}. Run the bot without "
            f"DATABASE_URL until it has answered, and then stop it. {UNCHANGED}"
        )
    return list(statuses)


def _require_unused(target: Connection) -> None:
    if target.execute(_IN_USE).rowcount:
        raise ClinAgentError(f"The bot is running on that database. Stop it. {UNCHANGED}")
    if target.execute(_HAS_DATA, [list(LASTING)]).rowcount:
        raise ClinAgentError(
            "That database holds other conversations or watches, which would be overwritten. "
            f"Set DATABASE_URL to an empty one. {UNCHANGED}"
        )


def _copy(source: _Source, target: Connection, done: Item) -> None:
    saver = PostgresSaver(target, serde=PlainJson())
    for saved in source.conversations():
        place = saved.config["configurable"] | {"checkpoint_id": None}
        versions = saved.checkpoint["channel_versions"]
        saver.put({"configurable": place}, saved.checkpoint, saved.metadata, versions)
    rows = (
        (".".join(i.namespace), i.key, Jsonb(pack(i.value)), _utc(i.created_at), _utc(i.updated_at))
        for i in chain(source.items(), [done])
    )
    target.cursor().executemany(_PUT, rows)


def _verified(source: _Source, target: Connection) -> Counter[str]:
    saver, counts = PostgresSaver(target, serde=PlainJson()), Counter[str]()
    for saved in source.conversations():
        copied = _latest(saver, saved.config["configurable"]["thread_id"])
        _require_same(
            saved.checkpoint["channel_values"], copied and copied.checkpoint["channel_values"]
        )
        counts["conversations"] += 1
    for item in source.items():
        _require_same(item.value, _stored(target, item))
        counts[item.namespace[0]] += 1
    return counts


def _require_same(original: object, copied: object) -> None:
    if original != copied:
        raise ClinAgentError(f"A record read back differently from PostgreSQL. {UNCHANGED}")


def _stored(target: Connection, item: Item) -> object:
    query = "SELECT value FROM store WHERE prefix = %s AND key = %s"
    row = target.execute(query, [".".join(item.namespace), item.key]).fetchone()
    return row and unpack(row["value"])


def _latest(saver: BaseCheckpointSaver[str], conversation: str) -> CheckpointTuple | None:
    return saver.get_tuple({"configurable": {"thread_id": conversation, "checkpoint_ns": ""}})


def _new(collection: Collection, key: str) -> Item:
    now, value = datetime.now(UTC), collection.format.stamp({})
    return Item(
        namespace=collection.namespace, key=key, value=value, created_at=now, updated_at=now
    )


def _utc(moment: datetime) -> datetime:
    """SQLite's times are UTC, and do not say so."""
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
