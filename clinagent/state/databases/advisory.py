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
# So that the server frees the locks of a host that lost power in half a minute, not two hours.
_KEEPALIVE = (
    "SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
)

log = logging.getLogger(__name__)


class AdvisoryLocks:
    def __init__(self, url: str) -> None:
        self._url = url
        self._guard = threading.Lock()
        self._held: set[int] = set()
        self._connection: Connection | None = None
        self._closed = threading.Event()
        threading.Thread(target=self._stay_connected, name="locks", daemon=True).start()

    @contextmanager
    def hold(self, name: str, timeout: float | None = None) -> Iterator[None]:
        key = int(digest(name)[:15], 16)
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
            self._connection = connect(self._url)
            self._connection.execute(_KEEPALIVE)
            if lost := sum(not _try_lock(self._connection, key) for key in self._held):
                log.warning("Another process took %d lock(s) while the database was away.", lost)
        return self._connection

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None


def _try_lock(connection: Connection, key: int) -> bool:
    row = connection.execute("SELECT pg_try_advisory_lock(%s) AS taken", [key]).fetchone()
    return bool(row and row["taken"])
