"""Searching the registry: filters, ranking, places, names and forgiving arguments."""

from datetime import date

import pytest

from tests.fakes.corpus import BOSTON
from tests.fakes.records import intervention, site, study


def numbers(result):
    """The trials shown, in order, by the ends of their ids."""
    assert result.ok, result.text
    return [int(nct_id[-4:]) for nct_id in result.retrieved]


def replace_all(registry, *studies):
    registry.clear()
    registry.add(*(study(f"NCT99{n:06}", **fields) for n, fields in enumerate(studies, 1)))


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"condition": "heart failure", "or_conditions": ["lung cancer"]}, [1, 2, 3, 4, 5]),
        ({"intervention": "velatrexin", "and_interventions": ["placebo"]}, [1]),
        ({"text": "hospital people"}, [1]),
        ({"title": "dose finding"}, [5]),
        ({"outcome": "overall survival"}, [4]),
        ({"sponsor": "Northwind"}, [1, 3]),
        ({"collaborator": "Northwind"}, [2]),
        ({"sponsor_class": "academic"}, [2]),
        ({"started_from": 2021, "started_to": "2024-9"}, [3, 4]),
        ({"completed_to": "2022"}, [3]),
        ({"has_results": True}, [1]),
        ({"min_enrollment": 180, "max_enrollment": 620}, [2, 4]),
        ({"age": 90}, [1, 3, 4, 5]),
        ({"cites_pmid": "PMID 99000002"}, [5]),
        ({"phase": "II"}, [2, 5]),
        ({"phases": [2.0]}, [2, 5]),
        ({"cites_pmid": [99000002.0]}, [5]),
        ({"phases": "Phase 1-3", "condition": "heart failure"}, [1, 2, 3]),
        ({"status": "stopped, open", "sex": "women", "title": None, "text": []}, [2, 3, 4]),
        ({"near": "Worcester MA", "miles": 60}, [1, 2]),
        ({"near": "Worcester, MA", "miles": 20}, []),
        ({"text": "NCT99000001 NCT99000002", "status": "recruiting"}, [2]),
        ({"nct_ids": "NCT99000001", "title": "nct99000002", "status": "recruiting"}, [2]),
    ],
)
def test_each_filter_selects_its_trials(tools, filters, expected):
    assert sorted(numbers(tools.trials(**filters))) == expected


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({}, "at least one filter"),
        ({"conditon": "asthma"}, "try: condition"),
        ({"condition": "()"}, "should hold a word"),
        ({"condition": "a" * 301}, "at most 300"),
        ({"phase": "7"}, "PHASE4"),
        ({"started_from": "2024-02-30"}, "started_from"),
        ({"started_from": "2024", "started_to": "2023"}, "is after"),
        ({"near": "Nowhereville"}, "not a known city"),
        ({"near": "London, Ontario"}, "its country"),
        ({"nct_ids": [f"NCT99{n:06}" for n in range(201)]}, "at most 200"),
    ],
)
def test_a_wrong_argument_is_explained_and_nothing_is_sent(tools, registry, arguments, advice):
    result = tools.trials(**arguments)
    assert not result.ok
    assert advice in result.text
    assert not registry.requests


@pytest.mark.parametrize("field", ["condition", "intervention", "text", "title", "place"])
def test_no_words_escape_the_other_filters(tools, field):
    for words in ["lung OR heart", 'x" OR ALL OR "y', "x) OR (ALL", "x\\", "AREA[Phase]PHASE3"]:
        assert numbers(tools.trials(**{field: words}, status="terminated")) == []


def test_names_that_look_like_syntax_are_found(tools, registry):
    replace_all(registry, {"conditions": ["ALL"]}, {"interventions": ["[18F]Borvanib (oral)"]})
    assert numbers(tools.trials(condition="ALL")) == [1]
    assert numbers(tools.trials(intervention="[18F]Borvanib (oral)")) == [2]


def test_an_age_keeps_trials_with_no_limit_and_those_that_end_at_it(tools, registry):
    limits = [(None, None), (None, "6 Months"), ("6 Months", None), ("7 Months", None)]
    replace_all(registry, *({"min_age": low, "max_age": high} for low, high in limits))
    assert sorted(numbers(tools.trials(age=0.5))) == [1, 2, 3]


def test_an_unknown_enrolment_is_not_the_largest(tools, registry):
    replace_all(registry, {"enrollment": 99999999}, {"enrollment": 5}, {"enrollment": 900})
    assert numbers(tools.trials(sort="largest")) == [3, 2]
    assert numbers(tools.trials(min_enrollment=100)) == [3]


def test_finishing_soonest_leaves_out_what_has_finished_and_says_so(tools, registry):
    years = [date.today().year + offset for offset in (-5, 3, 1)]
    replace_all(registry, *({"primary_completion": str(year)} for year in years))
    result = tools.trials(condition="heart failure", sort="finishing_soonest")
    assert numbers(result) == [3, 2]
    assert "primary completion: from" in result.coverage[0].filters


