"""Local records in the services' place: by choice, and in an outage."""

import json
from typing import get_args

import pytest

from clinagent import ClinAgent
from clinagent.records.vocabulary import DesignFeature
from clinagent.settings import Settings
from clinagent.sources import http, imports
from clinagent.sources.pubmed import PaperQuery
from clinagent.sources.query import TrialQuery
from tests.fakes import corpus

LOCAL_ONLY = "local records only, without synonyms"
QUERIES = [
    {"nct_ids": ["NCT99000002", "NCT99000999", "NCT12"]},
    {"condition": "heart failures"},
    {"condition": "failure heart"},
    {"condition": "lung cancer", "or_conditions": ["heart failure"], "listed_only": True},
    {"intervention": "borvanib", "or_interventions": ["velatrexin"]},
    {"intervention": "velatrexin", "and_interventions": ["placebo"]},
    {"intervention": "xanibs", "class_members": ["borvanib"]},
    *({"designs": [name]} for name in get_args(DesignFeature)),
    {"text": 'velatrexin "heart failure"'},
    {"title": "VELA-HF"},
    {"outcome": "death"},
    {"statuses": ["RECRUITING", "TERMINATED"]},
    {"phases": ["PHASE2"]},
    {"study_type": "OBSERVATIONAL"},
    {"sponsor": "northwind"},
    {"collaborator": "university"},
    {"sponsor_classes": ["OTHER"]},
    {"started_from": "2020-01", "started_to": "2021"},
    {"primary_completion_from": "2024", "completed_to": "2030"},
    {"primary_completion_to": "2023-03", "completed_from": "2023-06-30"},
    {"min_enrollment": 100, "max_enrollment": 1000},
    {"has_results": False},
    *({"age": age} for age in (0.5, 18, 90)),
    {"age_group": "CHILD"},
    {"sex": "MALE"},
    {"place": "Germany"},
    {"place": "Boston, MA", "statuses": ["RECRUITING"]},
    {"near": "Cambridge, MA", "miles": 20},
    {"cites_pmid": ["99000001"]},
]
SORTED_BY = {
    "newest": "start",
    "oldest": "start",
    "largest": "enrollment",
    "smallest": "enrollment",
    "updated": "last_updated",
    "finishing_soonest": "primary_completion",
}


@pytest.fixture
def imported(tools, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "trials").write_text(json.dumps(corpus.studies()))
    (folder / "papers").write_text("".join(corpus.articles()))
    assert not imports.load([folder], tools.sources).bad


@pytest.fixture
def offline(tools, open_tools, monkeypatch):
    monkeypatch.setenv("CLINAGENT_OFFLINE", "1")
    return open_tools()


def test_every_filter_and_sort_agrees_with_the_registry(imported, tools, offline):
    used = {name for filters in QUERIES for name in filters}
    assert used | {"sort", "expansions"} == TrialQuery.model_fields.keys()
    for filters in [*QUERIES, *({"sort": sort} for sort in SORTED_BY)]:
        query = TrialQuery(**filters)
        theirs, ours = (each.sources.registry.search(query, 50) for each in (tools, offline))
        assert ours.total == theirs.total, filters
        assert {t.id: t for t in ours.records} == {t.id: t for t in theirs.records}, filters
        if field := SORTED_BY.get(query.sort):
            orders = [[getattr(t, field) for t in found.records] for found in (ours, theirs)]
            assert orders[0] == orders[1], filters


def test_paper_searches_agree_with_pubmed(imported, tools, offline):
    for query in [
        PaperQuery("velatrexin"),
        PaperQuery("(borvanib OR velatrexin) NOT failure[ti]"),
        PaperQuery('"heart failure"[tiab] okafor[au]'),
        PaperQuery("NCT99000001[si] OR NCT99000001[tiab]"),
        PaperQuery("velatrexin", types=["randomized controlled trial"]),
        PaperQuery("velatrexin", published_from="2024", sort="newest"),
    ]:
        theirs, ours = (each.sources.pubmed.search(query, 20) for each in (tools, offline))
        assert (ours.total, set(ours.pmids)) == (theirs.total, set(theirs.pmids)), query


