"""Locks across hosts. A process holds all of its own on one connection, however many they are."""

import logging
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg

from clinagent.state.databases.connections import Connection, connect, patiently
from clinagent.state.formats import digest

POLL_SECONDS = 0.05
RECONNECT_SECONDS = 2
# So that the server frees the locks of a host that lost power in 20 seconds, not two hours. From
# PostgreSQL 14 it also frees those of a process that is frozen, or cut off behind a proxy.
_KEEPALIVE = """SET tcp_keepalives_idle = 8; SET tcp_keepalives_interval = 4;
    SET tcp_keepalives_count = 3; SELECT set_config(name, '20s', false) FROM pg_settings
    WHERE name = 'idle_session_timeout'"""
_HOLDERS = """SELECT FROM pg_locks WHERE locktype = 'advisory' AND granted
    AND (classid::bigint << 32 | objid::bigint) = %s
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"""

log = logging.getLogger(__name__)


class AdvisoryLocks:
    def __init__(self, url: str) -> None:
        self._url = url
        self._guard = threading.Lock()
        self._held: set[int] = set()
        self._lost: set[int] = set()
        """Those of the held that the server has not granted since the connection was lost."""
        self._connection: Connection | None = None
        self._closed = threading.Event()
        threading.Thread(target=self._stay_connected, name="locks", daemon=True).start()

    @contextmanager
    def hold(self, name: str, timeout: float | None = None) -> Iterator[None]:
        key = _key(name)
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        # Polled: a waiting query would block the connection, and deadlock with a migration.
        while not patiently(lambda: self._take(key), reset=lambda: None):
            if time.monotonic() >= deadline:
                raise TimeoutError
            time.sleep(POLL_SECONDS)
        try:
            yield
        finally:
            self._release(key)

    def holds(self, name: str) -> bool:
        """Whether the server says, just now, that this process has the lock."""
        with self._guard:
            is_connected = not self._closed.is_set() and self._tried("SELECT 1")
            return is_connected and _key(name) in self._held - self._lost

    def is_taken(self, name: str) -> bool:
        """By any process. Trying to take it would get in the way of its owner's return."""
        with self._guard:
            return bool(self._connected().execute(_HOLDERS, [_key(name)]).rowcount)

    def close(self) -> None:
        with self._guard:
            self._closed.set()
            self._disconnect()

    def _stay_connected(self) -> None:
        """A restart of the database frees every lock, so an idle worker must take its own back."""
        while not self._closed.wait(RECONNECT_SECONDS):
            with self._guard:
                if self._held and not self._closed.is_set():
                    self._tried("SELECT 1")

    def _take(self, key: int) -> bool:
        with self._guard:
            # The server would grant one connection the same lock twice.
            if key in self._held or not _try_lock(self._connected(), key):
                return False
            self._held.add(key)
            return True

    def _release(self, key: int) -> None:
        with self._guard:
            self._held.remove(key)
            self._lost.discard(key)
            # Hanging up has released it too, and connecting again takes back the others.
            if self._connection and not self._tried("SELECT pg_advisory_unlock(%s)", key):
                self._tried("SELECT 1")

    def _tried(self, query: str, *parameters: int) -> bool:
        try:
            self._connected().execute(query, parameters)
        except psycopg.Error:
            self._disconnect()
            return False
        return True

    def _connected(self) -> Connection:
        """A new connection takes back the locks that were lost with the last."""
        if self._connection is None or self._connection.closed:
            self._lost = set(self._held)
            self._connection = connect(self._url)
            self._connection.execute(_KEEPALIVE)
            self._lost = {key for key in self._held if not _try_lock(self._connection, key)}
            if self._lost:
                log.warning("%d lock(s) were taken while the database was away.", len(self._lost))
        else:
            self._lost = {key for key in self._lost if not _try_lock(self._connection, key)}
        return self._connection

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None


def _key(name: str) -> int:
    return int(digest(name)[:15], 16)


def _try_lock(connection: Connection, key: int) -> bool:
    row = connection.execute("SELECT pg_try_advisory_lock(%s) AS taken", [key]).fetchone()
    return bool(row and row["taken"])
