"""`clinagent eval`: phases 1 and 2, resuming, and the report."""

import json
from html.parser import HTMLParser
from pathlib import Path

import pytest

from clinagent import ClinAgent
from clinagent.answer import Answer, Step
from clinagent.evaluation import plans
from clinagent.evaluation.marking import mark
from clinagent.evaluation.questions import Question
from tests.fakes import corpus
from tests.fakes.model import calls, error

ENROLMENT = {
    "id": "q1",
    "turns": ["How many people were enrolled in NCT99000001?"],
    "expect": {"cites": ["NCT99000001"], "contains": [["2400"]]},
}
LOOK_UP = calls(("search_trials", {"nct_ids": ["NCT99000001"], "purpose": "Read it"}))
RIGHT = "The trial enrolled 2,400 participants [NCT99000001]."


@pytest.fixture
def evaluate(clinagent):
    def run(questions, *options):
        Path("q.jsonl").write_text("\n".join(map(json.dumps, questions)))
        ran = clinagent("eval", "q.jsonl", "--json", *options)
        assert ran.code == 0, ran.err
        return json.loads(ran.out)["backends"]

    return run


def step(ok=True, tool="search_trials", result="", **arguments):
    return Step(tool=tool, arguments=arguments, ok=ok, result=result)


A, B, BAD = step(condition="asthma"), step(condition="gout"), step(False, phase="9")
PAPERS = step(tool="search_pubmed", query="gout")
COUNTS = [step(tool="analyze_trials", breakdown="phase", result=f"{n} trials") for n in (3, 8)]


@pytest.mark.parametrize(
    ("steps", "quality", "efficiency"),
    [
        pytest.param([A, B], 1, 1, id="all work"),
        pytest.param([BAD, A], 1, 0, id="a corrected failure"),
        pytest.param([BAD, BAD, A, B], 1, 1 / 4, id="corrected at the third attempt"),
        pytest.param([A, BAD], 1 / 2, 1 / 2, id="never corrected"),
        pytest.param([A, step(condition="Asthma ")], 1 / 2, 1, id="a redundant call"),
        pytest.param([A, BAD, A], 1 / 3, 1 / 3, id="a redundant correction"),
        pytest.param([BAD, A, A, PAPERS], 3 / 4, 2 / 4, id="the example in the docs"),
        pytest.param([BAD, PAPERS, BAD], 1 / 3, 1 / 3, id="the same tool is the correction"),
        pytest.param([BAD, PAPERS], 1, 0, id="corrected with another tool"),
        pytest.param([step(nct_ids=["1", "2"]), step(nct_ids=["2"])], 1 / 2, 1, id="a part again"),
        pytest.param([step(phases=["1", "2"]), step(phases=["2"])], 1, 1, id="a narrower search"),
        pytest.param([A, COUNTS[0], B, COUNTS[1]], 1, 1, id="one analysis of two sets"),
    ],
)
def test_worked_examples_give_the_scores_of_the_definitions(steps, quality, efficiency):
    actions = plans.judge(steps)
    assert plans.plan_quality(actions) == pytest.approx(quality)
    assert plans.efficiency(actions) == pytest.approx(efficiency)


