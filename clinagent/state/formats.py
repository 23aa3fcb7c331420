"""Versions of what is stored. Each format is declared by its owner, with its own migrations."""

import hashlib
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clinagent.errors import NewerFormatError

Record = dict[str, Any]


@dataclass(frozen=True)
class Format:
    """The form of a JSON record. It starts at version 1, and each migration makes the next."""

    what: str
    """How a message names such a record: "This answer"."""
    migrations: Sequence[Callable[[Record], Record]] = ()

    @property
    def version(self) -> int:
        return 1 + len(self.migrations)

    def stamp(self, record: Mapping[str, Any]) -> Record:
        return {"format": self.version, **record}

    def knows(self, stored: Mapping[str, Any]) -> bool:
        return bool(stored["format"] <= self.version)

    def read(self, stored: Mapping[str, Any]) -> Record:
        """The record in today's form, without its stamp."""
        if not self.knows(stored):
            raise _newer(self.what)
        record = dict(stored)
        for migrate in self.migrations[record.pop("format") - 1 :]:
            record = migrate(record)
        return record


@dataclass(frozen=True)
class Schema:
    """The tables of a database. An empty one is version 0, and each SQL script makes the next."""

    migrations: Sequence[str]

    def after(self, version: int, what: str) -> list[tuple[int, str]]:
        """The scripts that a database still needs, each with the version that it makes."""
        if version > len(self.migrations):
            raise _newer(what)
        return list(enumerate(self.migrations, 1))[version:]

    def migrate(self, db: sqlite3.Connection, path: Path) -> None:
        """Bring a SQLite file up to date. Hold a lock: two processes cannot both do this."""
        (version,) = db.execute("PRAGMA user_version").fetchone()
        scripts = self.after(version, str(path))
        # In the default mode, readers and writers shut each other out.
        db.execute("PRAGMA journal_mode = WAL")
        for version, script in scripts:
            db.executescript(f"BEGIN; {script}; PRAGMA user_version = {version}; COMMIT;")


def digest(name: str) -> str:
    """Any name in a form that is safe in a file name or a store's namespace."""
    return hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()[:32]


def _newer(what: str) -> NewerFormatError:
    return NewerFormatError(
        f"{what} was saved by a newer release of ClinAgent, and has been left as it is. "
        "Upgrade ClinAgent to use it."
    )
