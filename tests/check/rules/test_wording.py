"""Sentences that copy a record's wording, or stray far from it."""

import pytest

from clinagent.check.rules import judge
from tests.check.rules.judging import records
from tests.fakes.records import analysis, arm, intervention, outcome, safety, study

DRUG, OTHER = "Velatrexin", "Placebo"
TARGET = "Percentage of Participants With Glucose <7.0 mmol/L and No Significant Gain at Week 30"
STUDIES = [
    study(
        "NCT99000001",
        conditions=["Diabetic Kidney Disease"],
        interventions=[intervention(DRUG), OTHER],
        arms=[arm(DRUG), arm(OTHER)],
        outcomes=[
            outcome(
                "Composite of Cardiovascular Death, Infarction or Stroke",
                {OTHER: (2000, 300), DRUG: (2000, 240)},
                analyses=[analysis("0.79", ("0.67", "0.93"), "0.004")],
            ),
            *(
                outcome(title, {OTHER: (2000, a), DRUG: (2000, b)}, type="SECONDARY", **more)
                for title, a, b, more in [
                    ("Composite of Kidney Failure or Dialysis", 190, 170, {}),
                    ("Falls in Participants <65 Years", 41, 33, {}),
                    ("Falls in Participants >=65 Years", 88, 72, {}),
                    ("Disease Flare", 510, 420, {}),
                    ("Fracture", 61, 44, {"analyses": [analysis("0.72", ("0.5", "1.1"), "0.06")]}),
                    (TARGET, 9.5, 21.5, {"param": "NUMBER", "unit": "percentage of participants"}),
                    ("Change in Body Weight", 0.4, -3.2, {"param": "MEAN", "unit": "kg"}),
                ]
            ),
        ],
    ),
    study(
        "NCT99000002",
        interventions=["Intensive control of pressure", "Standard control of pressure"],
        outcomes=[
            outcome(
                "Stroke",
                {"Intensive Control": (900, 41), "Standard Control": (900, 66)},
                analyses=[analysis("0.62", ("0.42", "0.91"), "0.01")],
            )
        ],
        adverse_events=safety(
            {"Intensive Control": (900, 15, 120, 300), "Standard Control": (900, 27, 101, 280)}
        ),
    ),
]


HELD = records(*STUDIES)


def verdict(text):
    return list(judge(text.replace("[", "[NCT9900000"), HELD).values())[-1]


@pytest.mark.parametrize(
    "text",
    [
        f"{TARGET}: Velatrexin 21.5 vs Placebo 9.5 [1].",
        f"| Outcome | Velatrexin | Placebo |\n|---|---|---|\n| {TARGET} [1] | 21.5 | 9.5 |",
        "Among those aged 65 or over, 72 on velatrexin had falls [1].",
        "On velatrexin, 420 patients flared [1].",
        "Velatrexin lowered the risk of cardiovascular death, infarction or stroke by 21% [1].",
        "Fractures were 44 on velatrexin and 61 on placebo, narrowly missing significance [1].",
        "Fracture occurred in 44 patients on velatrexin every 2 weeks [1].",
        "Fracture occurred in 61 patients not given velatrexin [1].",
        "Across the two arms, 105 patients had a fracture [1].",
        "Body weight fell on velatrexin [1].",
        "Patients on velatrexin lost 3.2 kg [1].",
        "The primary hazard ratio was 0.79 for velatrexin [1] and 0.62 in the other trial [2].",
        "There were 15 deaths in the intensive arm and 27 in the standard arm [2].",
    ],
)
def test_a_true_sentence_is_never_unsupported_however_it_is_worded(text):
    assert verdict(text).verdict != "unsupported", verdict(text).reason


@pytest.mark.parametrize(
    "text",
    [
        f"{TARGET}: Velatrexin 9.5 vs Placebo 21.5 [1].",
        "Among those aged 65 or over, 33 on velatrexin had falls [1].",
        "Placebo recipients lost 3.6 kg of body weight [1].",
        "The primary hazard ratio was 0.79 for velatrexin [1] and 0.79 in the other trial [2].",
        "There were 27 deaths among intensively treated patients [2].",
    ],
)
def test_a_false_sentence_is_unsupported_however_it_is_worded(text):
    assert verdict(text).verdict == "unsupported", verdict(text).reason


def test_a_telling_word_keeps_another_outcomes_figures_from_passing():
    text = "The kidney composite was reached by 240 on velatrexin and 300 on placebo [1]."
    assert verdict(text).verdict != "supported"


@pytest.mark.parametrize(
    "text",
    [
        "The primary hazard ratio was 0.79 [1]. Its newsletter had 17 issues.",
        "Among the 100 patients, sleep was better on velatrexin than on placebo [1].",
        "Body weight fell 3.2 kg on the new pill and rose 0.4 on the old one [1].",
    ],
)
def test_what_the_record_cannot_settle_is_unchecked(text):
    assert verdict(text).verdict == "unchecked", verdict(text).reason


@pytest.mark.parametrize(
    "text",
    [
        "No placebo patient had a fracture worth reporting [1].",
        "None of the three fracture analyses changed significantly [1].",
        "There were 42 deaths on intensive control and its alternative combined [2].",
        "Body weight fell by 3.2 kg on velatrexin while climbing by 0.4 kg on placebo [1].",
        "Fractures on placebo numbered 61 in VELA-REDUCED [1].",
        "It studied strokes [2]. Roughly 36 on intensive control were needed to prevent a stroke.",
    ],
)
def test_a_sentence_that_is_read_only_in_part_is_not_called_wrong(text):
    assert verdict(text).verdict != "unsupported", verdict(text).reason


def test_a_multiple_in_words_is_not_passed_on_its_direction_alone():
    text = "Fractures were more than twice as frequent with placebo as with velatrexin [1]."
    assert verdict(text).verdict != "supported"
