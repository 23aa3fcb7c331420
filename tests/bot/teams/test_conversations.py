"""Mentions, chats, the words that are commands, and the buttons."""

from datetime import timedelta

import pytest
from dbos import DBOS

from bot.chat import commands
from bot.teams.activity import Activity
from clinagent.state.feedback import Feedback
from tests.fakes.disk import stored
from tests.fakes.screening import Screener
from tests.fakes.slack import Bot, on_both_transports
from tests.fakes.teams import CHANNEL, GROUP, PERSONAL, FakeTeams

TRIAL, SPONSOR = "NCT99000001", "Northwind Pharma"


def test_a_thread_is_one_conversation_and_a_chat_is_one_until_new(teams):
    thread = teams.answer(TRIAL, CHANNEL).conversation
    assert SPONSOR in teams.answer("who sponsors it?", thread, user="ben").text
    assert SPONSOR not in teams.answer("who sponsors it?", CHANNEL).text
    assert "each thread is one conversation" in teams.answer("new", thread).text

    first = teams.answer(TRIAL, GROUP)
    assert SPONSOR in teams.answer("who sponsors it?", GROUP, user="ben").text
    teams.answer("New", GROUP)
    assert SPONSOR not in teams.answer("who sponsors it?", GROUP).text

    assert "Thank you" in teams.press(first, "👍").response["value"]
    assert "isn't stored" in teams.press(first, "👎", where=thread).response["value"]
    assert "only in a personal chat" in teams.press(first, "Export").response["value"]
    older_client = teams.activity("message", GROUP, "ben", value=first.buttons["👎"]["data"])
    teams.deliver(older_client)
    votes = {rating.asker: rating.vote for rating, _ in Feedback(teams.bot.running.store).all()}
    assert votes == {"teams:ada": "up", "teams:ben": "down"}

    before = len(DBOS.list_workflows())
    teams.deliver(teams.activity("message", GROUP, text=TRIAL))
    teams.deliver(teams.activity("messageUpdate", PERSONAL, text=TRIAL))
    teams.mention(TRIAL, **{"from": {"id": "28:another-bot"}})
    assert len(DBOS.list_workflows()) == before and not teams.refusals


def test_words_check_a_text_and_read_a_label(teams, model, reader, fda):
    label = teams.answer("drug velatrexin")
    assert "label" in label.text and label.links and not model.requests
    checked = teams.answer(f"check: {TRIAL} enrolled 3,100 participants", CHANNEL)
    assert "✗ Unsupported" in checked.text and "2,400" in checked.text
    (read,) = teams.replies_to(teams.press(checked, "Have a model read it too"))
    assert "3,100" in read.text and not read.buttons
    assert "Put the text after it" in teams.answer("check").text


def test_a_typed_description_or_the_form_gives_a_worksheet_that_expires(teams, model, monkeypatch):
    # The model takes every description for the last patient's.
    Screener(model).reading |= {"place": None, "same_patient": True}
    assert "personal chat" in teams.answer("screen 72F on torsemide", GROUP).text
    assert "torsemide" not in stored()
    form = teams.answer("screen")
    assert "Describe the patient" in teams.press(form, "Screen").response["value"]
    filled = {"medicines": "dapagliflozin", "age": "72", "sex": "female", "trials": TRIAL}
    (from_form,) = teams.replies_to(teams.press(form, "Screen", inputs=filled))
    worksheet = teams.answer("screen 72F with heart failure, eGFR 41. MRN K4471X02.")
    (criteria,) = teams.replies_to(teams.press(from_form, "Show criteria", inputs={"trial": TRIAL}))
    teams.replies_to(teams.press(worksheet, "Export XLSX"))
    another = {"description": "Heart failure, potassium 5.9", "age": "55", "trials": TRIAL}
    teams.replies_to(teams.press(form, "Screen", inputs=another))
    of_another = model.requests[-1].question
    teams.answer("Her sodium is 128.")
    updated = model.requests[-1].question

    assert "female, 72 years old" in worksheet.text and "k4471x02" not in stored()
    assert "Excludes: Pregnancy" in criteria.text
    assert "potassium 5.9" in of_another and "eGFR 41" not in of_another
    assert "potassium 5.9" in updated and "sodium is 128" in updated
    assert all(card.text.startswith("Pre-screen") for card in (from_form, worksheet, criteria))

    monkeypatch.setattr("clinagent.state.patient_data.KEPT", timedelta(0))
    DBOS.trigger_schedule("patients").get_result()
    assert not [f for f in ("egfr 41", "72 years", "excludes: pregnancy") if f in stored()]
    assert "expires after seven days" in teams.press(worksheet, "Show criteria").response["value"]


@on_both_transports
def test_beside_slack_the_same_id_is_another_person(workspace, monkeypatch, tmp_path_factory):
    slack = workspace
    with (
        FakeTeams(transport=slack.transport if hasattr(slack.transport, "port") else None) as teams,
        Bot(slack, tmp_path_factory.getbasetemp() / "empty-queue.sqlite") as bot,
    ):
        for name, value in teams.environment().items():
            monkeypatch.setenv(name, value)
        bot.start()
        teams.is_idle, ada = slack.is_idle, "U0ADA"
        root = slack.dm(TRIAL)
        slack.replies_to(root)
        assert SPONSOR not in teams.answer("who sponsors the aardvark one?", user=ada).text
        prompt = teams.answer("forget", CHANNEL, user=ada)
        assert "someone else's" in teams.press(prompt, "Erase my data", "ben").response["value"]
        (erased,) = teams.replies_to(teams.press(prompt, "Erase my data", ada))

        assert "I erased 1 answer" in erased.text and "aardvark" not in stored()
        assert SPONSOR in slack.replies_to(slack.dm("who sponsors it?", thread=root), 2)[-1].text


@pytest.mark.parametrize(
    ("text", "checked", "drug"),
    [
        (f"Check {TRIAL} enrolled 400 patients", f"{TRIAL} enrolled 400 patients", None),
        ("check this:\nIt helped.", "It helped.", None),
        (f"check the status of {TRIAL}", None, None),
        (f"check whether {TRIAL} is in phase 3", None, None),
        ("checkpoint inhibitors: phase 3 trials", None, None),
        ("Drug insulin glargine", None, "insulin glargine"),
        ("drug trials in asthma", None, None),
        ("drug-eluting stents", None, None),
    ],
)
def test_a_question_that_starts_like_a_command_stays_a_question(text, checked, drug):
    assert (commands.text_to_check(text), commands.drug_in(text)) == (checked, drug)


def test_a_message_is_read_as_it_was_typed(tenant):
    link = f"https://clinicaltrials.gov/study/{TRIAL}"
    page = {"contentType": "text/html", "content": f'<a href="{link}">Study Details</a>'}
    sent = tenant.message(
        "<at>Ben</at>:&nbsp;p&lt;0.05 in R&D&para Study Details", attachments=[page]
    )
    words = Activity.model_validate(sent.activity).words
    assert words == f"@Ben: p<0.05 in R&D&para Study Details ({link})"
    assert Activity.model_validate(tenant.message("/forget").activity).words == "forget"
