"""Limits, the log, health, retention and statistics, with a real process on PostgreSQL."""

import json
import time

import requests

from tests.fakes.postgres import PASSWORD, queue_is_empty
from tests.fakes.slack import bot_process
from tests.fakes.slack_server import wait_for

QUESTION = "Who sponsors NCT99000001, aardvark?"


def test_a_worker_keeps_its_limits_and_reports_a_lost_database(
    workspace, url, postgres, clinagent, tmp_path, monkeypatch
):
    environment = workspace.environment() | {"CLINAGENT_QUESTIONS_PER_MINUTE": "1"}
    monkeypatch.setattr(workspace, "environment", lambda: environment)

    def health():
        return requests.get(f"http://127.0.0.1:{environment['PORT']}/healthz", timeout=10)

    with (tmp_path / "log").open("w") as log, bot_process(workspace, stderr=log):
        workspace.is_idle = lambda: queue_is_empty(url)
        first, second = workspace.mention(QUESTION), workspace.mention(QUESTION)
        workspace.retry(second)
        replies = [reply for each in (first, second) for reply in workspace.replies_to(each)]
        assert ["a minute" in reply.text for reply in replies] == [False, True]
        assert health().status_code == 200
        postgres.stop()
        try:
            unwell = health()
        finally:
            postgres.start()
        assert (unwell.status_code, unwell.json()["database"]) == (503, "not answering")
        wait_for(lambda: health().ok, "recovery")
    text = (tmp_path / "log").read_text()
    messages = [json.loads(line)["message"] for line in text.splitlines()]
    assert messages.count("Question finished.") == messages.count("Question refused.") == 1
    assert "aardvark" not in text and PASSWORD not in text
    assert json.loads(clinagent("stats", "--json").out)["questions"] == 1


def test_a_worker_erases_only_what_is_past_the_retention_period(workspace, url, sql):
    with bot_process(workspace):
        workspace.is_idle = lambda: queue_is_empty(url)
        workspace.replies_to(workspace.mention(QUESTION))
        sql("UPDATE store SET updated_at = now() - interval '3 days'")
        sql(f"UPDATE dbos.workflow_status SET created_at = {int(time.time() - 3 * 86400) * 1000}")
        workspace.replies_to(workspace.mention("NCT99000001"))
    with bot_process(workspace, {"CLINAGENT_RETENTION_DAYS": "2"}):
        wait_for(lambda: queue_is_empty(url), "the erasing")
    assert len(sql("SELECT 1 FROM dbos.workflow_status WHERE name = 'answer'")) == 1
    assert len(sql("SELECT 1 FROM store WHERE prefix LIKE 'answers.%'")) == 1
    assert len(sql("SELECT 1 FROM checkpoints")) == 1
