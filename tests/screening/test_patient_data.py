"""A patient's facts reach a model only by leave, and last seven days."""

import json
from datetime import timedelta
from pathlib import Path

import pytest

from clinagent import ClinAgent, Upload
from clinagent.state.feedback import Feedback
from tests.fakes.disk import stored
from tests.fakes.fhir import IDENTIFIERS, heart_failure_record
from tests.fakes.model import calls
from tests.fakes.screening import NOTE, Screener

TRIAL = "NCT99000002"
RECORD = Upload("Ysolde_Quillfeather.json", heart_failure_record())
FACTS = ["dapagliflozin", "1913", "72 years", "aged 72", "age 72", "female"]


@pytest.fixture
def screener(model):
    fake = Screener(model)
    fake.reading["place"] = None
    return fake


@pytest.fixture
def a_week_passes(monkeypatch):
    def pass_():
        monkeypatch.setattr("clinagent.state.patient_data.KEPT", timedelta(0))
        monkeypatch.setattr("clinagent.state.retention.HOUR", 0)

    return pass_


def told(*models):
    """All that they were sent, but for their instructions."""
    return "\n".join(request.text for fake in models for request in fake.requests).lower()


def test_a_record_attached_to_a_question_is_screened_and_never_read_as_a_list(agent):
    record = RECORD.data.replace(b"<div>", b"<div>Once in NCT99000001. ")
    Path(RECORD.name).write_bytes(record)
    answer = agent.ask("", files=[RECORD.name])
    assert [each.trial for each in answer.screenings] == [TRIAL]
    Path(RECORD.name).unlink()
    assert not [each for each in IDENTIFIERS if each.lower() in stored()]


def test_a_record_is_screened_against_a_list_beside_it(agent):
    answer = agent.ask("Any near Boston?", files=[RECORD, Upload("ours.txt", b"NCT99000001")])
    assert [each.trial for each in answer.screenings] == ["NCT99000001"]
    assert "near Boston" in answer.text


def test_a_record_that_cannot_be_screened_is_declined_with_the_cause(agent):
    answers = {
        "more than one record file": agent.ask("", files=[RECORD, RECORD]),
        "The file is not valid JSON": agent.ask("", files=[Upload("x.json", RECORD.data[:-9])]),
        "The file is not FHIR": agent.screen(Upload("x.csv", b"NCT99000001")),
        "Attach it as a file": agent.ask(RECORD.data.decode()),
    }
    for cause, answer in answers.items():
        assert (answer.status, answer.text.count("The file ") < 2) == ("declined", True)
        assert cause in answer.text
    assert "quillfeather" not in stored()


def test_a_follow_up_sends_the_model_and_the_reader_none_of_a_files_facts(agent, model, reader):
    agent.screen(RECORD, conversation="c")
    model.script(f"It found 1 trial, which is recruiting [{TRIAL}].")
    agent.ask("How many were found?", "c")
    assert reader.requests and "withheld" in told(model) and TRIAL.lower() in told(model)
    assert not [fact for fact in [*FACTS, "pre-screen:"] if fact in told(model, reader)]


def test_facts_that_were_shared_are_withheld_once_the_setting_is_unset(
    model, screener, monkeypatch
):
    monkeypatch.setenv("CLINAGENT_SHARE_RECORDS", "1")
    with ClinAgent() as agent:
        agent.screen(RECORD, conversation="c")
        model.script("She takes dapagliflozin.")
        agent.ask("What does she take?", "c")
    assert "NT-proBNP: 1913 pg/mL" in screener.judged[0]
    model.requests.clear()
    monkeypatch.delenv("CLINAGENT_SHARE_RECORDS")
    screener.reading = {"same_patient": True, "conditions": []}
    with ClinAgent() as agent:
        assert agent.ask("She also has gout.", "c").screenings
    assert not [fact for fact in FACTS if fact in told(model)]


