"""Where lasting state lives. Only this package knows if it is SQLite or PostgreSQL."""

from contextlib import AbstractContextManager
from typing import Protocol

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.store.base import BaseStore

from clinagent.settings import Settings
from clinagent.state.databases.sqlite import Sqlite, scrub

__all__ = ["Databases", "open_databases", "scrub"]


class Databases(Protocol):
    """LangGraph's checkpointer and store, and what they lack: locking, pruning and scrubbing."""

    @property
    def checkpointer(self) -> BaseCheckpointSaver[str]: ...

    @property
    def store(self) -> BaseStore: ...

    def lock(self, name: str, timeout: float | None = None) -> AbstractContextManager[None]:
        """Exclusive use of a name among threads, processes and hosts, or a `TimeoutError`.

        A crash releases it.
        """

    def prune(self, conversation: str) -> None:
        """Delete the superseded checkpoints, in one transaction that spares the last written."""

    def scrub(self) -> None:
        """Clear away what deleted rows have left behind."""

    def close(self) -> None: ...


def open_databases(settings: Settings) -> Databases:
    if url := settings.postgres_url:
        # The driver is slow to import, and most installations never need it.
        from clinagent.state.databases.postgres import Postgres

        return Postgres(url)
    return Sqlite(settings.state_dir)
