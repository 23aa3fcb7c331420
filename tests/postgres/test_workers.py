"""Workers that share a queue: their ids, adoption, watches and forgetting."""

import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import pytest

from tests.fakes.postgres import PASSWORD, queue_is_empty
from tests.fakes.records import study
from tests.fakes.slack import REPOSITORY, bot_process
from tests.fakes.slack_server import FakeSlack, wait_for
from tests.fakes.watching import told

TRIAL = "NCT99000001"


@pytest.fixture
def worker(workspace, url, tmp_path):
    """A real process. One that is not the `front` gets no events, and only takes jobs."""

    @contextmanager
    def running(name, front=True, **settings):
        own = {"CLINAGENT_WORKER_ID": name, "CLINAGENT_DATA_DIR": str(tmp_path / name), **settings}
        with (
            FakeSlack("http") as door,
            bot_process(workspace if front else Behind(workspace, door), own) as process,
        ):
            workspace.is_idle = lambda: queue_is_empty(url)
            yield process

    return running


class Behind:
    """Posts to the workspace, but listens at the port of another."""

    def __init__(self, workspace, door):
        self.transport = door.transport
        self.environment = lambda: workspace.environment() | {"PORT": door.environment()["PORT"]}


def command(*arguments, **settings):
    variables = {**os.environ, "PYTHONPATH": str(REPOSITORY), **settings}
    line = [sys.executable, "-m", "bot", *arguments]
    ran = subprocess.run(line, env=variables, capture_output=True, text=True, timeout=120)
    assert PASSWORD not in ran.stdout + ran.stderr
    return ran.returncode, ran.stdout + ran.stderr


def test_a_lost_worker_s_thread_can_be_adopted_at_once_and_goes_on_in_order(
    model, workspace, worker
):
    killed = threading.Event()
    model.respond = lambda request: killed.wait(60) and "In words."
    with worker("gone"):
        first = workspace.mention("Say \0 something")
        wait_for(lambda: model.requests, "the model to be asked", 60)
        workspace.mention(TRIAL, thread=first)
    killed.set()
    code, said = command("adopt")
    assert code == 0 and "gone: 1 job" in said and len(model.requests) == 1
    code, said = command("adopt", "gone")
    assert code == 0 and "Put 1 job of “gone” back" in said
    with worker("left"):
        code, said = command(CLINAGENT_WORKER_ID="left")
        assert code == 1 and "“left” is running" in said and "CLINAGENT_WORKER_ID" in said
        code, said = command("adopt", "left")
        assert code == 1 and "Stop it before adopting" in said
        wait_for(workspace.is_idle, "the adopted jobs", 60)
    one, two = workspace.replies_to(first, at_least=2)
    assert "In words." in one.text and TRIAL in two.text
    code, said = command("adopt", "gone")
    assert code == 1 and "nothing to adopt" in said


def test_workers_that_start_together_check_a_watch_once_a_tick(workspace, worker, registry, sql):
    often = {"CLINAGENT_WATCH_CRON": "*/2 * * * * *"}
    ticks = "SELECT 1 FROM dbos.workflow_status WHERE name = 'check_watches' AND status = 'SUCCESS'"
    with ExitStack() as workers, ThreadPoolExecutor(3) as threads:
        starting = [worker(name, front=name == "a", **often) for name in "abc"]
        list(threads.map(workers.enter_context, starting))
        told(workspace, f"watch {TRIAL}")
        before, done = len(workspace.posts), len(sql(ticks))
        registry.add(study(TRIAL, status="SUSPENDED"))
        started = time.time()
        wait_for(lambda: len(sql(ticks)) >= done + 4, "four checks", 90)
    (digest,) = workspace.posts[before:]
    assert "Suspended" in digest.text
    jobs = "SELECT 1 FROM dbos.workflow_status WHERE name = 'check_watches' AND created_at > %s"
    assert len(sql(jobs, int(started * 1000))) <= (time.time() - started) / 2 + 1


def test_the_bot_outlives_a_database_restart_and_forgets_there(workspace, worker, postgres, sql):
    tables = "SELECT schemaname || '.' || tablename FROM pg_tables WHERE schemaname = ANY(%s)"

    def stored():
        return repr([sql(f"SELECT * FROM {name}") for (name,) in sql(tables, ["public", "dbos"])])

    with worker("a"):
        postgres.stop()
        postgres.start()
        wait_for(lambda: sql("SELECT 1 FROM pg_locks WHERE locktype = 'advisory'"), "its id", 30)
        question = workspace.mention("aardvark trials")
        wait_for(workspace.is_idle, "the answer", 60)
        assert len(workspace.replies_to(question)) == 1 and "aardvark" in stored()
        asked = workspace.command("/clinagent forget")
        workspace.click(replace(asked, content=asked.ack.body), "Erase my data")
        wait_for(workspace.is_idle, "the erasure", 60)
    assert "I erased 1 answer" in workspace.posts[-1].text and "aardvark" not in stored()
