"""Charts and exports arrive in the thread, or the asker is told why not."""

import re
import threading
from dataclasses import replace

import pytest

from clinagent import ClinAgent
from tests.fakes.model import calls

SEARCH = calls(("search_trials", {"intervention": "velatrexin", "purpose": "Find its trials"}))
PAPER = calls(("search_pubmed", {"pmids": ["99000001"], "purpose": "Read the paper"}))
BY_PHASE = calls(("analyze_trials", {"breakdown": "phase", "chart": "bar", "purpose": "Count"}))
CITED = "VELA-HF tested it [NCT99000001], and has a paper [PMID 99000001]."


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr("bot.chat.delivery.FIRST_WAIT", 0)


def with_chart(request):
    attachment = re.search(r"\[chart: [^]]+\]", request.results[-1])[0]
    return f"Here they are by phase. {attachment}"


def answered(slack, model):
    model.script(SEARCH, PAPER, CITED)
    message = slack.mention("What is known about velatrexin?")
    return message, slack.replies_to(message)[0]


def test_a_chart_follows_the_answer_with_alt_text_despite_a_brief_outage(slack, model):
    model.script(SEARCH, BY_PHASE, with_chart)
    slack.fail("upload", "outage")
    message = slack.mention("Chart velatrexin trials by phase")

    (reply,) = slack.replies_to(message)
    (picture,) = slack.files_in(message)
    assert picture.data.startswith(b"\x89PNG")
    assert picture.name.endswith(".png")
    assert "Phase 3" in picture.alt_text
    assert picture.at > reply.at
    assert not slack.refusals


def test_a_refused_chart_leaves_the_answer_and_gives_the_reason_and_the_figures(slack, model):
    model.script(SEARCH, BY_PHASE, with_chart)
    slack.files.scopes.remove("files:write")

    answer, note = slack.replies_to(slack.mention("Chart velatrexin trials by phase"))

    assert answer.text.startswith("Here they are")
    assert "files:write" in note.text
    assert "Phase 3" in note.text


def test_a_private_reply_says_that_pictures_need_a_thread(slack, model):
    model.script(SEARCH, BY_PHASE, with_chart)

    (reply,) = slack.replies_to(slack.command("/clinagent Chart velatrexin", channel="C0OTHER"))

    assert "need a thread" in reply.text
    assert "Phase 3" in reply.text
    assert "Export" not in reply.text
    assert not slack.files.shared


def test_the_export_buttons_share_files_in_the_thread_after_a_restart(slack, bot, model):
    message, reply = answered(slack, model)
    bot.restart()

    slack.click(reply, "Export CSV")
    slack.click(reply, "Export RIS")

    files = {file.name[-3:]: file.data for file in slack.files_in(message)}
    assert b"NCT99000001" in files["csv"]
    assert b"TY  - JOUR" in files["ris"]
    assert not slack.refusals


def test_a_double_click_exports_once_and_a_later_click_again(slack, model, monkeypatch):
    message, reply = answered(slack, model)
    release, export = threading.Event(), ClinAgent.export
    monkeypatch.setattr(
        ClinAgent, "export", lambda *given, **named: release.wait(30) and export(*given, **named)
    )

    monkeypatch.setattr("bot.chat.queue.DOUBLE_CLICK_SECONDS", 0)
    slack.click(reply, "Export CSV")
    slack.click(reply, "Export CSV")
    release.set()
    assert len(slack.files_in(message)) == 1

    slack.click(reply, "Export CSV")
    assert len(slack.files_in(message)) == 2

    monkeypatch.setattr("bot.chat.queue.DOUBLE_CLICK_SECONDS", 600)
    slack.click(reply, "Export CSV")
    assert len(slack.files_in(message)) == 2


def test_an_answer_is_exported_only_in_its_own_conversation(slack, model):
    _, reply = answered(slack, model)
    elsewhere = slack.mention("")
    assert "Export" not in slack.replies_to(elsewhere)[0].text

    slack.click(replace(reply, thread_ts=elsewhere.ts), "Export CSV")

    assert "isn't stored in this conversation" in slack.replies_to(elsewhere, 2)[1].text
    assert not slack.files.shared


def test_every_refusal_of_an_export_gets_a_plain_message(slack, model, monkeypatch):
    monkeypatch.setattr("bot.chat.queue.DOUBLE_CLICK_SECONDS", 0)
    message, reply = answered(slack, model)
    for code, count, words in [
        ("file_uploads_disabled", 1, "turned off"),
        ("file_uploads_except_images_disabled", 1, "only images"),
        ("file_type_not_allowed", 1, "of that type"),
        ("storage_limit_reached", 1, "run out of storage"),
        ("something_new", 1, "Slack refused it (something_new)"),
        ("outage", 3, "busy or down"),
    ]:
        slack.fail("files.getUploadURLExternal", code, count)
        slack.click(reply, "Export RIS")
        assert words in slack.replies_to(message)[-1].text

    slack.member_of.clear()
    slack.click(reply, "Export RIS")

    assert not slack.files_in(message)
    assert "/invite" in slack.posts[-1].text
    assert reply.text.startswith("VELA-HF tested it")
