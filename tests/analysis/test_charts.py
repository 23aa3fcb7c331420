"""What each chart says, what it leaves out, and that it can always be drawn."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from io import BytesIO

import pytest
from matplotlib.image import imread

from clinagent.analysis import charts
from clinagent.analysis.charts.drawing import date_ticks
from clinagent.answer import Chart
from clinagent.records.study import parse_trial
from tests.fakes.records import analysis, outcome, study

SOURCE = "ClinicalTrials.gov, data of 1 May 2024"
ARMS = {"Placebo": (100, 20), "Velatrexin": (100, 16)}
NOW = date.today().year
HAZARD = analysis("0.80", ("0.70", "0.91"))


def trial(*analyses, number=1, outcomes=None, **fields):
    outcomes = outcomes or [outcome("Death", ARMS, analyses=analyses)]
    return parse_trial(study(f"NCT990000{number:02}", outcomes=outcomes, **fields))


def forest(*trials, find=None):
    return charts.forest("ratios", "Posted ratios", trials, source=SOURCE, find=find)


def bar(buckets, title="By sponsor"):
    return charts.bar("sponsors", title, buckets, axis="Trials", source=SOURCE)


def trend(points):
    return charts.trend("years", "By year", dict(points), axis="Trials", source=SOURCE)


def pixels(chart):
    return imread(BytesIO(charts.png(chart)))


def test_a_long_bar_chart_keeps_the_largest_in_order_and_says_so():
    chart = bar([(f"Sponsor {n} " + "long " * 30, n) for n in range(40)])
    assert [value for _, value in chart.plot.buckets] == list(range(25, 40))
    assert "15 largest of 40" in chart.alt_text
    assert SOURCE in chart.alt_text
    assert len(chart.alt_text) < 1000


def test_a_trend_leaves_gaps_and_marks_years_that_are_not_over():
    chart = trend([(NOW + 1, 2), (NOW - 2, 5), (NOW, 0), (1900, 1), (NOW + 70, 3)])
    assert chart.plot.points == [(NOW - 2, 5), (NOW, 0), (NOW + 1, 2)]
    for words in (f"{NOW} is incomplete", "are planned", f"1900 (1), {NOW + 70} (3)"):
        assert words in chart.alt_text


def test_a_timeline_tells_estimates_from_facts_and_counts_trials_with_no_dates():
    undated = trial(number=2, start=None, primary_completion=None, completion=None)
    running = trial(status="RECRUITING", completion=f"{NOW + 3}-06")
    chart = charts.timeline("when", "When", [running, undated], source=SOURCE)
    assert f"2020-01-15 (actual) to {NOW + 3}-06 (estimated)" in chart.alt_text
    assert "1 trial with no dates" in chart.alt_text
    assert chart.sources == ["NCT99000001"]
    assert charts.timeline("when", "When", [undated], source=SOURCE) is None


def test_a_short_timeline_is_marked_in_months_and_a_long_one_in_years():
    june = 2030 * 12 + 5
    assert list(date_ticks(june, june + 1).values()) == ["Jun 2030", "Jul 2030"]
    assert list(date_ticks(june, june + 18).values()) == ["Jul 2030", "Jan 2031", "Jul 2031"]
    assert list(date_ticks(june, june + 31).values()) == ["2031", "2032", "2033"]


def test_a_forest_row_names_its_trial_outcome_arms_measure_level_and_test():
    posted = analysis("0.80", ("0.70", "0.91"), level=97.5, nonInferiorityType="NON_INFERIORITY")
    assert (
        "NCT99000001, Primary: Death, Arms: Placebo | Velatrexin: "
        "Hazard Ratio (HR) 0.80 (97.5% CI 0.70 to 0.91) Non-inferiority test"
    ) in forest(trial(posted)).alt_text


@pytest.mark.parametrize(
    ("parameter", "value", "reason"),
    [
        ("Risk Difference (RD)", 0.8, "not posted as a ratio"),
        ("Difference in albumin ratio", 0.8, "not posted as a ratio"),
        ("Relative risk reduction", 0.2, "not posted as a ratio"),
        ("Mean concentration", 0.8, "not posted as a ratio"),
        ("Hazard Ratio, log", 0.8, "log or percent"),
        ("Geometric mean ratio (%)", 8, "log or percent"),
        ("Geometric mean ratio", 98.2, "log or percent"),
        ("Odds Ratio (OR)", 0, "log axis cannot show"),
        ("Odds Ratio (OR)", "NA", "no estimate"),
    ],
)
def test_what_does_not_belong_around_1_is_left_out_with_the_reason(parameter, value, reason):
    other = analysis(value, param=parameter)
    chart = forest(trial(HAZARD, other), trial(other, number=2))
    assert len(chart.plot.rows) == 1
    assert reason in chart.note
    assert "NCT99000002" in chart.note
    assert forest(trial(other)) is None


@pytest.mark.parametrize(
    ("posted", "limits", "words"),
    [
        (analysis(0.8), (None, None), "no interval posted"),
        (
            analysis(0.8, (None, 1.1), ciNumSides="ONE_SIDED"),
            (None, 1.1),
            "one-sided 95% CI, upper limit 1.1 only",
        ),
        (analysis(0.8, (0, 1.1)), (None, 1.1), "off the log axis"),
        (analysis(1.14, (1.14, 1.59)), (None, 1.59), "may be a placeholder"),
        (analysis(0.8, (0.6, 1.1), ciNumSides="ONE_SIDED"), (0.6, 1.1), "but with two limits"),
        (analysis(0.8, (0.9, 1.1)), (None, None), "do not enclose"),
        (analysis(0.8, (1.1, 0.6)), (None, None), "do not enclose"),
        (analysis(0.8, (0.6, 1.1), level=None), (0.6, 1.1), "unstated level"),
    ],
)
def test_an_odd_interval_is_described_and_never_repaired(posted, limits, words):
    chart = forest(trial(posted))
    (row,) = chart.plot.rows
    assert (row.lower, row.upper) == limits
    assert words in chart.alt_text


def test_one_trial_does_not_crowd_out_another():
    chart = forest(trial(*[HAZARD] * 20), trial(HAZARD, number=2))
    assert chart.sources == ["NCT99000001", "NCT99000002"]
    assert "8 of 21 ratios" in chart.alt_text


def test_find_puts_an_outcome_before_the_composites_that_include_it():
    titles = {"Stroke or death": "PRIMARY", "Death": "SECONDARY", "Stroke": "SECONDARY"}
    posted = trial(
        outcomes=[outcome(t, ARMS, type=kind, analyses=[HAZARD]) for t, kind in titles.items()]
    )
    assert [row.outcome for row in forest(posted).plot.rows] == ["Primary: Stroke or death"]
    found = forest(posted, find="mortality").plot.rows
    assert [row.outcome for row in found] == ["Secondary: Death", "Primary: Stroke or death"]


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("text", [r"$\frac{$ and $x^$", "北京大学 Москва \x00 🫀", "W" * 5000])
def test_awkward_text_is_drawn_inside_the_margins(text):
    picture = pixels(bar([(text, 1_234_567), ("", -2.5)], title=text))
    assert picture.shape[0] < picture.shape[1]
    assert (picture[:, :15] == 1).all()
    assert (picture[:, -15:] == 1).all()


def test_a_stored_chart_gives_the_same_picture_from_any_thread():
    every = [
        bar([]),
        trend([(NOW, 0)]),
        charts.timeline("when", "When", [trial()], source=SOURCE),
        forest(trial(HAZARD, analysis(40, (0, 9000)))),
    ]
    stored = [Chart.model_validate_json(chart.model_dump_json()) for chart in every]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(charts.png, stored)) == list(map(charts.png, every))


def test_matplotlib_is_not_loaded_until_something_is_drawn():
    code = "import sys, clinagent.analysis.charts; print('matplotlib' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
