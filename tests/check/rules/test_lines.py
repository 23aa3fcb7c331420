"""Lines copied from the tools, and rules that hold whatever a record's words are."""

from contextlib import closing

import pytest

from clinagent.check.rules.checker import Checker
from clinagent.records.study import parse_trial
from clinagent.settings import Settings
from clinagent.sources import Sources
from clinagent.tools.sections import SECTIONS
from clinagent.tools.sections.focus import Focus
from tests.fakes.records import analysis, arm, article, intervention, outcome, safety, study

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
    interventions=[intervention("Velatrexin", description="40 mg daily"), "Velatrexin Gel 2%"],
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
        outcome(
            "Ventricular Strain",
            pair((380, 0.2, 1), (377, 0.4, 1)),
            unit="percent",
            analyses=[analysis(None, p="0.58", param=None, nonInferiorityType="NON_INFERIORITY")],
            **MEAN,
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
    min_age="4 Years",
    max_age="7 Years",
    arms=[arm("Intervention"), arm("Control", "PLACEBO_COMPARATOR")],
    outcomes=[outcome("Stroke", {"Intervention": (120, 12), "Control": (120, 3)})],
)
PERIODS = study(
    "NCT99000023",
    adverse_events=safety(
        {
            "Double Blind Velatrexin": (230, 2, 17, 50),
            "Double Blind Placebo": (231, 3, 21, 48),
            "Open-Label Velatrexin": (450, 5, 40, 90),
        }
    ),
)
REVIEW = article(
    "99000024",
    abstract="We screened 20 studies. In all, 15 studies met the criteria. "
    "The mean age was 72.3 years. Fever was absent in 77.2% of patients.",
)
POOLED = article(
    "99000025",
    abstract="Surgery was quicker (MD -46.3(minutes)). "
    "Bleeding was rarer (OR 0.52, 95% CI 0.40 to 0.69).",
)
A, B, C, PAPER = "[NCT99000021]", "[NCT99000022]", "[NCT99000023]", "[PMID 99000024]"


@pytest.fixture
def verdicts(registry, pubmed):
    for record in (LISTED, BARE, PERIODS):
        registry.add(record)
    pubmed.add(REVIEW)
    pubmed.add(POOLED)
    with closing(Sources(Settings())) as sources:
        checker = Checker(sources)
        yield lambda text: [each.finding.verdict for each in checker.check(text).sentences]


@pytest.mark.parametrize("name", ["results", "flow", "baseline", "adverse_events"])
def test_a_block_copied_from_a_tool_passes(verdicts, name):
    for block in SECTIONS[name][1](parse_trial(LISTED), Focus(None)).blocks:
        lines = [line for line in block.lines if line.startswith("- ")]
        heading = block.heading.partition(" [table")[0]
        first, *rest = verdicts("\n".join([f"{heading} {A}:", *lines]))
        assert first != "unsupported", heading
        assert rest == ["supported"] * len(lines), lines


# A text with a gap, what the record bears out there, and what it contradicts.
KINDS = {
    "an arm's line": (
        f"Secondary 2: Morphine Consumption {A}:\n- Placebo (n=377): {{}}",
        ("16.4 (SD 4.2)", "7.3 (SD 2.1)", "16.4 (SE 4.2)"),
    ),
    "an arm's size under a reworded heading": (
        f"Cardiotoxicity {A}:\n- Placebo (n=396): {{}}",
        ("88", "43"),
    ),
    "an event's line": (
        f"Serious events {A}:\n- Nausea → Velatrexin: {{}} | Placebo: 2/405 (0.5%)",
        ("7/410 (1.7%)", "98/410 (23.9%)", "7/410 (2.7%)"),
    ),
    "a group's totals": (
        f"Totals {A}:\n- Placebo: deaths (all causes) not reported; any serious {{}}; "
        "any non-serious 70/405 (17.3%)",
        ("46/405 (11.4%)", "42/410 (10.2%)"),
    ),
    "a step of the flow": (f"Flow {A}:\n- Not completed: {{}} on placebo", ("47", "39")),
    "a total": (
        f"Baseline {A}:\n- Male: Placebo (n=405): 224 | Total (n=815): {{}}",
        ("444", "220"),
    ),
    "women as who it happened to": (
        f"Cardiotoxicity developed in {{}} women given velatrexin and 88 controls {A}.",
        ("43", "190"),
    ),
    "milligrams as a result": (
        f"Morphine consumption averaged {{}} mg on velatrexin 40 mg {A}.",
        ("7.3", "5.3"),
    ),
    "titles that differ by one word": (
        f"After treatment, peak artery flow was {{}} cm/s on velatrexin {A}.",
        ("45.6", "34.5"),
    ),
    "a failed test of non-inferiority": (
        f"Ventricular strain {{}} significantly between the arms {A}.",
        ("did not differ", "differed"),
    ),
    "a multiple in words": (
        f"Cardiotoxicity was half as common on velatrexin as on placebo ({{}}) {A}.",
        ("43 vs 88", "88 vs 43"),
    ),
    "a comparison with the other arm unsaid": (
        f"Cardiotoxicity was {{}} common with velatrexin {A}.",
        ("less", "more"),
    ),
    "a product's strength": (f"Velatrexin gel 2% was tested in {{}} patients {A}.", ("815", "851")),
    "arms with no treatment in their titles": (
        f"Stroke occurred in {{}} patients in the intervention arm {B}.",
        ("12", "3"),
    ),
    "a control that was a placebo": (f"Stroke occurred in {{}} on placebo {B}.", ("3", "12")),
    "one treatment in two periods": (
        f"{{}} patients on velatrexin died during the double-blind phase {C}.",
        ("Two", "Five"),
    ),
    "a second trial's head count": (
        f"It was studied in 815 patients {A} and orally in {{}} {B}.",
        ("240", "420"),
    ),
    "a second trial's date": (f"One started in 2020 {A} and in {{}} {B}.", ("2012", "2014")),
    "ages in words": (f"Children aged four to {{}} were eligible {B}.", ("seven", "nine")),
    "a review's studies": (f"In all, {{}} studies met the criteria {PAPER}.", ("15", "18")),
    "an unannounced interval": (
        "Bleeding was rarer (odds ratio 0.52, 0.4–{}) [PMID 99000025].",
        ("0.69", "0.96"),
    ),
    "a unit in brackets": ("Surgery was quicker by 46.3{} [PMID 99000025].", (" minutes", "%")),
    "a rounded age": (f"They were {{}} years old on average {PAPER}.", ("72", "75")),
    "a bounded fraction": (
        f"Fever was absent in {{}} of patients {PAPER}.",
        ("more than three-quarters", "less than half"),
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_claim_is_told_from_its_wrong_twin(verdicts, kind):
    text, (right, *wrongs) = KINDS[kind]
    assert verdicts(text.format(right))[-1] == "supported"
    for wrong in wrongs:
        assert verdicts(text.format(wrong))[-1] == "unsupported", wrong


def test_a_count_that_a_result_holds_is_not_called_a_wrong_enrolment(verdicts):
    text = f"In all, 42 patients on the ARNI and 46 on the other had a serious adverse event {A}."
    assert verdicts(text) == ["unchecked"]


def test_a_figure_cannot_hide_in_a_note_that_the_record_lacks(verdicts):
    line = "- Nausea (note: 61 were fatal) → Velatrexin: 7/410 (1.7%) | Placebo: 2/405 (0.5%)"
    assert verdicts(f"Serious events {A}:\n{line}")[-1] != "supported"
