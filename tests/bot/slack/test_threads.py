"""From a message in Slack to one cited reply."""

import json
import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from clinagent import ClinAgent
from tests.fakes.model import calls, empty, error
from tests.fakes.slack import on_both_transports
from tests.fakes.slack_server import ASKER, BOT_USER

LINKS = {
    "NCT99000001": "https://clinicaltrials.gov/study/NCT99000001",
    "PMID 99000001": "https://pubmed.ncbi.nlm.nih.gov/99000001/",
}
LOOK_UP = calls(("search_trials", {"nct_ids": ["NCT99000001"], "purpose": "Read the record"}))
SPONSOR = "Northwind Pharma sponsors it [NCT99000001]."


def last_prompt(model):
    return str(model.requests[-1])


@on_both_transports
def test_a_mention_gets_one_cited_reply_and_its_thread_outlives_a_restart(
    slack, bot, model, registry, pubmed
):
    model.script(
        calls(("search_trials", {"intervention": "velatrexin", "purpose": "Find its trials"})),
        calls(
            ("analyze_trials", {"code": "len(trials)", "purpose": "Count them"}),
            ("search_pubmed", {"pmids": ["99000001"], "purpose": "Read the paper"}),
        ),
        "VELA-HF tested it [NCT99000001], and has a paper [PMID 99000001].",
    )
    message = slack.mention("What is known about velatrexin, aardvark?")

    (reply,) = slack.replies_to(message)
    assert reply.text.startswith("VELA-HF tested it")
    assert reply.links == LINKS
    assert "AI-written, not medical advice" in reply.text

    bot.restart()

    trace = slack.click(reply, "Show reasoning").text
    for expected in ("1. Find its trials", "intervention: velatrexin", "code: len(trials)"):
        assert expected in trace
    assert all(tool in trace for tool in ("search_trials", "analyze_trials", "search_pubmed"))
    assert trace.count("Result: ") == 3

    model.script(SPONSOR, "Which trial do you mean?")
    slack.mention("Who sponsors it?", thread=message)
    assert "NCT99000001" in slack.replies_to(message, 2)[1].links
    assert "aardvark" in last_prompt(model)

    slack.replies_to(slack.mention("Who sponsors that one?"))
    assert "that one" in last_prompt(model)
    assert "aardvark" not in last_prompt(model)
    assert "NCT99000001" not in last_prompt(model)
    assert not slack.refusals


def test_an_invented_id_stays_out_of_the_reply_and_is_no_link_in_the_trace(slack, model, registry):
    model.script(LOOK_UP, *[f"{SPONSOR} Another trial agrees [NCT99999999]."] * 2)

    (reply,) = slack.replies_to(slack.mention("Who sponsors NCT99000001?"))

    assert "Northwind Pharma" in reply.text
    assert "NCT99999999" not in json.dumps(reply.content)
    trace = slack.click(reply, "Show reasoning")
    before, removed = trace.text.split("Removed by the check")
    assert "NCT99999999" not in before
    assert "NCT99999999" in removed
    assert not trace.links


@pytest.mark.parametrize(
    ("always", "why"),
    [(error(401), "refused the key"), (LOOK_UP, "step limit"), (empty(), "gave no answer")],
    ids=["errors", "loops", "says nothing"],
)
def test_a_model_that_fails_yields_a_plain_message(slack, model, always, why):
    model.respond = always

    (reply,) = slack.replies_to(slack.mention("Tell me about velatrexin"))

    assert why in reply.text
    assert "Traceback" not in reply.text


def test_a_crash_in_the_agent_yields_an_apology_without_its_details(slack, monkeypatch):
    def crash(*_, **__):
        raise RuntimeError("internal detail")

    monkeypatch.setattr(ClinAgent, "respond", crash)

    (reply,) = slack.replies_to(slack.mention("NCT99000001"))

    assert reply.text.startswith("Something went wrong on my side")
    assert "internal detail" not in reply.text


def test_retries_edits_and_double_events_do_not_ask_again(slack, model):
    model.script("One.", "Two.")
    for message in (slack.mention("first?"), slack.dm("second?")):
        assert slack.retry(message)
        assert slack.send_event(message.event | {"type": "message", "channel_type": "channel"})
        slack.replies_to(message)
        assert slack.edit(message, "changed?")
        assert slack.retry(message)
        assert len(slack.replies_to(message)) == 1
    assert len(slack.posts) == len(model.requests) == 2


