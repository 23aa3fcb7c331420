"""The fakes are as strict as the services, or other tests would pass for nothing."""

import pytest
import requests

from tests.fakes.loopback import LoopbackGuard
from tests.fakes.records import study


def studies(registry, params):
    return requests.get(f"{registry.url}/studies", params, timeout=5)


def numbers(reply):
    modules = (item["protocolSection"]["identificationModule"] for item in reply.json()["studies"])
    return [int(module["nctId"][-2:]) for module in modules]


@pytest.mark.parametrize(
    "params",
    [
        {"filter.phase": "PHASE3"},
        {"filter.overallStatus": "OPEN"},
        {"filter.ids": "NCT99000001,NCT00000000"},
        {"query.intr": "[18F]velatrexin"},
        {"query.cond": "(heart failure"},
        {"filter.advanced": "AREA[Colour]red"},
        {"filter.advanced": "AREA[StartDate]RANGE[soon,MAX]"},
        {"fields": "protocolSection.hasResults"},
        {"sort": "BriefTitle"},
        {"pageToken": "from-another-search"},
    ],
)
def test_the_registry_refuses_what_the_real_one_refuses(registry, params):
    assert studies(registry, params).status_code == 400


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ('"heart failure" AND NOT AREA[Phase](PHASE1 OR PHASE2)', [1, 3]),
        ("AREA[HasResults]true OR AREA[LeadSponsorClass]OTHER", [1, 2]),
        ("AREA[StartDate]RANGE[2024-01-01,MAX]", [2, 4]),
        ("AREA[MaximumAge]RANGE[40 years,MAX]", [2]),
        ("AREA[MaximumAge]MISSING", [1, 3, 4, 5]),
        ("AREA[LocationCity]Boston AND AREA[LocationCountry]Germany", [1]),
        ("SEARCH[Location](AREA[LocationCity]Boston AND AREA[LocationCountry]Germany)", []),
        ("AREA[LocationGeoPoint]DISTANCE[42.0,-71.0,50mi]", [1, 2]),
    ],
)
def test_the_registry_understands_essie(registry, expression, expected):
    assert sorted(numbers(studies(registry, {"filter.advanced": expression}))) == expected


@pytest.mark.parametrize(
    "inside", ["AREA[LocationGeoPoint]DISTANCE[42.0,-71.0,50mi]", "AREA[LocationStatus]MISSING"]
)
def test_the_registry_limits_what_one_site_can_be_asked(registry, inside):
    assert studies(registry, {"filter.advanced": f"SEARCH[Location]({inside})"}).status_code == 400


def test_a_full_last_page_carries_a_token_and_only_the_first_has_the_total(registry):
    params = {"pageSize": 5, "countTotal": "true", "sort": "EnrollmentCount:desc"}
    first = studies(registry, params)
    last = studies(registry, params | {"pageToken": first.json()["nextPageToken"]})
    assert (numbers(first), first.json()["totalCount"]) == ([1, 4, 2, 3, 5], 5)
    assert last.json() == {"studies": []}


def test_an_alias_finds_its_study_with_only_the_fields_asked_for(registry):
    registry.add(study("NCT99000006", aliases=["NCT99000007"]))
    reply = studies(registry, {"filter.ids": "NCT99000007", "fields": "NCTId,hasResults"})
    assert reply.json()["studies"] == [
        {"protocolSection": {"identificationModule": {"nctId": "NCT99000006"}}, "hasResults": False}
    ]


def test_pubmed_drops_an_unknown_word_and_fetches_in_pmid_order(pubmed):
    form = {"db": "pubmed", "retmode": "json", "term": "zzz (borvanib OR NCT99000001[si])"}
    found = requests.post(f"{pubmed.url}/esearch.fcgi", form, timeout=5).json()["esearchresult"]
    assert found["idlist"] == ["99000002", "99000001"]
    assert found["errorlist"]["phrasesnotfound"] == ["zzz"]
    params = {"db": "pubmed", "retmode": "xml", "id": "99000002,7,99000001"}
    xml = requests.get(f"{pubmed.url}/efetch.fcgi", params, timeout=5).text
    assert xml.index("99000001") < xml.index("99000002")


@pytest.mark.parametrize("kind", ["403", "429", "500", "html200", "truncated", "hang", "down"])
def test_a_fault_lasts_as_long_as_asked(registry, kind):
    registry.fail(kind, 1)
    with pytest.raises(requests.RequestException):
        requests.get(f"{registry.url}/version", timeout=0.05 if kind == "hang" else 5).json()
    assert studies(registry, {}).ok


def test_the_guard_refuses_and_remembers_another_host():
    guard = LoopbackGuard()
    guard.audit("socket.connect", (None, ("127.0.0.1", 80)))
    with pytest.raises(ConnectionRefusedError):
        guard.audit("socket.getaddrinfo", ("elsewhere.invalid", 443))
    assert guard.refused == ["elsewhere.invalid"]
