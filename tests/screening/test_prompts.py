"""What the judging model is given of a note and of a trial."""

from clinagent.screening.description import facts_of
from tests.fakes.records import site, study
from tests.fakes.screening import NOTE, Screener


def test_a_space_after_a_decimal_point_does_not_split_a_value():
    facts = facts_of("Blood pH 7. 39. She is 72. Two falls.")
    assert [fact.text for fact in facts] == ["Blood pH 7. 39.", "She is 72.", "Two falls."]


def test_hundreds_of_conditions_are_cut_to_the_first(agent, model, registry):
    conditions = ["Heart Failure", *(f"Rare Disease {n}" for n in range(400))]
    open_site = site("Chicago", state="Illinois", status="RECRUITING", at=(41.85, -87.65))
    registry.clear()
    registry.add(
        study(
            "NCT99000101",
            conditions=conditions,
            status="RECRUITING",
            sites=[open_site],
            inclusion=["Adult"],
        )
    )
    screener = Screener(model)
    agent.screen(NOTE)
    (judged,) = screener.judged
    assert "Conditions: Heart Failure; " in judged and " more)" in judged and len(judged) < 2_000
