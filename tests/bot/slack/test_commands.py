"""The slash command, and the button that opens the reasoning."""

import threading
from dataclasses import replace

from tests.fakes.slack_server import ASKER


def test_the_command_starts_a_thread_that_can_be_continued(slack, model):
    model.script("One.", "Two.")
    assert slack.command("/clinagent aardvark &lt;!channel&gt;?").ack

    (root,) = slack.roots()
    assert root.text == "asked: aardvark <!channel>?"
    assert root.links == {"@user": ASKER}
    assert slack.replies_to(root)[0].text.startswith("One.")

    slack.mention("and then?", thread=root)
    assert slack.replies_to(root, 2)[1].text.startswith("Two.")
    assert "aardvark" in str(model.requests[-1])


def test_where_the_bot_is_no_member_the_command_answers_privately(slack, registry, pubmed):
    command = slack.command("/clinagent NCT99000001", channel="C0ELSEWHERE")

    (reply,) = slack.replies_to(command)

    assert reply.content["response_type"] == "ephemeral"
    assert "NCT99000001" in reply.links
    assert "search_trials" in slack.click(reply, "Show reasoning").text
    assert "isn't stored" in slack.click(reply, "Show reasoning", user="U0BOB").text


def test_the_command_alone_explains_itself(slack):
    assert "Ask me about clinical trials" in slack.command("/clinagent").ack.body["text"]


def test_the_reasoning_opens_only_in_its_own_thread_and_says_when_it_cannot(
    slack, registry, pubmed
):
    (reply,) = slack.replies_to(slack.mention("NCT99000001"))

    assert "search_trials" in slack.click(reply, "Show reasoning", user="U0BOB").text
    for copy in (replace(reply, channel="C0OTHER"), replace(reply, thread_ts="1.000001")):
        assert "isn't stored" in slack.click(copy, "Show reasoning").text

    slack.fail("views.open", "expired_trigger_id")
    notice = slack.click(reply, "Show reasoning")
    assert "try again" in notice.text
    assert notice.content["replace_original"] is False


def test_a_click_and_the_home_tab_are_acknowledged_though_slack_never_answers(slack, monkeypatch):
    (reply,) = slack.replies_to(slack.mention("NCT99000001"))
    respond, released = slack._api.respond, threading.Event()

    def stalling(path, *request):
        if "/views." in path:
            released.wait(30)
        return respond(path, *request)

    slack._api.respond = stalling
    monkeypatch.setattr("bot.slack.workspace.VIEW_SECONDS", 0.05)
    try:
        assert "try again" in slack.click(reply, "Show reasoning").text
        assert slack.send_event({"type": "app_home_opened", "user": ASKER, "tab": "home"})
    finally:
        released.set()


def test_a_watch_command_counts_as_a_question_since_it_may_ask_one(slack, bot, monkeypatch):
    monkeypatch.setenv("CLINAGENT_QUESTIONS_PER_MINUTE", "1")
    bot.restart()
    slack.replies_to(slack.command("/clinagent watch me heart failure trials"))

    assert "a minute" in str(slack.command("/clinagent watch me asthma trials").ack)
