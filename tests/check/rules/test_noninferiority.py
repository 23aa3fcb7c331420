"""Careful wording about margins, second tests and early stops, which must not be sent back."""

import pytest

from clinagent.records.study import parse_trial
from tests.check.rules.judging import finding
from tests.fakes.records import analysis, arm, outcome, study

MARGIN = {"nonInferiorityType": "NON_INFERIORITY"}
STROKE = outcome(
    "Stroke",
    {"Placebo": (1600, 76), "Velatrexin": (1600, 61)},
    analyses=[
        analysis(
            "0.80",
            ("0.57", "1.12"),
            "<0.001",
            nonInferiorityComment="Shown if the upper limit was below 1.8.",
            **MARGIN,
        ),
        analysis("0.80", ("0.57", "1.12"), "0.19"),
    ],
)
MEMORY = outcome(
    "Change in Memory Score",
    {"Placebo": (300, -1.33), "Velatrexin": (300, -1.43)},
    type="SECONDARY",
    param="MEAN",
    unit="points",
    analyses=[
        analysis(
            "-0.10",
            ("-0.27", "0.07"),
            "0.248",
            param="Mean Difference",
            otherAnalysisDescription="Effect size: -0.031, 95% CI: -0.114 to 0.052",
            **MARGIN,
        )
    ],
)
RECORD = study("NCT99000001", arms=[arm("Velatrexin"), arm("Placebo")], outcomes=[STROKE, MEMORY])
RECORD["protocolSection"]["statusModule"]["overallStatus"] = "COMPLETED"
TRIAL = parse_trial(RECORD)


def is_refused(text):
    return finding(text, TRIAL).verdict == "unsupported"


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (
            "Velatrexin was non-inferior to placebo on stroke, but superiority was not shown.",
            "Velatrexin was non-inferior to placebo on stroke, and superiority was shown.",
        ),
        (
            "Superiority on stroke was not shown (p = 0.19).",
            "Non-inferiority on stroke was not shown.",
        ),
        (
            "It did not show velatrexin (NW-101) to be superior to placebo on stroke.",
            "It showed velatrexin (NW-101) to be superior to placebo on stroke.",
        ),
        (
            "The stroke HR was 0.80, p < 0.001 for non-inferiority and p = 0.19 for superiority.",
            "The stroke HR was 0.80, p = 0.19 for non-inferiority and p < 0.001 for superiority.",
        ),
        (
            "Stroke met non-inferiority (hazard ratio margin 1.8).",
            "The hazard ratio for stroke was 1.4.",
        ),
        (
            "The memory score's effect size was -0.031 (95% CI -0.114 to 0.052).",
            "The memory score's difference was -0.10 (95% CI -0.47 to 0.07).",
        ),
        (
            "Velatrexin was non-inferior to placebo on the memory score.",
            "Velatrexin was superior to placebo on the memory score.",
        ),
        ("The testing hierarchy had already stopped.", "The trial had already stopped."),
        (
            "Recruitment was stopped prematurely in May 2011.",
            "The trial was stopped prematurely in May 2011.",
        ),
        (
            "This covers the observational study, not its extension.",
            "This is an observational study.",
        ),
    ],
)
def test_a_careful_sentence_stands_and_its_false_twin_falls(true, false):
    assert not is_refused(true)
    assert is_refused(false)
