"""When a service fails: retries, saved records, and never "no results"."""

import logging
import threading
import time
from types import SimpleNamespace

import pytest

from clinagent.sources import cache
from tests.fakes.server import Reply, html_reply

KEY = "fake-ncbi-key-7d2e"
PASSING = ["429", "500", "html200", "truncated", "down"]


@pytest.fixture
def age_the_cache(monkeypatch):
    later = SimpleNamespace(time=lambda: time.time() + cache.LIFETIME + 1)
    return lambda: monkeypatch.setattr(cache, "time", later)


def assert_names_the_failure(result, source):
    assert not result.ok
    assert result.text.startswith(f"Error: {source}")
    assert [(found.source, found.total) for found in result.coverage] == [(source, None)]


@pytest.mark.parametrize("kind", PASSING)
def test_a_passing_fault_is_retried(tools, registry, pubmed, kind):
    registry.fail(kind, 2)
    pubmed.fail(kind, 2)
    assert tools.trials(condition="lung cancer").coverage[0].total == 2
    assert tools.papers(query="borvanib").coverage[0].total == 1


@pytest.mark.parametrize("kind", [*PASSING, "403"])
def test_a_lasting_fault_names_the_service(tools, registry, pubmed, kind):
    registry.fail(kind, 99)
    pubmed.fail(kind, 99)
    assert_names_the_failure(tools.trials(condition="lung cancer"), "ClinicalTrials.gov")
    assert len(registry.requests) == (1 if kind == "403" else 3)
    assert_names_the_failure(tools.trials(names="VELA-HF"), "ClinicalTrials.gov")
    assert_names_the_failure(tools.trials(nct_ids="NCT99000001"), "ClinicalTrials.gov")
    assert_names_the_failure(tools.papers(query="borvanib"), "PubMed")


@pytest.mark.parametrize(
    "body",
    [
        '{"esearchresult":{"ERROR":"Backend\nfailed","count":"0","idlist":[]}}',
        '{"error":"API rate limit exceeded"}',
        '<?xml version="1.0" ?>',
        "<eFetchResult><ERROR>Failed</ERROR></eFetchResult>",
        "<PubmedArticleSet><ERROR>Failed</ERROR></PubmedArticleSet>",
    ],
)
def test_an_error_inside_a_200_is_not_zero_hits(tools, pubmed, body):
    pubmed.canned["error"] = Reply(body)
    pubmed.fail("error", 99)
    assert_names_the_failure(tools.papers(query="borvanib"), "PubMed")
    assert_names_the_failure(tools.papers(pmids="99000001"), "PubMed")


def test_a_hang_is_given_up_on(open_tools, registry, monkeypatch):
    monkeypatch.setenv("CLINAGENT_SOURCE_TIMEOUT", "0.1")
    registry.fail("hang", 2)
    assert "did not answer in time" in open_tools().trials(condition="lung cancer").text


def test_a_slow_registry_is_waited_for_when_nothing_is_local(open_tools, registry, monkeypatch):
    monkeypatch.setenv("CLINAGENT_SOURCE_TIMEOUT", "0.25")
    respond = registry.respond

    def slowly(request):
        threading.Event().wait(0.35)
        return respond(request)

    monkeypatch.setattr(registry, "respond", slowly)
    result = open_tools().trials(condition="lung cancer")
    assert result.retrieved
    assert not result.coverage[0].caveat


def test_with_nothing_local_the_wait_is_five_times_as_long(open_tools, registry, monkeypatch):
    monkeypatch.setenv("CLINAGENT_SOURCE_TIMEOUT", "0.5")
    registry.latency = 2.05
    assert open_tools().trials(condition="lung cancer").retrieved


def test_a_trickle_is_given_up_on_and_hung_up_on(open_tools, registry, pubmed, monkeypatch):
    monkeypatch.setenv("CLINAGENT_SOURCE_TIMEOUT", "0.1")
    tools = open_tools()
    registry.fail("trickle", 2)
    pubmed.fail("trickle", 2)
    assert "did not answer in time" in tools.trials(condition="lung cancer").text
    assert "did not answer in time" in tools.papers(query="borvanib").text
    assert all(request.hung_up.wait(5) for request in registry.requests + pubmed.requests)


