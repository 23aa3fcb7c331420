"""`/trial` and `/pubmed`, sharing what they find, and what `/clinagent` takes for a command."""

import threading

import pytest

from tests.fakes import records
from tests.fakes.slack_server import ASKER, CHANNEL, wait_for

ELSEWHERE = "C0ELSEWHERE"


def test_lookups_answer_privately_anywhere_and_call_no_model(slack, model, registry):
    registry.add(*(records.study(f"NCT9900100{n}", title=f"Drug {n} in COPD") for n in (1, 2)))
    expected = {
        "/trial NCT99000001": "VELA-HF",
        "/trial vela-hf": "NCT99000001",
        "/trial 03057951": "no record of NCT03057951",
        "/trial NCT99999999": "no record of NCT99999999",
        "/trial COPD": "no trial named",
        "/trial NCT123": "eight digits",
        "/trial NOSUCH-HF &lt;!channel&gt;": "no trial named",
        "/pubmed velatrexin": "PMID 99000001",
        "/pubmed 99000002": "Retracted",
        "/pubmed NCT99000001": "PMID 99000001",
        "/pubmed velatrexin zzzyx": "No papers match every word",
        "/pubmed zzzyx OR velatrexin": "nothing under: zzzyx",
        f"/pubmed {'long ' * 300}": "1,000 characters",
    }
    commands = {line: slack.command(line, channel=ELSEWHERE) for line in expected}

    for line, words in expected.items():
        (reply,) = slack.replies_to(commands[line])
        assert words.lower() in reply.text.lower(), line
        assert reply.content["response_type"] == "ephemeral"
        assert all(target.startswith("https://") for target in reply.links.values())
    assert "/trial NCT" in slack.command("/trial").ack.body["text"]
    assert not model.requests
    assert not slack.refusals


def test_a_shared_lookup_is_a_root_whose_thread_remembers_it_and_nothing_else(slack):
    (private,) = slack.replies_to(slack.command("/trial NCT99000001"))
    slack.replies_to(slack.command("/trial NCT99000002"))

    slack.click(private, "Share to channel")

    (root,) = slack.roots()
    assert "VELA-HF" in root.text
    assert root.links["@user"] == ASKER
    assert "Share to channel" not in root.text
    assert "search_trials" in slack.click(root, "Show reasoning", user="U0BOB").text
    slack.say("when did it start?", thread=root)
    slack.say("who sponsors it?", thread=root, user="U0BOB")
    _, reply = slack.replies_to(root, 2)
    assert "NCT99000001" in reply.links
    assert "NCT99000002" not in reply.links


def test_sharing_says_why_it_cannot_and_works_once_after_an_invitation(slack, monkeypatch):
    monkeypatch.setattr("bot.chat.queue.DOUBLE_CLICK_SECONDS", 0)
    (private,) = slack.replies_to(slack.command("/trial NCT99000001", channel=ELSEWHERE))

    def share(user=ASKER):
        slack.click(private, "Share to channel", user=user)
        wait_for(slack.is_idle, "the bot")
        return slack.posts[-1]

    assert "/invite" in share().text
    slack.member_of.add(ELSEWHERE)
    assert "isn't stored" in share("U0BOB").text
    assert share() == slack.roots()[0]
    assert "already shared" in share().text


def test_a_question_that_starts_like_a_command_is_a_question(slack, monkeypatch):
    asked, watched = [], []
    monkeypatch.setattr("bot.chat.queue.Queue.add", lambda *given, **_: asked.append(given[2].text))
    monkeypatch.setattr("bot.chat.intake.manage_watches", lambda *given: watched.append(given[2:]))
    questions = [
        "help me find trials in asthma",
        "watchful waiting trials",
        "watch and wait in rectal cancer",
        "watch-and-wait trials",
        "WATCH trial results",
        "watch devices for atrial fibrillation: any trials?",
        "watches that detect atrial fibrillation",
        "forget phase 2, which are phase 3?",
        "forgetfulness after statins",
    ]
    link = "https://clinicaltrials.gov/study/NCT99000001?tab=results"
    commands = {
        "Watch NCT99000001": ("watch", "NCT99000001"),
        "watch recruiting asthma trials": ("watch", "recruiting asthma trials"),
        f"watch <{link}>": ("watch", link),
        "watch": ("watch", ""),
        "watches": ("watches", ""),
        "unwatch NCT99000001": ("unwatch", "NCT99000001"),
    }

    for text in [*questions, *commands]:
        slack.command(f"/clinagent {text}")

    assert asked == questions
    assert watched == list(commands.values())
    assert "/pubmed" in slack.command("/clinagent Help").ack.body["text"]


def test_forget_erases_nothing_until_it_is_confirmed(slack):
    (reply,) = slack.replies_to(slack.mention("NCT99000001"))

    prompt = slack.command("/clinagent forget")
    prompt.content = prompt.ack.body
    wait_for(slack.is_idle, "the bot")
    assert "can't be undone" in prompt.text
    assert "search_trials" in slack.click(reply, "Show reasoning").text

    slack.click(prompt, "Erase my data")
    wait_for(slack.is_idle, "the bot")
    assert "isn't stored" in slack.click(reply, "Show reasoning").text


@pytest.mark.parametrize("workspace", ["http", "socket"], indirect=True)
def test_commands_are_acknowledged_while_many_answers_are_still_blocked(slack, model):
    released = threading.Event()
    model.respond = lambda request: released.wait(60) and "Done."
    try:
        # More than Bolt has listener threads, or Socket Mode has workers.
        asked = [slack.mention(f"Question {number}?") for number in range(12)]
        wait_for(lambda: len(model.requests) == len(asked), "every answer to start")

        lines = ["/clinagent help", "/clinagent One more?", "/trial NCT99000001", "/pubmed heart"]
        commands = [slack.command(line, channel=CHANNEL) for line in lines]

        assert all(command.ack for command in commands)
        wait_for(lambda: any("VELA-HF" in post.text for post in slack.posts), "the lookup")
        assert not any("Done." in post.text for post in slack.posts)
    finally:
        released.set()
    assert all(slack.replies_to(message) for message in asked)
