"""The message shortcut, and the check's place in the reasoning view."""

from bot.slack.blocks.trace import trace_view
from clinagent import Answer, Finding, Step
from tests.fakes import slack_blocks
from tests.fakes.slack import on_both_transports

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
    assert not reply.links
    assert slack.posts == [reply]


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
