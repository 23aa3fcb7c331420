"""With no model: a record's summary, or else a search of the question's words."""

import pytest

from clinagent.tools import TOOLS
from tests.fakes.records import article


@pytest.mark.parametrize(
    ("question", "ids"),
    [
        ("What is nct99000001?", ["NCT99000001"]),
        ("https://clinicaltrials.gov/study/NCT99000001", ["NCT99000001"]),
        ("Summarise PMID 99000001", ["PMID 99000001"]),
        ("PMID 99000003", ["PMID 99000003"]),
        ("PMID 99000001, PMID 99000002", ["PMID 99000001", "PMID 99000002"]),
        ("NCT99000001 or NCT99000002?", ["NCT99000001", "NCT99000002"]),
        ("NCT99000001 and PMID: 99000001", ["NCT99000001", "PMID 99000001"]),
    ],
)
def test_a_named_record_is_summarised_without_advice_meant_for_a_model(
    agent, pubmed, question, ids
):
    pubmed.add(article(99000003, title="A Paper That Names No Trial"))
    answer = agent.ask(question)
    assert answer.status == "answered"
    assert set(ids) <= {cited.id for cited in answer.citations}
    assert not [word for word in (*TOOLS, "[table") if word in answer.markdown.replace("\\", "")]


def test_a_question_is_searched_by_the_words_that_carry_its_meaning(agent):
    answer = agent.ask("Did velatrexin help in heart failure?")
    assert answer.steps[0].arguments == {"text": "velatrexin heart failure"}
    assert "NCT99000001" in {cited.id for cited in answer.citations}


def test_a_question_about_papers_searches_pubmed(agent):
    answer = agent.ask("Any papers on velatrexin?")
    assert (answer.steps[0].tool, answer.status) == ("search_pubmed", "answered")
    assert "PMID 99000001" in {cited.id for cited in answer.citations}


def test_a_mistyped_id_is_explained_and_not_searched_for(agent):
    answer = agent.ask("What is NCT9900001?")
    assert (answer.status, answer.steps) == ("declined", [])
    assert "NCT9900001 is not an NCT ID" in answer.text


@pytest.mark.parametrize("question", ["NCT99000777", "PMID 99000777", "zzyzxumab", "Any trials?"])
def test_finding_nothing_is_declined_and_links_nothing(agent, question):
    answer = agent.ask(question)
    assert (answer.status, answer.citations) == ("declined", [])
    assert "https://" not in answer.text


@pytest.mark.parametrize("question", ["NCT99000001", "velatrexin"])
def test_an_outage_is_a_failure_and_never_no_trials(agent, registry, question):
    registry.fail("500", 99)
    answer = agent.ask(question)
    assert answer.status == "failed"
    assert "HTTP 500" in answer.markdown
