"""The loop and its back ends, over HTTP, against a fake that refuses what the services refuse."""

import json
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date

import pytest
from langchain_core.messages import AIMessage, HumanMessage, messages_from_dict, messages_to_dict
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import StateGraph

from clinagent.agent import effort
from clinagent.agent.failures import ModelError
from clinagent.agent.reasoner import CUT_SHORT, Reasoner
from clinagent.answer import long_date
from clinagent.settings import Settings
from clinagent.sources import Sources
from clinagent.tools import TOOLS, Research
from clinagent.tools.notes import Notes
from clinagent.tools.result import MAX_CHARACTERS, ToolResult
from clinagent.waiting import Stopped, Waiter, on_behalf_of
from tests.fakes.model import KEY, calls, empty, error, hang, truncated

GEMINI, OPENAI = "gemini:gemini-3.8-flash", "openai:scripted"
DEEPSEEK, THINKING = "deepseek:deepseek-flash", "deepseek:deepseek-flash+thinking"
LOOKUP = ("search_trials", {"nct_ids": ["NCT99000001"], "purpose": "Read the trial"})
PAPER = ("search_pubmed", {"pmids": ["99000001"]})
ANSWER = "VELA-HF is complete [NCT99000001]."

every_backend = pytest.mark.parametrize("spec", [GEMINI, DEEPSEEK, THINKING, OPENAI])
both_formats = pytest.mark.parametrize("spec", [GEMINI, DEEPSEEK])


@pytest.fixture
def research(shared_sandbox):
    with closing(Sources(Settings.load())) as sources:
        yield Research(sources, shared_sandbox, Notes())


@pytest.fixture
def reasoner(model, monkeypatch):
    def build(spec=OPENAI, timeout=20, **overrides):
        for name, value in (model.environment(spec) | overrides).items():
            monkeypatch.setenv(name, value)
        return Reasoner(Settings(model_timeout=timeout).model_choice)

    return build


@pytest.fixture
def ask(reasoner, research):
    def run(spec=OPENAI, history=(), cancelled=lambda: False, **options):
        stored = messages_from_dict(json.loads(json.dumps(messages_to_dict(history))))
        with on_behalf_of(Waiter(cancelled=cancelled)):
            return reasoner(spec, **options).run(stored, "Is it done?", research)

    return run


def quota(quota_id, delay):
    details = [{"violations": [{"quotaId": quota_id}]}, {"retryDelay": delay}]
    return error(429, details=details)


@every_backend
def test_two_turns_of_tool_calls_meet_the_services_rules(spec, model, ask):
    model.script(calls(LOOKUP, PAPER), calls(LOOKUP), ANSWER, calls(PAPER), "Still so.")
    first = ask(spec)
    second = ask(spec, first.messages)
    assert (first.draft.text, first.draft.model, first.draft.notices) == (ANSWER, spec, [])
    assert [m.type for m in first.messages] == ["human", "ai", "tool", "tool", "ai", "tool", "ai"]
    assert [m.type for m in second.messages] == ["human", "ai", "tool", "ai"]
    usage = first.usage
    assert (usage.model_calls, usage.input_tokens, usage.output_tokens) == (3, 300, 60)
    assert "VELA-HF" in model.requests[1].results[0]
    assert ANSWER in model.requests[-1].text
    if spec in (DEEPSEEK, THINKING):
        switch = "enabled" if spec == THINKING else "disabled"
        assert {request.body["thinking"]["type"] for request in model.requests} == {switch}


@every_backend
def test_a_thread_begun_by_other_models_and_by_code_can_be_continued(spec, model, ask):
    history = [HumanMessage("NCT99000002?"), AIMessage("Written by code.")]
    for author in (GEMINI, THINKING, spec):
        model.script(calls(LOOKUP), f"Written by {author}.")
        history += ask(author, history).messages
    assert history[-1].text == f"Written by {spec}."
    assert "Written by code." in model.requests[-1].text


def test_every_tool_argument_survives_geminis_conversion(model, ask):
    model.script(ANSWER)
    ask(GEMINI)
    sent = {
        tool["name"]: tool for tool in model.requests[0].body["tools"][0]["functionDeclarations"]
    }
    assert list(sent) == list(TOOLS)
    for name, tool in TOOLS.items():
        properties = sent[name]["parameters"]["properties"]
        assert sent[name]["description"] == tool.description
        assert set(properties) == set(tool.arguments.model_json_schema()["properties"])
        for field, sent_as in properties.items():
            described = tool.arguments.model_fields[field].description
            assert sent_as.get("description", "") == (described or "")


