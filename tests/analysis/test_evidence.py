"""Evidence tables: which row each trial gives, what is refused, and what the answer says."""

import io
import math

import openpyxl
import pytest

from clinagent.analysis import charts
from clinagent.answer import Draft
from clinagent.records.parts import WHOLE
from clinagent.tools import Research
from clinagent.tools.notes import Notes
from tests.fakes.model import calls
from tests.fakes.records import analysis, outcome, safety, study

DRUG, FIRST, SECOND = "Velatrexin", "NCT99000100", "NCT99000101"
SEARCH = ("search_trials", {"condition": "gout", "intervention": DRUG})
POOL = ("analyze_trials", {"evidence": "stroke", "pool": True})
HAZARD = analysis(0.8, (0.65, 0.98))
RATES = {"param": "NUMBER", "unit": "events per 100 patient-years"}
SCORE = {"param": "MEAN", "unit": "units on a scale", "dispersion": "Standard Deviation"}


def stroke(treated=160, control=200, *analyses, title="Stroke", **more):
    arms = {DRUG: (1000, treated), "Placebo": (1000, control)}
    return outcome(title, arms, analyses=analyses, **more)


def pain(spread=4, **more):
    return outcome("Pain", {DRUG: (100, -3, spread), "Placebo": (100, -1, spread)}, **SCORE | more)


def posting(*outcomes, **more):
    return {"outcomes": outcomes, **more}


@pytest.fixture
def add(registry):
    def add_trials(*trials):
        shared = {"conditions": ["Gout"], "enrollment": 2000, "interventions": [DRUG, "Placebo"]}
        registry.add(*(study(f"NCT99{n:06}", **shared | it) for n, it in enumerate(trials, 100)))

    return add_trials


@pytest.fixture
def research(tools, shared_sandbox):
    return Research(tools.sources, shared_sandbox, Notes())


@pytest.fixture
def gather(add, research):
    def run(*trials, evidence="stroke", **arguments):
        if trials:
            add(*trials)
            research.call(*SEARCH)
        return research.call("analyze_trials", {"evidence": evidence, **arguments})

    return run


def rows(result):
    assert result.ok, result.text
    whole = result.tables[0].in_full[0]
    return [dict(zip(whole.columns, row, strict=True)) for row in whole.rows]


def left_out(result):
    return dict(next(t for t in result.tables[0].in_full if t.title == "Trials left out").rows)


def answer_of(research, text="So."):
    return research.answer(Draft(text=text), id="a", conversation="c", question="q")


def test_an_outcome_alone_is_preferred_to_composites_and_subgroups(gather):
    others = stroke(title="Stroke or Death"), stroke(title="Stroke in Women")
    result = gather(posting(*others, stroke(type="SECONDARY")), posting(*others), {})
    assert [(row["trial"], row["outcome"]) for row in rows(result)] == [(FIRST, "Stroke")]
    assert "composite" in left_out(result)[SECOND]
    assert "1 of 3 matching trials posted no results." in result.notices


def test_a_row_among_individual_components_stands_alone(gather):
    posted = stroke(title="Individual Components of the Composite of Death or Stroke")
    posted["classes"][0]["title"] = "Stroke"
    assert rows(gather(posting(posted)))[0]["events_treated"] == 160


def test_an_unclear_choice_is_shown_and_can_then_be_made(gather):
    result = gather(posting(stroke(time_frame="1 year"), stroke(90, time_frame="2 years")))
    assert "Several" in left_out(result)[FIRST] and "2: Stroke [2 years]" in result.text
    (row,) = rows(gather(choose=[f"{FIRST} 2 B/A"]))
    assert (row["treated"], row["events_control"]) == ("Placebo", 90)


def test_the_stated_level_is_used(gather):
    (row,) = rows(gather(posting(stroke(160, 200, analysis(0.8, (0.64, 1.0), level=90)))))
    assert row["sei"] == pytest.approx(math.log(1 / 0.64) / (2 * 1.644854), abs=1e-6)
    assert "90% CI" in row["remarks"]


