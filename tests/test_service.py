import json
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from clinagent import ClinAgent, ClinAgentError
from clinagent.agent import memory
from clinagent.errors import NewerFormatError
from clinagent.state.answers import Answers
from tests.fakes.model import calls, error

LOOKUP = calls(("search_trials", {"nct_ids": ["NCT99000001"]}))
CITED = "It is completed [NCT99000001]."


@pytest.fixture
def sql(tmp_path):
    def run(statement, *values):
        with closing(sqlite3.connect(tmp_path / "data/conversations.db")) as db, db:
            return db.execute(statement, values).fetchall()

    return run


@pytest.fixture
def turns(sql):
    def read():
        [(checkpoint,)] = sql("SELECT checkpoint FROM checkpoints")
        return json.loads(checkpoint)["channel_values"]["turns"]

    return read


def sent(model):
    return json.dumps(model.requests[-1].body)


def test_a_follow_up_after_a_restart_sees_its_own_thread_only(model):
    model.script(LOOKUP, CITED, CITED, CITED)
    with ClinAgent() as agent:
        first = agent.ask("Is the velatrexin trial over?", "T1:1.5")
    with ClinAgent() as agent:
        assert agent.recall(first.id, "T1:1.5") == first
        assert agent.recall(first.id, "T1:1") is None
        assert agent.ask("Sure?", "T1:1.5").citations == first.citations != []
        assert "velatrexin trial over" in sent(model)
        assert "NCT99000001" not in agent.ask("Sure?", "other").markdown
        assert "velatrexin trial over" not in sent(model)


@pytest.mark.parametrize("spec", ["gemini:gemini-3.8-flash", "deepseek:deepseek-flash+thinking"])
def test_memory_keeps_the_answer_as_posted_in_a_form_the_model_accepts(model, monkeypatch, spec):
    for name, value in model.environment(spec).items():
        monkeypatch.setenv(name, value)
    draft = f"{CITED} It cured all [NCT99000777]."
    model.script(LOOKUP, draft, draft, "One.", "Two.", "Three.")
    with ClinAgent() as agent:
        answer = agent.ask("Is it over?", "c")
        assert [agent.ask("And?", "c").status for _ in range(3)] == ["answered"] * 3
    assert "777" not in answer.markdown
    assert [finding.sentence for finding in answer.removed] == ["It cured all [NCT99000777]."]
    assert CITED in sent(model)
    assert memory.DROPPED in sent(model)
    assert "cured all" not in sent(model)


def test_a_long_thread_is_bounded_and_still_knows_its_first_trial(model, agent, sql, turns):
    model.script(calls(("search_trials", {"intervention": "velatrexin"})), CITED)
    agent.ask("The very first question", "c", asker="U1")
    model.respond = lambda request: "Words. " * 60
    for _ in range(8):
        agent.ask("long " * 790, "c", asker="U2")
        model.script("Words, " * 1500)
    model.script(CITED)
    agent.ask("Again?", "c")
    assert agent.ask("And the first?", "c").citations[0].id == "NCT99000001"
    assert "very first question" not in sent(model)
    assert len(json.dumps([turn["messages"] for turn in turns()])) < memory.HISTORY_SIZE * 1.01
    assert turns()[0]["asker"] == "U1"
    assert turns()[0]["notes"]["result_sets"]
    assert sql("SELECT * FROM writes") == []


def test_the_model_is_sent_the_last_twenty_turns(model, agent):
    model.respond = lambda request: "Noted."
    for number in range(22):
        agent.ask(f"Question {number}?", "c")
    asked = [message.text for message in model.requests[-1].messages if message.role == "user"]
    assert asked == [f"Question {number}?" for number in range(1, 22)]


def test_200_turns_store_about_ten_times_what_20_do(model, agent, turns):
    model.script(calls(("search_trials", {"intervention": "velatrexin"})), CITED)
    agent.ask("Any trials of velatrexin?", "c")
    # Only the last checkpoint is kept, so a real turn, repeated, shows how a thread grows.
    [turn], thread, sizes = turns(), [], []
    for _ in range(200):
        thread = memory.trimmed([*thread, turn])
        sizes.append(len(json.dumps(thread)))
    assert sizes[199] <= 10 * sizes[19]


def test_a_finished_id_returns_its_answer_in_its_own_conversation_only(model, agent):
    model.script("First.", "Second.")
    first = agent.ask("Hello?", "c", question_id="q")
    assert agent.ask("Hello?", "c", question_id="q") == first
    assert agent.ask("Hello?", "other", question_id="q").text == "Second."


