"""What one release stored is migrated by the next, and refused by the one before."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from langgraph.store.memory import InMemoryStore

from clinagent.errors import NewerFormatError
from clinagent.state.collection import Collection
from clinagent.state.formats import Format, Schema

MIGRATIONS = [
    lambda note: {"words": note["text"].split()},
    lambda note: {**note, "count": len(note["words"])},
]
FIRST, SECOND, THIRD = (Collection(("notes",), Format("A note", MIGRATIONS[:n])) for n in range(3))


def test_a_record_goes_through_each_migration_since_it_was_written():
    store = InMemoryStore()
    FIRST.put(store, "oldest", {"text": "a b"})
    SECOND.put(store, "older", {"words": ["c"]})
    assert THIRD.get(store, "oldest") == {"words": ["a", "b"], "count": 2}
    assert THIRD.get(store, "older") == {"words": ["c"], "count": 1}


def test_a_newer_record_is_refused_unless_it_is_disposable():
    store = InMemoryStore()
    SECOND.put(store, "key", {"words": []})
    with pytest.raises(NewerFormatError, match="A note was saved by a newer release"):
        FIRST.get(store, "key")
    assert replace(FIRST, is_disposable=True).get(store, "key") is None


def test_a_schema_migration_that_fails_changes_nothing(tmp_path):
    path, first = tmp_path / "notes.db", "create table notes (text); insert into notes values ('a')"
    add = "alter table notes add column seen default 0"
    with closing(sqlite3.connect(path)) as db, pytest.raises(sqlite3.OperationalError):
        Schema([first, f"{add}; select * from missing"]).migrate(db, path)
    with closing(sqlite3.connect(path)) as db:
        Schema([first, add]).migrate(db, path)
        assert db.execute("select * from notes").fetchall() == [("a", 0)]
        assert db.execute("pragma user_version").fetchone() == (2,)
