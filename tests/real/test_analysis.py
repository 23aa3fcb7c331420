"""Breakdowns of real records, against counts made straight from the service's replies."""

import math
import re
import statistics
from collections import Counter

import requests

from clinagent.tools import Research
from clinagent.tools.notes import Notes

WORDS = {"FED": "US federal", "OTHER_GOV": "Other government", "INDIV": "Individual"}
SIZES = [0, 49, 99, 499, 999, 4999, math.inf]
SPELLINGS = {
    # NCT03794518 has "dapaglifliozin", a misspelling that is not merged.
    "Dapagliflozin": "dapaglifl?ozin|f[ao]r?xiga",
    "Empagliflozin": "empagl|jardiance",
    "Sacubitril": "sacubitril|entresto|lcz ?696",
    "Spironolactone": "spironolactone|aldactone",
}
PATHS = {
    "status": "statusModule.overallStatus",
    "year": "statusModule.startDateStruct.date",
    "sponsor": "sponsorCollaboratorsModule.leadSponsor.name",
    "sponsor_class": "sponsorCollaboratorsModule.leadSponsor.class",
    "country": "contactsLocationsModule.locations.country",
    "condition": "conditionsModule.conditions",
    "intervention": "armsInterventionsModule.interventions.name",
    "study_type": "designModule.studyType",
    "phase": "designModule.phases",
    "enrollment": "designModule.enrollmentInfo.count",
}


def replies(standin):
    fields = ",".join(["hasResults", *(f"protocolSection.{path}" for path in PATHS.values())])
    params = {"query.cond": '"heart failure"', "pageSize": 1000, "fields": fields}
    while True:
        page = requests.get(f"{standin.ctgov}/studies", params, timeout=60).json()
        yield from page["studies"]
        if "nextPageToken" not in page:
            return
        params["pageToken"] = page["nextPageToken"]


def raw_values(study, by):
    found = [study["protocolSection"]]
    for key in PATHS[by].split("."):
        found = [item[key] for item in found if key in item]
        found = [x for item in found for x in (item if isinstance(item, list) else [item])]
    return found


def plain(name):
    return " ".join(name.casefold().replace("_", " ").replace(",", "").split())


def company(name):
    return re.sub(
        r"(,? (inc|pty|ltd)\.?)+$", "", " ".join(name.casefold().replace('"', "").split())
    )


def labels(study, by):
    values = raw_values(study, by)
    if by == "phase" and values:
        early = "early " * values[0].startswith("EARLY")
        number = "not applicable" if values == ["NA"] else "/".join(code[-1] for code in values)
        return {f"{early}phase {number}"}
    if by == "sponsor":
        return set(map(company, values))
    if by in ("status", "sponsor_class", "study_type"):
        return {plain(WORDS.get(code, code)) for code in values}
    return {" ".join(value[: 4 if by == "year" else None].casefold().split()) for value in values}


def test_breakdowns_of_all_heart_failure_trials_equal_an_independent_count(standin, open_tools):
    studies = list(replies(standin))
    research = Research(open_tools().sources, None, Notes())
    research.call("search_trials", {"condition": "heart failure"})

    def counted(by):
        standin.reset()
        result = research.call("analyze_trials", {"breakdown": by})
        assert len(standin.log()) <= math.ceil(len(studies) / 1000)
        assert result.coverage[0].seen == len(studies) > 1000
        return result

    for by in PATHS.keys() - {"enrollment", "intervention"}:
        held = [labels(study, by) for study in studies]
        expected = Counter(name for names in held for name in names or ["not given"])
        tidy = {"status": plain, "sponsor": company}.get(by, str.casefold)
        result = counted(by)
        rows = {tidy(name): count for name, count, _ in result.tables[0].rows}
        rest = expected.keys() - rows.keys()
        for name, count in rows.items():
            if name.startswith(("any of", "before")):
                assert count == sum(not rest.isdisjoint(names) for names in held), by
            else:
                assert count == expected[name], (by, name)
        if rest and by != "year":
            assert f"any of {len(rest):,} others" in rows
            assert max(map(expected.get, rest)) <= list(rows.values())[14]
        assert not rest or any(name.startswith(("any of", "before")) for name in rows)

    posted = {row[0]: row[1] for row in counted("has_results").tables[0].rows}
    assert posted["Results posted"] == sum(study["hasResults"] for study in studies)

    sizes = [n for study in studies for n in raw_values(study, "enrollment") if n != 99_999_999]
    bands, summary = counted("enrollment").tables
    by_band = Counter(next(top for top in SIZES if size <= top) for size in sizes)
    assert [row[1] for row in bands.rows] == [*map(by_band.get, SIZES), len(studies) - len(sizes)]
    assert [row[1] for row in summary.rows[:3]] == [
        len(sizes),
        sum(sizes),
        statistics.median(sizes),
    ]


def test_the_registrys_own_counts_equal_those_of_the_records(standin, open_tools, monkeypatch):
    research = Research(open_tools().sources, None, Notes())
    research.call("search_trials", {"condition": "heart failure", "started_from": "2021"})
    call = {"breakdown": ["phase", "status", "sponsor_class", "enrollment"]}
    fetched = research.call("analyze_trials", call).tables[:4]
    monkeypatch.setattr("clinagent.analysis.loading.MOST_TRIALS", 10)
    counted = research.call("analyze_trials", call).tables
    assert [table.rows for table in counted] == [table.rows for table in fetched]


def test_drugs_are_counted_under_all_their_spellings(standin, tools):
    studies = list(replies(standin))
    (table,) = tools.broken_down("intervention", condition="heart failure").tables
    given = {row[0]: row[1] for row in table.rows}
    assert not any("placebo" in name.lower() for name in given)
    for drug, spelt in SPELLINGS.items():
        lists = (raw_values(study, "intervention") for study in studies)
        active = ([name for name in names if "placebo" not in name.lower()] for names in lists)
        assert given[drug] == sum(bool(re.search(spelt, str(n), re.I)) for n in active), drug
