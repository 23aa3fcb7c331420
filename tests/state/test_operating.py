"""A question's limits, the cache's cap and repair, a full disk, retention and `clinagent stats`."""

import errno
import json
import os
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from clinagent import ClinAgent
from clinagent.errors import ClinAgentError
from clinagent.state.retention import expire
from tests.fakes import corpus
from tests.fakes.model import calls, error

TRIAL = "NCT99000001"
LOOK_UP = calls(("search_trials", {"nct_ids": [TRIAL]}))
SPONSOR = f"Northwind Pharma sponsors it [{TRIAL}]."


def data(name):
    return Path(os.environ["CLINAGENT_DATA_DIR"], name)


def run_sql(name, statement):
    with closing(sqlite3.connect(data(name))) as db, db:
        return db.execute(statement).fetchall()


@pytest.mark.parametrize(
    ("constant", "value", "limit"),
    [("MAX_TOKENS", 200, "token"), ("MAX_MODEL_CALLS", 2, "model call")],
)
def test_at_a_limit_the_model_answers_with_what_it_has(
    agent, model, monkeypatch, constant, value, limit
):
    monkeypatch.setattr(f"clinagent.agent.effort.{constant}", value)
    model.script(LOOK_UP, LOOK_UP, SPONSOR)
    answer = agent.ask("Who is behind it?")
    assert answer.text == SPONSOR
    assert answer.notices == [
        f"This answer was cut short at the {limit} limit, so it may be incomplete."
    ]


def test_an_answer_that_ends_by_itself_is_not_called_cut_short(agent, model, monkeypatch):
    monkeypatch.setattr("clinagent.agent.effort.MAX_TOKENS", 200)
    model.script(LOOK_UP, SPONSOR)
    assert agent.ask("Who is behind it?").notices == []


def test_when_time_is_up_no_more_is_looked_up(model, monkeypatch):
    now = [0.0]
    clock = type("Clock", (), {"monotonic": lambda: time.monotonic() + now[0]})
    monkeypatch.setattr("clinagent.agent.effort.time", clock)

    def slowly(_request):
        now[0] += 181
        return calls(("search_pubmed", {"query": "heart failure"}))

    model.script(LOOK_UP, slowly, SPONSOR)
    with ClinAgent() as agent:
        answer = agent.ask("Who is behind it?")
    assert (answer.text, len(answer.steps)) == (SPONSOR, 1)
    assert "cut short at the time limit" in answer.notices[0]


def test_the_cache_drops_its_oldest_and_stays_near_its_cap(monkeypatch):
    monkeypatch.setenv("CLINAGENT_CACHE_MB", "1")
    monkeypatch.setattr("clinagent.sources.cache_file.IN_USE_SECONDS", 0)
    with ClinAgent() as agent:
        for n in range(200):
            agent.sources.cache.save_reply("x" * 20_000, n)
        kept = [n for n in range(200) if agent.sources.cache.reply(n)]
    assert kept == list(range(200 - len(kept), 200)) and len(kept) > 35
    assert data("cache.db").stat().st_size < 1_100_000


def test_a_tiny_cap_spares_imports_and_what_a_question_has_just_fetched(
    monkeypatch, clinagent, registry
):
    Path("trials.json").write_text(json.dumps({"studies": corpus.studies()[1:2]}))
    assert not clinagent("import", "trials.json").code
    imported = run_sql("imported.db", "select * from records")
    monkeypatch.setenv("CLINAGENT_CACHE_MB", "0.001")
    with ClinAgent() as agent:
        assert "Northwind" in agent.ask(f"Who sponsors {TRIAL}?").text
        monkeypatch.setattr("clinagent.sources.cache_file.IN_USE_SECONDS", 0)
        agent.sources.cache.save_reply(1, "one more")
    assert not run_sql("cache.db", "select 1 from trials")
    assert run_sql("imported.db", "select * from records") == imported != []


def overwrite_from(start):
    run_sql("cache.db", "pragma wal_checkpoint(truncate)")
    size = data("cache.db").stat().st_size
    with data("cache.db").open("r+b") as file:
        file.seek(start)
        file.write(b"\xa5" * (size - start))


@pytest.mark.parametrize(
    "damage",
    [
        lambda: overwrite_from(0),
        lambda: overwrite_from(4096),
        lambda: run_sql("cache.db", "update trials set body = substr(body, 1, 40)"),
    ],
    ids=["the header", "the pages", "a record"],
)
def test_a_damaged_cache_is_set_aside_and_the_question_is_answered(damage, caplog):
    with ClinAgent() as agent:
        first = agent.ask(f"Who sponsors {TRIAL}?")
    damage()
    with ClinAgent() as agent:
        assert agent.ask(f"Who sponsors {TRIAL}?").text == first.text
        assert agent.recall(first.id, first.conversation)
    assert caplog.text.count("was damaged, so it was set aside") == 1
    assert data("cache.db.damaged").exists()
    assert run_sql("cache.db", "pragma integrity_check") == [("ok",)]


