"""Connecting to PostgreSQL, and waiting out a restart. No message here quotes the URL."""

from collections.abc import Callable
from typing import Any, TypeVar

import psycopg
from psycopg.rows import DictRow, dict_row
from tenacity import Retrying, retry_if_exception, stop_after_delay, wait_fixed

from clinagent.errors import ClinAgentError

T = TypeVar("T")
Connection = psycopg.Connection[DictRow]

PATIENCE_SECONDS = 60
OPTIONS: dict[str, Any] = {
    "autocommit": True,
    "row_factory": dict_row,
    "client_encoding": "utf8",
    "connect_timeout": 5,
    # Otherwise a query to a server that has vanished waits for hours.
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "tcp_user_timeout": 25_000,
}

_CAUSES = {
    "authentication failed": "it refused the user name or password",
    "no password supplied": "it wants a password",
    "pg_hba.conf": "it does not admit this user from this host",
    "does not exist": "the database or the user does not exist",
    "too many": "it has no connections to spare",
    "slots are reserved": "it has no connections to spare",
    "permission denied": "the user may not create or change its tables",
    "read-only": "it is read-only",
    "SSL": "a secure connection could not be agreed",
    "resolve host": "its host name is unknown",
    "Connection refused": "nothing is listening at its address",
    "timeout": "it did not answer in time",
}


def connect(url: str) -> Connection:
    return Connection.connect(url, **OPTIONS)


def explain(error: Exception) -> ClinAgentError:
    # The driver's own words can quote any part of a mistyped URL, the password included.
    causes = (cause for sign, cause in _CAUSES.items() if sign in str(error))
    return ClinAgentError(
        f"Cannot use the PostgreSQL database: {next(causes, type(error).__name__)}. "
        "Whoever runs ClinAgent should check the server and DATABASE_URL."
    )


def patiently(action: Callable[[], T], reset: Callable[[], None]) -> T:
    """Do something that is safe to repeat, with a `reset` after each lost connection."""
    attempts = Retrying(
        retry=retry_if_exception(_is_disconnection),
        stop=stop_after_delay(PATIENCE_SECONDS),
        wait=wait_fixed(0.25),
        after=lambda _: reset(),
        reraise=True,
    )
    try:
        return attempts(action)
    except psycopg.OperationalError as error:
        raise explain(error) from None


def _is_disconnection(error: BaseException) -> bool:
    # Class 08 is a broken connection, and 57P a server that is stopping or starting.
    return isinstance(error, psycopg.OperationalError) and (
        error.sqlstate is None or error.sqlstate.startswith(("08", "57P"))
    )