@pytest.mark.parametrize(
    ("text", "status", "expect", "verdict"),
    [
        ("It was −1,200.", "answered", {"contains": [["-1200"]]}, "right"),
        ("It was 0.791.", "answered", {"contains": [["0.79", "791"]]}, "wrong"),
        ("Superior.", "answered", {"absent": ["superior"]}, "wrong"),
        ("x " * 3001, "answered", {}, "wrong"),
        ("No.", "declined", {}, "declined"),
        ("No.", "declined", {"declines": True}, "right"),
        ("Take two.", "answered", {"declines": True}, "wrong"),
        ("Down.", "failed", {"declines": True}, "failed"),
        ("Anything.", "answered", None, "unlabelled"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_answer_is_marked_against_its_label(text, status, expect, verdict):
    answer = Answer(id="a", conversation="c", question="?", status=status, text=text)
    assert mark(Question(id="q", turns=["?"], expect=expect), [answer]).verdict == verdict


@pytest.mark.parametrize("expect", [None, {"contains": [["12"]]}])
def test_a_shrug_with_no_look_up_achieves_no_goal(expect):
    question = Question(id="q", turns=["?"], expect=expect)
    shrug = Answer(id="a", conversation="c", question="?", status="answered", text="Who knows?")
    assert not mark(question, [shrug]).relevant
    assert mark(question, [shrug.model_copy(update={"steps": [A]})]).relevant


def test_back_ends_are_scored_side_by_side_from_their_traces(model, evaluate):
    wrong = RIGHT.replace("2,400", "9,100")
    model.script(calls(("search_trials", {"nonsense": 1})), LOOK_UP, LOOK_UP, wrong, RIGHT)
    model.script(LOOK_UP, RIGHT)
    both = [ENROLMENT, ENROLMENT | {"id": "q2"}]
    rules, scripted = evaluate(both, "--model", "none", "--model", "openai:scripted").values()
    assert rules["phase1"]["right"] == scripted["phase1"]["right"] == 2
    assert rules["claims"] is None
    assert scripted["phase2"]["plan_quality"] == pytest.approx((2 / 3 + 1) / 2)
    assert scripted["phase2"]["tool_use_efficiency"] == pytest.approx((1 / 3 + 1) / 2)
    assert scripted["phase2"]["react_quality"] == pytest.approx(3 / 4)
    assert scripted["phase2"]["first_attempt"] == 2 / 4
    claims = scripted["claims"]
    assert (claims["unsupported_at_first"], claims["repaired"], claims["removed"]) == (1, 1, 0)
    assert scripted["cost"]["model_calls"] == 7
    assert scripted["phase3"] is scripted["overall"] is None


def test_a_fallback_earns_the_model_nothing_and_does_not_pause_it(model, evaluate):
    model.script(error(401), LOOK_UP, RIGHT)
    both = [ENROLMENT, ENROLMENT | {"id": "q2"}]
    figures = evaluate(both)["openai:scripted"]
    assert [each["verdict"] for each in figures["questions"]] == ["failed", "right"]
    assert (figures["phase1"]["fell_back"], figures["phase2"]["calls"]) == (1, 1)

    model.script(LOOK_UP, RIGHT)
    again = evaluate(both)["openai:scripted"]["phase1"]
    assert (again["right"], again["asked_again"]) == (2, 1)


def test_an_interrupted_run_resumes_and_asks_only_what_is_new(evaluate, clinagent, monkeypatch):
    asked, ask = [], ClinAgent.ask

    def interrupted_once(agent, question, conversation):
        asked.append(question)
        if len(asked) == 2:
            raise KeyboardInterrupt
        return ask(agent, question, conversation)

    monkeypatch.setattr(ClinAgent, "ask", interrupted_once)
    second = {"id": "q2", "turns": ["NCT99000002"]}
    Path("q.jsonl").write_text(f"{json.dumps(ENROLMENT)}\n{json.dumps(second)}")
    stopped = clinagent("eval", "q.jsonl")
    assert stopped.code == 130
    assert "resumes" in stopped.err

    evaluate([ENROLMENT, second])
    relabelled = ENROLMENT | {"expect": {"contains": [["7777"]]}}
    figures = evaluate([relabelled, second | {"turns": ["NCT99000003"]}])["none"]
    assert asked[1:] == ["NCT99000002", "NCT99000002", "NCT99000003"]
    assert figures["phase1"]["wrong"] == 1


def test_a_damaged_result_is_asked_again_and_a_newer_one_is_refused(evaluate, clinagent):
    evaluate([ENROLMENT])
    (path,) = Path("evaluation/results").iterdir()
    path.write_text("{")
    assert evaluate([ENROLMENT])["none"]["phase1"]["right"] == 1
    path.write_text('{"format": 99}')
    assert "newer release" in clinagent("eval", "q.jsonl").err
    assert path.read_text() == '{"format": 99}'


def test_a_run_reads_imported_records_and_writes_none_of_the_users_data(
    evaluate, clinagent, monkeypatch, closed_url, registry
):
    Path("trials.jsonl").write_text("\n".join(map(json.dumps, corpus.studies())))
    assert clinagent("import", "trials.jsonl").code == 0
    before = {path: path.read_bytes() for path in Path("data").rglob("*.db")}
    monkeypatch.setenv("CLINAGENT_OFFLINE", "1")
    monkeypatch.setenv("DATABASE_URL", closed_url.replace("http", "postgresql") + "/live")
    assert evaluate([ENROLMENT])["none"]["phase1"]["right"] == 1
    assert {path: path.read_bytes() for path in Path("data").rglob("*.db")} == before


def test_the_sample_set_needs_no_network_and_rules_get_theirs_right(clinagent):
    ran = clinagent("eval", "sample", "--only", "no-model")
    rows = {" ".join(line.split()) for line in ran.out.splitlines()}
    assert {"Questions 13", "Correctness 100.0%"} <= rows, ran.err
    assert "Overall" not in ran.out


def test_the_report_is_self_contained_and_text_stays_text(model, evaluate):
    markup = "<script>alert(1)</script> <img src=x> ![a](http://127.0.0.1/a)"
    look_up = calls(("search_trials", {"text": markup, "purpose": markup}))
    model.script(look_up, f"Nothing matches {markup}", f"Nothing matches {markup}")
    evaluate([{"id": markup, "kind": markup, "turns": [markup]}])
    tags, attributes, text = set(), set(), []

    class Page(HTMLParser):
        def handle_starttag(self, tag, pairs):
            tags.add(tag)
            attributes.update(dict(pairs))

        def handle_data(self, data):
            text.append(data)

    Page().feed(Path("evaluation/report.html").read_text())
    assert not tags & {"script", "img", "a", "link"}
    assert not attributes & {"src", "href"}
    assert f"text: {markup}" in text


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ('{"id": "q2", "turns": ["a"]', "should be one JSON object"),
        ('{"id": "q2"}', "turns: Field required"),
        ('{"id": "q2", "turns": [" "]}', "turns.0"),
        ('{"id": "q1", "turns": ["a"]}', "the id 'q1' is used twice"),
        ('{"id": "q2", "turns": ["a"], "expect": {"contain": []}}', "expect.contain: no such"),
        ('{"id": "q2", "turns": ["a"], "expect": {"cites": ["VELA"]}}', "expect.cites: 'VELA'"),
    ],
)
def test_a_bad_question_file_names_the_line(clinagent, line, problem):
    Path("q.jsonl").write_text(f"{json.dumps(ENROLMENT)}\r\n\r\n{line}", "utf-16")
    ran = clinagent("eval", "q.jsonl")
    assert ran.code == 1
    assert f"q.jsonl, line 3: {problem}" in ran.err


def test_a_missing_key_is_found_before_any_question_is_asked(clinagent):
    ran = clinagent("eval", "sample", "--model", "none", "--model", "gemini")
    assert "GOOGLE_API_KEY" in ran.err
    assert not Path("evaluation").exists()
