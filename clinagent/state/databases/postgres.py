"""Lasting state in PostgreSQL, which any number of hosts can share."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, closing
from typing import Any, TypeVar

import psycopg
from langgraph.checkpoint.base import CheckpointTuple
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.store.base import Item, Op, PutOp, Result
from langgraph.store.postgres import PostgresStore
from psycopg_pool import ConnectionPool

from clinagent.state.databases.advisory import AdvisoryLocks
from clinagent.state.databases.connections import OPTIONS, Connection, connect, explain, patiently
from clinagent.state.databases.plain_json import PlainJson
from clinagent.state.formats import Schema

T = TypeVar("T")

# A connection is borrowed for one query, never for a question.
POOL_SIZE = 4

_SCHEMA = Schema(
    migrations=[
        """ALTER TABLE checkpoints ADD COLUMN IF NOT EXISTS written bigserial;
        CREATE TABLE IF NOT EXISTS clinagent_format (version integer PRIMARY KEY)"""
    ]
)
# By order of writing, because checkpoint ids follow each host's own clock.
_PRUNE = (
    """DELETE FROM checkpoints WHERE thread_id = %(id)s AND written <
    (SELECT max(written) FROM checkpoints WHERE thread_id = %(id)s AND checkpoint_ns = '')""",
    """DELETE FROM checkpoint_blobs b WHERE thread_id = %(id)s AND NOT EXISTS
    (SELECT FROM checkpoints c WHERE c.thread_id = %(id)s
    AND c.checkpoint -> 'channel_versions' ->> b.channel = b.version)""",
    "DELETE FROM checkpoint_writes WHERE thread_id = %(id)s",
)


class Postgres:
    def __init__(self, url: str) -> None:
        self.locks = AdvisoryLocks(url)
        self._pool = _Pool(url)
        self.checkpointer = _Saver(self._pool)
        self.store = _Store(self._pool)
        try:
            with ExitStack() as parts:
                parts.enter_context(closing(self.locks))
                # Outside the pool, so that a wrong URL is reported at once and with its cause.
                # Locked, because neither library's migrations are safe against another process's.
                with connect(url) as connection, self.lock("setup"):
                    _set_up(connection)
                parts.enter_context(self._pool)
                self._parts = parts.pop_all()
        except (psycopg.Error, UnicodeError) as error:
            raise explain(error) from None

    def lock(self, name: str, timeout: float | None = None) -> AbstractContextManager[None]:
        return self.locks.hold(name, timeout)

    def prune(self, conversation: str) -> None:
        def delete() -> None:
            with self._pool.connection() as connection, connection.transaction():
                for statement in _PRUNE:
                    connection.execute(statement, {"id": conversation})

        self._pool.patiently(delete)

    def scrub(self) -> None:
        def vacuum() -> None:
            # Not FULL, which would stop every host, and still leave the text in the server's log.
            with self._pool.connection() as connection:
                connection.execute("VACUUM")

        self._pool.patiently(vacuum)

    def close(self) -> None:
        self._parts.close()


def _set_up(connection: Connection) -> None:
    try:
        row = connection.execute("SELECT max(version) FROM clinagent_format").fetchone()
    except psycopg.errors.UndefinedTable:
        row = None
    scripts = _SCHEMA.after(row["max"] if row else 0, "The PostgreSQL database")
    PostgresSaver(connection).setup()
    PostgresStore(connection).setup()
    for version, script in scripts:
        connection.execute(f"{script}; INSERT INTO clinagent_format VALUES ({version})")


class _Pool(ConnectionPool[Connection]):
    def __init__(self, url: str) -> None:
        super().__init__(
            url,
            kwargs=OPTIONS,
            min_size=1,
            max_size=POOL_SIZE,
            open=False,
            # Its own retries back off for minutes, so it gives up early and is asked again.
            timeout=2,
            reconnect_timeout=2,
        )

    def patiently(self, action: Callable[..., T], *arguments: Any, **options: Any) -> T:
        if self.closed:
            raise psycopg.InterfaceError("The database has been closed.")
        # When one connection is lost, so are the idle ones.
        return patiently(lambda: action(*arguments, **options), reset=self.check)


class _Saver(PostgresSaver):
    def __init__(self, pool: _Pool) -> None:
        super().__init__(pool, serde=PlainJson())
        self._patiently = pool.patiently

    def get_tuple(self, *arguments: Any, **options: Any) -> CheckpointTuple | None:
        return self._patiently(super().get_tuple, *arguments, **options)

    def list(self, *arguments: Any, **options: Any) -> Iterator[CheckpointTuple]:
        listing = super().list
        return iter(self._patiently(lambda: tuple(listing(*arguments, **options))))

    def put(self, *arguments: Any, **options: Any) -> Any:
        return self._patiently(super().put, *arguments, **options)

    def put_writes(self, *arguments: Any, **options: Any) -> None:
        self._patiently(super().put_writes, *arguments, **options)

    def delete_thread(self, thread_id: str) -> None:
        self._patiently(super().delete_thread, thread_id)


class _Store(PostgresStore):
    """Gives back what it was given, though jsonb refuses a NUL and reorders an object's keys."""

    def __init__(self, pool: _Pool) -> None:
        super().__init__(pool)
        self._patiently = pool.patiently

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        packed = [
            op._replace(value=pack(op.value)) if isinstance(op, PutOp) and op.value else op
            for op in ops
        ]
        results = self._patiently(super().batch, packed)
        for result in results:
            for item in result if isinstance(result, list) else [result]:
                if isinstance(item, Item):
                    item.value = unpack(item.value)
        return results


def pack(record: Mapping[str, Any]) -> dict[str, Any]:
    """Plain fields stay as they are, for searches to filter on. The rest become JSON text."""
    return {
        name: value if _is_plain(value) else {"json": json.dumps(value, separators=(",", ":"))}
        for name, value in record.items()
    }


def unpack(record: dict[str, Any]) -> dict[str, Any]:
    return {
        name: json.loads(value["json"]) if isinstance(value, dict) else value
        for name, value in record.items()
    }


def _is_plain(value: Any) -> bool:
    if isinstance(value, str):
        return "\0" not in value
    return not isinstance(value, dict | list | tuple)
