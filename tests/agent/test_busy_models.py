"""A model's service under load: it trickles, asks for a wait, or breaks off its reply."""

import time

import pytest

from clinagent import ClinAgent, Settings
from clinagent.service import STOPPED
from tests.fakes.model import calls, error, hang, trickle, truncated

GEMINI, DEEPSEEK = "gemini:gemini-3.8-flash", "deepseek:deepseek-flash"
WHO = "Who sponsors NCT99000001?"
CALL = ("search_trials", {"nct_ids": ["NCT99000001"]})
LOOKUP = calls(CALL)
CITED = "It is completed [NCT99000001]."
BAR = "\N{FULLWIDTH VERTICAL LINE}"
DSML = f'<{BAR}DSML{BAR}tool_calls>\n<{BAR}DSML{BAR}invoke name="search_pubmed">'


@pytest.fixture
def ask(model, monkeypatch):
    def run(spec, settings=None, **options):
        for name, value in model.environment(spec).items():
            monkeypatch.setenv(name, value)
        with ClinAgent(Settings(**settings or {})) as agent:
            return agent.ask(WHO, **options)

    return run


@pytest.fixture
def waits(monkeypatch):
    """The waits between attempts, which take no time."""
    seconds = []
    monkeypatch.setattr("clinagent.agent.failures.FIRST_WAIT", 0.5)
    monkeypatch.setattr("clinagent.waiting.sleep", seconds.append)
    return seconds


def rate_limit(seconds):
    return error(429, details=[{"retryDelay": f"{seconds}s"}])


@pytest.mark.parametrize("spec", [GEMINI, DEEPSEEK])
def test_a_reply_that_trickles_times_out(spec, model, ask):
    model.script(trickle())
    answer = ask(spec, {"model_timeout": 0.5})
    assert "Northwind Pharma" in answer.text
    assert "took too long" in answer.notices[0]


@pytest.mark.parametrize("reply", [hang(), rate_limit(50)], ids=["reply", "retry"])
def test_stop_ends_the_wait_for_a(reply, model, ask):
    model.script(reply)
    answer = ask(GEMINI, cancelled=lambda: bool(model.requests))
    assert (answer.status, answer.text, len(model.requests)) == ("failed", STOPPED, 1)


def test_a_trickle_that_nobody_waits_for_is_hung_up_on(model, ask):
    model.script(trickle())
    assert ask(DEEPSEEK, cancelled=lambda: bool(model.requests)).text == STOPPED
    assert model.hung_up.wait(20)


def test_gemini_is_sent_no_candidate_count(model, ask):
    model.script(LOOKUP, CITED)
    assert ask(GEMINI).text == CITED
    assert "candidateCount" not in str(model.requests[0].body)


@pytest.mark.parametrize(
    ("spec", "reply"),
    [(GEMINI, error(504)), (DEEPSEEK, lambda _: time.sleep(0.85) or error(504))],
    ids=["named", "late"],
)
def test_a_services_own_time_out_is_not_retried(spec, reply, model, ask):
    model.respond = reply
    assert "took too long" in ask(spec, {"model_timeout": 1}).notices[0]
    assert len(model.requests) == 1


def test_a_gateways_prompt_504_is_retried(model, ask):
    model.script(error(504), LOOKUP, CITED)
    assert ask(DEEPSEEK).text == CITED


def test_a_few_503s_are_waited_out(model, ask, waits):
    model.script(*[error(503)] * 5, LOOKUP, CITED)
    assert ask(GEMINI).text == CITED
    assert waits == [0.5, 1, 2, 4, 8]


def test_a_wait_that_is_asked_for_is_kept_and_shown(model, ask, waits):
    model.script(LOOKUP, rate_limit(11), CITED)
    news = []
    answer = ask(GEMINI, on_step=news.append)
    assert (answer.text, waits) == (CITED, [11])
    assert [(each.index, each.done) for each in news[-2:]] == [(1, False), (1, True)]
    assert "11 seconds" in news[-1].step.purpose
    assert [step.tool for step in answer.steps] == ["search_trials"]


def test_a_question_with_no_time_to_wait_does_not_cost_the_next_its_model(model, ask, waits):
    model.script(rate_limit(41), LOOKUP, CITED)
    assert "rate limit" in ask(GEMINI, {"question_seconds": 30}).notices[0]
    assert (ask(GEMINI).text, waits) == (CITED, [])


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (error(429, "Your prepayment credits are depleted."), "run out of credit"),
        (error(429, "Your project has exceeded its monthly spending cap."), "spending cap"),
        (error(400, "User location is not supported for the API use."), "region"),
        (error(400, "Gemini API free tier is not available in your country."), "paid key"),
        (error(403, "unsupported_country_region_territory"), "region"),
    ],
)
def test_credit_and_region_get_their_own_advice(reply, advice, model, ask):
    model.respond = reply
    assert advice in ask(GEMINI).notices[0]
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("spec", "reason"),
    [(DEEPSEEK, "insufficient_system_resource"), (DEEPSEEK, "aborted"), (GEMINI, "other")],
)
def test_a_reply_that_the_service_breaks_off_is_never_posted(spec, reason, model, ask):
    half = truncated("It has a sponsor [NCT99000001]. However,", reason)
    model.script(LOOKUP, half, CITED, LOOKUP)
    model.respond = half
    assert ask(spec).text == CITED
    by_rules = ask(spec)
    assert by_rules.model is None and "However" not in by_rules.markdown


@pytest.mark.parametrize(
    "markup",
    [
        DSML,
        f"Let me look.\n\n{DSML.replace(BAR, BAR * 2)}",
        DSML.replace(BAR, " | "),
        f"<{BAR}tool\N{LOWER ONE EIGHTH BLOCK}calls\N{LOWER ONE EIGHTH BLOCK}begin{BAR}>",
        'Next, the papers. search_pubmed{"query": "velatrexin"}',
        '<tool_call>{"name": "lookup"}</tool_call>',
        '{"name": "search_pubmed", "arguments": {}}',
    ],
)
def test_a_tool_call_written_as_text_is_asked_for_again(markup, model, ask):
    model.script(calls(CALL, text=markup), markup, CITED)
    assert ask(DEEPSEEK).text == CITED
    assert markup not in model.requests[-1].text


def test_an_answer_may_name_a_tool_and_hold_a_table(model, ask):
    model.script(LOOKUP, f"{CITED} I used search_trials.\n\n| Sign | Use |\n|-|-|\n| < | less |")
    assert ask(DEEPSEEK).model == DEEPSEEK
    assert len(model.requests) == 2
