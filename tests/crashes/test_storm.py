"""The fault test. It is short unless pytest is given `tests/crashes --full`."""

import subprocess
import sys
from contextlib import ExitStack

import psycopg
import pytest

from clinagent import ClinAgent
from tests.crashes.storm import Size, Storm
from tests.crashes.workers import Worker
from tests.fakes import postgres
from tests.fakes.slack_server import TEAM, wait_for

FULL = Size(threads=40, questions_each=5, kills=20)
SHORT = Size(threads=8, questions_each=3, kills=3)


@pytest.fixture
def storm_on(request, workspace, model, registry):
    size = FULL if request.config.getoption("--full") else SHORT
    seed = request.config.getoption("--seed")
    return lambda workers: Storm(workspace, model, registry, workers, size, seed)


def assert_every_question_was_answered_once(storm, slack):
    wait_for(slack.is_idle, "the queue to empty", 300)
    print(dict(storm.counts), f"posts: {len(slack.posts)}")

    assert storm.faults_in_slack() == {}
    wait_for(lambda: not slack.streams.spinners(), "the last spinner to go")
    with ClinAgent() as agent:
        for asked in storm.threads.values():
            root = asked[0][1]
            turns = agent.conversations.turns(f"slack:{TEAM}:{root.channel}:{root.ts}")
            assert [turn["id"].rpartition(":")[2] for turn in turns] == [m.ts for _, m in asked]


def test_one_worker_on_sqlite_loses_and_repeats_nothing(storm_on, worker, workspace):
    storm = storm_on([worker])
    worker.start()

    storm.run()

    assert_every_question_was_answered_once(storm, workspace)


def test_three_workers_on_postgres_lose_and_repeat_nothing_though_one_never_returns(
    storm_on, workspace, monkeypatch, tmp_path
):
    with ExitStack() as stack:
        url = stack.enter_context(postgres.server()).new_database()
        monkeypatch.setenv("DATABASE_URL", url)
        jobs = stack.enter_context(psycopg.connect(url, autocommit=True))
        unfinished = "SELECT executor_id, status FROM dbos.workflow_status WHERE status = ANY(%s)"
        workspace.is_idle = lambda: not jobs.execute(unfinished, [["ENQUEUED", "PENDING"]]).rowcount
        workers = []
        for name in ("ash", "birch", "cedar"):
            own = {"CLINAGENT_WORKER_ID": name, "CLINAGENT_DATA_DIR": str(tmp_path / name)}
            workers.append(stack.enter_context(Worker(workspace, tmp_path / f"{name}.log", **own)))
            workers[-1].launch()
        storm = storm_on(workers)
        for worker in workers:
            worker.wait_until_ready()

        def held_by(worker):
            name = worker.environment["CLINAGENT_WORKER_ID"]
            return jobs.execute(unfinished, [["PENDING"]]).fetchall().count((name, "PENDING"))

        def adopt(lost):
            storm.counts["jobs adopted"] = held_by(lost)
            survivor = next(worker for worker in workers if worker is not lost)
            command = [
                sys.executable,
                "-m",
                "bot",
                "adopt",
                lost.environment["CLINAGENT_WORKER_ID"],
            ]
            subprocess.run(command, env=survivor.environment, check=True)

        storm.run(lose=adopt, holds_work=held_by)

        assert storm.counts["jobs adopted"]
        assert_every_question_was_answered_once(storm, workspace)