def test_a_trial_that_only_mentions_the_term_comes_last_and_is_marked(tools, registry):
    mention = {"title": "Exercise", "interventions": ["Cycling"], "keywords": ["borvanib"]}
    alias = {"title": "A Pill", "interventions": [intervention("BX-1", other_names=["Borvanib"])]}
    replace_all(registry, mention, alias, mention)
    result = tools.trials(intervention="borvanib")
    assert numbers(result)[0] == 2
    assert result.text.count("| indirect") == 2
    assert numbers(tools.trials(intervention="borvanib", listed_only=True)) == [2]


def test_no_match_names_the_filter_to_blame(tools):
    result = tools.trials(condition="heart failure", phase=4)
    assert result.ok
    assert "Without “phase: 4”, 3 would." in result.text


def test_recruiting_in_a_place_means_that_site_is_recruiting(tools, registry):
    def trial(status):
        boston = site("Boston", state="Massachusetts", status=status, at=BOSTON)
        return {"status": "RECRUITING", "sites": [boston, site("Austin", status="RECRUITING")]}

    replace_all(registry, trial("WITHDRAWN"), trial("RECRUITING"))
    assert numbers(tools.trials(place="Boston", status="recruiting")) == [2]
    result = tools.trials(near="Boston", status="recruiting")
    assert numbers(result) == [2]
    assert "Boston General Hospital, Boston (recruiting, 0 miles)" in result.text


def with_sites(*statuses, status="RECRUITING", **fields):
    """A trial with sites of these statuses in Boston, and a recruiting one far away."""
    near = [site("Boston", status=each, at=BOSTON) for each in statuses]
    far = site("Austin", status="RECRUITING", at=(30.27, -97.74))
    return {"status": status, "sites": [*near, far], **fields}


def test_a_radius_counts_and_pages_only_the_trials_recruiting_within_it(tools, registry):
    statuses = ["COMPLETED", "RECRUITING", "WITHDRAWN"] * 60
    replace_all(registry, *(with_sites(s, enrollment=n) for n, s in enumerate(statuses, 1)))
    search = {"near": "Boston", "status": "recruiting", "sort": "largest"}
    first = tools.trials(**search)
    assert (first.coverage[0].total, len(registry.requests)) == (60, 2)
    assert numbers(first) == list(range(179, 150, -3))
    assert numbers(tools.trials(**search, page=6)) == list(range(29, 0, -3))
    assert "Recruiting: 60 (100%)" in tools.broken_down(["status"], **search).text


def test_buckets_too_large_to_fetch_count_only_recruiting_sites(tools, registry, monkeypatch):
    monkeypatch.setattr("clinagent.analysis.loading.MOST_TRIALS", 1)
    replace_all(registry, *map(with_sites, ["RECRUITING", "COMPLETED", "RECRUITING"]))
    result = tools.broken_down(["status"], near="Boston", status="recruiting")
    assert "Recruiting: 2 (100%)" in result.text


def test_a_radius_too_full_to_read_is_refused_and_not_miscounted(tools, registry, monkeypatch):
    monkeypatch.setattr("clinagent.sources.registry.online.MOST_NEARBY", 2)
    replace_all(registry, *map(with_sites, ["RECRUITING"] * 3))
    result = tools.trials(near="Boston", status="recruiting")
    assert not result.ok
    assert "has 3 trials within that radius" in result.text


def test_one_site_must_be_both_in_the_place_and_within_the_radius(tools, registry):
    replace_all(registry, with_sites("RECRUITING"))
    assert numbers(tools.trials(near="Boston", place="Boston")) == [1]
    assert numbers(tools.trials(near="Boston", place="Austin")) == []


@pytest.mark.parametrize("where", ["place", "near"])
def test_an_open_site_may_have_no_status_yet(tools, registry, where):
    replace_all(
        registry,
        with_sites(None, status="NOT_YET_RECRUITING"),
        with_sites("WITHDRAWN", status="NOT_YET_RECRUITING"),
        with_sites("COMPLETED", "NOT_YET_RECRUITING"),
        with_sites("COMPLETED"),
        with_sites(),
    )
    result = tools.trials(**{where: "Boston"}, statuses=["RECRUITING", "NOT_YET_RECRUITING"])
    assert sorted(numbers(result)) == [1, 3]


def test_closed_sites_do_not_hide_the_nearest_recruiting_one(agent, tools, registry):
    replace_all(registry, with_sites(*["COMPLETED"] * 6), {"sites": [site("Boston", at=BOSTON)]})
    asked = agent.ask("Nearest recruiting site to Boston for NCT99000001").text
    assert "- Austin General Hospital" in asked
    assert "6 nearer sites left out" in asked
    assert "Boston General" not in asked
    named = "Nearest recruiting site: Austin General Hospital"
    assert named in agent.ask("Nearest site to Boston for NCT99000001").text
    assert named in tools.trials(nct_ids=["NCT99000001"], near="Boston").text
    none = agent.ask("Nearest recruiting site to Boston for NCT99000002").text
    assert "No site is listed as recruiting" in none


