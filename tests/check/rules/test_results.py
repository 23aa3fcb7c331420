"""Sentences about posted results, held against invented records."""

import random

import pytest

from clinagent.records.study import parse_trial
from tests.check.rules.judging import finding
from tests.fakes.records import analysis, arm, intervention, outcome, safety, study

MEAN = {"param": "MEAN", "type": "SECONDARY"}
TRIAL = parse_trial(
    study(
        "NCT99000001",
        enrollment=4000,
        interventions=[intervention("NW-101", other_names=["Velatrexin"]), "Placebo"],
        arms=[arm("NW-101"), arm("Placebo")],
        outcomes=[
            outcome(
                "Composite of Cardiovascular Death, Myocardial Infarction or Stroke",
                {"Placebo": (2000, 300), "NW-101": (2000, 240)},
                analyses=[analysis("0.79", ("0.67", "0.93"), "0.004")],
            ),
            outcome(
                "Cardiovascular Death",
                {"Placebo": (2000, 110), "NW-101": (2000, 101)},
                type="SECONDARY",
                analyses=[analysis("0.91", ("0.70", "1.19"), "0.49")],
            ),
            outcome(
                "Change in Body Weight at Week 24",
                {"Placebo": (1900, 0.4), "NW-101": (1900, -3.2)},
                unit="kg",
                **MEAN,
            ),
            outcome(
                "Change in Body Weight at Week 52",
                {"Placebo": (1800, -0.9), "NW-101": (1800, -5.7)},
                unit="kg",
                **MEAN,
            ),
            outcome(
                "Change in Forced Vital Capacity (FVC)",
                {"Placebo": (1800, 0.021), "NW-101": (1800, 0.064)},
                unit="Liters",
                analyses=[
                    analysis(
                        "0.043",
                        ("-0.010", "0.096"),
                        "<0.001",
                        param="Mean Difference",
                        nonInferiorityType="NON_INFERIORITY",
                    )
                ],
                **MEAN,
            ),
        ],
        adverse_events=safety(
            {"NW-101": (1990, 150, 420, 900), "Placebo": (1995, 171, 465, 700)},
            serious={"Nausea": (7, 2), "Pneumonia": (31, 44)},
            other={"Nausea": (398, 120), "Diarrhoea": (259, 140)},
        ),
    )
)


def verdict(sentence, trial=TRIAL):
    return finding(sentence, trial).verdict


@pytest.mark.parametrize(
    "sentence",
    [
        "The primary outcome occurred in 12% on velatrexin and 15% on placebo.",
        "The primary hazard ratio was 0.79 (95% CI 0.67 to 0.93; p = 0.004).",
        "Velatrexin cut the risk of the primary outcome by 21%.",
        "Cardiovascular death occurred in 101 people in the drug group and 110 controls.",
        "CV death occurred in 101 of 2,000 on velatrexin, against 110 of 2,000.",
        "Compared with placebo, velatrexin had fewer primary events (240 vs 300).",
        "Across both arms, 540 patients reached the primary endpoint.",
        "At week 52, weight fell by 5.7 kg with velatrexin and 0.9 kg with placebo.",
        "At week 52, patients lost 4.8 kg more weight on velatrexin than on placebo.",
        "Velatrexin improved FVC by 43 mL over placebo.",
        "Velatrexin was non-inferior to placebo for FVC.",
        "Velatrexin did not significantly reduce cardiovascular death.",
        "The trial met its primary endpoint.",
        "Nausea occurred in 20% vs 6% and diarrhea in 13% vs 7% with velatrexin and placebo.",
        "Serious nausea was reported in 7 patients on velatrexin and 2 on placebo.",
        "There were 150 deaths on velatrexin and 171 on placebo.",
    ],
)
def test_what_a_careful_writer_says_is_supported(sentence):
    assert verdict(sentence) == "supported"


@pytest.mark.parametrize(
    "sentence",
    [
        "The hazard ratio for cardiovascular death was 0.79.",
        "The primary hazard ratio was 0.79 (95% CI 0.70 to 1.19).",
        "The primary hazard ratio was 0.79 (90% CI 0.67 to 0.93).",
        "The primary hazard ratio was 0.79 (p = 0.49).",
        "Velatrexin raised the risk of the primary outcome by 21%.",
        "Cardiovascular death occurred in 150 on velatrexin and 171 on placebo.",
        "Cardiovascular death occurred in 110 people in the drug group and 101 controls.",
        "At week 24, weight fell by 5.7 kg with velatrexin.",
        "At week 52, weight fell by 5.7% with velatrexin.",
        "At week 52, weight rose by 5.7 kg with velatrexin.",
        "At week 24, weight fell by 0.4 kg with placebo.",
        "At week 52, patients lost less weight on velatrexin than on placebo.",
        "Velatrexin was superior to placebo for FVC.",
        "Velatrexin significantly reduced cardiovascular death.",
        "The trial missed its primary endpoint.",
        "The primary outcome favoured placebo.",
        "No patient on velatrexin died.",
        "Of the 2,000 patients on velatrexin, 300 reached the primary endpoint.",
        "Placebo was superior to velatrexin on the primary outcome.",
        "Nausea occurred in 259 patients on velatrexin and 140 on placebo.",
        "Serious nausea was reported in 398 patients on velatrexin.",
        "Pneumonia was more common on velatrexin than on placebo.",
    ],
)
def test_a_figure_or_finding_that_belongs_elsewhere_is_unsupported(sentence):
    assert verdict(sentence) == "unsupported"


