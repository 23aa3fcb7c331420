"""Searches, papers and outages on real records, against selections made from the raw data."""

import gzip
import json
import math
import re
from xml.etree import ElementTree

import pytest

from clinagent import ClinAgent
from clinagent.records.article import parse_article
from clinagent.tools import papers
from tests.fakes.model import calls
from tests.fakes.server import Reply


@pytest.fixture(scope="module")
def protocols(shared):
    with gzip.open(shared / "data/ctgov/studies.jsonl.gz") as lines:
        studies = map(json.loads, lines)
        return [{**study["protocolSection"], "results": study["hasResults"]} for study in studies]


@pytest.fixture
def real(standin, open_tools):
    return open_tools()


def at(value, path, default=None):
    for key in path.split("."):
        value = value.get(key, {})
    return default if value == {} else value


def sites(protocol):
    return at(protocol, "contactsLocationsModule.locations", [])


def has_site(protocol, **allowed):
    return any(
        all(s.get(key) in values for key, values in allowed.items()) for s in sites(protocol)
    )


def is_recruiting(protocol):
    return at(protocol, "statusModule.overallStatus") == "RECRUITING"


def is_open_to(protocol, age):
    def limit(name, default):
        number, _, unit = at(protocol, f"eligibilityModule.{name}", default).partition(" ")
        return float(number) / {"Y": 1, "Mo": 12, "W": 52, "D": 365}.get(
            unit[:1].replace("M", unit[:2]), 8766
        )

    return limit("minimumAge", "0 Years") <= age <= limit("maximumAge", "200 Years")


def miles_from_chicago(site):
    point = site.get("geoPoint", {"lat": 0, "lon": 0})
    return 69.09 * math.hypot(point["lat"] - 41.85, (point["lon"] + 87.65) * 0.745)


SELECTIONS = [
    ({"status": "recruiting"}, is_recruiting),
    ({"phase": "2/3"}, lambda p: {"PHASE2", "PHASE3"} & set(at(p, "designModule.phases", []))),
    ({"study_type": "observational"}, lambda p: at(p, "designModule.studyType") == "OBSERVATIONAL"),
    (
        {"sponsor": "Pfizer"},
        lambda p: "Pfizer" in at(p, "sponsorCollaboratorsModule.leadSponsor.name"),
    ),
    (
        {"collaborator": "Pfizer"},
        lambda p: "Pfizer" in str(at(p, "sponsorCollaboratorsModule.collaborators")),
    ),
    (
        {"sponsor_class": "NIH"},
        lambda p: at(p, "sponsorCollaboratorsModule.leadSponsor.class") == "NIH",
    ),
    (
        {"started_from": 2020, "started_to": "2020-06"},
        lambda p: "2020" <= at(p, "statusModule.startDateStruct.date", "") < "2020-07",
    ),
    (
        {"completed_from": 2030},
        lambda p: at(p, "statusModule.completionDateStruct.date", "") >= "2030",
    ),
    (
        {"primary_completion_to": 2005},
        lambda p: at(p, "statusModule.primaryCompletionDateStruct.date", "9") < "2006",
    ),
    ({"min_enrollment": 5000}, lambda p: at(p, "designModule.enrollmentInfo.count", 0) >= 5000),
    ({"has_results": False}, lambda p: not p["results"]),
    ({"age": 10}, lambda p: is_open_to(p, 10)),
    ({"age": 88}, lambda p: is_open_to(p, 88)),
    ({"age_group": "children"}, lambda p: "CHILD" in at(p, "eligibilityModule.stdAges", [])),
    ({"sex": "women"}, lambda p: at(p, "eligibilityModule.sex") in ("ALL", "FEMALE")),
    ({"place": "Virginia"}, lambda p: has_site(p, state=["Virginia"])),
    ({"place": "Türkiye"}, lambda p: has_site(p, country=["Turkey", "Turkey (Türkiye)"])),
    ({"place": "Rome, Italy"}, lambda p: has_site(p, city=["Rome", "Roma"], country=["Italy"])),
    (
        {"place": "St. Louis MO"},
        lambda p: has_site(p, city=["St Louis", "St. Louis", "Saint Louis"], state=["Missouri"]),
    ),
    (
        {"place": "Boston", "status": "recruiting"},
        lambda p: is_recruiting(p) and has_site(p, city=["Boston"], status=["RECRUITING"]),
    ),
    (
        {"near": "Chicago", "miles": 25},
        lambda p: any(miles_from_chicago(s) <= 25 for s in sites(p)),
    ),
]


@pytest.mark.parametrize(("filters", "holds"), SELECTIONS, ids=[str(f) for f, _ in SELECTIONS])
def test_a_filter_agrees_with_the_raw_records_in_one_short_request(
    real, standin, protocols, filters, holds
):
    expected = {at(p, "identificationModule.nctId") for p in protocols if holds(p)}
    result = real.trials(**filters)
    assert result.coverage[0].total == len(expected) > 0
    assert set(result.retrieved) <= expected
    assert len(result.text) < 3500
    assert real.trials(**filters).text == result.text
    assert len(standin.log()) == 1


def test_recruiting_near_a_city_agrees_with_the_raw_records(real, protocols):
    expected = [
        p
        for p in filter(is_recruiting, protocols)
        if any(s.get("status") == "RECRUITING" and miles_from_chicago(s) <= 50 for s in sites(p))
    ]
    assert real.trials(near="Chicago", status="recruiting").coverage[0].total == len(expected) > 0


