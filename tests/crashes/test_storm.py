"""The fault test. It is short unless pytest is given `tests/crashes --full`."""

import time
from contextlib import ExitStack

import psycopg
import pytest

from clinagent import ClinAgent
from tests.crashes.storm import Size, Storm
from tests.crashes.workers import Worker
from tests.fakes import postgres
from tests.fakes.cable import Cable
from tests.fakes.slack_server import wait_for
from tests.fakes.teams import FakeTeams

FULL = Size(threads=200, questions_each=5, kills=50)
SHORT = Size(threads=8, questions_each=5, kills=4)


@pytest.fixture
def tenant(workspace, monkeypatch):
    with FakeTeams(transport=workspace.transport) as fake:
        for name, value in fake.environment().items():
            monkeypatch.setenv(name, value)
        yield fake


@pytest.fixture
def storm_on(request, workspace, tenant, model, registry):
    size = FULL if request.config.getoption("--full") else SHORT
    seed = request.config.getoption("--seed")
    return lambda workers: Storm(workspace, tenant, model, registry, workers, size, seed)


def assert_every_question_was_answered_once(storm, slack, teams):
    wait_for(slack.is_idle, "the queue to empty", 300)
    storm.counts["questions"] = sum(map(len, storm.threads.values()))
    storm.counts["stranded placeholders"] = len(teams.placeholders)
    print(dict(storm.counts))

    assert storm.faults() == {}
    assert teams.refusals == []
    wait_for(lambda: not slack.streams.spinners(), "the last spinner to go")
    with ClinAgent() as agent:
        for thread, asked in storm.threads.items():
            side = storm.side_of(thread)
            turns = agent.conversations.turns(side.conversation_of(asked[0].message))
            taken = [turn["id"].rpartition(":")[2] for turn in turns]
            assert taken == [side.id_of(each.message) for each in asked]


def test_one_worker_on_sqlite_loses_and_repeats_nothing(storm_on, worker, workspace, tenant):
    storm = storm_on([worker])
    worker.start()

    storm.run()

    assert_every_question_was_answered_once(storm, workspace, tenant)


def test_three_workers_lose_and_repeat_nothing_though_one_is_cut_off_and_one_never_returns(
    storm_on, workspace, tenant, monkeypatch, tmp_path
):
    with ExitStack() as stack:
        server = stack.enter_context(postgres.server())
        url = server.new_database()
        monkeypatch.setenv("DATABASE_URL", url)
        jobs = stack.enter_context(psycopg.connect(url, autocommit=True))
        unfinished = "SELECT executor_id, status FROM dbos.workflow_status WHERE status = ANY(%s)"
        workspace.is_idle = lambda: not jobs.execute(unfinished, [["ENQUEUED", "PENDING"]]).rowcount
        cables = {}
        for name in ("ash", "birch", "cedar"):
            cable = stack.enter_context(Cable(server.port))
            own = {"CLINAGENT_WORKER_ID": name, "CLINAGENT_DATA_DIR": str(tmp_path / name)}
            own["DATABASE_URL"] = url.replace(f":{server.port}/", f":{cable.port}/")
            worker = stack.enter_context(Worker(workspace, tmp_path / f"{name}.log", **own))
            cables[worker] = cable
            worker.launch()
        storm = storm_on(list(cables))
        for worker in cables:
            worker.wait_until_ready()

        def held_by(worker):
            name = worker.environment["CLINAGENT_WORKER_ID"]
            return jobs.execute(unfinished, [["PENDING"]]).fetchall().count((name, "PENDING"))

        def cut_off(worker):
            cables[worker].pull()
            began, storm.counts["jobs cut off"] = time.monotonic(), held_by(worker)
            wait_for(lambda: not held_by(worker), "the takeover", 180)
            storm.counts["seconds to take over"] = round(time.monotonic() - began)
            cables[worker].plug_in()
            wait_for(lambda: not worker.is_alive, "the worker to give up", 60)
            worker.start()

        storm.run(cut_off, held_by)

        assert storm.counts["jobs cut off"] and storm.counts["lost"]
        assert_every_question_was_answered_once(storm, workspace, tenant)
