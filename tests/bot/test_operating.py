"""The bot's limits, its log, its health check and its retention schedule."""

import errno
import json
import logging
import os
import socket
import sqlite3
import threading
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
import requests
from dbos import DBOS

from bot import logs
from clinagent.errors import NewerFormatError
from clinagent.settings import Settings
from tests.fakes.slack import on_both_transports
from tests.fakes.slack_server import wait_for

TRIAL = "NCT99000001"


def healthz():
    response = requests.get(f"http://127.0.0.1:{os.environ['PORT']}/healthz", timeout=10)
    report = response.json()
    assert report.pop("oldest_job_seconds") >= 0
    return response.status_code, report


@pytest.fixture
def log(caplog, workspace):
    """The lines that the bot would write."""
    caplog.set_level(logging.INFO)
    caplog.handler.setFormatter(logs.JsonLines(Settings.load()))
    return lambda: [json.loads(line) for line in caplog.text.splitlines()]


def test_a_long_question_is_refused_once_and_its_words_are_never_queued(slack):
    message = slack.mention("aardvark " * 500)
    slack.retry(message)
    (reply,) = slack.replies_to(message)
    assert "the limit is 4,000" in reply.text
    assert "aardvark" not in str([job.input for job in DBOS.list_workflows()])
    assert "the limit is 4,000" in str(slack.command("/clinagent " + "aardvark " * 500).ack)


def test_one_person_cannot_ask_too_fast_and_a_redelivery_does_not_count(slack, bot, monkeypatch):
    monkeypatch.setenv("CLINAGENT_QUESTIONS_PER_MINUTE", "2")
    bot.restart()
    first = slack.mention(TRIAL)
    slack.retry(first)
    second, third = slack.mention(TRIAL), slack.mention(TRIAL)
    colleague = slack.mention(TRIAL, user="U0COLLEAGUE")
    assert "2 questions a minute" in str(slack.command(f"/trial {TRIAL}").ack)
    monkeypatch.setattr("bot.chat.limits.WINDOW_SECONDS", 0)
    slack.retry(third)
    for message in (first, second, third, colleague, slack.mention(TRIAL)):
        (reply,) = slack.replies_to(message)
        assert ("2 questions a minute" in reply.text) == (message is third)


def test_a_full_queue_refuses_at_once_and_is_unwell(slack, bot, model, monkeypatch):
    monkeypatch.setenv("CLINAGENT_QUEUE_DEPTH", "1")
    bot.restart()
    release = threading.Event()
    model.respond = lambda _: release.wait(30) and "Ask about a trial."
    try:
        first = slack.mention("hello there")
        wait_for(lambda: model.requests, "the model")
        slack.mention("and again", thread=first)
        refused = slack.mention("one too many")
        wait_for(lambda: any("too many questions" in p.text for p in slack.posts), "the refusal")
        assert healthz() == (503, {"status": "unwell", "database": "ok", "queue": "full"})
        monkeypatch.setattr("bot.chat.queue.Queue.is_full", lambda _: False)
        monkeypatch.setattr("bot.health.STALLED_SECONDS", 0)
        assert healthz()[1]["queue"] == "stalled"
    finally:
        release.set()
    assert len(slack.replies_to(first, at_least=2)) == 2
    assert len(slack.replies_to(refused)) == 1
    assert healthz()[0] == 200


@pytest.mark.parametrize("workspace", ["socket"], indirect=True)
def test_health_is_served_in_socket_mode_and_names_the_part_that_fails(slack, bot, monkeypatch):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        monkeypatch.setenv("PORT", str(free.getsockname()[1]))
    bot.restart()
    assert healthz() == (200, dict.fromkeys(["status", "database", "queue", "socket"], "ok"))
    events = f"http://127.0.0.1:{os.environ['PORT']}/slack/events"
    assert requests.post(events, json={}, timeout=10).status_code == 404
    monkeypatch.setattr("bot.slack.socket_mode.Watchdog.is_healthy", False)
    bot.running.store.conn.execute("pragma query_only = on")
    parts = {"database": "failing", "queue": "ok", "socket": "disconnected"}
    assert healthz() == (503, {"status": "unwell", **parts})


