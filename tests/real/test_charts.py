"""Forest plots of every recorded study, against its raw JSON."""

import gzip
import json

import pytest

from clinagent.analysis import charts
from clinagent.records.study import parse_trial


@pytest.fixture(scope="module")
def plots(shared):
    with gzip.open(shared / "data" / "ctgov" / "studies.jsonl.gz") as lines:
        studies = [json.loads(line) for line in lines if b'"resultsSection"' in line]
    trials = [(raw, parse_trial(raw)) for raw in studies]
    return {t.id: (raw, charts.forest("f", "Ratios", [t], source="")) for raw, t in trials}


def test_every_mark_is_a_figure_posted_for_a_primary_outcome(plots):
    drawn = [(raw, chart) for raw, chart in plots.values() if chart]
    assert len(drawn) > 20
    for raw, chart in drawn:
        posted = [
            analysis
            for outcome in raw["resultsSection"]["outcomeMeasuresModule"]["outcomeMeasures"]
            if outcome["type"] == "PRIMARY"
            for analysis in outcome.get("analyses", [])
        ]
        assert len(chart.alt_text) < 1000
        for row in chart.plot.rows:
            marks = {
                "paramValue": row.estimate,
                "ciLowerLimit": row.lower,
                "ciUpperLimit": row.upper,
            }
            assert "diff" not in row.figures.lower()
            assert any(
                all(mark is None or float(analysis[key]) == mark for key, mark in marks.items())
                for analysis in posted
                if row.figures.startswith(
                    f"{analysis.get('paramType')} {analysis.get('paramValue')} "
                )
            ), row


@pytest.mark.parametrize(
    ("nct_id", "figures", "marks"),
    [
        ("NCT03057951", "Hazard Ratio (HR) 0.79 (95.03% CI", (0.79, 0.69, 0.90)),
        ("NCT03619213", "Hazard Ratio (HR) 0.82 (95% CI", (0.82, 0.73, 0.92)),
        ("NCT01920711", "Rate Ratio 0.8698 (95% CI", (0.8698, 0.7526, 1.0052)),
        ("NCT00094302", "Hazard Ratio (HR) 0.89 (95% CI", (0.89, 0.77, 1.04)),
    ],
    ids=["EMPEROR-Preserved", "DELIVER", "PARAGON-HF", "TOPCAT"],
)
def test_a_landmark_trial_leads_with_its_main_result(plots, nct_id, figures, marks):
    chart = plots[nct_id][1]
    row = chart.plot.rows[0]
    assert (row.estimate, row.lower, row.upper) == marks
    assert figures in chart.alt_text