def test_the_three_tools_schemas_stay_under_13_000_characters(model, ask):
    model.script(ANSWER)
    ask()
    assert len(json.dumps(model.requests[0].body["tools"], separators=(",", ":"))) < 13_000


def test_the_prompt_gives_the_date_and_the_searches_so_far(model, ask, research):
    research.call("search_trials", {"condition": "heart failure"})
    model.script(ANSWER)
    ask()
    assert long_date(date.today()) in model.requests[0].system
    assert research.briefing() and research.briefing() in model.requests[0].system


def test_an_analysis_sees_the_search_written_before_it(model, ask):
    search = ("search_trials", {"intervention": "borvanib"})
    model.script(calls(search, ("analyze_trials", {"code": "len(trials) * 1111"})), ANSWER)
    ask()
    assert "2222" in model.requests[1].results[1]


@pytest.mark.parametrize(
    ("spec", "call"),
    [
        (GEMINI, ("search_trials", {"phases": ["eleventh"]})),
        (GEMINI, ("web.search", {"query": "velatrexin"})),
        (OPENAI, ("", {})),
        (OPENAI, ("search_pubmed", "null")),
        (OPENAI, ("search_trials", '{"condition": "heart')),
        (THINKING, ("search_trials", '["heart failure"]')),
    ],
)
def test_a_wrong_call_is_traced_and_explained_to_the_model(spec, call, model, ask, research):
    model.script(calls(call), calls(LOOKUP), ANSWER)
    assert ask(spec).draft.text == ANSWER
    assert [step.ok for step in research.steps] == [False, True]
    assert model.requests[1].results[0].startswith("Error:")


@both_formats
def test_calls_that_share_an_id_each_get_their_own_result(spec, model, ask):
    other = ("search_trials", {"nct_ids": ["NCT99000004"]})
    model.script(calls(LOOKUP, other, ids=["0", "0"]), calls(other, LOOKUP, ids=["0", ""]), ANSWER)
    ask(spec)
    assert ["NCT99000004" in text for text in model.requests[2].results] == [0, 1, 1, 0]


@pytest.mark.parametrize(
    ("spec", "reply"),
    [
        *((GEMINI, empty(why)) for why in ("stop", "malformed", "recitation", "length")),
        (THINKING, empty()),
        (OPENAI, "<think>Hm.</think>\n"),
        (OPENAI, "[declined]"),
    ],
)
def test_an_empty_reply_gets_one_nudge_that_is_not_kept(spec, reply, model, ask):
    model.script(reply, calls(LOOKUP), ANSWER, reply, reply)
    assert [m.type for m in ask(spec).messages] == ["human", "ai", "tool", "ai"]
    assert "empty" in model.requests[1].question
    with pytest.raises(ModelError, match="gave no answer") as caught:
        ask(spec)
    assert caught.value.usage.model_calls == 2


@pytest.mark.parametrize(
    ("spec", "why"), [(GEMINI, "safety"), (GEMINI, "blocked"), (OPENAI, "safety")]
)
def test_a_blocked_reply_is_not_asked_for_again(spec, why, model, ask):
    model.script(empty(why))
    with pytest.raises(ModelError, match="safety filter"):
        ask(spec)
    assert len(model.requests) == 1


@both_formats
def test_a_reply_that_breaks_off_loses_its_unfinished_sentence(spec, model, ask):
    model.script(truncated(f"{ANSWER} The hazard ratio was 0.7"))
    draft = ask(spec).draft
    assert draft.text == ANSWER
    assert "cut short" in draft.notices[0]


@pytest.mark.parametrize(
    ("reply", "status", "text"),
    [
        ("[declined] Ask a clinician.", "declined", "Ask a clinician."),
        ("\n**[Declined]**\nAsk a clinician.", "declined", "Ask a clinician."),
        ("<think>Advice.</think>[declined] **No.**", "declined", "**No.**"),
        ("Consent was [declined] by 4.", "answered", "Consent was [declined] by 4."),
    ],
)
def test_only_an_opening_mark_declines(reply, status, text, model, ask):
    model.script(reply)
    draft = ask().draft
    assert (draft.status, draft.text) == (status, text)


@every_backend
def test_a_model_that_loops_is_made_to_answer(spec, model, ask, research):
    model.respond = lambda request: calls(LOOKUP) if request.tools else ANSWER
    attempt = ask(spec)
    assert (attempt.draft.text, attempt.draft.notices) == (ANSWER, [CUT_SHORT.format("step")])
    assert len(research.steps) == effort.MAX_ROUNDS
    assert [m.type for m in attempt.messages].count("human") == 1


