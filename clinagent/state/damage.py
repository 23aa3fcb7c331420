"""Finding that a SQLite file cannot be used, and saying what to do about it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from clinagent import faults
from clinagent.errors import ClinAgentError

# What is lost with each file. The cache is not here, since it replaces itself.
HOLDS = {
    "conversations.db": "every conversation, rating and watch",
    "jobs.db": "the questions that were waiting",
    "imported.db": "the imported records, until you import them again",
}


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Around a use of the file, so that a failure names it and the cure."""
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        if faults.is_damage(error):
            raise _damaged(path) from None
        raise ClinAgentError(
            f"Cannot use {path}: {error}. Check its owner and permissions, or set "
            "CLINAGENT_DATA_DIR to another folder that you can write to."
        ) from None


def require_sound(path: Path) -> None:
    """Reads the whole file, since SQLite otherwise notices a bad page only when it needs it."""
    with explained(path):
        if not path.exists():
            return
        # SQLite would open a file that it cannot write to, and fail later.
        if not os.access(path, os.W_OK):
            raise PermissionError("it cannot be written to")
        with closing(sqlite3.connect(path, timeout=30)) as db:
            (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise _damaged(path)


def _damaged(path: Path) -> ClinAgentError:
    return ClinAgentError(
        f"{path} is damaged. Stop ClinAgent, and restore a backup. With none, move the file away "
        f"with its -wal and -shm files, which loses {HOLDS[path.name]}."
    )
