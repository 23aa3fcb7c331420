"""The designer's breakdowns of real records, against counts made straight from their JSON."""

import calendar
import gzip
import html
import json
import math
import re
import statistics
from collections import Counter, defaultdict
from contextlib import closing
from datetime import date
from xml.etree import ElementTree

import pytest
import requests

from clinagent.records.names.organisations import merged_people, merged_sites, merged_sponsors
from clinagent.records.text import line
from clinagent.records.trial import Official, Site
from clinagent.settings import Settings
from clinagent.sources import Sources, imports
from clinagent.tools import Research
from clinagent.tools.notes import Notes

STOPPED = {"TERMINATED", "WITHDRAWN", "SUSPENDED"}
EVERY = ["site", "investigator", "primary_outcome", "why_stopped", "enrollment_rate", "reporting"]


@pytest.fixture(scope="module", params=["heart failure", "erectile dysfunction"])
def condition(request):
    return request.param


@pytest.fixture(scope="module")
def studies(standin, condition):
    params, found = {"query.cond": f'"{condition}"', "pageSize": 1000}, {}
    while True:
        page = requests.get(f"{standin.ctgov}/studies", params, timeout=60).json()
        found |= {at(study, "identification")["nctId"]: study for study in page["studies"]}
        if "nextPageToken" not in page:
            return found
        params["pageToken"] = page["nextPageToken"]


@pytest.fixture
def research(standin, open_tools, condition, shared_sandbox):
    research = Research(open_tools().sources, shared_sandbox, Notes())
    research.call("search_trials", {"condition": condition})
    return research


@pytest.fixture
def analyse(standin, research, studies):
    def run(by, **arguments):
        standin.reset()
        result = research.call("analyze_trials", {"breakdown": by, **arguments})
        asked = [entry for entry in standin.log() if entry["service"] == "ctgov"]
        assert len(asked) <= math.ceil(len(studies) / 1000)
        assert result.coverage[0].seen == len(studies) > 500
        assert "Cut short" not in result.text
        return result

    return run


def at(study, module):
    return study["protocolSection"].get(f"{module}Module", {})


def status(study):
    return at(study, "status")["overallStatus"]


def letters(text):
    return re.sub(r"\W", "", html.unescape(text or "").casefold().replace("saint", "st"))


def test_each_site_has_the_trials_that_list_one_of_its_spellings(analyse, studies):
    listing, recruiting = defaultdict(set), defaultdict(set)
    for nct_id, study in studies.items():
        for place in at(study, "contactsLocations").get("locations", []):
            key = line(place.get("facility")), letters(place.get("city"))
            listing[key].add(nct_id)
            if place.get("status") == status(study) == "RECRUITING":
                recruiting[key].add(nct_id)
    shown, every = analyse("site").tables[0].in_full
    for name, place, trials, now, registered, ids in every.rows[:40]:
        keys = [(each, letters(place.split(",")[0])) for each in registered.split(" | ")]
        expected = set().union(*(listing[key] for key in keys))
        assert (trials, set(ids.split(" | "))) == (len(expected), expected), name
        assert now == len(set().union(*(recruiting[key] for key in keys))), name
    # Whatever outranks the table's last row, and is not in it, has no name.
    ranked = {name for row in every.rows[: len(shown.rows)] for name in row[4].split(" | ")}
    above = {name for (name, _), ids in listing.items() if len(ids) > shown.rows[-1][2]}
    assert all(re.search("^$|Site|Local Inst|For additional", name) for name in above - ranked)
    assert not [row for row in every.rows if re.fullmatch(r"\w+ (Investig\w+ )?Site", row[0])]


