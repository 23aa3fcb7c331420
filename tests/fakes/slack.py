"""A bot connected to a `FakeSlack`: as fixtures in this process, or as a real process.

with FakeSlack("socket") as slack, bot_process(slack, environment):
    (reply,) = slack.replies_to(slack.mention("NCT99000001"))
"""

import os
import queue
import shutil
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from unittest import mock

import pytest
from waitress import create_server, wasyncore

from tests.fakes import compiled_sql
from tests.fakes.slack_server import FakeSlack, wait_for

REPOSITORY = Path(__file__).parents[2]

on_both_transports = pytest.mark.parametrize("workspace", ["http", "socket"], indirect=True)


def queue_is_empty(data_dir):
    unfinished = "SELECT 1 FROM workflow_status WHERE status IN ('ENQUEUED', 'PENDING')"
    with closing(sqlite3.connect(Path(data_dir, "jobs.db"), timeout=30)) as jobs:
        return not jobs.execute(unfinished).fetchall()


@contextmanager
def bot_process(slack, environment=(), **options):
    """`python -m bot`, ready for events. `environment` adds to this process's own."""
    variables = {**os.environ, **dict(environment), **slack.environment()}
    variables["PYTHONPATH"] = str(REPOSITORY)
    slack.is_idle = lambda: queue_is_empty(variables["CLINAGENT_DATA_DIR"])
    with subprocess.Popen([sys.executable, "-m", "bot"], env=variables, **options) as process:
        try:
            wait_for(lambda: slack.transport.is_ready() or process.poll(), "the bot", 90)
            assert process.poll() is None, "The bot did not start."
            yield process
        finally:
            process.kill()


class Bot(ExitStack):
    """The bot in this process, set up from the environment as `python -m bot` would be."""

    def __init__(self, slack, empty_queue):
        super().__init__()
        self._slack, self._empty_queue = slack, empty_queue

    def start(self):
        from bot import app
        from clinagent.settings import Settings

        settings = Settings.load()
        jobs = settings.data_dir / "jobs.db"
        # Migrating a new queue and waiting for DBOS to notice it would cost each test a second.
        if self._empty_queue.exists() and not jobs.exists():
            settings.data_dir.mkdir(parents=True, exist_ok=True)
            shutil.copy(self._empty_queue, jobs)
        is_new = not jobs.exists()
        self.enter_context(compiled_sql.shared())
        with mock.patch("bot.web.create_server", self._create_server):
            self.running = self.enter_context(app.running(settings))
        if is_new:
            with (
                closing(sqlite3.connect(jobs)) as source,
                closing(sqlite3.connect(self._empty_queue)) as copy,
            ):
                source.backup(copy)
        self._slack.is_idle = lambda: queue_is_empty(settings.data_dir)
        wait_for(self._slack.transport.is_ready, "the bot")

    def restart(self):
        self.close()
        self.start()

    def _create_server(self, site, **options):
        """The bot's server lasts as long as its process, and the next start needs the port."""
        sockets = {}
        server = create_server(site, map=sockets, **options)

        def close_in_its_own_thread():
            # Under the lock, or a loop that is already awake closes the pipe before it is written.
            with server.trigger.lock:
                server.trigger.thunks.append(lambda: wasyncore.close_all(sockets))
                server.trigger.pull_trigger()

        self.callback(wait_for, lambda: not sockets, "the server to close")
        self.callback(close_in_its_own_thread)
        self.callback(server.task_dispatcher.shutdown)
        return server


class _BriskQueue(queue.Queue):
    def get(self, block=True, timeout=None):
        return super().get(block, timeout and 0.02)


@pytest.fixture
def brisk_socket(monkeypatch):
    """Slack's client waits a second at a time for messages, and closing it waits for that."""
    monkeypatch.setattr("slack_sdk.socket_mode.builtin.client.Queue", _BriskQueue)


@pytest.fixture
def workspace(request, monkeypatch, brisk_socket):
    """A `FakeSlack` that the environment points at, with no bot yet."""
    with FakeSlack(getattr(request, "param", "http")) as fake:
        for name, value in fake.environment().items():
            monkeypatch.setenv(name, value)
        yield fake


@pytest.fixture
def bot(request, workspace, tmp_path_factory):
    for service in ("model", "reader", "registry", "pubmed", "standin"):
        if service in request.fixturenames:
            request.getfixturevalue(service)
    with Bot(workspace, tmp_path_factory.getbasetemp() / "empty-queue.sqlite") as running:
        running.start()
        yield running


@pytest.fixture
def slack(workspace, bot):
    """A `FakeSlack` with the bot running."""
    return workspace