def test_what_is_typed_is_never_query_syntax(imported, offline):
    def total(**filters):
        return offline.trials(**filters).coverage[0].total

    assert total(condition='heart" (failure*') == total(condition="heart failure") > 0
    for text in ['zzz" OR "heart', "zzz OR heart", "title: heart", "NEAR(heart failure)", "hear*"]:
        assert total(condition=text) == total(text=text) == total(place=text) == 0
    for text in ["{title}: zzz", "zzz -velatrexin ^x", "zzz'; --", "zzz\0", "zzz OR"]:
        assert offline.papers(query=text).coverage[0].total == 0
    assert "nest so deeply" in offline.papers(query="(" * 200 + "x" + ")" * 200).text


def test_offline_nothing_is_requested(imported, offline, registry, pubmed):
    results = [
        offline.trials(names="VELA-HF", sections="results"),
        offline.trials(condition="scurvy", phases="3"),
        offline.papers(query="borvanib"),
        offline.papers(pmids="99000001"),
        offline.papers(nct_ids="NCT99000001"),
    ]
    for result in results:
        assert result.ok
        assert any(LOCAL_ONLY in found.caveat for found in result.coverage)
    assert "PMID 99000001" in results[-1].retrieved
    with ClinAgent() as agent:
        answer = agent.ask("NCT99000001 and PMID 99000001")
        assert LOCAL_ONLY in answer.markdown
        assert b"NCT99000001" in agent.export(answer, "csv").data
        assert b"99000001" in agent.export(answer, "ris").data
        for question in ("what is the ZORBLAX trial", "how many recruiting scurvy trials"):
            assert LOCAL_ONLY in agent.ask(question).markdown
    assert not registry.requests + pubmed.requests


def test_offline_only_a_model_on_this_machine_is_used():
    def choice(url):
        return Settings(offline=True, model="openai:m", model_url=url).model_choice

    assert choice("https://models.example/v1") is None
    assert choice("http://localhost:11434/v1").id == "m"


@pytest.mark.parametrize("most", [2, 10_000], ids=["counted by bucket", "loaded"])
def test_breakdowns_agree_with_the_registry(imported, tools, offline, monkeypatch, most):
    monkeypatch.setattr("clinagent.analysis.loading.MOST_TRIALS", most)
    for by in ["phase", "status", "year", "sponsor_class", "enrollment", "has_results"]:
        theirs, ours = (each.broken_down(by, started_from="1990") for each in (tools, offline))
        assert ours.tables[0].rows == theirs.tables[0].rows
        assert LOCAL_ONLY in ours.coverage[0].caveat


def test_fetched_records_are_searched_too(tools, offline):
    assert offline.trials(condition="lung cancer").retrieved == []
    trials, papers = tools.trials(condition="lung cancer"), tools.papers(query="borvanib")
    assert set(offline.trials(text="lung").retrieved) == set(trials.retrieved)
    assert offline.papers(query="borvanib[tiab]").retrieved == papers.retrieved
    harms = offline.trials(nct_ids=trials.retrieved[0], sections="adverse_events")
    assert not harms.ok
    assert "Saved only in part" in harms.text


def test_an_id_that_is_not_held_is_not_said_not_to_exist(imported, offline):
    for result in [
        offline.trials(nct_ids="NCT99000999"),
        offline.trials(nct_ids=["NCT99000001", "NCT99000999"]),
        offline.papers(pmids="99000999"),
    ]:
        assert "99000999 is not among the local records" in result.text
        assert "no record" not in result.text


@pytest.mark.parametrize("fault", ["down", "hang", "500"])
def test_an_outage_is_waited_for_once(imported, open_tools, registry, pubmed, monkeypatch, fault):
    monkeypatch.setattr(http, "REST", 30)
    monkeypatch.setenv("CLINAGENT_SOURCE_TIMEOUT", "0.1")
    tools = open_tools()
    registry.fail(fault, 99)
    pubmed.fail(fault, 99)
    for result in [tools.trials(condition="lung cancer"), tools.papers(query="borvanib")]:
        assert result.retrieved
        assert LOCAL_ONLY in result.coverage[0].caveat
    sent = len(registry.requests)
    assert tools.trials(names="VELA-HF", sections="results").tables
    assert len(registry.requests) == sent
    for word in ("scurvy", "rickets"):
        for nothing in [tools.trials(condition=word), tools.papers(query=word)]:
            assert not nothing.ok
            assert nothing.coverage[0].total is None
    # With nothing local, a service that may only be slow gets one longer wait.
    assert len(registry.requests) == sent + (fault == "hang")
