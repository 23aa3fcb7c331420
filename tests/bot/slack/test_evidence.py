"""Show evidence: each sentence of an answer beside the lines that it rests on."""

from dataclasses import replace

import pytest

from tests.fakes import records
from tests.fakes.model import calls
from tests.fakes.slack_blocks import choices, nodes
from tests.fakes.slack_server import ASKER

A = "NCT99000001"
LINKS = {A: f"https://clinicaltrials.gov/study/{A}"}
READ = calls(("search_trials", {"nct_ids": [A], "sections": ["results"]}))
RATIO = f"The **hazard ratio** was 0.78 [{A}]."
HOSTILE = "<!channel> <https://evil.example|here> p<0.05"


def labels(post):
    return [label for label, action in choices(post.content) if action["type"] == "button"]


def answer(slack, model, text, first=READ):
    model.script(first, text)
    question = slack.mention("Did velatrexin help?")
    return question, slack.replies_to(question)[-1]


@pytest.mark.parametrize("lacks", [set(), {"streams", "sessions", "newer blocks"}])
def test_the_button_gives_each_sentence_its_lines_and_link_in_its_own_thread_only(
    slack, model, reader, lacks
):
    slack.lacks |= lacks
    reader.finds("0.78", "borne_out", line=r"0\.78|: 192")
    reader.finds("pleasant", "not_found")
    _, reply = answer(slack, model, f"{RATIO} The tablets were pleasant [{A}].")
    view = slack.click(reply, "Show evidence")

    assert labels(reply)[:2] == ["Show reasoning", "Show evidence"]
    assert f"Supported: The hazard ratio was 0.78 [{A}]." in view.text
    assert "… Analysis (test: superiority): Hazard Ratio (HR) 0.78" in view.text
    assert "Unchecked: The tablets were pleasant" in view.text
    assert {"type": "text", "text": "0.78", "style": {"bold": True}} in nodes(view.content)
    assert view.links == LINKS
    assert "isn't stored" in slack.click(replace(reply, channel="C0OTHER"), "Show evidence").text


def test_an_answer_with_no_findings_has_no_button(slack):
    (reply,) = slack.replies_to(slack.mention(A))
    assert "Show evidence" not in reply.text


def test_without_a_reader_the_lines_are_called_the_nearest(slack, model):
    _, reply = answer(slack, model, RATIO)
    assert "by code alone" in slack.click(reply, "Show evidence").text


def test_with_no_blocks_the_reply_says_how_to_ask_for_the_evidence(slack, model, reader):
    slack.takes_blocks = False
    question, reply = answer(slack, model, RATIO)
    assert "“show evidence”" in reply.text

    slack.say("show evidence", thread=question)

    shown = slack.replies_to(question, 2)[1]
    assert "Hazard Ratio (HR) 0.78" in shown.text
    assert shown.links == LINKS
    assert len(model.requests) == 2


def test_a_records_words_stay_text(slack, model, reader, registry):
    registry.add(records.study("NCT99000500", title=HOSTILE))
    look_up = calls(("search_trials", {"nct_ids": ["NCT99000500"]}))
    _, reply = answer(slack, model, "It is <!here> [x](http://x.example) [NCT99000500].", look_up)
    view = slack.click(reply, "Show evidence")

    assert HOSTILE in view.text
    assert "<!here>" in view.text
    assert list(view.links) == ["NCT99000500"]
    assert not [node for node in nodes(view.content) if node.get("type") == "mrkdwn"]


def test_long_evidence_is_paged_and_no_sentence_is_left_out(slack, model, reader):
    sentences = [f"The ratio, called {'é' * n}, was 0.78 [{A}]." for n in range(1, 101)]
    _, reply = answer(slack, model, " ".join(sentences))
    view = slack.click(reply, "Show evidence")

    pages = [view.text]
    while "Next" in labels(view):
        slack.surfaces.press(view, "Next")
        pages.append(view.text)
    slack.surfaces.press(view, "Previous")

    assert len(pages) > 1
    assert view.text == pages[-2]
    assert all("".join(pages).count(sentence) == 1 for sentence in sentences)
    assert not slack.refusals


def test_evidence_keeps_no_words_of_an_earlier_question_which_its_asker_may_erase(
    slack, model, reader, bot
):
    search = calls(("search_trials", {"condition": "aardvark"}))
    model.script(search, "[declined] None.", READ, f"At 71, the ratio was 0.78 [{A}]. Aardvarks?")
    reader.finds("At 71", "borne_out", line=r"0\.78|is 71")
    reader.finds("Aardvarks", "not_found")
    question = slack.mention("My aardvark is 71. Any trials?")
    slack.replies_to(question)
    slack.mention("Did velatrexin help?", thread=question, user="U0BEN")
    reply = slack.replies_to(question, 2)[-1]

    bot.running.agent.forget(ASKER)

    view = slack.click(reply, "Show evidence")
    assert "Supported: At 71" in view.text
    assert "aardvark" not in view.text