def test_ten_hits_stay_under_3500_characters(real):
    for condition in ["heart failure", "lung cancer", "diabetes", "erectile dysfunction"]:
        for page in range(1, 6):
            result = real.trials(condition=condition, page=page)
            assert len(result.retrieved) == 10
            assert len(result.text) < 3500


def test_well_known_names_lead_to_their_trials(real):
    named = {
        "emperor preserved": "NCT03057951",
        "deliver": "NCT03619213",
        "the PARAGON-HF trial": "NCT01920711",
        "topcat": "NCT00094302",
        "keynote006": "NCT01866319",
        "actt-1": "NCT04280705",
        "step-hfpef": "NCT04788511",
    }
    assert {name: real.trials(names=name).retrieved[0] for name in named} == named
    assert "also fits: [NCT00351390]" in real.trials(names="protect").text


def test_200_ids_are_one_request_and_pubmed_is_two_and_repeats_are_none(real, standin, protocols):
    nct_ids = [at(p, "identificationModule.nctId") for p in protocols[:200]]
    for _ in range(2):
        assert real.trials(nct_ids=nct_ids).result_set.total == 200
        assert real.papers(query="heart failure").retrieved
    assert [request["service"] for request in standin.log()] == ["ctgov", "pubmed", "pubmed"]


def test_papers_and_trials_lead_to_each_other(real):
    for nct_id, pmid in [("NCT02887183", "36456072"), ("NCT00351390", "29438982")]:
        assert f"PMID {pmid}" in real.papers(nct_ids=nct_id, limit=15).retrieved
        assert nct_id in real.papers(pmids=pmid).retrieved
        assert nct_id in real.trials(cites_pmid=pmid).retrieved
    assert "PMID 16949478" not in real.papers(nct_ids="NCT02170103").tables[0].sources
    assert "(RETRACTED" in real.papers(pmids="15146069").text


def test_every_article_keeps_its_abstract_and_renders_within_the_limit(shared):
    def letters(text):
        return re.sub(r"[\s^/]", "", text)

    with gzip.open(shared / "data/pubmed/articles.xml.gz") as xml:
        records = list(ElementTree.parse(xml).getroot())
    articles = list(map(parse_article, records))
    assert len(articles) == 3479
    for record, article in zip(records, articles, strict=True):
        assert article.pmid == record.findtext("*/PMID").strip()
        assert article.year
        shown = letters(papers.describe([article], budget=100_000))
        for passage in record.iterfind(".//Abstract/AbstractText"):
            assert letters("".join(passage.itertext())) in shown, article.pmid
    articles.sort(key=lambda article: len(papers.describe([article], 900)))
    for start in range(0, len(articles), 15):
        assert len(papers.describe(articles[start : start + 15], 11_000)) <= 11_000


@pytest.mark.parametrize("name", ["esearch-hits.json", "esearch-three-hits.json"])
def test_a_recorded_pubmed_search_is_read(tools, pubmed, shared, name):
    body = (shared / "data/pubmed/replies" / name).read_text()
    pubmed.canned["recorded"] = Reply(body)
    pubmed.fail("recorded")
    assert tools.papers(query="any").coverage[0].total == int(
        json.loads(body)["esearchresult"]["count"]
    )


def test_recorded_registry_searches_are_read(tools, registry, shared):
    for path in sorted((shared / "data/ctgov/replies").glob("search-*.json")):
        reply = json.loads(path.read_text())
        reply.pop("nextPageToken", None)
        registry.canned["recorded"] = Reply(json.dumps(reply))
        registry.fail("recorded")
        result = tools.trials(text=path.stem, sort="updated")
        assert result.ok, path.name
        assert len(result.retrieved) == min(10, len(reply["studies"]))
        assert len(result.text) < 3500


QUESTIONS = {
    "ctgov": ("ClinicalTrials.gov", "search_trials", {"names": ["DELIVER"]}, "NCT03619213"),
    "pubmed": ("PubMed", "search_pubmed", {"query": "36456072[pmid]"}, "PMID 36456072"),
}
KINDS = ["403", "429", "500", "html200", "hang", "truncated"]


@pytest.mark.parametrize("count", [1, 99], ids=["passing", "lasting"])
@pytest.mark.parametrize(
    ("service", "kind"),
    [*((service, kind) for service in QUESTIONS for kind in KINDS), ("pubmed", "esearch-error")],
)
def test_under_a_fault_the_answer_is_right_or_names_the_service(
    standin, model, no_waits, monkeypatch, service, kind, count
):
    source, tool, arguments, record = QUESTIONS[service]
    if kind == "hang":
        monkeypatch.setenv("CLINAGENT_SOURCE_TIMEOUT", "0.1")
    model.script(calls((tool, arguments)))
    # This model hides the failure, so that only code can report it.
    model.respond = lambda request: (
        f"See [{record}]." if record in request.text else "I found none."
    )
    standin.fault(service, kind, count)
    with ClinAgent() as agent:
        answer = agent.ask("What is known?")
    if count == 1 and kind != "403":
        assert [citation.id for citation in answer.citations] == [record]
    else:
        assert not answer.citations
        assert re.search(
            rf"{source} (blocked|is limiting|failed|sent|did not|could not|reported)",
            answer.markdown,
        )