def test_each_investigator_has_the_trials_that_name_them(analyse, studies):
    naming = defaultdict(set)
    for nct_id, study in studies.items():
        for person in at(study, "contactsLocations").get("overallOfficials", []):
            if person.get("role") != "STUDY_DIRECTOR":
                name = re.sub(r"^Dr\.? ", "", person["name"]).split(",")[0]
                where = re.sub("(?i)^the ", "", person.get("affiliation", ""))
                naming[letters(name), letters(where)].add(nct_id)
    rows = analyse("investigator").tables[0].rows
    assert [row[2] for row in rows] == sorted(map(len, naming.values()), reverse=True)[: len(rows)]
    for name, where, trials, now in rows:
        key = next(k for k in naming if k[0] == letters(name) and len(naming[k]) == trials)
        assert letters(where.removeprefix("The "))[:20] == key[1][:20]
        assert now == sum(status(studies[nct_id]) == "RECRUITING" for nct_id in naming[key])


def test_every_primary_endpoint_is_counted_once_in_a_group_of_its_like(analyse, studies):
    registered = [
        (nct_id, line(outcome["measure"]), line(outcome.get("timeFrame")))
        for nct_id, study in studies.items()
        for outcome in at(study, "outcomes").get("primaryOutcomes", [])
    ]
    shown, every = analyse("primary_outcome").tables[0].in_full
    assert Counter(tuple(row[1:]) for row in every.rows) == Counter(registered)
    names = list(dict.fromkeys(row[0] for row in every.rows))
    for name, (_, trials, _) in zip(names[:8], shown.rows, strict=False):
        spellings = {row[2].casefold() for row in every.rows if row[0] == name}
        assert trials == len({i for i, measure, _ in registered if measure.casefold() in spellings})
    assert shown.rows[-1][:2] == ["Not given", len(studies.keys() - {r[0] for r in registered})]


def test_reasons_put_into_a_group_add_up_to_the_trials_that_give_them(analyse, studies):
    reasons = [at(s, "status").get("whyStopped") for s in studies.values() if status(s) in STOPPED]
    every = analyse("why_stopped").tables[0].in_full[1]
    assert sorted(row[2] for row in every.rows) == sorted(map(line, filter(None, reasons)))
    slow = re.compile("recruit|enrol|accru", re.IGNORECASE)
    rows = enumerate(dict.fromkeys(row[0] for row in every.rows), 1)
    group = "Recruitment: " + " ".join(str(number) for number, name in rows if slow.search(name))
    expected = Counter(bool(slow.search(reason)) if reason else None for reason in reasons)
    assert [row[:2] for row in analyse("why_stopped", groups=[group]).tables[0].rows] == [
        ["Recruitment", expected[True]],
        ["Has a wording in no group", expected[False]],
        ["Not given", expected[None]],
    ]


def day(text, last=False):
    year, month, *given = map(int, text.split("-"))
    return date(year, month, *given or [calendar.monthrange(year, month)[1] if last else 1])


def test_enrolment_rates_equal_those_worked_out_from_the_records(analyse, studies):
    rates = []
    for study in studies.values():
        people = at(study, "design").get("enrollmentInfo", {})
        start = at(study, "status").get("startDateStruct", {"type": "ESTIMATED"})
        end = at(study, "status").get("primaryCompletionDateStruct", {})
        sites = len(at(study, "contactsLocations").get("locations", []))
        if people.get("type") == end.get("type") == "ACTUAL" and start.get("type") != "ESTIMATED":
            months = (day(end["date"]) - day(start["date"])).days / 30.4375
            if people["count"] and sites and months >= 1:
                rates.append(people["count"] / sites / months)
    (table,) = analyse("enrollment_rate").tables
    lower, median, upper = (f"{q:.2g}" for q in statistics.quantiles(rates, method="inclusive"))
    assert table.text_rows[0] == ["All", str(len(rates)), median, f"{lower} to {upper}"]
    left_out = map(int, re.findall(r"(\d+) with", table.note))
    assert sum(left_out) == len(studies) - len(rates)


