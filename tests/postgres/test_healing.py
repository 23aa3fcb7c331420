"""A worker that is gone, or only cut off, with nobody to run `adopt`. Real processes and delays."""

# ruff: noqa: F811
import signal
import threading

import pytest

from tests.fakes.cable import Cable
from tests.fakes.slack_server import wait_for
from tests.postgres.test_workers import TRIAL, worker  # noqa: F401


@pytest.fixture
def cable(postgres, url):
    with Cable(postgres.port) as laid:
        laid.url = url.replace(f":{postgres.port}/", f":{laid.port}/")
        yield laid


@pytest.fixture
def may_answer(model):
    event = threading.Event()
    model.respond = lambda request: event.wait(120) and "In words."
    return event


def two_questions(workspace, model):
    first = workspace.mention("Say something")
    wait_for(lambda: model.requests, "the model to be asked", 60)
    workspace.mention(TRIAL, thread=first)
    return first


@pytest.mark.parametrize("fault", ["killed", "cut off", "frozen"])
def test_another_worker_answers_its_thread_once_and_in_order(
    fault, model, may_answer, workspace, worker, cable
):
    with worker("lost", DATABASE_URL=cable.url) as lost:
        first = two_questions(workspace, model)
        with worker("left", front=False):
            {
                "killed": lost.kill,
                "cut off": cable.pull,
                "frozen": lambda: lost.send_signal(signal.SIGSTOP),
            }[fault]()
            may_answer.set()
            wait_for(workspace.is_idle, "the takeover", 120)
            cable.plug_in()
            lost.send_signal(signal.SIGCONT)
            assert lost.wait(60) == (-signal.SIGKILL if fault == "killed" else 75)
    one, two = workspace.replies_to(first, at_least=2)
    assert "In words." in one.text and TRIAL in two.text


def test_a_worker_that_is_soon_back_keeps_its_jobs(
    model, may_answer, workspace, worker, cable, sql
):
    with worker("away", DATABASE_URL=cable.url) as away:
        first = two_questions(workspace, model)
        cable.pull(hang_up=True)
        wait_for(lambda: not sql("SELECT 1 FROM pg_locks WHERE locktype = 'advisory'"), "the loss")
        may_answer.set()
        cable.plug_in()
        wait_for(workspace.is_idle, "the answers", 60)
        assert away.poll() is None
    assert len(workspace.replies_to(first, at_least=2)) == 2
