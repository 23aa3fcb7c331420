from tests.fakes.model import calls

READ_RESULTS = ("search_trials", {"nct_ids": ["NCT99000001"], "sections": ["results"]})


def test_a_table_named_after_its_trial_is_attached_and_its_name_is_not_shown(model, agent):
    model.script(calls(READ_RESULTS), "It helped [NCT99000001].\n\n[table: NCT99000001-outcome-1]")
    answer = agent.ask("Did velatrexin help?")
    assert [table.name for table in answer.tables] == ["NCT99000001-outcome-1"]
    assert "outcome-1" not in answer.markdown


def test_the_reader_is_told_of_a_table_that_no_tool_offered(model, agent):
    model.script(calls(READ_RESULTS), "It helped [NCT99000001].\n\n[table: NCT99000777-outcome-1]")
    answer = agent.ask("Did velatrexin help?")
    assert answer.tables == []
    assert "could not be attached" in answer.markdown
    assert "NCT99000777" not in answer.markdown