def test_a_model_that_will_not_stop_calling_is_an_error(model, ask, research):
    model.respond = lambda request: calls(*[LOOKUP] * 20, text="Let me look again.")
    with pytest.raises(ModelError, match="step limit"):
        ask()
    assert (len(research.steps), len(model.requests)) == (effort.MAX_CALLS, 4)


def test_the_oldest_results_make_room_for_the_newest(model, ask, research, monkeypatch):
    letters = iter("abcdefgh")
    monkeypatch.setattr(research, "call", lambda *_: ToolResult(next(letters) * MAX_CHARACTERS, ""))
    model.script(calls(*[LOOKUP] * 4), calls(*[LOOKUP] * 4), ANSWER)
    ask()
    results = model.requests[-1].results
    assert all("left out" in text for text in results[:3])
    assert results[3:] == [letter * MAX_CHARACTERS for letter in "defgh"]


@both_formats
@pytest.mark.parametrize(
    ("status", "advice", "attempts"),
    [
        (400, "supports tool calling", 1),
        (401, "_API_KEY", 1),
        (402, "out of credit", 1),
        (404, "Check CLINAGENT_MODEL", 1),
        (429, "rate limit", 6),
        (503, "having trouble", 6),
    ],
)
def test_a_refusal_is_explained_without_its_body(spec, status, advice, attempts, model, ask):
    model.script(calls(LOOKUP))
    model.respond = error(status, f"bad key {KEY}")
    with pytest.raises(ModelError, match=advice) as caught:
        ask(spec)
    assert KEY not in "".join(traceback.format_exception(caught.value))
    assert (len(model.requests) - 1, caught.value.usage.model_calls) == (attempts, 1)


@pytest.mark.parametrize(
    ("spec", "reply", "advice"),
    [
        (GEMINI, quota("GenerateRequestsPerDayPerProjectPerModel", "1s"), "quota for today"),
        (GEMINI, quota("GenerateRequestsPerMinutePerProjectPerModel", "61s"), "rate limit"),
        (GEMINI, error(400, details=[{"reason": "API_KEY_INVALID"}]), "GOOGLE_API_KEY"),
        (GEMINI, hang(), "took too long"),
        (OPENAI, hang(), "took too long"),
        (OPENAI, error(429, headers={"Retry-After": "90"}), "rate limit"),
        (OPENAI, error(429, "insufficient_quota"), "out of credit"),
        (OPENAI, error(400, "context_length_exceeded"), "this much text"),
        (OPENAI, error(200), "could not be read"),
    ],
)
def test_what_a_wait_cannot_cure_is_not_retried(spec, reply, advice, model, ask):
    model.script(reply)
    with pytest.raises(ModelError, match=advice):
        ask(spec, timeout=0.3 if reply == hang() else 20)
    assert len(model.requests) <= 1


@both_formats
def test_a_passing_fault_does_not_repeat_the_research(spec, model, ask, research):
    model.script(calls(LOOKUP), error(500), quota("PerMinute", "0.01s"), ANSWER)
    assert (ask(spec).draft.text, len(research.steps)) == (ANSWER, 1)


@both_formats
def test_a_ping_says_whether_the_model_can_be_reached(spec, model, reasoner, closed_url):
    model.script("OK")
    reasoner(spec).ping()
    assert len(model.requests) == 1
    with pytest.raises(ModelError, match="could not be reached"):
        reasoner(spec, CLINAGENT_MODEL_URL=closed_url).ping()


def test_an_outer_graphs_checkpointer_gets_nothing_of_the_loop(model, ask):
    model.script(calls(LOOKUP), ANSWER)
    graph, saver = StateGraph(str), InMemorySaver()
    graph.add_node("ask", lambda _: ask().draft.text).set_entry_point("ask")
    assert graph.compile(saver).invoke("", {"configurable": {"thread_id": "t"}}) == ANSWER
    assert {saved.config["configurable"]["checkpoint_ns"] for saved in saver.list(None)} == {""}


def test_cancelling_stops_before_the_next_call(model, ask, research):
    model.script(calls(LOOKUP, PAPER))
    with pytest.raises(Stopped):
        ask(cancelled=lambda: bool(research.steps))
    assert (len(research.steps), len(model.requests)) == (1, 1)


def test_threads_that_share_a_reasoner_get_their_own_answers(model, reasoner, research):
    model.respond, model.delay = lambda request: request.text.upper(), 0.02
    shared, questions = reasoner(GEMINI), [f"question {n}" for n in range(8)]
    with ThreadPoolExecutor(8) as pool:
        attempts = list(pool.map(lambda q: shared.run([], q, research), questions))
    assert [attempt.draft.text for attempt in attempts] == [q.upper() for q in questions]
    assert {attempt.usage.model_calls for attempt in attempts} == {1}
