"""One reply and only one, whatever Slack does with the post."""

import threading

import pytest

from tests.fakes.model import calls
from tests.fakes.slack_blocks import choices
from tests.fakes.slack_server import ASKER, BOT_USER, CHANNEL, DM, wait_for

LONG = "Ask the study team about it. " * 500


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr("bot.chat.delivery.FIRST_WAIT", 0)
    monkeypatch.setattr("bot.slack.progress.reporter.PAUSE_SECONDS", 600)


def count(slack, method):
    return sum(name == method for name, _ in slack.calls)


def test_no_part_is_repeated_when_its_confirmation_is_lost(slack, model):
    model.respond = LONG
    slack.replies_to(slack.mention("All about it"))
    assert count(slack, "conversations.replies") == 0
    slack.channels.page_size = 1
    slack.fail("chat.postMessage", "unconfirmed", count=9)
    slack.fail("conversations.replies", "outage")

    replies = slack.replies_to(slack.mention("All about it"))

    assert len(replies) > 1
    assert "".join(reply.text for reply in replies).count("study") == 500


def test_roots_and_files_are_not_repeated_when_their_confirmation_is_lost(slack):
    (private,) = slack.replies_to(slack.command("/trial NCT99000001"))
    slack.fail("chat.postMessage", "unconfirmed", count=9)
    slack.fail("files.completeUploadExternal", "unconfirmed")

    slack.click(private, "Share to channel")
    slack.roots()
    slack.command("/clinagent trials of velatrexin")
    _, asked = slack.roots(2)
    (reply,) = slack.replies_to(asked)
    slack.click(reply, "Export CSV")

    assert len(slack.files_in(asked)) == 1
    assert slack.replies_to(asked) == [reply]


@pytest.mark.parametrize(
    ("method", "lifetime"),
    [("chat.startStream", 300), ("chat.startStream", 0), ("chat.stopStream", 300)],
)
def test_an_unconfirmed_stream_leaves_one_reply_and_no_spinner(
    slack, model, monkeypatch, method, lifetime
):
    monkeypatch.setattr("tests.fakes.slack_streams.STREAM_SECONDS", lifetime)
    monkeypatch.setattr("bot.slack.progress.reporter.PAUSE_SECONDS", 0.02)
    slack.fail(method, "unconfirmed")
    model.script(
        calls(("search_trials", {"nct_ids": ["NCT99000001"]})),
        lambda request: wait_for(lambda: slack.streams.started, "the stream") and "Done.",
    )

    (reply,) = slack.replies_to(slack.mention("Who sponsors NCT99000001?"))

    assert reply.text.startswith("Done.")
    assert not slack.streams.spinners()


def test_a_long_outage_and_rate_limits_only_delay_a_reply(slack):
    slack.fail("chat.postMessage", "outage", count=40)
    slack.fail("chat.postMessage", "ratelimited")

    (reply,) = slack.replies_to(slack.mention("NCT99000001"))

    assert "VELA-HF" in reply.text


def test_a_thread_that_refuses_every_post_gets_the_asker_the_reply_in_private(slack, model):
    model.respond = LONG
    locked = {("chat.postMessage", CHANNEL): "restricted_action_thread_locked"}
    slack.weather = lambda method, arguments: locked.get((method, arguments.get("channel")))

    slack.mention("All about it")

    word, *parts = slack.roots()
    assert {post.channel for post in slack.posts} == {DM}
    assert "thread_locked" in word.text
    assert "".join(part.text for part in parts).count("study") == 500
    assert not any("thread_locked" in part.text for part in parts)

    locked["chat.postMessage", DM] = "messages_tab_disabled"
    slack.replies_to(slack.mention("All about it"), at_least=0)

    (whisper,) = slack.channels.whispers
    assert (whisper["user"], whisper["channel"]) == (ASKER, CHANNEL)


def test_a_reply_that_outlives_its_response_url_comes_as_a_direct_message(slack):
    slack.fail("response_url", "expired_url", count=9)

    slack.command("/trial NCT99000001")

    _, reply = slack.roots(2)
    assert reply.channel == DM
    assert "VELA-HF" in reply.text


def test_questions_delivered_out_of_order_are_answered_in_the_order_asked(slack, model):
    go = threading.Event()
    model.respond = lambda request: go.wait(30) and f"You said {request.question.split()[-1]}."
    root = slack.mention("Say first")
    event = root.event | {"thread_ts": root.ts}
    words = ["second", "third", "fourth"]
    events = [event | {"ts": slack._ts(), "text": f"<@{BOT_USER}> Say {word}"} for word in words]

    for late in reversed(events):
        slack.send_event(late)
    go.set()

    said = [reply.text.split(".")[0] for reply in slack.replies_to(root, 4)]
    assert said == [f"You said {word}" for word in ["first", *words]]


@pytest.mark.parametrize("code", ["rate_limited", "team_added_to_org"])
def test_a_passing_refusal_with_the_status_200_only_delays_a_reply(slack, code):
    slack.fail("chat.postMessage", code, count=4)

    (reply,) = slack.replies_to(slack.mention("NCT99000001"), timeout=10)

    assert "Sources" in dict(choices(reply.content))


def test_a_response_url_that_refuses_newer_blocks_gets_classic_ones_with_buttons(slack, model):
    slack.lacks = {"newer blocks in private"}
    table = "| Arm | Note |\n| --- | --- |\n| Placebo | None |\n\n"
    model.respond = table + LONG + "\n\n" + table

    for tries in (3, 2):
        slack.calls.clear()
        first, last = slack.replies_to(slack.command("/clinagent All of it", channel="C0AWAY"), 2)

        assert "Arm: Placebo" in first.text
        assert "Share to channel" in dict(choices(last.content))
        assert count(slack, "response_url") == tries


def test_a_reply_from_slack_that_trickles_is_given_up_and_nothing_is_posted_twice(
    slack, bot, monkeypatch
):
    monkeypatch.setattr("bot.slack.api.CALL_SECONDS", 1)
    bot.restart()
    slack.fail("chat.postMessage", "trickle")
    slack.fail("response_url", "trickle")

    message, command = slack.mention("NCT99000001"), slack.command("/trial NCT99000001")

    assert len(slack.replies_to(message, timeout=15)) == 1
    assert "VELA-HF" in slack.replies_to(command)[-1].text
