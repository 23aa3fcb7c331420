"""Conversations and answers in PostgreSQL, shared by hosts with caches of their own."""

import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import cache

import pytest

from clinagent import ClinAgent, ClinAgentError
from clinagent.errors import NewerFormatError
from clinagent.state.databases.postgres import POOL_SIZE
from clinagent.state.feedback import Feedback
from clinagent.state.retention import expire
from tests.fakes.model import calls
from tests.fakes.postgres import PASSWORD, program

TRIAL = "NCT99000001"
SEARCH = calls(("search_trials", {"condition": "heart failure"}))
CITED = f"It is completed [{TRIAL}]."
TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1"


def everything(sql):
    return repr([sql(f"SELECT * FROM {table}") for (table,) in sql(TABLES)])


def test_a_follow_up_works_on_a_host_that_has_never_seen_its_trials(model, host, tmp_path):
    counting = calls(("analyze_trials", {"breakdown": "phase"}))
    model.script(SEARCH, CITED, counting, CITED, SEARCH, CITED, counting, CITED)
    first = host("a").ask("Heart failure trials?", "c")
    second = host("b").ask("By phase?", "c")
    alone = host("alone")
    alone.ask("Heart failure trials?", "d")
    alone.ask("By phase?", "d")
    elsewhere, at_home = (model.requests[n].body["messages"][-1]["content"] for n in (3, 7))
    assert elsewhere == at_home and "Phase 3" in elsewhere
    assert [cited.id for cited in second.citations] == [TRIAL] and not second.removed
    exporter = host("c")
    assert exporter.recall(first.id, "c") == first
    assert exporter.export(first, "csv") == alone.export(first, "csv")
    assert not list(tmp_path.rglob("conversations.db"))


def test_a_new_host_checks_a_figure_against_a_trial_from_an_earlier_turn(model, host):
    wrong = f"{CITED} It enrolled 987,654 participants [{TRIAL}]."
    model.script(SEARCH, CITED, wrong, wrong)
    host("a").ask("Heart failure trials?", "c")
    answer = host("b").ask("How large?", "c")
    assert "987" not in answer.markdown and len(answer.removed) == 1
    assert [cited.id for cited in answer.citations] == [TRIAL]


def test_hosts_that_start_at_once_on_an_empty_database_all_work(host):
    with ThreadPoolExecutor(6) as threads:
        answers = threads.map(lambda name: host(name).ask(TRIAL), "abcdef")
        assert {answer.status for answer in answers} == {"answered"}


def test_sixty_four_questions_run_at_once_on_a_handful_of_connections(host, sql):
    agent, together, used = host("a"), threading.Barrier(64, timeout=60), []

    @cache
    def meet(number):
        if together.wait() == 0:
            used.extend(sql("SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"))

    def ask(number):
        # This hook is first called once the conversation's lock is held.
        return agent.ask(TRIAL, f"c{number}", cancelled=lambda: meet(number))

    with ThreadPoolExecutor(64) as threads:
        assert {answer.status for answer in threads.map(ask, range(64))} == {"answered"}
    assert 0 < len(used) <= POOL_SIZE + 2


def test_two_hosts_take_turns_in_a_conversation_and_keep_one_checkpoint(model, host, sql):
    model.respond = lambda request: "Noted."
    hosts = [host("a"), host("b")]
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(lambda n: hosts[n % 2].ask(f"Remark number {n}", "c"), range(6)))
    hosts[0].ask("And?", "c")
    assert all(f"Remark number {n}" in str(model.requests[-1].body) for n in range(6))
    assert sql("SELECT count(*) FROM checkpoints") == [(1,)]
    assert sql("SELECT count(*) FROM checkpoint_blobs WHERE channel = 'turns'") == [(1,)]
    assert sql("SELECT count(*) FROM checkpoint_writes") == [(0,)]


def test_a_turn_is_kept_though_the_last_host_s_clock_was_ahead(model, host, sql):
    model.respond = lambda request: "Noted."
    agent = host("a")
    agent.ask("First", "c")
    sql("UPDATE checkpoints SET checkpoint_id = 'f' || substr(checkpoint_id, 2)")
    agent.ask("A remark about otters", "c")
    agent.ask("Third", "c")
    assert "otters" in str(model.requests[-1].body)


def test_records_come_back_as_they_were_put_even_with_a_nul(model, host):
    model.script("Odd \0 words.")
    agent = host("a")
    answer = agent.ask("What \0 is \\u0000 this?", "c")
    assert answer.status == "answered" and not answer.notices
    assert host("b").recall(answer.id, "c") == answer
    record = {"text": "a\0b", "nested": {"zebra": 1.0, "a": ["\0"]}, "json": {}, "none": None}
    agent.store.put(("notes",), "key", record)
    (found,) = agent.store.search(("notes",))
    assert found.value == record and repr(found.value["nested"]) == repr(record["nested"])