@pytest.mark.parametrize("is_set_aside", [True, False], ids=["set aside", "not yet noticed"])
def test_forgetting_leaves_no_search_in_a_damaged_cache(is_set_aside):
    def holders():
        files = filter(Path.is_file, data(".").rglob("*"))
        return [file.name for file in files if b"zorblaxia" in file.read_bytes()]

    with ClinAgent() as agent:
        agent.ask("papers on zorblaxia OR borvanib", asker="ada")
    [(page,)] = run_sql("cache.db", "select rootpage from sqlite_master where name = 'replies'")
    with data("cache.db").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xa5" * 8)
    with ClinAgent() as agent:
        if is_set_aside:
            agent.ask("papers on velatrexin")
        assert ("cache.db.damaged" if is_set_aside else "cache.db") in holders()
        agent.forget("ada")
        assert holders() == []


def test_forgetting_says_when_a_reader_keeps_the_caches_log_from_being_wiped(agent):
    agent.ask("papers on borvanib", asker="ada")
    with agent.sources.cache.file.transaction() as db:
        db.execute("pragma busy_timeout = 0")
    with closing(sqlite3.connect(data("cache.db"))) as reader:
        reader.execute("begin").execute("select * from replies").fetchone()
        with pytest.raises(ClinAgentError, match=r"reading cache\.db"):
            agent.forget("ada")


def test_a_cache_damaged_under_the_model_is_rebuilt_and_the_asker_told(agent, model):
    agent.ask(TRIAL)
    run_sql("cache.db", "update trials set body = substr(body, 1, 40)")
    model.script(LOOK_UP, LOOK_UP, SPONSOR)
    answer = agent.ask("Who is behind it?")
    assert answer.text == SPONSOR and "is being rebuilt" in answer.notices[-1]


def test_a_full_disk_is_named_to_the_asker_and_in_the_log(agent, caplog):
    with agent.sources.cache.file.transaction() as db:
        db.execute("pragma max_page_count = 1")
    answer = agent.ask(f"Who sponsors {TRIAL}?")
    assert answer.status == "failed" and "disk that ClinAgent writes to is full" in answer.text
    assert "because the disk is full" in caplog.text


def test_an_answer_that_cannot_be_saved_for_lack_of_space_is_still_given(agent, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("clinagent.state.answers.Answers.put", full)
    answer = agent.ask(f"Who sponsors {TRIAL}?")
    assert "Northwind" in answer.text and "is full" in answer.notices[-1]


@pytest.mark.parametrize("name", ["conversations.db", "cache.db", "imported.db"])
def test_a_database_in_a_newer_format_is_refused_untouched(name, clinagent):
    ClinAgent().close()
    run_sql(name, "pragma user_version = 99")
    before = data(name).read_bytes()
    Path("trials.json").write_text(json.dumps({"studies": corpus.studies()[:1]}))
    ran = clinagent("import", "trials.json") if name == "imported.db" else clinagent("ask", TRIAL)
    assert ran.code and "upgrade" in (ran.out + ran.err).lower()
    assert data(name).read_bytes() == before


def backdate(answer, days):
    when = f"datetime('now', '-{days} days')"
    run_sql("conversations.db", f"update store set updated_at = {when} where key = '{answer.id}'")


def test_expiry_erases_old_answers_and_turns_and_keeps_the_rest(agent, model):
    model.script("Ask about a trial.", "Ask away.", "Ask again.", "Ask once more.")
    old, alone = agent.ask("Hello aardvark", "c"), agent.ask("Hello aardwolf", "d")
    recent = agent.ask("Hello bandicoot", "c")
    for answer in (old, alone):
        backdate(answer, 31)
    assert expire(agent.databases, agent.conversations, datetime.now(UTC) - timedelta(30)) == 2
    assert agent.recall(recent.id, "c") and not agent.recall(old.id, "c")
    assert not any(b"aard" in path.read_bytes() for path in data("").glob("conversations.db*"))
    agent.ask("And now?", "c")
    assert "bandicoot" in str(model.requests[-1])


def test_stats_count_what_happened_in_the_period(agent, model, clinagent):
    assert clinagent("stats").out == "No questions in the last 7 days.\n"
    wrong = f"{SPONSOR} It enrolled 7,654,321 participants [{TRIAL}]."
    model.script(LOOK_UP, wrong, wrong, error(401), error(401))
    backdate(agent.ask(TRIAL), 10)
    agent.ask("Who is behind it?")
    agent.ask(f"Who sponsors {TRIAL}?")
    agent.ask("Why is the sky blue?")
    figures = json.loads(clinagent("stats", "--json").out)
    seconds = figures.pop("seconds")
    assert 0 < seconds["p50"] <= seconds["p95"] <= seconds["max"]
    assert figures == {
        "days": 7,
        "questions": 3,
        "answered": 2,
        "declined": 0,
        "failed": 1,
        "fallbacks": 2,
        "cut_short": 0,
        "repaired_claims": 0,
        "removed_claims": 1,
        "model_calls": 3,
        "input_tokens": 300,
        "output_tokens": 60,
    }
    assert "4: 3 answered, 0 declined, 1 failed" in clinagent("stats", "--days", "30").out
    assert clinagent("stats", "--days", "0").code == 2
