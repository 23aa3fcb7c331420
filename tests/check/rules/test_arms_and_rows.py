"""Telling one arm or row of a record from the next."""

import pytest

from tests.check.rules.judging import records, verdicts
from tests.fakes.records import arm, intervention, outcome, safety, study

ARMS = ("Velatrexin", "Placebo")
MEAN = {"param": "MEAN", "type": "SECONDARY", "dispersion": "Standard Deviation"}


def by_group(key, field, values):
    return [{"groupId": f"{key}{i:03}", field: str(value)} for i, value in enumerate(values)]


def groups(key, titles):
    return [{"id": f"{key}{index:03}", "title": title} for index, title in enumerate(titles)]


FLOW = {
    "groups": groups("FG", ARMS),
    "periods": [
        {
            "title": "Overall Study",
            "milestones": [
                {"type": step, "achievements": by_group("FG", "numSubjects", counts)}
                for step, counts in (
                    ("STARTED", (410, 405)),
                    ("COMPLETED", (371, 358)),
                    ("NOT COMPLETED", (39, 47)),
                )
            ],
        }
    ],
}
BASELINE = {
    "groups": groups("BG", (*ARMS, "Total")),
    "denoms": [{"units": "Participants", "counts": by_group("BG", "value", (410, 405, 815))}],
    "measures": [
        {
            "title": "Sex: Female, Male",
            "paramType": "COUNT_OF_PARTICIPANTS",
            "unitOfMeasure": "Participants",
            "classes": [
                {
                    "categories": [
                        {"title": sex, "measurements": by_group("BG", "value", counts)}
                        for sex, counts in (("Female", (190, 181, 371)), ("Male", (220, 224, 444)))
                    ]
                }
            ],
        }
    ],
}


def pair(one, other):
    return dict(zip(ARMS, (one, other), strict=True))


LISTED = study(
    "NCT99000021",
    enrollment=815,
    interventions=[intervention("Velatrexin", description="40 mg daily")],
    arms=ARMS,
    outcomes=[
        outcome("Treatment-Induced Cardiotoxicity", pair((400, 43), (396, 88))),
        outcome(
            "Morphine Consumption.",
            pair((380, 7.3, 2.1), (377, 16.4, 4.2)),
            unit="mg",
            time_frame="Baseline, 26 weeks and 104 weeks",
            **MEAN,
        ),
        *(
            outcome(f"Peak Artery Flow {when} Treatment", pair(*values), unit="cm/s", **MEAN)
            for when, values in (
                ("Before", ((380, 34.5, 3), (377, 30.8, 3))),
                ("After", ((380, 45.6, 3), (377, 31.9, 3))),
            )
        ),
    ],
    adverse_events=safety(
        pair((410, 15, 42, 90), (405, 17, 46, 70)),
        serious={"Nausea": (7, 2)},
        other={"Nausea": (98, 20)},
    ),
    patch={
        "resultsSection.participantFlowModule": FLOW,
        "resultsSection.baselineCharacteristicsModule": BASELINE,
    },
)
BARE = study(
    "NCT99000022",
    enrollment=240,
    start="2012-05-01",
    arms=[arm("Intervention"), arm("Control", "PLACEBO_COMPARATOR")],
    outcomes=[outcome("Stroke", {"Intervention": (120, 12), "Control": (120, 3)})],
)
A, B = "[NCT99000021]", "[NCT99000022]"
HELD = records(LISTED, BARE)


# A text with a gap, what the record bears out there, and what it contradicts.
KINDS = {
    "an arm's line": (
        f"Secondary 2: Morphine Consumption {A}:\n- Placebo (n=377): {{}}",
        ("16.4 (SD 4.2)", "7.3 (SD 2.1)"),
    ),
    "an arm's size under a reworded heading": (
        f"Cardiotoxicity {A}:\n- Placebo (n=396): {{}}",
        ("88", "43"),
    ),
    "a step of the flow": (f"Flow {A}:\n- Not completed: {{}} on placebo", ("47", "39")),
    "a total": (
        f"Baseline {A}:\n- Male: Placebo (n=405): 224 | Total (n=815): {{}}",
        ("444", "220"),
    ),
    "titles that differ by one word": (
        f"After treatment, peak artery flow was {{}} cm/s on velatrexin {A}.",
        ("45.6", "34.5"),
    ),
    "a comparison with the other arm unsaid": (
        f"Cardiotoxicity was {{}} common with velatrexin {A}.",
        ("less", "more"),
    ),
    "arms with no treatment in their titles": (
        f"Stroke occurred in {{}} patients in the intervention arm {B}.",
        ("12", "3"),
    ),
    "a control that was a placebo": (f"Stroke occurred in {{}} on placebo {B}.", ("3", "12")),
    "a second trial's date": (f"One started in 2020 {A} and in {{}} {B}.", ("2012", "2014")),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_claim_is_told_from_its_wrong_twin(kind):
    text, (right, *wrongs) = KINDS[kind]
    assert verdicts(text.format(right), HELD)[-1] == "supported"
    for wrong in wrongs:
        assert verdicts(text.format(wrong), HELD)[-1] == "unsupported", wrong


def test_groups_that_share_people_are_not_summed():
    def total(crossed_over):
        groups = pair((60, 0, 20, 30), (60, 0, 25, 30)) | crossed_over
        held = records(study("NCT99000023", enrollment=120, adverse_events=safety(groups)))
        affected, at_risk = (sum(group[i] for group in groups.values()) for i in (2, 0))
        text = f"{affected} of {at_risk} participants had a serious adverse event [NCT99000023]."
        return verdicts(text, held)

    assert total({}) == ["supported"]
    assert total({"Crossover": (16, 0, 6, 9)}) == ["unchecked"]


def test_a_standard_deviation_does_not_pass_as_a_standard_error():
    text = f"Morphine consumption on placebo was 16.4 mg ({{}} 4.2) {A}."
    assert verdicts(text.format("SD"), HELD) == ["supported"]
    assert verdicts(text.format("SE"), HELD) == ["unchecked"]


def test_a_count_that_a_result_holds_is_not_called_a_wrong_enrolment():
    text = f"In all, 42 patients on the ARNI and 46 on the other had a serious adverse event {A}."
    assert verdicts(text, HELD) == ["unchecked"]