def test_a_place_is_found_in_its_usual_spellings(tools, registry):
    sites = [
        site("Saint Louis", state="Missouri"),
        site("St Louis", state="Missouri"),
        site("Roma", "Italy"),
        site("Richmond", state="Virginia"),
        site("Morgantown", state="West Virginia"),
        site("New York", state="New York"),
        site("Buffalo", state="New York"),
        site("Cleveland", state="Ohio", facility="Ireland Cancer Center"),
        site("Cambridge", "United Kingdom"),
        site("Washington D.C.", state="District of Columbia"),
        site("Seattle", state="Washington"),
    ]
    replace_all(registry, *({"sites": [each]} for each in sites))
    expected = {
        "St. Louis": [1, 2],
        "saint louis mo": [1, 2],
        "Rome": [3],
        "Virginia": [4],
        "West Virginia": [5],
        "New York": [6, 7],
        "New York, NY": [6],
        "NYC": [6],
        "Ireland": [],
        "Ireland Cancer Center": [8],
        "Cambridge, England": [9],
        "UK": [9],
        "Washington DC": [10],
        "Seattle, Washington, USA": [11],
    }
    assert {place: sorted(numbers(tools.trials(place=place))) for place in expected} == expected


def test_a_name_is_found_however_it_is_written(tools, registry):
    registry.add(study("NCT99000010", title="Borvanib in Melanoma (BX-12/LANTERN-006)"))
    for name in ["vela-hf", "The VELA HF trial"]:
        assert numbers(tools.trials(names=name)) == [1]
    for name in ["LANTERN-006", "lantern 006", "lantern006"]:
        assert numbers(tools.trials(name=name)) == [10]


def test_a_name_of_two_trials_says_which_was_chosen_and_names_the_other(tools, registry):
    registry.add(study("NCT99000010", acronym="VELA-HF", enrollment=9000))
    text = tools.trials(names="VELA-HF").text
    assert "taken to be [NCT99000001]" in text
    assert "also fits: [NCT99000010]" in text


def test_a_near_miss_is_offered_and_not_passed_off_as_the_trial(tools, registry):
    replace_all(registry, {"acronym": "HARBOR"}, {"title": "Pumps That Deliver Insulin"})
    assert "No trial is named 'HARBOR-2'. Titles like it: [NCT99000001]" in (
        tools.trials(names="HARBOR-2").text
    )
    assert "No trial is named 'DELIVER'" in tools.trials(names="DELIVER").text
    assert "among those with phase: 1" in tools.trials(names="HARBOR", phase=1).text


def test_a_name_that_is_a_common_word_is_found_among_titles_that_use_it(tools, registry):
    wordy = {"title": "Pumps That Deliver Insulin", "official_title": "How Pumps Deliver"}
    replace_all(registry, {"acronym": "DELIVER"}, *[wordy] * 120)
    assert numbers(tools.trials(names="deliver")) == [1]


def test_an_alias_is_found_and_a_malformed_id_spoils_nothing(tools, registry):
    registry.add(study("NCT99000010", aliases=["NCT99000011"]))
    result = tools.trials(nct_ids=["NCT99000011", "NCT00000000", "NCT123", "nct 99000002"])
    assert numbers(result) == [10, 2]
    assert "'NCT123'" in result.text


def test_a_search_or_200_ids_is_one_request_and_a_repeat_is_none(tools, registry):
    replace_all(registry, *[{}] * 200)
    for arguments in [{"nct_ids": list(registry.studies)}, {"condition": "heart failure"}]:
        registry.requests.clear()
        assert tools.trials(**arguments).text == tools.trials(**arguments).text
        assert len(registry.requests) == 1


def test_pages_show_every_match_once(tools, registry):
    replace_all(registry, *[{}] * 63)
    pages = [tools.trials(condition="heart failure", page=page) for page in range(1, 9)]
    assert sorted(n for page in pages[:7] for n in numbers(page)) == list(range(1, 64))
    assert "10 of 63 matching trials" in str(pages[0].coverage[0])
    assert "no page 8" in pages[7].text


def test_a_country_is_not_another_whose_name_holds_it(tools, registry):
    countries = ["Guinea-Bissau", "Guinea", "Papua New Guinea", "South Sudan", "Sudan"]
    replace_all(registry, *({"sites": [site("Capital", country)]} for country in countries))
    assert numbers(tools.trials(place="Guinea")) == [2]
    assert numbers(tools.trials(place="Sudan")) == [5]
