import pytest

from clinagent.records.criteria import Criterion
from clinagent.screening import confirm
from clinagent.screening.judge import Comparison, Opinion
from clinagent.screening.profile import PatientFact, Profile


def confirmed(fact, criterion, claim, holds):
    value, unit, op, threshold, threshold_unit = claim.split("|")
    comparison = Comparison(
        value=value,
        unit=unit,
        op=op,
        threshold=threshold,
        threshold_unit=threshold_unit,
        holds=holds,
    )
    opinion = Opinion(c=1, verdict="fails", facts=[1], compare=[comparison])
    profile = Profile(facts=[PatientFact(text=fact)])
    return (
        confirm.verdict(Criterion("exclusion", criterion, ""), opinion, profile).verdict == "fails"
    )


@pytest.mark.parametrize(
    ("fact", "criterion", "claim", "holds"),
    [
        ("Platelets 82 x10^9/L", "Platelets < 100,000/mm³", "82|x10^9/L|<|100000|/mm³", True),
        ("Creatinine 1.2 mg/dL", "Creatinine > 133 µmol/L", "1.2|mg/dL|>|133|µmol/L", False),
        ("Hb 9.5 g/dL", "Hb ≥ 95 g/L", "9.5|g/dL|≥|95|g/L", True),
        ("An 8-month-old", "Under two years", "8|months|<|2|years", True),
        ("A 58-year-old", "Over 18 years of age", "58|year-old|>|18|years of age", True),
        ("Weighs 250 lbs", "Over 120 kg", "250|lbs|>|120|kg", False),
        ("eGFR 38 mL/min", "eGFR 25-60 ml/min/1,73m2", "38|mL/min|<=|60|ml/min/1,73m2", True),
        ("EF 58%", "LVEF over 40 percentage (%)", "58%||>|40|percentage (%)", True),
        ("Fever of 102 F", "Over 38.5°C", "102|F|>|38.5|°C", True),
        ("72F, HFpEF", "Aged 18 years or more", "72|years|>=|18|years", True),
        ("T-score -2.8", "T-score below -2.5", "-2.8||<|-2.5|", True),
    ],
)
def test_only_the_true_result_of_a_comparison_is_confirmed(fact, criterion, claim, holds):
    assert confirmed(fact, criterion, claim, holds)
    assert not confirmed(fact, criterion, claim, not holds)


@pytest.mark.parametrize(
    ("fact", "criterion", "claim"),
    [
        ("eGFR 38", "eGFR < 30", "28||<|30|"),
        ("eGFR 38", "eGFR < 30", "38||<|40|"),
        ("Hb 95 g/L", "Hb > 10 g/dL", "95|g/dL|>|10|g/dL"),
        ("ALT 40 U/L", "ALT > 3 x ULN", "40|U/L|>|3|x ULN"),
        ("Zinc 90 mg/dL", "Zinc > 1 mmol/L", "90|mg/dL|>|1|mmol/L"),
    ],
)
def test_a_figure_or_unit_that_is_not_there_confirms_nothing(fact, criterion, claim):
    assert not confirmed(fact, criterion, claim, holds=True)
