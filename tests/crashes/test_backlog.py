"""A worker with more of one person's questions than it has slots."""

import threading

from tests.fakes.slack_server import wait_for


def test_one_persons_backlog_leaves_slots_for_a_colleague(worker, workspace, model):
    release = threading.Event()
    model.respond = lambda _: release.wait(120) and "Done."
    worker.start()
    try:
        backlog = [workspace.dm(f"Question {number}?") for number in range(130)]
        wait_for(lambda: len(model.requests) >= 100, "the slots to fill", 60)
        workspace.command("/trial NCT99000001", user="U0COLLEAGUE")
        wait_for(lambda: any("VELA-HF" in post.text for post in workspace.posts), "the lookup", 15)
    finally:
        release.set()
    assert all(len(workspace.replies_to(message, timeout=60)) == 1 for message in backlog)
