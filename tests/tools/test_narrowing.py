"""Searching within a result set, and analysing and exporting what is left."""

import csv
import io

import pytest

from clinagent import Upload, exports
from clinagent.answer import Draft
from clinagent.tools import Research
from clinagent.tools.lists import read_files
from clinagent.tools.notes import Notes
from tests.fakes.records import DATA_DATE, site, study

SIZE = 450


@pytest.fixture
def research(tools, shared_sandbox):
    return Research(tools.sources, shared_sandbox, Notes())


@pytest.fixture
def search(research):
    return lambda **arguments: research.call("search_trials", arguments)


def attach(research, nct_ids):
    research.attach(read_files([Upload("list.txt", "\n".join(nct_ids).encode())]))


@pytest.fixture
def long_list(research, registry):
    """Too long for one request. Later trials are larger and newer, and every third recruits."""
    nct_ids = [f"NCT991{n:05}" for n in range(SIZE)]
    for n, nct_id in enumerate(nct_ids):
        status = "COMPLETED" if n % 3 else "RECRUITING"
        start = f"{1980 + n // 12}-{n % 12 + 1:02}"
        registry.add(study(nct_id, status=status, enrollment=n + 1, start=start))
    attach(research, nct_ids)
    registry.requests.clear()
    return nct_ids


def exported(research):
    answer = research.answer(Draft(text=""), id="a", conversation="c", question="q")
    data = exports.export(answer, "csv", research.sources, draw=None).data.decode("utf-8-sig")
    return [row["NCT Number"] for row in csv.DictReader(io.StringIO(data))]


def test_a_long_list_is_counted_and_exported_with_no_more_requests(research, long_list, registry):
    counted = research.call("analyze_trials", {"breakdown": "status"})
    assert [row[1] for row in sorted(counted.tables[0].rows)] == [300, 150]
    assert exported(research) == long_list
    assert not registry.requests


def test_analysis_and_export_follow_a_narrowed_list(research, search, long_list, registry):
    assert search(result_set="list_1", statuses="recruiting").result_set.total == 150
    code = "len(trials), len(list_1)"
    assert research.call("analyze_trials", {"code": code}).text.endswith("(150, 450)")
    assert sorted(exported(research)) == long_list[::3]
    assert len(registry.requests) == 3
    assert search(result_set="search_2", min_enrollment=301).result_set.total == 50


@pytest.mark.parametrize(
    ("sort", "step"), [("largest", -1), ("newest", -1), ("smallest", 1), ("oldest", 1)]
)
def test_a_sort_covers_the_whole_of_a_long_list(search, long_list, sort, step):
    assert search(result_set="list_1", sort=sort).retrieved == long_list[::step][:10]
    assert search(result_set="list_1", sort=sort, page=7).retrieved == long_list[::step][60:70]


def test_a_list_is_paged_to_its_end(search, long_list):
    assert search(result_set="list_1", page=18).retrieved == long_list[-25:]
    assert "there is no page 19" in search(result_set="list_1", page=19).text


def test_no_match_in_a_long_list_takes_one_pass_over_it(search, long_list, registry):
    assert "None of the 450" in search(result_set="list_1", condition="scurvy", sex="male").text
    assert sum(request.path.endswith("studies") for request in registry.requests) == 3


def test_a_place_filters_a_short_list_even_when_sections_are_read(research, search, registry):
    registry.add(study("NCT99100001", sites=[site("Lyon", "France")]))
    attach(research, ["NCT99000001", "NCT99100001"])
    found = search(result_set="list_1", place="France", sections="summary")
    assert (found.retrieved, found.result_set.total) == (["NCT99100001"], 1)


def test_an_earlier_search_is_narrowed_and_never_widened(search):
    search(condition="heart failure")
    assert search(result_set="search_1", phases="3").result_set.total == 2
    widened = search(result_set="search_1", or_conditions=["lung cancer"])
    assert not widened.ok
    assert "already has that filter (condition: heart failure)" in widened.text
    assert "search_1, search_2" in search(result_set="list_9", phases="3").text


def test_an_empty_search_has_the_registrys_date_and_asks_for_it_once(search, registry):
    for condition in ("scurvy", "rickets", "scurvy"):
        assert str(search(condition=condition).coverage[0].as_of) == str(DATA_DATE)
    assert sum(request.path.endswith("version") for request in registry.requests) == 1


def test_an_empty_search_is_undated_if_the_registry_gives_no_date(search, registry):
    registry.data_date = "unknown"
    found = search(condition="scurvy")
    assert (found.ok, found.coverage[0].as_of) == (True, None)


def test_a_few_matches_keep_their_whole_titles(search, registry):
    title = "A Study of Colchivex in Gout" + ", and of Its Effect on Flares" * 8
    registry.add(*(study(f"NCT9910000{n}", title=title, conditions=["Gout"]) for n in range(3)))
    found = search(condition="gout")
    assert found.text.count(title) == 3
    assert title in found.tables[0].rows[0][1]
