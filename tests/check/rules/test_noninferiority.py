"""Careful wording about margins, second tests and early stops, which must not be sent back."""

import pytest

from clinagent.check.rules import abstract, protocol, results
from clinagent.check.rules.claim import Clause
from clinagent.records.article import Article, Passage
from clinagent.records.study import parse_trial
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
STROKE["timeFrame"] = "From randomisation, up to 41.5 months"
RECORD = study("NCT99000001", arms=[arm("Velatrexin"), arm("Placebo")], outcomes=[STROKE, MEMORY])
RECORD["protocolSection"]["statusModule"]["overallStatus"] = "COMPLETED"
RECORD["resultsSection"]["moreInfoModule"] = {
    "limitationsAndCaveats": {"description": "Recruitment was stopped early in May 2011."}
}
TRIAL = parse_trial(RECORD)
ABSTRACT = (
    "840 (42·0%) patients had gout and were randomly assigned to the zelvatinib group (n=422) or "
    "the placebo group (n=418). 44 (55%) of 80 patients in the zelvatinib group and 48 (59%) of 81 "
    "patients in the placebo group had a cure at day 14 (weighted treatment difference -3·9% "
    "[95% CI -18·9 to 11·2]; regulatory primary endpoint)."
)
PAPER = Article("99000001", "Zelvatinib in gout.", (Passage("RESULTS", ABSTRACT),))


def is_refused(text, record=TRIAL):
    judges = [abstract.judge] if record is PAPER else [results.judge, protocol.judge]
    return any(j.verdict == "unsupported" for judge in judges for j in judge(Clause(text), record))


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
            "The hazard ratio for stroke was 1.8.",
        ),
        (
            "The memory score's effect size was -0.031 (95% CI -0.114 to 0.052).",
            "The memory score's effect size was -0.031 (95% CI -0.214 to 0.052).",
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


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        (
            "It randomized 840 patients with gout to {} (n=422) or {} (n=418).",
            "zelvatinib",
            "placebo",
        ),
        (
            "Cure at day 14 (regulatory primary endpoint) was 44 of 80 (55%) with {} and 48 of 81 "
            "(59%) with {}, a weighted difference of -3.9% (95% CI -18.9 to 11.2).",
            "zelvatinib",
            "placebo",
        ),
    ],
)
def test_an_abstracts_sentence_may_be_retold_whole_but_not_with_arms_swapped(text, first, second):
    assert not is_refused(text.format(first, second), PAPER)
    assert is_refused(text.format(second, first), PAPER)


@pytest.mark.parametrize(
    ("span", "is_borne_out"),
    [("up to 41.5 months", True), ("a median 41.5 months", False), ("up to 47.5 months", False)],
)
def test_a_length_of_follow_up_is_borne_out_by_the_results_time_frame(span, is_borne_out):
    text = f"Stroke occurred in 61 on velatrexin and 76 on placebo over {span}."
    supported = [j for j in results.judge(Clause(text), TRIAL) if j.verdict == "supported"]
    assert any(j.start > text.index(" over ") for j in supported) == is_borne_out


@pytest.mark.parametrize("trial", ["A larger trial", "The longer phase 3 study", "A further RCT"])
def test_the_size_of_a_study_is_not_a_comparison_of_its_arms(trial):
    clause = Clause(f"{trial} had a stroke hazard ratio of 0.80.", "velatrexin against placebo")
    assert {judgement.verdict for judgement in results.judge(clause, TRIAL)} == {"supported"}


def test_a_larger_value_in_this_trial_is_still_a_comparison():
    assert is_refused("The number with stroke was larger in this trial on velatrexin than placebo.")