@on_both_transports
def test_a_question_that_a_full_disk_keeps_out_is_told_so_once(slack, bot, log, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("tests.fakes.slack_transport.ACK_SECONDS", 0.3)
    monkeypatch.setattr(bot.running.store.__class__, "put", full)
    message = slack.dm(TRIAL)
    slack.retry(message)
    (reply,) = slack.replies_to(message)
    assert "disk that ClinAgent writes to is full" in reply.text
    assert any("because the disk is full" in line["message"] for line in log())


def test_a_finished_question_has_one_line_and_no_line_has_words_or_keys(slack, log):
    message = slack.mention(f"Who sponsors {TRIAL}, aardvark?")
    slack.retry(message)
    slack.replies_to(message)
    words, token = "aard" + "vark", os.environ["SLACK_BOT_TOKEN"]
    try:
        raise KeyError(words)
    except KeyError as error:
        logging.getLogger("dbos").exception(f"Step failed with {error}")
        logging.getLogger("urllib3").warning("Retrying %s", words)
        logging.getLogger("slack_sdk").error(words)
        logging.getLogger("bot").exception("Sent %s", token)
    (finished,) = [line for line in log() if line["message"] == "Question finished."]
    assert finished["question"].endswith(message.event["ts"]) and finished["seconds"] > 0
    step, *others = log()[-4:]
    assert (step["message"], step["error"]) == ("(withheld)", "KeyError")
    assert "test_operating.py" in step["traceback"] and "test_operating.py:" in step["at"]
    assert [x["message"] for x in others] == ["(withheld)", "(withheld)", "Sent (withheld)"]
    assert words not in str(log()) and token not in str(log())


def test_nothing_expires_until_a_retention_period_is_set(slack, bot, log, monkeypatch):
    slack.replies_to(slack.mention(f"Who sponsors {TRIAL}, aardvark?"))
    assert not DBOS.get_schedule("retention")
    monkeypatch.setattr("bot.chat.jobs.retention.DAY", timedelta(0))
    monkeypatch.setenv("CLINAGENT_RETENTION_DAYS", "1")
    bot.restart()
    (line,) = wait_for(lambda: [x for x in log() if "erased" in x["message"]], "the erasing")
    assert line["answers"] == 1 and line["jobs"] >= 1
    wait_for(slack.is_idle, "the job's end")
    monkeypatch.delenv("CLINAGENT_RETENTION_DAYS")
    bot.restart()
    assert not DBOS.get_schedule("retention")
    bot.close()
    files = Path(os.environ["CLINAGENT_DATA_DIR"]).glob("*.db*")
    assert not [path.name for path in files if b"aardvark" in path.read_bytes()]


def test_jobs_in_a_newer_format_are_refused_untouched(slack, bot):
    bot.close()
    path = Path(os.environ["CLINAGENT_DATA_DIR"], "jobs.db")
    with closing(sqlite3.connect(path)) as jobs:
        assert jobs.execute("pragma user_version").fetchone() == (1,)
        jobs.execute("pragma user_version = 99")
    before = path.read_bytes()
    with pytest.raises(NewerFormatError, match="Upgrade"):
        bot.start()
    assert path.read_bytes() == before


def test_a_long_backlog_gets_its_asker_refused_and_nobody_else(slack, bot, model, monkeypatch):
    monkeypatch.setattr("bot.chat.queue.slots.SLOTS", 2)
    monkeypatch.setattr("bot.chat.queue.slots.HELD_PER_FREE", 1)
    monkeypatch.setattr("bot.chat.limits.MOST_WAITING_EACH", 1)
    release = threading.Event()
    model.respond = lambda _: release.wait(30) and "Done."
    try:
        taken = [slack.dm("The first"), slack.dm("The second")]
        wait_for(bot.running.queue.slots.count_waiting, "one to wait")
        refused, colleague = slack.dm("The third"), slack.mention("Mine", user="U0COLLEAGUE")
        wait_for(lambda: len(model.requests) == 2, "the colleague's turn")
    finally:
        release.set()
    assert "too many questions" in slack.replies_to(refused)[0].text
    assert all("Done." in slack.replies_to(message)[0].text for message in [*taken, colleague])
