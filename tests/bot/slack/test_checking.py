"""The message shortcut, and the check's place in the reasoning view."""

from dataclasses import replace

from bot.slack.blocks.trace import trace_view
from clinagent import Answer, Finding, Step, waiting
from clinagent.sources.pace import Pace
from tests.fakes import slack_blocks
from tests.fakes.model import error
from tests.fakes.slack import on_both_transports
from tests.fakes.slack_server import wait_for

READ = "Have a model read it too"
LINK = "<https://clinicaltrials.gov/study/NCT99000001|VELA-HF>"


@on_both_transports
def test_a_colleagues_message_is_checked_privately_where_the_bot_is_no_member(slack):
    text = f"{LINK} enrolled 3,100 participants\nSee &lt;!channel&gt; <https://example.org/x>"
    used = slack.shortcut(text, channel="C0ELSEWHERE")
    (reply,) = slack.replies_to(used)

    assert used.ack
    assert reply.content["response_type"] == "ephemeral"
    assert "1 unsupported, 1 unchecked" in reply.text
    assert "2,400" in reply.text
    assert "enrolment 2,400 (actual)" in reply.text
    assert reply.links == {"NCT99000001": "https://clinicaltrials.gov/study/NCT99000001"}
    assert READ not in reply.text
    assert slack.posts == [reply]


def press_read(slack, reply, **who):
    slack.click(reply, READ, **who)
    wait_for(slack.is_idle, "the bot")
    return slack.posts[-1]


def test_the_reader_sees_a_message_only_when_asked_and_then_redacted(slack, reader, bot):
    reader.finds("fewer", "contradicted", line="0.78")
    (reply,) = slack.replies_to(slack.shortcut(f"For MRN 48151623: fewer on placebo in {LINK}."))[
        :1
    ]
    assert not reader.requests
    bot.restart()

    assert "no longer have" in press_read(slack, reply, user="U0EVE").text
    read = press_read(slack, reply)

    assert read.content["response_type"] == "ephemeral"
    assert "1 unsupported" in read.text
    assert "Hazard Ratio (HR) 0.78" in read.text
    assert READ not in read.text
    (request,) = reader.requests
    assert "48151623" not in request.question


def test_a_reading_stays_private_when_its_button_is_pressed_inside_a_thread(slack, reader):
    (reply,) = slack.replies_to(slack.shortcut(f"{LINK} enrolled 3,100.", thread_ts="1.2"))

    read = press_read(slack, replace(reply, thread_ts="1.2"))

    assert "A model read" in read.text
    assert all(post.response_url for post in slack.posts)


def test_a_check_waits_for_the_registry_in_its_askers_share_of_the_pace(slack, monkeypatch):
    askers = []
    monkeypatch.setattr(Pace, "wait", lambda _: askers.append(waiting.current().asker))

    slack.replies_to(slack.shortcut(f"{LINK} enrolled 3,100.", user="U0EVE"))

    assert set(askers) == {"U0EVE"}


def test_a_reading_counts_as_a_question_and_says_when_the_reader_is_down(
    slack, reader, bot, monkeypatch
):
    monkeypatch.setenv("CLINAGENT_QUESTIONS_PER_MINUTE", "1")
    bot.restart()
    reader.respond = error(401)
    long = f"{LINK} enrolled 3,100 participants{', you see' * 60}. " * 40
    first, second = (slack.replies_to(slack.shortcut(long))[0] for _ in range(2))

    assert "I couldn't check that message. The model" in press_read(slack, first).text
    assert "1 question a minute" in press_read(slack, second).text
    assert len(reader.requests) == 1


def test_the_shortcut_explains_a_message_that_it_cannot_check_and_fits_a_long_one(slack):
    (reply,) = slack.replies_to(slack.shortcut("It enrolled 3,100.", thread_ts="1.2"))
    assert "names no trial or paper" in reply.text

    long = f"{LINK} enrolled 3,100 participants{', you see' * 60}. " * 40
    replies = slack.replies_to(slack.shortcut(long))
    assert "40 sentences" in replies[0].text
    assert "Only the first 30" in replies[-1].text
    assert not slack.refusals


def test_the_reasoning_shows_what_was_removed_and_why_with_no_link(model, slack):
    model.script(*["It cured all [NCT99000777]."] * 2)
    (reply,) = slack.replies_to(slack.mention("Did it help?"))
    view = slack.click(reply, "Show reasoning")

    assert "NCT99000777" not in reply.text
    assert "Removed by the check" in view.text
    assert "No record of NCT99000777" in view.text
    assert not view.links
    (struck,) = (n for n in slack_blocks.nodes(view.content) if n.get("style") == {"strike": True})
    assert struck["text"] == "It cured all [NCT99000777]."


def test_the_longest_trace_with_the_most_findings_fits_a_modal():
    text = "é" * 5_000
    step = Step(tool=text, arguments={"code": text}, ok=True, purpose=text, result=text)
    findings = [Finding(sentence=text, verdict="unsupported", reason=text)] * 100
    fields = {"id": "a", "conversation": "c", "question": text, "status": "answered", "text": ""}
    view = trace_view(Answer(**fields, steps=[step] * 100, removed=findings, repaired=findings))
    slack_blocks.check_modal(view)
    assert "90 more" in slack_blocks.visible_text(view)
