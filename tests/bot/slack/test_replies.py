"""One reply's life: progress, Stop, and stepping down to what the workspace takes."""

import json
import threading

import pytest

from tests.fakes.model import calls
from tests.fakes.slack_server import wait_for

QUESTION = "Who sponsors NCT99000001?"
ANSWER = "Northwind Pharma sponsors it [NCT99000001]."
TABLE = "| Sponsor |\n|---|\n| Northwind |"
HOSTILE = "<!channel> <@U0BOB> <https://example.org|a> [b](https://example.org) @here p<0.05"


def look_up(purpose="Read the record"):
    return calls(("search_trials", {"nct_ids": ["NCT99000001"], "purpose": purpose}))


def made(slack, method):
    return [arguments for name, arguments in list(slack.calls) if name == method]


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr("bot.slack.progress.reporter.PAUSE_SECONDS", 0.02)
    monkeypatch.setattr("bot.slack.progress.reporter.GRACE_SECONDS", 30)


@pytest.fixture
def unhurried(monkeypatch, brisk):
    monkeypatch.setattr("bot.slack.progress.reporter.PAUSE_SECONDS", 600)


class Slow:
    """A question whose model has looked something up, and writes nothing until `reply`."""

    def __init__(self, slack, model, *, answer=ANSWER, first=None, until="chat.startStream"):
        self._slack, self._go = slack, threading.Event()
        asked, before = len(model.requests), len(made(slack, until))
        model.script(first or look_up(), lambda request: self._go.wait(30) and answer)
        self.message = slack.mention(QUESTION)
        wait_for(lambda: len(model.requests) == asked + 2, "the second call of the model")
        wait_for(lambda: len(made(slack, until)) > before, until)
        with slack._lock:
            self.shown = json.dumps([post.content for post in slack.posts])

    def replies(self):
        self._go.set()
        replies = self._slack.replies_to(self.message)
        assert not self._slack.streams.spinners()
        return replies


def test_steps_show_as_they_run_and_the_checked_answer_ends_the_same_message(slack, model):
    slow = Slow(slack, model, first=look_up(HOSTILE))
    assert slack.streams.session(slow.message) == {"status": "processing", "title": QUESTION}
    assert "0.05" in slow.shown
    assert "sponsors it" not in slow.shown

    (reply,) = slow.replies()

    plan = reply.content["blocks"][0]
    assert [task["status"] for task in plan["tasks"]] == ["complete"]
    assert reply.text.startswith("Northwind Pharma sponsors it")
    assert set(reply.links) == {"NCT99000001"}
    assert reply.content["metadata"]["event_payload"]["question"].endswith(slow.message.ts)
    assert not slack.refusals


def test_a_quick_answer_is_one_post_with_its_steps_folded_away(unhurried, slack, model):
    model.script(look_up(), ANSWER)
    message = slack.dm(QUESTION)

    (reply,) = slack.replies_to(message)

    (folded,) = (block for block in reply.content["blocks"] if block["type"] == "container")
    assert folded["default_collapsed"]
    assert "Read the record" in json.dumps(folded)
    assert not made(slack, "chat.startStream")
    assert slack.streams.session(message) == {"status": "active", "title": QUESTION}


@pytest.mark.parametrize("takes_blocks", [True, False])
def test_an_expired_stream_still_becomes_the_reply(slack, model, takes_blocks):
    slow = Slow(slack, model)
    slack.streams.expire()
    slack.takes_blocks = takes_blocks

    (reply,) = slow.replies()

    assert reply.ts in slack.streams.started
    assert reply.text.startswith("Northwind Pharma sponsors it")


def test_a_long_run_retires_its_stream_before_slack_does(slack, model, monkeypatch):
    monkeypatch.setattr("bot.slack.progress.reporter.STREAM_SECONDS", 0)
    slow = Slow(slack, model, until="chat.update")
    assert "still working" in slow.shown

    (reply,) = slow.replies()

    assert reply.text.startswith("Northwind Pharma sponsors it")


@pytest.mark.parametrize("takes_blocks", [True, False])
def test_an_answer_too_large_for_a_stream_or_an_edit_loses_nothing(slack, model, takes_blocks):
    slow = Slow(slack, model, answer="Ask the study team about it. " * 400)
    slack.takes_blocks = takes_blocks

    replies = slow.replies()

    assert "".join(reply.text for reply in replies).count("study") == 400
    assert "msg_too_long" not in [code for code, _ in slack.refusals]