def test_reporting_equals_what_the_records_and_the_papers_hold(analyse, studies, shared, standin):
    with gzip.open(shared / "data/pubmed/articles.xml.gz") as file:
        papers = ElementTree.parse(file).getroot()
    tags = ("AccessionNumber", "AbstractText", "ArticleTitle")
    texts = ("".join(element.itertext()) for tag in tags for element in papers.iter(tag))
    in_pubmed = set(re.findall(r"NCT\d{8}", " ".join(texts)))
    expected = Counter()
    for nct_id, study in studies.items():
        end = at(study, "status").get("primaryCompletionDateStruct", {}).get("date")
        as_of = day(study["derivedSection"]["miscInfoModule"]["versionHolder"])
        if status(study) == "COMPLETED" and end and (as_of - day(end, last=True)).days > 365:
            kinds = {each.get("type") for each in at(study, "references").get("references", [])}
            is_linked = nct_id in in_pubmed or kinds & {"RESULT", "DERIVED"}
            expected[0 if study["hasResults"] else 1 if is_linked else 2] += 1
    table = analyse("reporting").tables[0]
    assert [row[1] for row in table.rows] == [expected[0], expected[1], expected[2]]
    searches = [entry for entry in standin.log() if "esearch" in entry["path"]]
    assert 0 < len(searches) <= math.ceil((expected[1] + expected[2]) / 100)


def test_the_frames_agree_with_the_breakdowns(analyse, research):
    codes = {
        "site": "sites.groupby('site').nct_id.nunique().max()",
        "investigator": "investigators.groupby(['name', 'affiliation']).nct_id.nunique().max()",
        "primary_outcome": "primary_outcomes.groupby('group').nct_id.nunique().max()",
        "enrollment_rate": "len(enrollment_rates)",
        "reporting": "(reporting.state == 'RESULTS_POSTED').sum()",
    }
    for by, code in codes.items():
        (table, *_) = analyse(by).tables
        computed = research.call("analyze_trials", {"code": code}).computed
        assert int(computed) == table.rows[0][table.columns.index("Trials")], by


def test_imported_records_give_the_same_tables(analyse, studies, condition, tmp_path):
    file = tmp_path / "studies.jsonl"
    file.write_text("\n".join(map(json.dumps, studies.values())))
    with closing(Sources(Settings(offline=True, data_dir=tmp_path / "offline"))) as sources:
        imports.load([file], sources)
        research = Research(sources, None, Notes())
        research.call("search_trials", {"condition": condition})
        local = {by: research.call("analyze_trials", {"breakdown": by}).tables[0] for by in EVERY}
    assert local.pop("reporting").rows[-1][0] == "None posted; PubMed not checked"
    for by, table in local.items():
        assert table.rows == analyse(by).tables[0].rows, by


def merged(sample):
    names = sample["spellings"]
    if sample["kind"] == "sponsor":
        return set(merged_sponsors(names).values())
    if sample["kind"] == "person":
        people = [Official(name, "", "Imaginary University") for name in names]
        return set(map(merged_people(people).get, people))
    sites = [Site(name, sample["city"], "", "", "", "", None, ()) for name in names]
    return set(map(merged_sites(sites), sites))


def test_the_sampled_spellings_merge(shared):
    samples = map(json.loads, (shared / "data/names/merges.jsonl").read_text().splitlines())
    names = {sample["spellings"][0]: merged(sample) for sample in samples}
    assert len(names) == 60
    assert {name: found for name, found in names.items() if len(found) > 1 or None in found} == {}


@pytest.mark.parametrize(
    "names",
    [
        ["University of Southern California", "University of California, Los Angeles"],
        ["Merck KGaA", "Merck & Co., Inc."],
        ["City Hospital 8", "City Hospital 9"],
        ["University", "University of Chicago"],
    ],
)
def test_names_that_only_look_alike_stay_apart(names):
    assert len(merged({"kind": "sponsor", "spellings": names})) == 2
    assert len(merged({"kind": "site", "city": "Chicago", "spellings": names})) == 2
