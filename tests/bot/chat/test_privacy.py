"""Identifiers reach nothing past the listener, and forgetting leaves nothing behind."""

import json
import logging
import threading
from dataclasses import replace

import pytest

from bot.logs import JsonLines
from clinagent.settings import Settings
from tests.fakes.disk import stored
from tests.fakes.model import calls
from tests.fakes.slack import on_both_transports
from tests.fakes.slack_server import wait_for

PATIENT = "Mrs Quaynor, MRN K4471X02, DOB 23 April 1961, ngozi@example.org"
SECRETS = ["quaynor", "k4471x02", "april 1961", "april+1961", "ngozi"]


def forget(slack):
    command = slack.command("/clinagent forget")
    slack.click(replace(command, content=command.ack.body), "Erase my data")


def last_word(slack):
    wait_for(slack.is_idle, "the bot to finish")
    return slack.posts[-1].text


@on_both_transports
def test_identifiers_reach_no_file_row_log_request_or_reply(slack, model, registry, pubmed, caplog):
    caplog.handler.setFormatter(JsonLines(Settings.load()))
    for name in [None, *logging.root.manager.loggerDict]:
        if not name or name.startswith(("slack", "dbos", "bot", "clinagent", "openai", "urllib3")):
            caplog.set_level(logging.DEBUG, name)
    model.script(calls(("search_pubmed", {"query": "heart failure"})), "One.", "Two.", "Three.")
    file = slack.files.add("Mrs_Quaynor_MRN_K4471X02.csv", b"NCT99000001\n")

    talk = slack.say(f"I saw {PATIENT} about her platypus bite.", user="U0BOB")
    mention = slack.mention(f"aardvark trials for {PATIENT}?", thread=talk)
    (reply,) = slack.replies_to(mention)
    slack.command(f"/clinagent any trials for {PATIENT}?")
    (root,) = slack.roots()
    slack.replies_to(root)
    (listed,) = slack.replies_to(slack.dm("", subtype="file_share", files=[file]))
    checked = slack.replies_to(slack.shortcut(f"{PATIENT} joined NCT99000001, which is phase 3."))
    slack.replies_to(slack.command(f"/pubmed heart failure {PATIENT}"))

    assert "(name, record number, date of birth, e-mail address)" in reply.text
    assert "[record number removed]" in root.text
    assert "NCT99000001" in listed.links
    assert "(name, record number)" in listed.text
    assert "patient identifiers" in checked[-1].text
    assert "aardvark" in stored()
    assert "aardvark" in str(model.requests)
    assert "platypus" in str(model.requests)
    assert "(withheld)" in caplog.text
    places = {
        "disk": stored(),
        "log": caplog.text,
        "model": str(model.requests),
        "sources": str([*registry.requests, *pubmed.requests]),
        "Slack": str(slack.calls),
    }
    leaks = [(at, word) for at, text in places.items() for word in SECRETS if word in text.lower()]
    assert not leaks


def test_forgetting_leaves_no_word_of_one_person_s_and_all_of_a_colleague_s(slack, model):
    model.script(calls(("search_pubmed", {"query": "aardvark"})), "Wombat.", "Badger.", "Again.")
    mine = slack.mention("papers on aardvark?")
    (reply,) = slack.replies_to(mine)
    slack.replies_to(slack.mention("and zebra?", thread=mine, user="U0BOB"), 2)
    slack.replies_to(slack.command("/clinagent watch NCT99000001 for me"))
    slack.command("/clinagent watch NCT99000003")
    wait_for(slack.is_idle, "the watch")
    assert "aardvark" in stored()

    forget(slack)

    assert "I erased 1 answer with its question and trace, 1 personal watch, 3 job" in last_word(
        slack
    )
    assert [word for word in ("aardvark", "wombat") if word in stored()] == []
    assert "isn't stored" in slack.click(reply, "Show reasoning").text
    assert "NCT99000003" in slack.replies_to(slack.command("/clinagent watches"))[0].text
    slack.retry(mine)
    slack.mention("once more?", thread=mine, user="U0BOB")
    assert len(slack.replies_to(mine, 3)) == 3
    assert "zebra" in str(model.requests[-1])
    assert "aardvark" not in str(model.requests[-1])


def test_forgetting_takes_ones_votes_and_shared_answers_and_leaves_a_colleague_s(slack, clinagent):
    (private,) = slack.replies_to(slack.command("/trial NCT99000001"))
    slack.click(private, "Share to channel")
    (root,) = slack.roots()
    slack.click(root, "Watch for changes")
    slack.say("who sponsors it?", thread=root, user="U0BOB")
    (theirs,) = (post for post in slack.replies_to(root, 2) if "Northwind" in post.text)
    slack.surfaces.submit(slack.click(theirs, "👎"), "Says the aardvark")
    slack.surfaces.submit(slack.click(root, "👍", user="U0BOB"), "Says the wombat", user="U0BOB")

    forget(slack)

    assert "1 piece of feedback" in last_word(slack)
    assert "aardvark" not in stored()
    (left,) = json.loads(clinagent("feedback", "--json").out)
    assert (left["person"], left["comment"], left["question"]) == ("U0BOB", "Says the wombat", None)
    assert "isn't stored" in slack.click(root, "Show reasoning").text
    assert "NCT99000001" in slack.replies_to(slack.command("/clinagent watches"))[0].text
    slack.say("what phase is it?", thread=root, user="U0BOB")
    assert "NCT99000001" in slack.replies_to(root, 3)[-1].links


def test_forgetting_drops_a_waiting_question_and_outlasts_a_running_one(slack, monkeypatch):
    from clinagent import direct

    started, release, reply = threading.Event(), threading.Event(), direct.reply

    def held(*arguments):
        started.set()
        release.wait(30)
        return reply(*arguments)

    monkeypatch.setattr(direct, "reply", held)
    running = slack.mention("aardvark trials")
    assert started.wait(30)
    slack.mention("wombat trials", thread=running)
    forget(slack)
    wait_for(lambda: "erased_jobs" in stored(), "the waiting job to go")
    release.set()

    assert "2 job records" in last_word(slack)
    assert len(slack.replies_to(running)) == 1
    assert [word for word in ("aardvark", "wombat") if word in stored()] == []
    forget(slack)
    assert "nothing of yours" in last_word(slack)


@pytest.mark.parametrize("elsewhere", [{"channel": "D0OTHER"}, {"thread_ts": "1.000001"}])
def test_a_trace_or_an_export_opens_only_in_its_own_conversation(slack, elsewhere):
    (reply,) = slack.replies_to(slack.mention("phase 3 trials"))
    copy = replace(reply, **elsewhere)
    slack.member_of.add("D0OTHER")

    assert "isn't stored" in slack.click(copy, "Show reasoning").text
    slack.click(copy, "Export CSV")

    assert "isn't stored" in slack.replies_to(copy)[-1].text
    assert not slack.files.shared
