"""A message about a patient is treated strictly, and any other is left alone."""

import json
from pathlib import Path

import pytest

from clinagent.privacy import Unsearchable, lexicon, redact
from clinagent.screening.request import Form
from tests.fakes.model import calls
from tests.real.score_redaction import kept_in

MESSAGES = Path(__file__).with_name("messages.jsonl").read_text().splitlines()
UNLISTED = "gout trials for my patient, please, zorvathek"


def test_identifiers_go_and_clinical_words_stay():
    faults = []
    for message in map(json.loads, MESSAGES):
        text = redact(message["text"]).text
        lost = [word for word in message["must_stay"] if word not in text]
        if lost or kept_in(text, message) or redact(text).text != text:
            faults.append(text)
    assert not faults


@pytest.mark.parametrize(
    "question",
    [
        "papers by Milton Packer. Is he still publishing?",
        "Scott Solomon trials with patient-reported outcomes",
        "phase 3 heart failure trials in adults aged 65 or over",
    ],
)
def test_another_question_is_left_alone_and_loads_no_list(question, monkeypatch):
    monkeypatch.delattr(lexicon, "senses")

    assert redact(question) == (question, ())
    assert not Unsearchable.of(question).words


def test_an_acronym_in_mixed_case_is_searched_for_and_a_banner_s_name_goes():
    assert not Unsearchable.of("where could my pt join StarWAY").words
    assert "DONALD" not in redact("my pt MacDONALD, Isla, has gout").text


def test_part_of_a_number_is_not_searched_for_but_a_year_and_a_size_are():
    said = "my patient, card ends 4417, gout since 2019; trials of 1000 or more"
    assert Unsearchable.of(said).found_in(said) == ["4417"]


def test_a_description_for_screening_needs_no_sign_of_a_patient(agent):
    answer = agent.screen("Chidi Okafor gout", form=Form(conditions=["gout"]))

    assert "Okafor" not in answer.model_dump_json()


def test_without_a_model_a_word_in_no_list_is_not_searched_for(agent, registry):
    answer = agent.ask(UNLISTED)

    assert answer.status == "declined"
    assert "I did not search for “zorvathek”" in answer.text
    assert "zorvathek" not in str(registry.requests)


def test_a_model_cannot_search_for_it_even_in_a_later_turn(agent, model, registry, pubmed):
    model.script(
        "Noted.",
        calls(("search_trials", {"text": "Zorvathek gout"})),
        calls(("search_pubmed", {"query": "zorvathek[au]"})),
        calls(("search_trials", {"condition": "gout"})),
        "I found none.",
    )

    agent.ask(UNLISTED, conversation="c")
    answer = agent.ask("go on", conversation="c")

    assert "I did not search for “zorvathek”" in answer.notices[0]
    assert [step.ok for step in answer.steps] == [False, False, True]
    assert "zorvathek" not in f"{registry.requests} {pubmed.requests}".lower()


def test_a_screening_searches_for_no_name_given_as_a_condition(agent, registry):
    form = Form(conditions=["gout", "Zorvathek", "Maria Okafor", "4471902"])

    answer = agent.screen(UNLISTED, form=form)

    sent = str(registry.requests).lower()
    assert "gout" in sent
    assert not [word for word in ("zorvathek", "okafor", "4471902") if word in sent]
    assert "could hold a name" in answer.markdown