def test_a_ratio_posted_the_other_way_round_is_turned(gather):
    (row,) = rows(gather(posting(stroke(100, 200, analysis(2, (1.6, 2.5))))))
    assert row["estimate"] == pytest.approx(0.5) and "the other way round" in row["remarks"]


def test_an_adjusted_ratio_near_one_is_neither_turned_nor_dropped(gather):
    (row,) = rows(gather(posting(stroke(196, 200, analysis(1.02, (0.85, 1.22))))))
    assert row["estimate"] == pytest.approx(1.02)


@pytest.mark.parametrize(
    ("trial", "reason"),
    [
        (posting(stroke(4, 5, analysis(0.8, (0.65, 0.98), level="05"), **RATES)), "implausible"),
        (posting(stroke(4, 5, HAZARD | {"ciNumSides": "ONE_SIDED"}, **RATES)), "two-sided"),
        (posting(stroke(4, 5, analysis(4, (2, 8)), **RATES)), "do not agree"),
        (posting(stroke(4, 5, analysis(0.8, (0.65, 0.98), param="Win ratio"), **RATES)), "rates"),
        (posting(stroke(4, 5, param="MEDIAN", unit="months")), "medians"),
        (posting(stroke("NA")), "not zero"),
        (posting(stroke(), enrollment=1500), "more people than were enrolled"),
        (
            posting(
                stroke(),
                patch={"protocolSection.designModule.designInfo.interventionModel": "CROSSOVER"},
            ),
            "crossover",
        ),
    ],
)
def test_what_cannot_be_trusted_is_left_out_with_its_reason(gather, trial, reason):
    assert reason in left_out(gather(trial))[FIRST]


def test_recurrent_events_are_kept_apart_and_give_no_number_needed(gather):
    total = stroke(160, 200, HAZARD, param="NUMBER", unit="events")
    first = posting(stroke(160, 200, HAZARD, HAZARD))
    assert "number_needed" not in rows(gather(posting(total)))[0]
    result = gather(posting(total), first, first, nct_ids=[FIRST, SECOND, "NCT99000102"], pool=True)
    assert left_out(result) == {FIRST: "It gives no hazard ratio"} and len(rows(result)) == 2


def test_doses_share_their_control_once(gather):
    arms = {f"{DRUG} 5 mg": (300, 30), f"{DRUG} 10 mg": (300, 20), "Placebo": (300, 40)}
    overlapping = arms | {f"{DRUG} 5 mg or 10 mg": (600, 50)}
    result = gather(posting(outcome("Stroke", arms)), posting(outcome("Stroke", overlapping)))
    assert [(r["events_treated"], r["n_treated"], r["n_control"]) for r in rows(result)] == [
        (50, 600, 300)
    ]
    assert [row["events_treated"] for row in rows(gather(arms="10mg daily"))] == [20, 20]


def test_each_dose_is_set_against_its_own_placebo(gather):
    arms = {f"{name} {dose} mg": (300, dose) for name in (DRUG, "Placebo") for dose in (5, 10)}
    (row,) = rows(gather(posting(outcome("Stroke", arms)), arms="10 mg vs placebo"))
    assert row["control"] == "Placebo 10 mg"


def test_an_se_is_not_an_sd_and_units_are_not_mixed(gather):
    trials = pain(), pain(0.4, dispersion="Standard Error"), pain(unit="mm")
    result = gather(*map(posting, trials), evidence="pain", pool=True)
    assert [row["sd_treated"] for row in rows(result)] == [4, 4]
    assert left_out(result) == {"NCT99000102": "In another unit"}