@pytest.mark.parametrize(
    ("method", "fault"),
    [
        ("chat.startStream", "ratelimited"),
        ("chat.startStream", "channel_type_not_supported"),
        ("chat.stopStream", "ratelimited"),
        ("chat.stopStream", "invalid_blocks"),
        ("agents.sessions.setStatus", "not_authorized"),
    ],
)
def test_a_passing_fault_costs_neither_this_reply_nor_the_next_stream(slack, model, method, fault):
    slack.fail(method, fault)

    (reply,) = Slow(slack, model).replies()
    (after,) = Slow(slack, model).replies()

    assert reply.text.startswith("Northwind Pharma sponsors it")
    assert after.content["blocks"][0]["type"] == "plan"


def test_an_answer_does_not_wait_for_a_stream_that_is_slow_to_open(slack, model, monkeypatch):
    from bot.slack.progress import streams

    start, opening, may_open = streams.start, threading.Event(), threading.Event()

    def held(*arguments):
        opening.set()
        may_open.wait(30)
        return start(*arguments)

    monkeypatch.setattr(streams, "start", held)
    monkeypatch.setattr("bot.slack.progress.reporter.GRACE_SECONDS", 0)
    model.script(look_up(), lambda request: opening.wait(30) and ANSWER)
    message = slack.mention(QUESTION)

    replies = slack.replies_to(message)
    may_open.set()

    wait_for(lambda: slack.streams.started and slack.posts == replies, "the stream to be deleted")
    assert not slack.streams.spinners()


def test_a_workspace_without_streams_is_asked_once(slack, model):
    slack.lacks = {"streams"}
    Slow(slack, model).replies()

    (reply,) = Slow(slack, model, until="agents.sessions.setStatus").replies()

    assert reply.text.startswith("Northwind Pharma sponsors it")
    assert len(made(slack, "chat.startStream")) == 1


@pytest.mark.parametrize("takes_blocks", [True, False])
def test_what_a_workspace_lacks_is_remembered_for_a_while(
    unhurried, slack, model, bot, takes_blocks, monkeypatch
):
    model.respond = TABLE
    slack.lacks, slack.takes_blocks = {"sessions", "newer blocks"}, takes_blocks
    (first,) = slack.replies_to(slack.mention("A table, please"))
    refused = len(slack.refusals)
    bot.restart()
    (second,) = slack.replies_to(slack.mention("A table, please"))
    assert len(slack.refusals) == refused > 0
    assert ("blocks" in first.content) == takes_blocks
    assert "Northwind" in second.text

    slack.lacks, slack.takes_blocks = set(), True
    monkeypatch.setattr("bot.slack.workspace.REMEMBERED_SECONDS", 0)
    (third,) = slack.replies_to(slack.mention("A table, please"))
    assert third.content["blocks"][0]["type"] == "table"


def test_one_refused_message_does_not_demote_the_workspace(unhurried, slack, model):
    model.respond = TABLE
    slack.fail("chat.postMessage", "invalid_blocks", count=2)

    (first,) = slack.replies_to(slack.mention("A table, please"))
    (second,) = slack.replies_to(slack.mention("A table, please"))

    assert "blocks" not in first.content
    assert second.content["blocks"][0]["type"] == "table"


def test_stop_ends_only_the_question_that_is_running_in_that_thread(slack, model):
    stopped, elsewhere = Slow(slack, model), Slow(slack, model)
    press = slack.streams.press_stop(stopped.message)
    model.script(lambda request: slack.send_event(press, retry=1) and "Still here.")
    slack.mention("And now?", thread=stopped.message)
    elsewhere._go.set()

    first, second = stopped.replies()

    assert first.text.startswith("Stopped")
    assert second.text.startswith("Still here.")
    assert elsewhere.replies()[0].text.startswith("Northwind Pharma sponsors it")


def test_stop_with_nothing_running_clears_the_status_and_spares_the_next_question(slack):
    message = slack.mention("NCT99000001")
    slack.replies_to(message)
    slack.streams.session(message)["status"] = "processing"

    slack.streams.press_stop(message)

    wait_for(lambda: not slack.streams.spinners(), "the status to clear")
    slack.mention("NCT99000001", thread=message)
    assert "Northwind" in slack.replies_to(message, at_least=2)[1].text
