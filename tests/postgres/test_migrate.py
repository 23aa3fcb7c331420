"""`clinagent migrate`, from a data folder to a real PostgreSQL."""

# The released folder's fixtures are imported, and then named as arguments.
# ruff: noqa: F811

import json
import os
from pathlib import Path

import pytest

from clinagent import ClinAgent, Settings
from clinagent.state.databases import moving
from tests.fakes.postgres import queue_is_empty
from tests.fakes.slack import bot_process
from tests.fakes.watching import told
from tests.released.test_folder import release, scripted  # noqa: F401

A = "NCT99000001"


def files():
    folder = Path(os.environ["CLINAGENT_DATA_DIR"])
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def on_sqlite():
    with ClinAgent(Settings.load(database_url=None)) as agent:
        agent.ask(f"{A}\0", "first", question_id="q1", asker="ada")
        agent.ask("heart failure trials", "second")
        yield agent


class TestAnyRelease:
    def test_once_its_question_is_answered_it_moves_and_all_still_works(
        self,
        release,
        scripted,
        workspace,
        url,
        clinagent,
    ):
        waiting, root = release.thread("waiting"), release.thread("root")
        assert "The queue still holds" in clinagent("migrate").err
        with bot_process(workspace, {"DATABASE_URL": ""}):
            workspace.replies_to(waiting)
            assert "The bot is running" in clinagent("migrate").err
        before = files()
        ran = clinagent("migrate")
        assert (ran.code, "feedback 1, watches 1" in ran.out, files()) == (0, True, before)

        for path in Path(os.environ["CLINAGENT_DATA_DIR"]).glob("[cj]o*.db*"):
            path.unlink()
        where = {"channel": release.channel, "user": release.user}
        with bot_process(workspace):
            workspace.is_idle = lambda: queue_is_empty(url)
            asked = release.state["messages"][release.state["waiting"]]
            assert workspace.send_event(asked | {"type": "app_mention"}, retry=1)
            (old,) = workspace.replies_to(root)
            reasoning = workspace.click(old, "Show reasoning", user=release.user)
            workspace.mention("who sponsors it?", thread=root, **where)
            assert f"Read {release.answered}" in reasoning.text
            assert release.sponsor in workspace.replies_to(root, at_least=2)[1].text
            assert release.watched in told(workspace, "watches", **where)
            assert len(workspace.replies_to(waiting)) == 1
        assert json.loads(clinagent("feedback", "--json").out)[0]["vote"] == "up"


def test_an_interrupted_run_leaves_nothing_and_can_be_repeated(
    on_sqlite, clinagent, sql, host, monkeypatch
):
    with monkeypatch.context() as patched:
        patched.setattr(moving, "unpack", lambda value: {})
        assert "read back differently" in clinagent("migrate").err
    assert not sql("SELECT 1 FROM store") and not sql("SELECT 1 FROM checkpoints")
    assert "conversations 2, answers 2" in clinagent("migrate").out
    moved = host("elsewhere")
    assert moved.recall("q1", "first") == on_sqlite.recall("q1", "first")
    assert "Northwind" in moved.ask("who sponsors it?", "first").text


def test_a_second_run_brings_back_nothing_that_was_erased(on_sqlite, clinagent, host):
    clinagent("migrate")
    moved = host("elsewhere")
    assert moved.forget("ada")["answers"] == 1
    assert "already" in clinagent("migrate").out
    on_sqlite.ask(A, "third")
    assert "holds other conversations" in clinagent("migrate").err
    assert moved.recall("q1", "first") is None


def test_answers_keep_their_age(on_sqlite, clinagent, sql):
    on_sqlite.store.conn.execute("UPDATE store SET updated_at = '2020-02-03 04:05:06'")
    clinagent("migrate")
    assert len(sql("SELECT 1 FROM store WHERE updated_at = '2020-02-03 04:05:06+00'")) == 2


def test_each_refusal_names_its_cause(clinagent, host, monkeypatch):
    assert "There is no conversations.db" in clinagent("migrate").err
    ClinAgent(Settings.load(database_url=None)).close()
    with host("elsewhere").databases.lock("worker\nweb.1"):
        assert "running on that database" in clinagent("migrate").err
    Path(os.environ["CLINAGENT_DATA_DIR"], "jobs.db").write_bytes(b"not a database" * 99)
    assert "jobs.db is damaged" in clinagent("migrate").err
    monkeypatch.delenv("DATABASE_URL")
    assert "Set DATABASE_URL" in clinagent("migrate").err
