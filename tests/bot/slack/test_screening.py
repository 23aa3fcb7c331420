"""Screening in Slack: the form, a FHIR file, the worksheet's buttons, and its expiry."""

import io
import json
from dataclasses import replace
from datetime import timedelta

import openpyxl
from dbos import DBOS

from tests.fakes.disk import stored
from tests.fakes.fhir import IDENTIFIERS, heart_failure_record
from tests.fakes.model import hang
from tests.fakes.screening import Screener
from tests.fakes.slack_server import ASKER, DM, wait_for

TRIAL = "NCT99000002"


def test_the_form_leads_to_a_private_worksheet_that_expires(slack, model, monkeypatch):
    Screener(model).reading["place"] = None
    slack.command("/clinagent screen eGFR 38. MRN K4471X02.")
    (form,) = slack.views
    assert "A description goes to openai:scripted" in form.text
    assert "description" in slack.surfaces.submit(form, description="").body["errors"]

    fields = {"medicines": "dapagliflozin", "age": "72", "sex": "Female"}
    for _ in range(2):
        slack.surfaces.submit(form, **fields, trials=f"{TRIAL}, NCT99000001")

    (root,) = slack.roots()
    (worksheet,) = slack.replies_to(root)
    assert {post.channel for post in slack.posts} == {DM}
    assert "female, 72 years old" in worksheet.text and "k4471x02" not in stored()
    assert "Title:" not in worksheet.text
    assert "72" not in worksheet.content["text"]
    criteria = slack.click(worksheet, TRIAL)
    slack.surfaces.press(criteria, "Next trial")
    assert "NCT99000001" in criteria.text and "Excludes: Pregnancy" in criteria.text
    slack.click(worksheet, "Export XLSX")
    (file,) = slack.files_in(root)
    assert "Criteria" in openpyxl.load_workbook(io.BytesIO(file.data)).sheetnames
    assert "no comments" in slack.click(worksheet, "👎").text

    monkeypatch.setattr("clinagent.state.patient_data.KEPT", timedelta(0))
    DBOS.trigger_schedule("patients").get_result()

    assert "has expired" in slack.click(worksheet, TRIAL).text
    assert not [fact for fact in ("dapagliflozin", "egfr 38", "72 years") if fact in stored()]


def test_stop_ends_a_screening_from_the_form(slack, model):
    model.script(hang())
    slack.command("/clinagent screen")
    slack.surfaces.submit(slack.views[0], description="72F with heart failure")
    wait_for(lambda: model.requests and slack.streams.spinners(), "the work to show")
    slack.streams.press_stop(replace(slack.posts[0], event={"user": ASKER}))
    assert slack.replies_to(slack.posts[0])[-1].text.startswith("Stopped")


def test_a_record_is_screened_only_in_a_direct_message_and_reaches_no_model(slack, model):
    file = slack.files.add("Ysolde_Quillfeather.json", heart_failure_record())
    shared = {"files": [file], "subtype": "file_share"}
    (refusal,) = slack.replies_to(slack.mention("Any trials?", **shared))
    assert "only in a direct message" in refusal.text and "dapagliflozin" not in stored()

    message = slack.dm("", **shared)
    (worksheet,) = slack.replies_to(message)
    assert "female, 72 years old" in worksheet.text and TRIAL in worksheet.text
    assert not [each for each in IDENTIFIERS if each.lower() in stored()]

    model.respond = "I can't say."
    slack.replies_to(slack.dm("What do you think?", thread=message), at_least=2)
    forwarded = slack.say("Look", attachments=[{"message_blocks": worksheet.content["blocks"]}])
    slack.replies_to(slack.mention("And of this?", thread=forwarded))
    (checked,) = slack.replies_to(slack.shortcut(worksheet.content["text"]))
    assert "don't check a patient's worksheet" in checked.text
    told = json.dumps([request.text for request in model.requests]).lower()
    assert told.count("withheld") == 2 and "female" not in told and "dapagliflozin" not in told