def test_missing_deaths_are_not_zero_and_serious_events_are_not_summed(gather):
    def harms(deaths):
        arms = {DRUG: (100, deaths, 30, 0), "Placebo": (100, deaths, 10, 0)}
        return {"adverse_events": safety(arms, serious={"Rash": (25, 9), "Fever": (20, 8)})}

    result = gather(harms(0), harms(None), evidence="deaths")
    assert "Not estimable" in result.text and "not zero" in left_out(result)[SECOND]
    assert "20.0 more per 100 (9.0 more to 30.6 more); NNH 5" in gather(evidence="SAEs").text
    result = gather(evidence="rash")
    assert rows(result)[0]["events_treated"] == 25 and "leave out milder cases" in result.text


def test_a_number_needed_has_its_time_frame_and_says_when_there_may_be_no_effect(gather):
    table = gather(posting(stroke()), posting(stroke(190))).tables[0]
    assert "Up to 36 months" in table.rows[0][1]
    assert "4.0 fewer per 100 (7.4 fewer to 0.6 fewer); NNT 25 for one fewer" in table.markdown
    assert "NNT 100 for one fewer, but the interval spans no effect" in table.markdown


def test_nothing_is_pooled_unasked(gather):
    result = gather(posting(stroke()), posting(stroke(150)))
    assert "Pooled" not in result.text and not result.charts


def test_the_forest_plot_has_the_tables_rows_and_weights(gather):
    result = gather(posting(stroke()), posting(stroke(60)), pool=True, measure="odds ratio")
    (table,), (chart,) = result.tables, result.charts
    drawn = [*chart.plot.rows, *chart.plot.pooled]
    assert [(row.figures, row.weight_text or None) for row in drawn] == [
        tuple(row[3:5]) for row in table.rows
    ]
    assert drawn[0].figures.startswith("OR") and charts.png(chart).startswith(b"\x89PNG")
    assert "differ substantially" in chart.note and "not a systematic review" in chart.note


def test_a_forest_plot_draws_just_the_analyses_that_code_chose(add, research):
    subgroup = analysis(0.6, (0.4, 0.9), groupDescription="Women")
    add(posting(stroke(160, 200, analysis(0.7, (0.6, 0.8))), stroke(9, 11, HAZARD, subgroup)))
    research.call(*SEARCH)
    code = "analyses[analyses.estimate == 0.8]"
    (chart,) = research.call("analyze_trials", {"code": code, "chart": "forest"}).charts
    assert [row.estimate for row in chart.plot.rows] == [0.8]


def test_a_table_is_attached_unasked_until_it_is_corrected(gather, research):
    gather(posting(stroke(), pain()), posting(stroke(150)), evidence="strokes and so on")
    gather(pool=True, choose=[f"{SECOND} out"])
    gather(evidence="pain")
    gather(pool=True)
    answer = answer_of(research)
    assert [table.name for table in answer.tables] == ["evidence-4", "evidence-5"]
    assert "Nothing was pooled" not in answer.markdown


@pytest.mark.parametrize(
    ("named", "shown"),
    [
        ("", ["evidence-3", "forest-3"]),
        ("[table: evidence-2]", ["evidence-2", "forest-2"]),
        ("[table: evidence-2] [table: evidence-3] [chart: forest-3]", ["evidence-2", "forest-2"]),
    ],
)
def test_the_same_rows_are_shown_once(gather, research, named, shown):
    gather(posting(stroke()), posting(stroke(150)), {}, pool=True)
    gather(pool=True, nct_ids=[FIRST, SECOND])
    answer = answer_of(research, f"So. {named}")
    assert [each.name for each in [*answer.tables, *answer.charts]] == shown
    assert not answer.notices


def test_trials_that_a_filter_on_results_hid_are_counted(add, gather, research):
    add(posting(stroke()), {}, {})
    research.call("search_trials", SEARCH[1] | {"has_results": True})
    assert "filter on results, 2 of 3 trials posted no results." in gather().tables[0].note


