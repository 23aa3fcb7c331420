"""A worker that dies, or is told to stop, at a chosen moment."""

import threading

from clinagent import ClinAgent
from tests.fakes.model import calls, hang
from tests.fakes.slack import bot_process
from tests.fakes.slack_server import wait_for

READ = ("search_trials", {"nct_ids": ["NCT99000001"], "purpose": "Read the record"})


def run_until_idle(worker, slack):
    """Restart the worker as a supervisor would, and count the restarts."""
    for restarts in range(10):
        wait_for(lambda: not worker.is_alive or slack.is_idle(), "the end of the work", 120)
        if worker.is_alive:
            return restarts
        worker.launch()
    raise AssertionError("The worker is in a loop.")


def test_a_death_between_a_post_and_its_record_repeats_no_root_and_no_part(
    worker, workspace, model
):
    def die_unaware(method, arguments):
        if method == "chat.postMessage":
            worker.kill()

    model.respond = "Ask the study team about it. " * 500
    workspace.lacks = {"streams"}
    worker.start()
    workspace.weather = die_unaware
    workspace.command("/clinagent All about it")

    restarts = run_until_idle(worker, workspace)

    (root,) = workspace.roots()
    replies = workspace.replies_to(root)
    assert restarts == 1 + len(replies) > 2
    assert "".join(reply.text for reply in replies).count("study") == 500
    assert not workspace.streams.spinners()


def test_a_question_that_kills_the_worker_ends_in_an_apology_and_spares_its_neighbour(
    worker, workspace, model
):
    asked, deaths = threading.Event(), []

    def respond(request):
        if "poison" in request.question.splitlines()[-1]:
            asked.wait(30)
            deaths.append(worker.kill())
        # So the neighbour is at work during the deaths in which nothing tells the two apart.
        return hang() if len(deaths) < 2 and "slow" in request.question else "Fine."

    model.respond = respond
    worker.start()
    neighbour, poison = workspace.dm("A slow one"), workspace.dm("The poison")
    workspace.dm("And next", thread=poison)
    asked.set()

    assert run_until_idle(worker, workspace) == 5

    apology, following = workspace.replies_to(poison)
    (innocent,) = workspace.replies_to(neighbour)
    assert apology.text.startswith("Sorry, I crashed")
    assert following.text.startswith("Fine.")
    assert innocent.text.startswith("Fine.")
    assert not workspace.streams.spinners()


def test_sigterm_finishes_what_it_can_and_leaves_the_rest_for_the_next_start(
    worker, workspace, model
):
    go = threading.Event()
    model.script(lambda request: go.wait(60) and "Drained.", hang())
    model.respond = "Resumed."
    worker.start()
    quick = workspace.dm("A quick one")
    wait_for(lambda: model.requests, "the first question")
    workspace.dm("A waiting one", thread=quick)
    endless = workspace.dm("An endless one")
    wait_for(lambda: len(model.requests) == 2, "the second question")

    worker.process.terminate()
    wait_for(lambda: "Finishing what" in worker.log.read_text(), "the drain")
    assert workspace.dm("Too late").ack is None
    go.set()

    # A platform's grace, after which it kills.
    worker.process.join(timeout=30)
    assert worker.process.exitcode == 0
    assert [post.text[:8] for post in workspace.posts] == ["Drained."]
    worker.start()
    assert [post.text[:8] for post in workspace.replies_to(quick, 2)] == ["Drained.", "Resumed."]
    assert [post.text[:8] for post in workspace.replies_to(endless)] == ["Resumed."]
    assert not workspace.streams.spinners()


def test_restarts_on_purpose_never_count_against_a_question(worker, workspace, model):
    model.script(*[hang()] * 6, "At last.")
    worker.start()
    message = workspace.dm("A slow one")

    for tries in range(1, 7):
        wait_for(lambda tries=tries: len(model.requests) == tries, "another try", 120)
        worker.process.terminate()
        wait_for(lambda n=tries: worker.log.read_text().count("Finishing what") == n, "the drain")
        worker.kill()
        worker.start()

    (reply,) = workspace.replies_to(message)
    assert reply.text.startswith("At last.")


def test_after_a_kill_every_question_is_answered_in_any_message_it_began(workspace, model, request):
    model.script(calls(READ), hang(), hang(), "Recovered.", "Recovered.")
    with bot_process(workspace):
        message = workspace.mention("Who sponsors NCT99000001?")
        wait_for(lambda: workspace.posts, "the stream")
        wait_for(lambda: saved_stream(workspace.posts[0].ts), "the stream to be saved")
        wait_for(lambda: len(model.requests) == 2, "the second call of the model")
        barely_begun = workspace.mention("Are you there?")
        wait_for(lambda: len(model.requests) == 3, "the model to be asked")

    (reply,) = request.getfixturevalue("slack").replies_to(message)

    assert reply.ts in workspace.streams.started
    assert reply.text.startswith("Recovered.")
    assert [post.text[:10] for post in workspace.replies_to(barely_begun)] == ["Recovered."]
    assert not workspace.streams.spinners()


def saved_stream(ts):
    with ClinAgent() as agent:
        return any(run.value["stream"] == ts for run in agent.store.search(("runs",)))
