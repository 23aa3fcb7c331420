"""The check inside the agent: repair, removal, marks, the footer and what is remembered."""

import pytest

from clinagent import ClinAgent
from clinagent.agent import memory
from tests.fakes.model import calls, error

A, FAKE = "NCT99000001", "NCT99000777"
READ = calls(("search_trials", {"nct_ids": [A], "sections": ["results"]}))
RATIO = "The hazard ratio for cardiovascular death or hospitalization for heart failure was"
RIGHT, WRONG = f"{RATIO} 0.78 [{A}].", f"{RATIO} 0.61 [{A}]."
SIZE = f"The trial enrolled 2,400 participants [{A}]."
BACK_ENDS = [
    "openai:scripted",
    "deepseek:deepseek-flash",
    "deepseek:deepseek-flash+thinking",
    "gemini:gemini-3-flash-preview",
]


def test_a_model_that_writes_a_wrong_hazard_ratio_is_told_the_right_one(model, agent):
    model.script(READ, WRONG, RIGHT)
    answer = agent.ask("Did velatrexin help?")

    assert WRONG in model.requests[-1].question
    assert "0.78" in model.requests[-1].question
    assert (answer.text, answer.removed, answer.notices) == (RIGHT, [], [])
    assert "0.61" not in answer.markdown
    assert [finding.sentence for finding in answer.repaired] == [WRONG]
    assert answer.checked.unsupported_at_first == 1
    assert answer.checked.matched == 1
    assert (len(answer.steps), answer.usage.model_calls) == (1, 3)


def test_a_model_that_insists_has_the_sentence_removed_after_one_round(model, agent):
    model.script(READ, f"Yes. {WRONG} {SIZE}", f"Yes. {WRONG} {SIZE}", RIGHT)
    answer = agent.ask("Did velatrexin help?")

    assert (answer.repaired, len(model.requests)) == ([], 3)
    assert answer.text.startswith(f"The record [{A}] says:")
    assert "0.78" in answer.text
    assert answer.text.endswith(SIZE)
    (removed,) = answer.removed
    assert removed.sentence == WRONG
    assert "0.78" in removed.reason
    assert "1 statement was replaced" in answer.markdown
    assert "0.61" not in answer.markdown
    assert answer.checked.matched == 1


def test_a_wrong_sentence_about_a_paper_gives_way_to_the_abstracts_own(model, agent):
    claim = f"{RATIO} 0.61 [PMID 99000001]."
    model.script(calls(("search_pubmed", {"pmids": ["99000001"]})), claim, claim)
    answer = agent.ask("What did the paper find?")
    assert answer.text.startswith("The record [PMID 99000001] says:")
    assert "0.78" in answer.text


def test_a_sound_answer_costs_no_repair(model, agent):
    model.script(READ, f"{RIGHT} {SIZE}")
    answer = agent.ask("Did velatrexin help?")
    assert (answer.usage.model_calls, answer.checked.unsupported_at_first) == (2, 0)
    assert "checked by rules only (the reader is off)" in answer.markdown


def test_when_the_repair_call_fails_the_first_draft_is_posted_less_its_failures(model, agent):
    model.script(READ, f"{SIZE} {WRONG}", error(400))
    answer = agent.ask("Did velatrexin help?")
    assert (answer.status, len(answer.removed)) == ("answered", 1)
    assert answer.text.startswith(f"{SIZE} The record")


def test_a_question_can_be_stopped_during_its_repair(model, agent):
    model.script(READ, WRONG, RIGHT)
    answer = agent.ask("Did velatrexin help?", cancelled=lambda: len(model.requests) == 3)
    assert answer.status == "failed"


def test_invented_ids_and_unknown_tables_go_back_too(model, agent):
    model.script(
        READ,
        f"{RIGHT} It cured all [{FAKE}].\n\n[table: results]",
        f"{RIGHT}\n\n[table: {A}-outcome-1]",
    )
    answer = agent.ask("Did velatrexin help?")

    assert FAKE in model.requests[-1].question
    assert f"{A}-outcome-1" in model.requests[-1].question
    assert (len(answer.tables), len(answer.repaired), answer.notices) == (1, 2, [])


def test_when_nothing_useful_remains_the_records_own_table_is_shown(model, agent):
    claim = f"Yes. It cured all [{FAKE}]."
    model.script(calls(("search_trials", {"nct_ids": [A]})), claim, claim)
    answer = agent.ask("Tell me about VELA-HF.")

    (table,) = answer.tables
    assert "192" in table.markdown
    assert (answer.status, [citation.id for citation in answer.citations]) == ("answered", [A])
    assert "Yes" not in answer.text
    assert "match" not in " ".join(answer.footer)


def test_an_answer_written_by_code_claims_no_check(agent):
    answer = agent.ask(A)
    assert (answer.removed, str(answer.checked)) == ([], "")
    assert "†" not in answer.markdown


@pytest.mark.parametrize("spec", BACK_ENDS)
def test_the_thread_remembers_the_answer_as_posted(model, monkeypatch, spec):
    for name, value in model.environment(spec).items():
        monkeypatch.setenv(name, value)
    again = calls(("search_trials", {"nct_ids": [A]}))
    model.script(READ, WRONG, again, f"{SIZE} {WRONG}\n\n[table: nothing]", "You are welcome.")
    with ClinAgent() as agent:
        first = agent.ask("Did velatrexin help?")
        assert agent.ask("Thanks.", first.conversation).status == "answered"

    history = model.requests[-1].messages
    assert [m.text for m in history if m.role == "user"] == ["Did velatrexin help?", "Thanks."]
    assert [m.text for m in history if m.role == "assistant" and m.text] == [first.text]
    assert len([m for m in history if m.role == "tool"]) == 2


def test_old_turns_give_up_their_counts_and_keep_their_ids():
    notes = {"retrieved": [A], "counts": [["Trials", 3]], "computed": ["4.11"]}
    turns = []
    for number in range(20):
        turn = memory.Turn(id=str(number), asker=None, notes=notes, question="", messages=[])
        turns = memory.trimmed([*turns, turn])
    assert len(memory.notes(turns).computed) == memory.TURNS_WITH_FIGURES
    assert memory.notes(turns).counted == ["Trials: 3"]
    assert turns[0]["notes"]["retrieved"] == [A]


def test_the_terminals_trace_says_what_was_repaired_and_removed_and_why(model, clinagent):
    model.script(READ, f"{WRONG} It cured all [{FAKE}].", f"{RIGHT} It cured all [{FAKE}].")
    answer, trace = clinagent("ask", "Did it help?", "--trace").out.split("Reasoning")
    assert FAKE not in answer
    assert f"Sent back to the model, which changed it: {WRONG}" in trace
    assert f"Removed by the check: It cured all [{FAKE}].\n   No record of {FAKE}" in trace