def test_a_question_asked_while_the_database_restarts_is_answered(host, postgres):
    agent, other = host("a"), host("b")
    first = agent.ask(TRIAL, "c")
    with agent.databases.lock("held"), ThreadPoolExecutor(1) as threads:
        postgres.stop("immediate")
        try:
            asked = threads.submit(agent.ask, "Who sponsors it?", "c")
            time.sleep(3)
        finally:
            postgres.start()
        assert [cited.id for cited in asked.result().citations] == [TRIAL]
        with pytest.raises(TimeoutError), other.databases.lock("held", 0):
            pass
    assert other.recall(first.id, "c") == first


def test_a_database_that_stays_away_is_named_as_the_cause(host, postgres, monkeypatch, caplog):
    monkeypatch.setattr("clinagent.state.databases.connections.PATIENCE_SECONDS", 0)
    agent = host("a")
    postgres.stop()
    try:
        answer = agent.ask(TRIAL)
    finally:
        postgres.start()
    assert answer.status == "failed" and "Cannot use the PostgreSQL database" in answer.text
    assert PASSWORD not in answer.text + caplog.text


def test_forgetting_on_one_host_erases_a_person_for_all(model, host, sql):
    model.respond = lambda request: "Noted."
    agent = host("a")
    Feedback(agent.store).comment(
        agent.ask("On aardvarks", "c", asker="U1"), "U1", "up", "Aardvark"
    )
    agent.ask("On otters", "c", asker="U2")
    agent.ask("More aardvarks", "d", asker="U1")
    assert everything(sql).count("aardvarks") >= 4
    assert host("b").forget("U1") == {"answers": 2, "feedback": 1}
    assert "aardvark" not in everything(sql).lower() and "otters" in everything(sql)


def test_a_conversation_goes_on_from_a_restored_dump(model, host, url, postgres, monkeypatch):
    model.respond = lambda request: "Noted."
    first, restored = host("a").ask("On otters", "c"), postgres.new_database()
    subprocess.run([program("pg_dump"), "--format", "custom", "--file", "dump", url], check=True)
    subprocess.run([program("pg_restore"), "--no-owner", "--dbname", restored, "dump"], check=True)
    monkeypatch.setenv("DATABASE_URL", restored)
    agent = host("b")
    assert agent.ask("And?", "c").status == "answered" and "otters" in str(model.requests[-1].body)
    assert agent.recall(first.id, "c") == first


def test_old_answers_and_turns_expire(host, sql):
    agent = host("a")
    agent.ask(TRIAL, "c")
    assert expire(agent.databases, agent.conversations, datetime.now(UTC) - timedelta(days=1)) == 0
    assert expire(agent.databases, agent.conversations, datetime.now(UTC) + timedelta(days=1)) == 1
    assert TRIAL not in everything(sql)


def test_a_newer_database_is_refused_untouched(host, sql):
    sql("CREATE TABLE clinagent_format (version integer); INSERT INTO clinagent_format VALUES (99)")
    with pytest.raises(NewerFormatError, match="Upgrade ClinAgent"):
        host("a")
    assert everything(sql) == "[[(99,)]]"


def test_the_sample_stays_out_of_the_database(monkeypatch, sql):
    monkeypatch.setenv("CLINAGENT_SAMPLE", "1")
    with ClinAgent() as agent:
        assert agent.ask("heart failure trials").fictional
    assert sql(TABLES) == []


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        (PASSWORD, f"{PASSWORD}x", "refused the user name or password"),
        (PASSWORD, f"a@{PASSWORD}", "percent-encoded"),
        (PASSWORD, f"{PASSWORD}%zz", "check the server and DATABASE_URL"),
        ("/test", "/absent", "does not exist"),
        ("postgresql:", "mysql:", "DATABASE_URL should look like"),
    ],
)
def test_a_wrong_url_is_explained_and_never_shown(url, monkeypatch, clinagent, right, wrong, cause):
    monkeypatch.setenv("DATABASE_URL", url.replace(right, wrong))
    with pytest.raises(ClinAgentError, match=cause) as raised:
        ClinAgent()
    doctor = clinagent("doctor")
    assert doctor.code == 1 and cause in " ".join(doctor.out.split())
    assert PASSWORD not in str(raised.value) + doctor.out + doctor.err


def test_the_doctor_checks_a_database_named_with_the_short_scheme(url, monkeypatch, clinagent):
    monkeypatch.setenv("DATABASE_URL", url.replace("postgresql:", "postgres:"))
    monkeypatch.setenv("DYNO", "web.2")
    assert "PostgreSQL, as worker “web.2”" in clinagent("doctor").out
