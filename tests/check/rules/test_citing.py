"""Sharing a text out among its records, and what is left unchecked."""

import pytest

from tests.check.rules.judging import records, verdicts
from tests.fakes.records import analysis, arm, outcome, safety, study

VELA, BORVA, PAPER = "[NCT99000001]", "[NCT99000004]", "[PMID 99000001]"
ARMS = ("Velatrexin", "Placebo")
HELD = records(
    study(
        "NCT99000001",
        acronym="VELA-HF",
        enrollment=2400,
        interventions=ARMS,
        arms=[arm(title) for title in ARMS],
        inclusion=["LVEF >40%"],
        outcomes=[
            outcome(
                "Cardiovascular Death",
                {"Velatrexin": (1200, 212), "Placebo": (1200, 261)},
                analyses=[analysis("0.82", ("0.73", "0.92"), "0.008")],
            )
        ],
        adverse_events=safety(
            {"Velatrexin": (1200, 230, 400, 500), "Placebo": (1200, 280, 420, 450)},
            other={"Hyperkalaemia": (101, 43), "Dizziness": (30, 25)},
        ),
    ),
    study("NCT99000004", status="RECRUITING", enrollment=620),
)


def last(text):
    return verdicts(text, HELD)[-1]


@pytest.mark.parametrize(
    "form",
    [
        f"VELA-HF enrolled {{}} patients {VELA} and the other plans to enrol {{}} {BORVA}.",
        f"{VELA} enrolled {{}} patients, while {BORVA} is to enrol {{}}.",
        f"In {VELA}, enrolment was {{}}, and in {BORVA}, enrolment is {{}}.",
        f"| Trial | Enrolment |\n|-|-|\n| {VELA} | {{}} |\n| {BORVA} | {{}} |",
        f"| | {VELA} | {BORVA} |\n|-|-|-|\n| Enrolment | {{}} | {{}} |",
    ],
)
def test_values_swapped_between_two_trials_fail(form):
    assert last(form.format("2,400", "620")) == "supported"
    assert last(form.format("620", "2,400")) == "unsupported"


def test_what_is_cited_to_several_records_at_once_must_hold_for_each():
    assert last(f"Both are phase 3 {VELA}{BORVA}.") == "supported"
    assert last(f"Both are recruiting {VELA}{BORVA}.") == "unchecked"
    assert last(f"Together they enrolled 3,020 patients {VELA}{BORVA}.") == "unchecked"


@pytest.mark.parametrize("other", [PAPER, "[NCT99000099]"])
def test_a_paper_or_a_missing_record_may_hold_what_the_trial_does_not(other):
    assert last(f"The primary hazard ratio was 0.82 {other} {VELA}.") == "supported"
    assert last(f"The primary hazard ratio was 0.65 {other} {VELA}.") == "unchecked"
    assert last(f"It enrolled 2,400 patients {VELA}, and the other 900 {other}.") == "unchecked"
    assert last(f"The primary hazard ratio was 0.82 {other}.") == "unchecked"


@pytest.mark.parametrize(
    "form",
    [
        f"One is recruiting {BORVA}.\n\nAnother is complete {VELA}. It enrolled {{}} patients.",
        f"One is recruiting {BORVA}. Another is complete {VELA}. It enrolled {{}} patients.",
        f"One is recruiting {BORVA}.\n\nAbout {VELA}:\n\n- It enrolled {{}} patients.",
        f"It is complete {VELA}.\n\nIt enrolled {{}} patients.",
    ],
)
def test_a_sentence_with_no_citation_leans_on_the_one_record_nearby(form):
    assert last(form.format("2,400")) == "supported"
    assert last(form.format("620")) == "unsupported"


@pytest.mark.parametrize(
    "sentence", ["ORBIT-HF enrolled 900 patients.", "Most of the trials are recruiting."]
)
def test_a_sentence_about_other_trials_is_not_judged_by_the_one_cited(sentence):
    assert last(f"It is complete {VELA}. {sentence}") == "unchecked"


def test_a_sentence_takes_no_outcome_from_the_one_before_it():
    text = f"Dizziness affected 30 {VELA}. Events were 212 on velatrexin and 261 on placebo."
    assert last(text) != "unsupported"


def test_a_cell_is_bound_to_its_row_and_column():
    table = f"Harms in {VELA}:\n\n| Event | Velatrexin, n (%) | Placebo, n (%) |\n|-|-|-|\n"
    assert last(f"{table}| Hyperkalaemia | 101 (8.4) | 43 (3.6) |") == "supported"
    assert last(f"{table}| Hyperkalaemia | 43 (3.6) | 101 (8.4) |") == "unsupported"
    assert last(f"{table}| Dizziness | 101 (8.4) | 43 (3.6) |") == "unsupported"


def test_an_interval_in_its_own_column_belongs_to_the_estimate():
    table = f"{VELA}:\n\n| Outcome | HR | 95% CI | p |\n|-|-|-|-|\n| Cardiovascular death | 0.82 |"
    assert last(f"{table} 0.73–0.92 | 0.008 |") == "supported"
    assert last(f"{table} 0.65–0.94 | 0.008 |") == "unsupported"


@pytest.mark.parametrize(
    "text",
    [
        f"HR 0,82; IC 95% 0,73–0,92, in 2.400 pazienti {VELA}.",
        f"La morte cardiovascolare si è verificata in 261 pazienti senza velatrexin {VELA}.",
        f"Il ne s'agit pas d'une étude de phase 2 {VELA}.",
        f"Participants needed LVEF >40% {VELA}.",
        "Non-serious hyperkalaemia occurred in 8.4% on velatrexin and 3.6% on placebo, "
        f"a number needed to harm of about 21 {VELA}.",
        f"| Trial | Drug | Placebo |\n|-|-|-|\n| VELA-HF {VELA} | 212/1,200 | 261/1,200 |",
        f"The hazard ratio was 0.82, not 0.65 {VELA}.",
        f"Treatment-related grade 3 rash needing steroids affected 7.7% on velatrexin {VELA}.",
    ],
)
def test_a_true_text_that_the_rules_cannot_read_is_not_called_wrong(text):
    assert last(text) != "unsupported"


@pytest.mark.parametrize(
    "rest",
    [
        "and excluded patients with atrial fibrillation",
        "and most were women",
        "and velatrexin is safe",
        "and dozens fainted",
        "and ⅔ were satisfied",
        "at x0.65",
        "with no placebo effect",
    ],
)
def test_a_claim_that_no_rule_reads_keeps_its_sentence_from_passing(rest):
    assert last(f"It enrolled 2,400 patients {VELA}.") == "supported"
    assert last(f"It enrolled 2,400 patients {rest} {VELA}.") in ("unchecked", "unsupported")


@pytest.mark.parametrize(
    "figure",
    [" 0.65x", "0.65", " ０．６５", " 0&#46;65", " 0.**6**5", " 0.6\u200b5", " `0.65`", " ٠.٦٥"],
)
def test_no_spelling_hides_a_figure(figure):
    assert last(f"The primary HR{figure} {VELA}.") == "unsupported"


@pytest.mark.parametrize("flood", ["1," * 19_000, "nausea 5% and " * 150, "(" * 5000])
def test_a_flood_is_left_unchecked(flood):
    assert last(f"{flood} {VELA}.") == "unchecked"
