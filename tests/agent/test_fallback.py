"""When the model gives no answer, rules do, and say so."""

import time

import pytest

from clinagent import ClinAgent, Settings, Upload
from clinagent.agent import failures
from tests.fakes.model import calls, empty, error, hang

WHO = "Who sponsors NCT99000001?"
LOOKUP = calls(("search_trials", {"nct_ids": ["NCT99000001"]}))
CITED = "It is completed [NCT99000001]."
QUOTA = error(429, "insufficient_quota")


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (error(500), "HTTP 500"),
        (error(429), "rate limit"),
        (QUOTA, "run out of credit"),
        (error(401), "refused the key"),
        (empty(), "gave no answer"),
        (hang(), "took too long"),
        ("It enrolled 7 people [NCT99000001]. " * 1500, "more than can be checked"),
    ],
    ids=["500", "429", "quota", "key", "nothing", "silence", "too much"],
)
def test_a_lookup_is_answered_whatever_the_model_does(model, fault, reason):
    model.script(LOOKUP)
    model.respond = fault
    with ClinAgent(Settings(model_timeout=0.3 if fault == hang() else 60)) as agent:
        answer = agent.ask(WHO)
    assert (answer.status, answer.model) == ("answered", None)
    assert "Northwind Pharma" in answer.text
    assert [citation.id for citation in answer.citations] == ["NCT99000001"]
    assert answer.notices[0].startswith("Answered by rules") and reason in answer.notices[0]


def test_the_models_calls_stay_in_the_trace_and_nowhere_else(model, agent):
    abandoned = calls(("search_trials", {"condition": "heart failure"}))
    model.script(abandoned, error(400), "Fine.")
    answer = agent.ask(WHO, "c")
    assert answer.steps[0].arguments == {"condition": "heart failure"}
    assert answer.usage.model_calls == 1
    assert answer.search.filters == {"nct_ids": ["NCT99000001"]}
    assert [found.filters for found in answer.coverage] == [""]
    agent.ask("Anything else?", "c")
    request = model.requests[-1]
    assert "Northwind Pharma" in request.messages[1].text
    assert "heart failure" not in request.system


def test_an_attached_list_outlives_the_models_failure(model, agent):
    model.respond = error(500)
    answer = agent.ask("Who sponsors these?", files=[Upload("a.txt", b"NCT99000001 NCT99000002")])
    assert answer.search.total == 2
    assert "HTTP 500" in answer.markdown


def test_when_rules_cannot_answer_either_both_are_said(model, agent):
    model.respond = error(500)
    answer = agent.ask("Write me a poem about the sea")
    assert answer.status == "failed"
    assert "HTTP 500" in answer.text and "could not answer by rules either" in answer.text


@pytest.mark.parametrize(
    ("fault", "pause"), [(error(503), failures.SHORT_PAUSE), (QUOTA, failures.QUOTA_PAUSE)]
)
def test_a_model_that_is_down_is_left_alone_for_a_while(model, agent, monkeypatch, fault, pause):
    model.respond = fault
    agent.ask(WHO)
    tried = len(model.requests)
    with ClinAgent() as another:
        answer = another.ask(WHO)
    assert (answer.status, len(model.requests)) == ("answered", tried)
    assert "will not be asked again for" in answer.notices[0]

    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + pause)
    model.script(LOOKUP, CITED)
    assert agent.ask(WHO).model == "openai:scripted"


def test_another_key_is_tried_at_once(model, agent, monkeypatch):
    model.script(QUOTA, LOOKUP, CITED)
    agent.ask(WHO)
    monkeypatch.setenv("OPENAI_API_KEY", "a-paid-key")
    with ClinAgent() as paid:
        assert paid.ask(WHO).text == CITED


@pytest.mark.parametrize(
    "spec", ["openai:scripted", "gemini:gemini-3.8-flash", "deepseek:deepseek-flash+thinking"]
)
def test_direct_and_model_turns_mix_in_one_thread(model, monkeypatch, spec):
    for name, value in model.environment(spec).items():
        monkeypatch.setenv(name, value)
    model.script(LOOKUP, CITED, LOOKUP, error(400), LOOKUP, CITED)
    questions = ["NCT99000001", "Is it over?", "who sponsors it?", "Are you sure that it is over?"]
    with ClinAgent() as agent:
        answers = [agent.ask(question, "c") for question in questions]
    assert [answer.model for answer in answers] == [None, spec, None, spec]
    assert [answer.status for answer in answers] == ["answered"] * 4
    assert "Northwind Pharma" in answers[2].text


@pytest.mark.parametrize(
    "question", ["nct99000001", "https://clinicaltrials.gov/study/NCT99000001", "PMID 99000001"]
)
def test_a_bare_id_or_link_needs_no_model(model, agent, question):
    answer = agent.ask(question)
    assert (answer.status, answer.notices, model.requests) == ("answered", [], [])


def test_an_oversized_repair_leaves_the_first_draft(model, agent):
    model.script(LOOKUP, f"{CITED} It cured all [NCT99000777].", "Then 7 more. " * 4000)
    assert agent.ask(WHO).text == CITED


def test_a_text_with_too_many_numbers_to_check_gets_a_plain_message(clinagent):
    code, _, err = clinagent("check", "NCT99000001 " + "7 " * 2500)
    assert code == 2
    assert err.startswith("The text has") and err.endswith("Check it in parts.\n")