def test_a_crash_before_the_answer_is_stored_leaves_one_turn(model, agent, monkeypatch, turns):
    model.script("Lost.", "Kept.")
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Answers, "put", lambda *_: sys.exit())
        agent.ask("Hello?", "c", question_id="q")
    assert agent.ask("Hello?", "c", question_id="q").text == "Kept."
    assert "Lost." not in sent(model)
    assert [turn["id"] for turn in turns()] == ["q"]


def test_simultaneous_questions_from_threads_and_processes_lose_no_turn(agent, turns, tmp_path):
    code = (
        "from clinagent import ClinAgent\n"
        "with ClinAgent() as agent:\n"
        "    print(flush=True)\n"
        "    for n in range(8): agent.ask('NCT99000001', 'c', question_id=f'p{n}')"
    )
    ids = [f"t{n}" for n in range(8)]
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda id_: agent.ask("NCT99000001", "c", question_id=id_), ids * 2))
    assert sorted(turn["id"] for turn in turns()) == [f"p{n}" for n in range(8)] + ids
    assert [lock.name for lock in (tmp_path / "data/locks").iterdir()] == ["setup"]


def test_a_model_failure_keeps_its_steps_and_leaves_no_turn(model, agent, turns):
    model.script(LOOKUP, error(400), "Fine.")
    answer = agent.ask("Write me a doomed poem", "c")
    assert (answer.status, [step.tool for step in answer.steps]) == ("failed", ["search_trials"])
    assert agent.recall(answer.id, "c") == answer
    assert turns() == []
    assert agent.ask("Next", "c").text == "Fine."
    assert "doomed" not in sent(model)


def test_a_bug_is_a_plain_message_and_its_log_has_no_question(agent, monkeypatch, caplog):
    def broken(question, research):
        raise KeyError(question)

    monkeypatch.setattr("clinagent.direct.reply", broken)
    answer = agent.ask("something private", question_id="q-17")
    assert answer.status == "failed"
    assert "KeyError" not in answer.markdown
    assert "q-17 raised KeyError" in caplog.text
    assert "something private" not in caplog.text


def test_a_question_can_be_stopped_between_steps(model, agent):
    model.script(LOOKUP, CITED)
    seen = []
    answer = agent.ask("Is it over?", on_step=seen.append, cancelled=lambda: bool(seen))
    assert (answer.status, len(model.requests)) == ("failed", 1)
    assert answer.text.startswith("Stopped")


def test_a_faulty_progress_callback_does_not_lose_the_answer(agent):
    assert agent.ask("NCT99000001", on_step=lambda progress: 1 / 0).status == "answered"


def test_an_answer_that_cannot_be_saved_is_still_given(agent, sql):
    sql("CREATE TRIGGER full BEFORE INSERT ON store BEGIN SELECT raise(ABORT, 'full'); END")
    answer = agent.ask("NCT99000001")
    assert answer.status == "answered"
    assert "could not be saved" in answer.markdown


@pytest.mark.parametrize(("question", "why"), [(" \n", "empty"), ("x" * 4001, "limit is 4,000")])
def test_an_empty_or_overlong_question_is_declined(model, agent, question, why):
    answer = agent.ask(question)
    assert (answer.status, model.requests) == ("declined", [])
    assert why in answer.text


def test_a_newer_database_is_refused_untouched(sql, tmp_path):
    ClinAgent().close()
    sql("PRAGMA user_version = 2")
    before = (tmp_path / "data/conversations.db").read_bytes()
    with pytest.raises(NewerFormatError, match="Upgrade"):
        ClinAgent()
    assert (tmp_path / "data/conversations.db").read_bytes() == before


def test_a_newer_conversation_is_refused_untouched(agent, sql):
    agent.ask("NCT99000001", "c")
    [(checkpoint,)] = sql("SELECT checkpoint FROM checkpoints")
    sql("UPDATE checkpoints SET checkpoint = ?", checkpoint.replace(b'"format":1', b'"format":2'))
    before = sql("SELECT * FROM checkpoints"), sql("SELECT * FROM store")
    assert "newer release" in agent.ask("NCT99000001", "c").text
    assert (sql("SELECT * FROM checkpoints"), sql("SELECT * FROM store")) == before


def test_a_damaged_database_is_named_and_kept(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/conversations.db").write_text("not a database" * 20)
    with pytest.raises(ClinAgentError, match=r"conversations\.db is damaged.*backup"):
        ClinAgent()
    assert (tmp_path / "data/conversations.db").read_text() == "not a database" * 20


def test_the_data_folder_is_private(tmp_path):
    (tmp_path / "data").mkdir(mode=0o755)
    ClinAgent().close()
    assert (tmp_path / "data").stat().st_mode & 0o777 == 0o700


def test_importing_the_package_loads_no_library():
    code = "import clinagent, sys; print({'langgraph', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