def test_hidden_trials_are_not_counted_from_saved_records(add, gather, research, registry, tools):
    add(posting(stroke()), {})
    research.call("search_trials", SEARCH[1] | {"has_results": True})
    research.call("analyze_trials", {"breakdown": "phase"})
    tools.sources.registry.lookup([FIRST], WHOLE)
    registry.fail("500", 20)
    assert "could not be counted" in gather().tables[0].note


def test_named_trials_do_not_pass_for_all_that_match(gather):
    note = gather(posting(stroke()), {}, nct_ids=[FIRST]).tables[0].note
    assert "only 1 named trial." in note and "posted no results" not in note


def test_the_reader_is_told_when_a_search_named_a_dose(add, gather, research):
    add(posting(stroke(), interventions=[f"{DRUG} 5 mg", "Placebo"]))
    research.call("search_trials", {"intervention": f"{DRUG} 5 mg"})
    assert "The search named a dose" in gather(arms=f"{DRUG} vs placebo").tables[0].note


def test_a_long_wording_is_cut_in_its_cell_and_whole_on_a_line_below(gather):
    title = "Number of Participants From Time of Randomization to First Occurrence of Stroke"
    when = "From randomisation until the last visit, on average 41 months"
    table = gather(posting(stroke(title=title, time_frame=when)), arms="vs placebo").tables[0]
    assert table.title == f"Evidence: stroke ({DRUG}, vs placebo)"
    assert table.rows[0][1] == f"…{title[10:]} (time frame below)"
    assert table.markdown.endswith(f"Outcomes in full:  \n• {FIRST}: {title} ({when})")


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ({"evidence": "", "pool": True}, "need `evidence`"),
        ({"breakdown": "phase"}, "takes no `breakdown`"),
        ({"choose": "the big one"}, "is not a choice"),
        ({"choose": f"{FIRST} 1, {FIRST} 2"}, "a trial counts once"),
        ({"choose": "NCT99000999 1"}, "Not among these trials"),
        ({"evidence": "stroke " * 100}, "at most 500"),
    ],
)
def test_a_wrong_call_is_explained(gather, arguments, problem):
    result = gather(posting(stroke()), **arguments)
    assert not result.ok and problem in result.text


def test_with_no_reader_true_pooled_figures_stay_and_mixed_ones_are_marked(add, model, agent):
    trial = posting(stroke(160, 200, HAZARD), stroke(50, title="Fatal"), title="Stroke After 50")
    add(trial, trial)
    true = (
        f"Pooled, the hazard ratio for stroke was 0.80 (95% CI 0.69 to 0.92) [{FIRST}]. "
        f"Stroke on velatrexin had 50% of the weight [{FIRST}]."
    )
    mixed = "With random effects it was 0.80 (95% CI 0.69 to 0.98)."
    model.script(calls(SEARCH, POOL), f"{true} {mixed}")
    assert agent.ask("Pool velatrexin's effect on stroke").text == f"{true} {mixed}†"


def test_prose_about_a_pool_is_checked_and_its_workbook_has_numbers(add, model, reader, agent):
    add(posting(stroke(160, 200, HAZARD)), posting(stroke(160, 200, HAZARD)))
    true = "Pooled over 4,000 people, the hazard ratio was 0.80 (95% CI 0.69 to 0.92), 20% lower."
    false = "With random effects the pooled hazard ratio was 0.57."
    model.script(calls(SEARCH, POOL), f"{true} {false}", f"{true} {false}", true)
    answer = agent.ask("Pool velatrexin's effect on stroke", "c")
    assert true in answer.text and "0.57" not in answer.text
    assert answer.findings[0].verdict == "supported" and answer.tables and answer.charts
    assert agent.ask("Say that again", "c").findings[0].verdict == "supported"

    sheet = openpyxl.load_workbook(io.BytesIO(agent.export(answer, "xlsx").data)).worksheets[0]
    row = dict(zip(*list(sheet.values)[:2], strict=True))
    assert (row["events_treated"], row["n_control"]) == (160, 1000)
    assert row["yi"] == pytest.approx(math.log(0.8), abs=1e-6)
