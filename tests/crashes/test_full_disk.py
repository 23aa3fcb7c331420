"""A worker whose writes fail for a while, as on a full disk."""

import resource
import threading

import pytest
import requests

from tests.fakes.slack_server import wait_for

LONG = "Ask the study team about it. " * 500


def allow_files_up_to(size, worker):
    resource.prlimit(worker.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def health(worker):
    return requests.get(f"http://127.0.0.1:{worker.transport.port}/healthz", timeout=10).json()


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Needs Linux")
@pytest.mark.parametrize("moment", ["while answering", "after a post"])
def test_a_thread_resumes_by_itself_once_there_is_room(worker, workspace, model, moment):
    asked, filled = threading.Event(), threading.Event()

    def fill(now):
        if now == moment and asked.wait(30) and not filled.is_set():
            allow_files_up_to(0, worker)
            filled.set()

    model.respond = lambda request: fill("while answering") or LONG
    workspace.weather = lambda method, _: fill(method == "chat.postMessage" and "after a post")
    workspace.lacks = {"streams"}
    worker.start()
    first = workspace.dm("All about it")
    workspace.dm("And again", thread=first)
    asked.set()

    wait_for(lambda: health(worker)["queue"] == "stranded", "the health check to notice", 20)
    assert health(worker)["oldest_job_seconds"] >= 2
    allow_files_up_to(resource.RLIM_INFINITY, worker)

    replies = workspace.replies_to(first, 4)
    assert "".join(reply.text for reply in replies).count("study") == 1000
    assert not workspace.streams.spinners()
    assert (health(worker)["status"], health(worker)["oldest_job_seconds"]) == ("ok", 0)