def test_other_bots_and_housekeeping_are_acknowledged_and_not_answered(slack):
    ignored = [
        slack.mention("hello", bot_id="B0OTHER"),
        slack.dm("hello", bot_id="B0OTHER"),
        slack.dm("hello", user="USLACKBOT"),
        slack.dm("joined", subtype="channel_join"),
    ]

    (help_reply,) = slack.replies_to(slack.mention(""))

    assert all(message.ack for message in ignored)
    assert slack.posts == [help_reply]
    assert "Ask me about clinical trials" in help_reply.text


def test_a_thread_is_answered_in_order_and_the_model_reads_plain_text(slack, model):
    model.script("Red.", "Green.", "Blue.")
    message = slack.dm("first?")
    slack.dm("second?", thread=message)
    slack.dm(
        "<@U0BOT>: p&lt;0.05 &amp;amp; <https://example.org/a|this>, <http://b.org|b.org>, "
        "<@U0BOB> <#C1|cardio> <!here>?",
        thread=message,
    )

    replies = slack.replies_to(message, 3)

    assert [reply.text.split()[0] for reply in replies] == ["Red.", "Green.", "Blue."]
    typed = "p<0.05 &amp; this (https://example.org/a), b.org, @someone #cardio @here?"
    assert typed in last_prompt(model)


def test_a_question_that_cannot_be_queued_is_left_for_slack_to_retry(slack):
    refuse = "BEFORE INSERT ON workflow_status BEGIN SELECT RAISE(FAIL, ''); END"
    with closing(sqlite3.connect(Path(os.environ["CLINAGENT_DATA_DIR"], "jobs.db"))) as jobs:
        jobs.execute(f"CREATE TRIGGER fault {refuse}")
        message, command = slack.mention(""), slack.command("/clinagent anything")
        jobs.execute("DROP TRIGGER fault")

    assert (message.ack, command.ack) == (None, None)
    assert slack.retry(message)
    assert len(slack.replies_to(message)) == 1


def test_jobs_are_plain_json_that_names_the_asker_and_conversation(slack):
    message = slack.mention("")
    slack.replies_to(message)

    with closing(sqlite3.connect(Path(os.environ["CLINAGENT_DATA_DIR"], "jobs.db"))) as jobs:
        dump = "\n".join(jobs.iterdump())

    conversation = f"slack:T0TEAM:{message.channel}:{message.ts}"
    assert f'"format":1,"asker":"{ASKER}","conversation":"{conversation}"' in dump
    assert "pickle" not in dump


def test_a_reply_outlasts_an_outage_and_refused_blocks_without_asking_again(slack, model, registry):
    model.script(LOOK_UP, SPONSOR)
    slack.fail("chat.postMessage", "outage")
    slack.takes_blocks = False

    (reply,) = slack.replies_to(slack.mention("Who sponsors NCT99000001?"))

    assert reply.text.startswith(SPONSOR)
    assert reply.links == {"NCT99000001": LINKS["NCT99000001"]}
    assert len(model.requests) == 2


def test_a_group_direct_message_is_answered_when_it_mentions_the_bot_and_then_followed(slack):
    remark = slack.in_group("Who sponsors NCT99000001?")
    asked = slack.in_group(f"<@{BOT_USER}> NCT99000001")
    slack.in_group("who sponsors it?", thread=asked)

    _, follow_up = slack.replies_to(asked, 2, timeout=10)
    assert "Northwind Pharma" in follow_up.text
    slack.send_event(asked.event | {"type": "app_mention"})
    assert len(slack.replies_to(asked)) == 2
    assert not slack.replies_to(remark, 0)


def test_each_table_is_a_real_one_in_its_place_and_in_words(slack, model):
    counting = "trials.groupby(['status', 'phase']).size().rename('trial_count')"
    draft = (
        "See NCT99999999.\n\nBy status:\n[table: computed-2]\nAnd by sponsor:\n\n"
        f"[table: computed-3]\n\n{SPONSOR}"
    )
    model.script(
        calls(("search_trials", {"condition": "heart failure"})),
        calls(("analyze_trials", {"code": counting})),
        calls(("analyze_trials", {"code": "trials[['nct_id', 'sponsor_class']]"})),
        draft,
        draft,
    )

    first, second = slack.replies_to(slack.mention("Count heart failure trials"), 2)

    for reply in (first, second):
        assert [block["type"] for block in reply.content["blocks"]].count("table") == 1
    assert re.search(r"(?s)^By status:.*Status.*Trial count.*Completed.*Phase 3", first.text)
    assert re.search(r"(?s)^And by sponsor:.*Sponsor class.*Industry.*sponsors it", second.text)
    assert not re.search("_|PHASE|NCT99999999", first.text + second.text)