def test_a_worksheet_expires_with_its_note_its_follow_ups_and_its_feedback(
    agent, model, screener, a_week_passes
):
    model.script("Hello.", "Noted.")
    agent.ask("Good morning, aardvark.", "c")
    agent.ask(NOTE, "c")
    screener.reading["earlier"] = [2]
    worksheet = agent.ask("Any trials for her?", "c")
    model.script("She takes dapagliflozin.")
    follow_up = agent.ask("What does she take?", "c")
    Feedback(agent.store).comment(follow_up, "ben", "up", "Right about dapagliflozin")
    with ClinAgent():
        assert agent.recall(worksheet.id, "c").screenings

    a_week_passes()

    with ClinAgent():
        assert "dapagliflozin" not in stored() and "egfr 38" not in stored()
    assert [turn["question"] for turn in agent.conversations.turns("c")] == [
        "Good morning, aardvark."
    ]
    assert not Feedback(agent.store).all()


def test_a_description_that_came_to_no_worksheet_expires_too(agent, a_week_passes):
    answer = agent.ask("72F, HFpEF, eGFR 38, on dapagliflozin")
    assert answer.status == "declined" and "in the screening form" in answer.notices[-1]
    a_week_passes()
    agent.ask(TRIAL)
    assert "dapagliflozin" not in stored()


def test_so_does_one_that_a_model_answered_as_a_question(agent, model, a_week_passes):
    model.script("Hello.", "Noted.", "She takes dapagliflozin.")
    for question in ("Hello, aardvark.", "72yo F, HFpEF, on dapagliflozin", "What does she take?"):
        assert agent.ask(question, "c").status == "answered"
    a_week_passes()
    agent.ask(TRIAL)
    assert "dapagliflozin" not in stored() and "aardvark" in stored()


def test_nothing_is_traced_to_langsmith(agent, screener, monkeypatch):
    traced = []

    def start_tracer(*arguments, **options):
        traced.append(options)
        raise RuntimeError("No tracer may start.")

    monkeypatch.setattr("langsmith._internal._context._GLOBAL_TRACING_ENABLED", True)
    monkeypatch.setenv("LANGSMITH_ENDPOINT", "http://127.0.0.1:9")
    monkeypatch.setattr("langchain_core.tracers.langchain.LangChainTracer.__init__", start_tracer)
    agent.screen(RECORD, conversation="c", asker="ada")
    assert agent.ask(NOTE, "c", asker="ben").screenings and screener.judged
    agent.forget("ben")
    assert not traced


def test_a_follow_ups_trace_repeats_no_fact(agent, model, screener):
    agent.ask(NOTE, "c")
    search = {"intervention": "dapagliflozin", "purpose": "Trials of her dapagliflozin"}
    model.script(calls(("search_trials", search)), "I found none.")
    (step,) = agent.ask("Is her medicine being studied?", "c").steps
    assert step.tool == "search_trials" and "dapagliflozin" not in str(step)


def test_a_running_agent_erases_what_is_due_before_it_answers(agent, a_week_passes):
    agent.screen(RECORD)
    a_week_passes()
    agent.ask(TRIAL)
    assert "dapagliflozin" not in stored()


def test_forgetting_erases_a_colleagues_follow_up_about_ones_patient(agent, model, screener):
    agent.ask(NOTE, "c", asker="ada")
    model.script("She takes dapagliflozin.")
    agent.ask("What does she take?", "c", asker="ben")
    assert agent.forget("ada") == {"answers": 1}
    assert "dapagliflozin" not in stored()


def test_neither_a_trace_nor_the_feedback_export_holds_a_fact(agent, screener, clinagent):
    worksheet = agent.ask(NOTE)
    Feedback(agent.store).comment(worksheet, "ada", "down", "She stopped dapagliflozin")
    printed = clinagent("feedback", "--json").out
    assert [each["vote"] for each in json.loads(printed)] == ["down"]
    shown = f"{printed} {clinagent('feedback').out} {worksheet.steps}".lower()
    assert not [fact for fact in [*FACTS, "heart failure"] if fact in shown]


def test_the_doctor_says_where_a_description_goes(clinagent, model, monkeypatch):
    monkeypatch.setattr("clinagent.analysis.sandbox.Sandbox.unavailable", lambda _: "no Landlock")
    for name, value in model.environment("gemini:gemini-3.8-flash").items():
        monkeypatch.setenv(name, value)
    model.script("OK")
    report = " ".join(clinagent("doctor").out.split())
    assert "A description goes to gemini:gemini-3.8-flash at 127.0.0.1" in report
    assert "bar its use in clinical practice" in report and "facts go to no model" in report
