"""What a question costs the registry, in requests and in fields, and that thrift loses nothing."""

import random

import pytest

from clinagent.tools import Research
from clinagent.tools.notes import Notes
from tests.fakes.records import study

TWO = ["NCT99000001", "NCT99000002"]
PAGE = 60
BREAKDOWNS = ["phase", "status", "year", "sponsor", "sponsor_class", "country", "condition"]
BREAKDOWNS += ["intervention", "enrollment", "study_type", "has_results"]


@pytest.fixture
def many(registry, monkeypatch):
    """A hundred varied trials of gout, which make more than a page."""
    for module in ("sources.registry.online", "analysis.loading"):
        monkeypatch.setattr(f"clinagent.{module}.PAGE_SIZE", PAGE)
    pick = random.Random(1).choice
    for n in range(100, 200):
        varied = study(
            f"NCT99{n:06}",
            conditions=["Gout", *pick([[], ["Obesity"]])],
            interventions=pick([["Colchivex"], ["Colchivex", "Placebo"]]),
            phases=pick([*[["PHASE2"]] * 4, ["PHASE2", "PHASE3"], ["PHASE4"], []]),
            status=pick(["COMPLETED", "COMPLETED", "RECRUITING"]),
            study_type=pick(["INTERVENTIONAL", "INTERVENTIONAL", "OBSERVATIONAL"]),
            sponsor_class=pick(["INDUSTRY", "OTHER", "OTHER"]),
            start=pick(["2019-05", "2024-01-02", None]),
            enrollment=pick([0, 75, 1200, None]),
            patch={"hasResults": pick([True, False, False])},
        )
        registry.add(varied)


@pytest.fixture
def analyse(tools, shared_sandbox, registry, many):
    research = Research(tools.sources, shared_sandbox, Notes())
    research.call("search_trials", {"condition": "gout"})
    registry.requests.clear()
    return lambda **arguments: research.call("analyze_trials", arguments)


def fields(registry):
    return [request.params["fields"] for request in registry.requests]


def test_one_trial_takes_one_request_whatever_is_read_next(tools, registry):
    for section in ["summary", "results", "adverse_events", "sites"]:
        assert tools.trials(nct_ids=TWO[:1], sections=section).ok
    assert len(registry.requests) == 1


def test_a_comparison_fetches_harms_only_when_they_are_asked_for(tools, registry):
    tools.trials(nct_ids=TWO, sections="results")
    assert "Pneumonia" in tools.trials(nct_ids=TWO, sections="adverse_events").text
    assert ["adverseEvents" in asked for asked in fields(registry)] == [False, True]


def test_a_comparison_without_a_model_is_one_request(agent, registry):
    assert agent.ask(f"compare the deaths in {TWO[0]} and {TWO[1]}").status == "answered"
    assert len(registry.requests) == 1


@pytest.mark.parametrize("by", [*BREAKDOWNS, "phase, enrollment"])
def test_a_large_count_from_a_few_fields_equals_one_from_the_records(analyse, registry, by):
    skimmed = analyse(breakdown=by)
    assert len(registry.requests) <= 2
    assert all(asked.count(",") <= 4 for asked in fields(registry))
    analyse(code="len(trials)")
    registry.requests.clear()
    loaded = analyse(breakdown=by)
    assert [table.rows for table in skimmed.tables] == [table.rows for table in loaded.tables]
    assert skimmed.coverage == loaded.coverage
    assert not registry.requests


@pytest.mark.parametrize("by", ["phase", "status", "sponsor_class", "study_type", "has_results"])
def test_the_commonest_bucket_is_not_fetched_and_a_repeat_costs_nothing(analyse, registry, by):
    assert analyse(breakdown=by).tables[0].rows == analyse(breakdown=by).tables[0].rows
    assert len(registry.requests) == 1


def test_a_count_is_not_subtracted_from_the_total_of_an_earlier_day(analyse, registry):
    later = {"derivedSection.miscInfoModule.versionHolder": "2031-01-02"}
    for raw in registry.studies.values():
        raw["derivedSection"]["miscInfoModule"]["versionHolder"] = "2031-01-02"
    registry.add(study("NCT99000999", conditions=["Gout"], phases=["PHASE4"], patch=later))
    assert sum(row[1] for row in analyse(breakdown="phase").tables[0].rows) == 101


def test_in_an_outage_a_large_count_is_given_as_it_was_saved(analyse, registry, monkeypatch):
    before = analyse(breakdown="phase")
    monkeypatch.setattr("clinagent.sources.cache.Saved.is_within", lambda *_: False)
    registry.fail("down")
    after = analyse(breakdown="phase")
    assert after.tables[0].rows == before.tables[0].rows
    assert "records saved on" in after.coverage[0].caveat