@pytest.mark.parametrize("fault", ["hang", "trickle", "429"])
def test_stop_ends_the_wait_for_a_reply_or_a_retry(agent, registry, fault):
    registry.canned["429"] = Reply("", 429, headers={"Retry-After": "5"})
    registry.fail(fault)
    answer = agent.ask("NCT99000001", cancelled=lambda: bool(registry.requests))
    assert answer.text.startswith("Stopped")
    assert len(registry.requests) == 1
    assert "Northwind" in agent.ask("NCT99000001").markdown


@pytest.mark.parametrize("kind", ["efetch-timeout", "efetch-gateway"])
def test_pubmeds_own_failure_in_a_400_is_an_outage(tools, pubmed, age_the_cache, kind):
    pubmed.fail(kind, 2)
    assert "PMID 99000001" in tools.papers(pmids="99000001").retrieved
    age_the_cache()
    pubmed.fail(kind, 99)
    saved, unsaved = tools.papers(pmids="99000001"), tools.papers(pmids="99000002")
    assert "PMID 99000001" in saved.retrieved
    assert_names_the_failure(unsaved, "PubMed")
    assert "<" not in saved.text + unsaved.text


def test_an_id_that_cannot_be_a_pmid_is_missing_and_no_outage(tools, pubmed):
    assert tools.sources.pubmed.lookup(["0"]).missing == ["0"]
    assert len(pubmed.requests) == 1


def test_a_refusal_is_shown_without_its_markup(tools, registry, pubmed):
    registry.canned["400"] = html_reply(400, "Bad Request")
    pubmed.canned["400"] = Reply("<eFetchResult><ERROR>Invalid id</ERROR></eFetchResult>", 400)
    registry.fail("400")
    pubmed.fail("400")
    assert "refused the request (HTTP 400)." in tools.trials(condition="gout").text
    assert "refused the request: Invalid id." in tools.papers(pmids="99000001").text


def test_an_unknown_id_is_unknown_as_of_a_date(tools):
    assert tools.trials(nct_ids="NCT99000999").coverage[0].as_of


def test_the_wait_that_a_service_asks_for_is_kept(tools, pubmed, no_waits):
    pubmed.fail("429")
    assert tools.papers(query="borvanib").ok
    assert no_waits == [2]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("trials", {"condition": "lung cancer"}),
        ("trials", {"nct_ids": "NCT99000001"}),
        ("papers", {"query": "borvanib"}),
        ("papers", {"pmids": "99000001"}),
        ("papers", {"nct_ids": "NCT99000001"}),
    ],
)
def test_old_records_stand_in_with_their_age_until_the_service_is_back(
    tools, registry, pubmed, age_the_cache, tool, arguments
):
    call = getattr(tools, tool)
    fresh = call(**arguments)
    age_the_cache()
    registry.fail("down")
    pubmed.fail("down")
    saved = call(**arguments)
    assert saved.retrieved == fresh.retrieved
    assert "records saved on" in saved.text
    assert any("records saved on" in found.caveat for found in saved.coverage)
    registry.recover()
    pubmed.recover()
    assert call(**arguments).text == fresh.text


def test_a_trial_that_could_not_be_fetched_is_not_called_unknown(tools, registry):
    tools.trials(nct_ids="NCT99000001")
    registry.fail("down")
    text = tools.trials(nct_ids=["NCT99000001", "NCT99000002"]).text
    assert "NCT99000002 is not among the local records" in text
    assert "has no record" not in text


@pytest.mark.parametrize(
    ("down", "name"), [("pubmed", "PubMed"), ("registry", "ClinicalTrials.gov")]
)
def test_a_trials_papers_come_from_the_service_that_works(tools, request, down, name):
    request.getfixturevalue(down).fail("down")
    result = tools.papers(nct_ids="NCT99000001")
    assert "PMID 99000001" in result.retrieved
    assert result.text.startswith(f"{name} could not be reached.")
    assert_names_the_failure(tools.papers(nct_ids="NCT99000003"), name)


def test_the_key_is_sent_and_is_in_no_error_or_log(open_tools, pubmed, monkeypatch, caplog):
    monkeypatch.setenv("NCBI_API_KEY", KEY)
    caplog.set_level(logging.DEBUG)
    tools = open_tools()
    pubmed.canned["400"] = Reply(f'{{"error":"API key invalid","api-key":"{KEY}"}}', 400)
    for kind in ["400", "403", *PASSING]:
        pubmed.recover()
        pubmed.fail(kind, 99)
        result = tools.papers(query="borvanib")
        assert not result.ok
        assert KEY not in repr(result) + caplog.text
    assert {request.params["api_key"] for request in pubmed.requests} == {KEY}