@pytest.mark.parametrize(
    "sentence",
    [
        "The trial ran at 101 sites.",
        "On velatrexin, nausea and diarrhoea affected 20% and 13%, respectively.",
        "One in five velatrexin patients had a serious adverse event.",
        "The primary odds ratio was 0.79.",
        "Gout occurred in 7.7% on velatrexin (HR 0.64).",
        "Patients had a body weight between 50 and 120 kg.",
        "It asked whether velatrexin was superior to placebo.",
        "Severe nausea occurred in 398 patients on velatrexin.",
    ],
)
def test_what_the_results_cannot_settle_is_left_unchecked(sentence):
    assert verdict(sentence) == "unchecked"


def test_the_reason_gives_the_right_value_and_what_it_belongs_to():
    judgement = finding("The hazard ratio for cardiovascular death was 0.79.", TRIAL)
    assert "Cardiovascular Death" in judgement.reason
    assert "0.91" in judgement.reason


def test_a_trial_that_is_still_under_way_has_an_aim_but_no_effect():
    trial = parse_trial(study("NCT99000002", status="RECRUITING"))
    assert verdict("Velatrexin reduced admissions by 18%.", trial) == "unsupported"
    assert verdict("It tests whether velatrexin reduces admissions.", trial) == "unchecked"
    assert verdict("It enrols adults with reduced ejection fraction.", trial) == "unchecked"


def test_a_finished_trial_with_no_posted_results_may_have_a_paper():
    trial = parse_trial(study("NCT99000002"))
    assert verdict("Velatrexin reduced admissions by 18%.", trial) == "unchecked"


DRUGS = ["Velatrexin", "Dormafil", "Quenzumab", "Tarvolide", "Placebo"]
EVENTS = ["Stroke", "Hip Fracture", "Relapse", "Kidney Failure", "Sepsis", "Delirium", "Migraine"]
WORDINGS = [
    "{event} occurred in {a} patients on {one} and {b} on {other}.",
    "With {one}, {a} patients had {event}, compared with {b} with {other}.",
    "{event} was seen in {a} and {b} patients given {one} and {other}, respectively.",
    "For {one} versus {other}, the counts of {event} were {a} vs {b}.",
    "{a} {one} patients and {b} {other} patients had {event}.",
    "{event}: {one} {a}, {other} {b}.",
]


@pytest.mark.parametrize("seed", range(40))
def test_a_sentence_made_from_a_fact_passes_until_it_is_tampered_with(seed):
    rng = random.Random(seed)
    drugs, events = rng.sample(DRUGS, rng.choice([2, 3])), rng.sample(EVENTS, 4)
    numbers = iter(rng.sample(range(11, 400), 12))
    counts = {event: {drug: next(numbers) for drug in drugs} for event in events}
    outcomes = [
        outcome(event, {drug: (900, n) for drug, n in counts[event].items()}, type=kind)
        for event, kind in zip(events, ["PRIMARY", "SECONDARY"], strict=False)
    ]
    harms = safety(
        dict.fromkeys(drugs, (900, 5, 450, 600)),
        other={event: list(counts[event].values()) for event in events[2:]},
    )
    trial = parse_trial(
        study("NCT99000003", interventions=drugs, outcomes=outcomes, adverse_events=harms)
    )
    for wording in WORDINGS:
        (event, elsewhere), (one, other) = rng.sample(events, 2), rng.sample(drugs, 2)
        a, b = counts[event][one], counts[event][other]
        true = {"event": event.lower(), "one": one, "other": other, "a": a, "b": b}
        assert verdict(wording.format(**true), trial) == "supported", wording.format(**true)
        for change in ({"a": a + rng.randint(1, 9)}, {"a": b, "b": a}, {"event": elsewhere}):
            false = wording.format(**true | change)
            assert verdict(false, trial) == "unsupported", false


def trial_with(*outcomes):
    arms = [arm("Zelva 1207"), arm("Placebo")]
    drugs = ["Zelva 1207", "Placebo"]
    return parse_trial(study("NCT99000009", interventions=drugs, arms=arms, outcomes=[*outcomes]))


def test_a_subgroups_figure_is_not_the_whole_populations():
    trial = trial_with(
        outcome("Relapse", {"Placebo": (900, 210), "Zelva 1207": (900, 160)}),
        outcome("Relapse in Smoker Subpopulation", {"Placebo": (300, 88), "Zelva 1207": (300, 61)}),
    )
    form = "In the full population, {} placebo patients had a relapse."
    assert verdict(form.format(210), trial) == "supported"
    assert verdict(form.format(88), trial) == "unsupported"


def test_what_a_drug_added_is_the_difference_between_arms():
    assert verdict("Velatrexin added 43 mL to FVC.") != "unsupported"
    assert verdict("Velatrexin added 90 mL to FVC.") == "unsupported"


def test_the_digits_of_a_code_name_are_no_result():
    values = {"Placebo": (50, 6.1), "Arm 1: Zelva 1207": (50, 8.4)}
    trial = trial_with(outcome("Time to Relapse", values, unit="months", **MEAN))
    sentence = "Time to relapse was 8.4 months with Zelva 1207 and 6.1 months with placebo."
    assert verdict(sentence, trial) == "supported"


def test_a_closing_population_starts_no_new_topic():
    form = "Nausea affected 398 on NW-101 and {} on placebo in adults with heart failure."
    assert verdict(form.format(120)) == "supported"
    assert verdict(form.format(140)) == "unsupported"


def test_a_figure_after_versus_stays_with_its_topic():
    assert verdict("Nausea occurred in 398 on velatrexin, versus 120 given weight advice.") != (
        "unsupported"
    )
