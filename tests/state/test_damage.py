"""A damaged database gets a message that names the file and the cure, and is never replaced."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.__main__ import main
from clinagent import ClinAgent
from tests.fakes import corpus

TRIAL = "NCT99000001"


def overwritten(path, start=0, size=None):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(b"\xa5" * (size or path.stat().st_size - start))


def one_table_overwritten(path):
    names = "('store', 'operation_outputs', 'records')"
    with closing(sqlite3.connect(path)) as db:
        (page,) = db.execute(f"select rootpage from sqlite_master where name in {names}").fetchone()
    overwritten(path, (page - 1) * 4096, 4096)


def cut_short(path):
    os.truncate(path, path.stat().st_size // 2)


each_damage = pytest.mark.parametrize("damage", [overwritten, one_table_overwritten, cut_short])


@pytest.fixture
def data(tmp_path, clinagent):
    Path("trials.json").write_text(json.dumps({"studies": corpus.studies()}))
    clinagent("import", "trials.json")
    clinagent("ask", TRIAL)
    return tmp_path / "data"


@pytest.fixture(autouse=True)
def no_sandbox(monkeypatch):
    monkeypatch.setattr("clinagent.analysis.sandbox.Sandbox.unavailable", lambda _: "not needed")


@each_damage
def test_a_damaged_queue_stops_the_bot_and_moving_it_away_is_the_cure(
    slack, bot, tmp_path, clinagent, damage
):
    root, queue = slack.mention(TRIAL), tmp_path / "data/jobs.db"
    slack.replies_to(root)
    bot.close()
    with closing(sqlite3.connect(queue)) as db:
        db.execute("pragma wal_checkpoint(truncate)")
    damage(queue)
    before = queue.read_bytes()

    with pytest.raises(SystemExit, match=f"{queue} is damaged.*questions that were waiting"):
        main("adopt")
    with pytest.raises(Exception, match=f"{queue} is damaged"):
        bot.start()
    assert f"FAIL Data folder: {queue} is damaged" in clinagent("doctor").out
    assert queue.read_bytes() == before

    for path in queue.parent.glob("jobs.db*"):
        path.unlink()
    bot.restart()
    slack.mention("who sponsors it?", thread=root)
    assert "Northwind Pharma" in slack.replies_to(root, at_least=2)[1].text


@each_damage
@pytest.mark.parametrize("name", ["conversations.db", "imported.db"])
def test_a_question_and_the_doctor_both_say_that_a_file_is_damaged(
    data, clinagent, monkeypatch, name, damage
):
    monkeypatch.setenv("CLINAGENT_OFFLINE", "1")
    damage(data / name)

    asked, examined = clinagent("ask", TRIAL), clinagent("doctor")

    assert "is damaged" in asked.out + asked.err
    assert examined.code == 1 and f"{data / name} is damaged" in examined.out
    assert "restore a backup" in examined.out


def test_the_doctor_names_every_damaged_file(data, clinagent):
    for name in ("conversations.db", "imported.db"):
        overwritten(data / name)
    assert clinagent("doctor").out.count(" is damaged") == 2


def test_a_queue_that_cannot_be_opened_is_named(tmp_path):
    ClinAgent().close()
    (tmp_path / "data/jobs.db").mkdir()
    with pytest.raises(SystemExit, match=r"Cannot use .*jobs\.db.*permissions"):
        main("adopt")
