"""Lasting state in SQLite, for the processes of one host."""

import sqlite3
import stat
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.store.sqlite import SqliteStore

from clinagent.errors import ClinAgentError
from clinagent.state import damage
from clinagent.state.databases.plain_json import PlainJson
from clinagent.state.formats import Schema, digest

# LangGraph makes and migrates its own tables, and so far there are no others.
_SCHEMA = Schema(migrations=[""])


def scrub(path: Path) -> None:
    """Rewrite a database, so that no deleted row lingers in a page's free space or in its log."""
    with closing(_connect(path)) as connection:
        # The secure_delete setting is not enough: it misses copies left when rows change pages.
        connection.execute("VACUUM")
        is_blocked = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    if is_blocked:
        raise ClinAgentError(f"Another program is reading {path.name}, so it was not wiped.")


class Sqlite:
    def __init__(self, data_dir: Path) -> None:
        self._locks = data_dir / "locks"
        self._path = path = data_dir / "conversations.db"
        with damage.explained(path), ExitStack() as connections:
            self._open(path, connections)
            self._connections = connections.pop_all()

    @contextmanager
    def lock(self, name: str, timeout: float | None = None) -> Iterator[None]:
        path = self._locks / digest(name)
        with FileLock(path, timeout=-1 if timeout is None else timeout):
            try:
                yield
            finally:
                # Safe only while it is held: a waiter that then wins the deleted file starts over.
                with suppress(OSError):
                    path.unlink()

    def prune(self, conversation: str) -> None:
        with self.checkpointer.cursor() as cursor:
            # By rowid, because checkpoint ids follow a clock that can be set back.
            cursor.execute(
                "DELETE FROM checkpoints WHERE thread_id = :id AND rowid < "
                "(SELECT max(rowid) FROM checkpoints WHERE thread_id = :id AND checkpoint_ns = '')",
                {"id": conversation},
            )
            cursor.execute("DELETE FROM writes WHERE thread_id = ?", (conversation,))

    def scrub(self) -> None:
        scrub(self._path)

    def close(self) -> None:
        self._connections.close()

    def _open(self, path: Path, connections: ExitStack) -> None:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._locks.mkdir(mode=0o700, exist_ok=True)
        # Neither library's migrations are safe against another process's.
        with FileLock(self._locks / "setup"):
            if not path.exists():
                path.touch(mode=0o600)
            saver = connections.enter_context(closing(_connect(path)))
            _SCHEMA.migrate(saver, path)
            _make_private(path.parent)
            self.checkpointer = SqliteSaver(saver, serde=PlainJson())
            self.checkpointer.setup()
            store = connections.enter_context(closing(_connect(path)))
            store.isolation_level = None  # The store begins its own transactions.
            # Every acknowledgement queues for this connection, so it does not wait for the disk.
            # A crash loses nothing. A power cut can lose its last writes, but no queued question.
            store.execute("PRAGMA synchronous = NORMAL")
            self.store = SqliteStore(store)
            self.store.setup()


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=30, check_same_thread=False)


def _make_private(folder: Path) -> None:
    # A folder such as /tmp, or a volume that someone else owns, is not ours to close.
    if not folder.stat().st_mode & stat.S_ISVTX:
        with suppress(PermissionError):
            folder.chmod(0o700)
