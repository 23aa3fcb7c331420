"""Analysing whole result sets: breakdowns, frames, computed tables and their limits."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from clinagent.analysis.sandbox import Sandbox
from clinagent.answer import Draft
from clinagent.tools import Research
from clinagent.tools.notes import Notes
from tests.fakes.model import calls
from tests.fakes.records import study

CLOSED_LISTS = ["phase", "status", "year", "sponsor_class", "enrollment", "study_type", "results"]


@pytest.fixture
def news():
    return []


@pytest.fixture
def research(tools, shared_sandbox, news):
    research = Research(tools.sources, shared_sandbox, Notes(), news.append)
    research.call("search_trials", {"condition": "heart failure"})
    return research


@pytest.fixture
def analyse(research):
    return lambda **arguments: research.call("analyze_trials", arguments)


@pytest.fixture
def find(research, registry):
    """Adds trials of a disease of their own, and makes them the result set."""

    def add_and_search(*studies):
        numbered = enumerate(studies, 100)
        registry.add(*(study(f"NCT99{n:06}", conditions=["Gout"], **it) for n, it in numbered))
        research.call("search_trials", {"condition": "gout"})

    return add_and_search


def buckets(result):
    assert result.ok, result.text
    return {row[0]: row[1] for row in result.tables[0].rows}


@pytest.mark.parametrize(
    ("by", "expected"),
    [
        ("Phases", {"Phase 2": 1, "Phase 3": 2}),
        ("overall status", {"Completed": 1, "Recruiting": 1, "Terminated": 1}),
        ("by start year", {"2020": 1, "2021": 1, "2025": 1}),
        ("lead sponsor", {"Northwind Pharma": 2, "Harbor University": 1}),
        ("funder type", {"Industry": 2, "Other": 1}),
        ("countries", {"Germany": 2, "United States": 2}),
        ("condition", {"Heart Failure": 3}),
        ("interventions", {"Velatrexin": 3}),
        ("enrolment", {"50 to 99": 1, "100 to 499": 1, "1,000 to 4,999": 1}),
        ("study-type", {"Interventional": 3}),
        ("has results", {"Results posted": 1, "No results posted": 2}),
    ],
)
def test_a_breakdown_counts_from_what_the_search_fetched(analyse, registry, by, expected):
    result = analyse(breakdown=by)
    assert buckets(result) == expected
    assert set(expected.values()) <= {v.number for fact in result.facts for v in fact.values}
    assert ("overlap" in result.tables[0].note) == (sum(expected.values()) > 3)
    assert len(registry.requests) == 1


def test_names_merge_by_case_and_the_tail_and_the_missing_are_shown(analyse, find):
    names = [["Colchivex", "COLCHIVEX"], ["colchivex"], ["Colchivex"], ["COLCHIVEX"], []]
    find(*({"interventions": given} for given in names + [[f"Drug {n}"] for n in range(20)]))
    result = analyse(breakdown="intervention")
    counted = {name.lower(): count for name, count in buckets(result).items()}
    assert (counted["colchivex"], counted["any of 6 others"], counted["not given"]) == (4, 6, 1)
    assert "of 21 names" in result.text


def test_enrolment_statistics_keep_actual_and_planned_apart(analyse):
    table = analyse(breakdown="enrollment").tables[1]
    assert table.columns == ["Statistic", "All", "Actual", "Planned"]
    assert table.rows[1:3] == [["Participants", 2644, 2464, 180], ["Median", 180, 1232, 180]]


@pytest.mark.parametrize("by", CLOSED_LISTS)
def test_past_the_limit_the_registry_counts_the_same_buckets(analyse, find, monkeypatch, by):
    find(
        {"phases": ["PHASE2", "PHASE3"], "enrollment": 0},
        {"phases": ["PHASE1", "PHASE2"], "status": "WITHDRAWN", "sponsor_class": "NIH"},
        {"phases": ["PHASE2"], "start": "2024-12", "enrollment": 99_999_999},
        {"phases": [], "study_type": "OBSERVATIONAL", "start": None, "enrollment": None},
    )
    fetched = buckets(analyse(breakdown=by))
    monkeypatch.setattr("clinagent.analysis.loading.MOST_TRIALS", 3)
    counted = analyse(breakdown=by)
    assert buckets(counted) == fetched
    assert "registry counted" in str(counted.coverage[0])


@pytest.mark.parametrize("call", [{"code": "len(trials)"}, {"breakdown": "sponsor"}])
def test_past_the_limit_no_partial_count_is_given(analyse, monkeypatch, call):
    monkeypatch.setattr("clinagent.analysis.loading.MOST_TRIALS", 2)
    result = analyse(**call)
    assert not result.ok
    assert "Nothing was counted" in result.text
    assert "phase, status, year" in result.text


def test_a_large_result_is_fetched_once_with_progress(analyse, find, registry, news):
    find(*[{}] * 1100)
    registry.requests.clear()
    assert analyse(code="len(trials)").text.endswith("1100")
    assert buckets(analyse(breakdown="phase")) == {"Phase 3": 1100}
    assert len(registry.requests) == 2
    assert "Fetched 1,000 of 1,100 trials" in [progress.step.result for progress in news]


@pytest.mark.parametrize(
    ("code", "printed"),
    [
        ("trials.enrollment[trials.enrollment_is_actual].sum()", "2464"),
        ("trials.start_date.dt.year.max(), trials.on_topic.all()", "(2025, True)"),
        ("sorted(sites.city)", "['Berlin', 'Berlin', 'Boston', 'Boston']"),
        ("(interventions.name == 'Placebo').sum()", "1"),
        ("outcomes.query('type == \"PRIMARY\"').value.tolist()", "[192.0, 241.0]"),
        ("analyses[['estimate', 'upper', 'p_value']].iloc[0].tolist()", "[0.78, 0.94, 0.009]"),
        ("adverse_events.query('term == \"Pneumonia\"').affected.tolist()", "[48, 55]"),
        ("adverse_event_totals.query('kind == \"DEATHS\"').affected.tolist()", "[131, 140]"),
    ],
)
def test_frames_are_typed_and_hold_the_records_figures(analyse, code, printed):
    assert analyse(code=code).text.endswith(f"Computed by your code:\n{printed}")


def test_results_are_fetched_only_when_named_and_only_for_trials_with_some(analyse, registry):
    analyse(code="outcomes = trials.interventions\nlen(outcomes)")
    assert len(registry.requests) == 1
    analyse(code="len(outcomes)")
    assert [request.params["filter.ids"] for request in registry.requests[1:]] == ["NCT99000001"]


def test_earlier_searches_lookups_and_empty_searches_are_result_sets(research, analyse):
    research.call("search_trials", {"nct_ids": ["NCT99000001", "NCT99000004"]})
    research.call("search_trials", {"condition": "scurvy"})
    sizes = analyse(code="[*map(len, (search_1, search_2, trials, all_trials))]")
    assert sizes.text.endswith("[3, 2, 0, 4]")
    assert "all 0 trials" in analyse(breakdown="phase", chart="bar").text
    assert buckets(analyse(breakdown="phase", result_set="search_2")) == {"Phase 3": 2}
    assert buckets(analyse(breakdown="phase", nct_ids="nct99000005")) == {"Phase 1/2": 1}
    assert "search_1, search_2" in analyse(breakdown="phase", result_set="search_9").text


@pytest.mark.parametrize(
    ("code", "hint"),
    [("trials.enrolment", "'enrollment'"), ("trials['city']", "of: sites"), ("site", "`sites`")],
)
def test_a_wrong_name_gets_the_nearest_right_one(analyse, code, hint):
    assert hint in analyse(code=code).text


def test_a_computed_table_is_labelled_and_capped(analyse):
    result = analyse(code="pd.DataFrame({'year': range(1950, 2010), 'n': 7777})", title="Starts")
    (table,) = result.tables
    assert (table.computed, table.title) == (True, "Starts (computed)")
    assert table.text_rows[0] == ["1950", "7,777"]
    assert len(table.rows) == 25
    assert "first 25 of 60 rows" in table.note
    (counted,) = (fact.text for fact in result.facts if fact.kind == "count")
    assert "all 3 trials" in counted


@pytest.mark.parametrize("invented", ["NCT99000004", "nct 9900-0004", "PMID 99000004"])
def test_an_id_that_code_invents_never_reaches_the_reader(analyse, invented):
    code = f"pd.Series({{'NCT99000001': 1, '{invented}': 2}}, name='{invented}')"
    result = analyse(code=code, chart="bar", title=invented)
    assert result.retrieved == ["NCT99000001"]
    assert "0004" not in result.tables[0].model_dump_json() + result.charts[0].model_dump_json()


@pytest.mark.parametrize(
    ("call", "shown"),
    [
        ({"breakdown": "sponsor", "chart": "bar chart"}, "Northwind"),
        ({"chart": "line"}, "2025"),
        ({"code": "trials.groupby('start_year').size()", "chart": "trend"}, "Computed"),
        ({"chart": "timeline"}, "NCT99000002"),
        ({"chart": "forest", "find": "any cause"}, "0.93"),
        ({"code": "trials[trials.has_results]", "chart": "forest plot"}, "0.78"),
    ],
)
def test_each_chart_can_be_asked_for(analyse, call, shown):
    result = analyse(**call)
    (chart,) = result.charts
    assert shown in chart.alt_text
    assert f"[chart: {chart.name}]" in result.text
    assert set(chart.sources) <= set(result.retrieved)


def test_without_confinement_the_model_is_told_to_use_breakdowns(tools, research, monkeypatch):
    monkeypatch.setattr("sys.executable", "/no/such/python")
    unconfined = Research(tools.sources, Sandbox(), research.notes)
    assert "use `breakdown`" in unconfined.call("analyze_trials", {"code": "1"}).text
    assert unconfined.call("analyze_trials", {"breakdown": "phase"}).ok


def test_two_conversations_at_once_each_count_only_their_own(model, agent):
    in_step = threading.Barrier(2, timeout=30)
    turns = {}

    def respond(request):
        in_step.wait()
        turns[request.question] = turn = turns.get(request.question, 0) + 1
        condition = "lung cancer" if "lung" in request.question else "heart failure"
        if turn == 1:
            return calls(("search_trials", {"condition": condition}))
        if turn == 2:
            code = "pd.Series({'latest': len(trials), 'all': len(all_trials)})"
            return calls(
                *(("analyze_trials", it) for it in ({"code": code}, {"breakdown": "type"}))
            )
        return "Here they are.\n[table: computed-2]\n[table: study_type-3]"

    model.respond = respond
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(agent.ask, ["Count heart trials", "Count lung trials"]))
    counted = [[row[1] for table in it.tables for row in table.rows] for it in answers]
    assert counted == [[3, 3, 3], [2, 2, 2]]


def test_companion_frames_never_reach_another_conversation(tools, shared_sandbox, analyse):
    code = "pd.kept = outcomes\nsorted({*sites.nct_id, *outcomes.nct_id, *adverse_events.nct_id})"
    ours = analyse(code=code)
    other = Research(tools.sources, shared_sandbox, Notes())
    other.call("search_trials", {"condition": "lung cancer"})
    theirs = other.call("analyze_trials", {"code": code.partition("\n")[2]})
    assert ours.retrieved
    assert theirs.retrieved
    assert set(ours.retrieved).isdisjoint(theirs.retrieved)
    assert other.call("analyze_trials", {"code": "hasattr(pd, 'kept')"}).text.endswith("False")


@pytest.mark.parametrize("call", [{"code": "len(adverse_events)"}, {"chart": "forest"}])
def test_too_many_posted_results_are_refused_unfetched(analyse, registry, monkeypatch, call):
    monkeypatch.setattr("clinagent.analysis.loading.MOST_WITH_RESULTS", 0)
    refused = analyse(**call)
    assert not refused.ok
    assert "with posted results match, and at most 0" in refused.text
    assert len(registry.requests) == 1
    monkeypatch.setattr("clinagent.analysis.loading.MOST_WITH_RESULTS", 1)
    assert analyse(**call).ok


def test_the_model_gets_every_row_of_a_forest_plot_and_what_it_lacks(analyse, monkeypatch):
    monkeypatch.setattr("clinagent.analysis.charts.wording.ALT_TEXT_LIMIT", 0)
    result = analyse(chart="forest")
    (row,) = result.charts[0].plot.rows
    assert all(fact in result.text for fact in ("[NCT99000001]", row.outcome, row.figures))
    assert all(nct_id in result.charts[0].note for nct_id in ("NCT99000002", "NCT99000003"))


def test_a_computed_trend_gives_no_figure_for_a_year_that_has_none(analyse):
    (chart,) = analyse(code="pd.Series({2018: 40, 2019: None, 2021: 55})", chart="trend").charts
    assert chart.plot.points == [(2018, 40), (2021, 55)]
    assert "2021: 55; 2018: 40." in chart.alt_text


def test_the_trials_behind_an_answer_are_those_that_its_code_read(research, analyse):
    research.call("search_trials", {"condition": "lung cancer"})
    analyse(code="search_1.status.value_counts()")
    answer = research.answer(Draft(text="Counted."), id="1", conversation="c", question="?")
    assert answer.search.total == research.notes.result_sets[0].total
