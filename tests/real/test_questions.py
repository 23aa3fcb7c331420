"""Labelled questions about real records, answered without a model."""

import json

import pytest


def test_questions_are_answered_rightly_or_declined(standin, clinagent, shared):
    path = shared / "acceptance" / "questions.jsonl"
    labels = [json.loads(line) for line in path.read_text().splitlines()]
    ran = clinagent("eval", str(path), "--json")
    assert ran.code == 0, ran.err
    figures = json.loads(ran.out)["backends"]["none"]
    assert figures["phase1"]["questions"] == len(labels)
    assert figures["phase2"]["calls"] > 0 == figures["cost"]["model_calls"]
    assert figures["phase3"] is figures["overall"] is None

    pairs = zip(figures["questions"], labels, strict=True)
    results = [result for result, label in pairs if not label["needs_model"]]
    verdicts = [result["verdict"] for result in results]
    misses = {result["id"]: result["faults"] for result in results if result["faults"]}
    assert verdicts.count("right") >= 0.90 * len(verdicts), misses
    assert verdicts.count("wrong") <= 0.03 * len(verdicts), misses


def test_the_landmark_questions_that_need_no_model_are_answered_rightly(standin, clinagent):
    ran = clinagent("eval", "landmarks", "--only", "no-model", "--json")
    assert json.loads(ran.out)["backends"]["none"]["phase1"]["correctness"] == 1, ran.err


@pytest.mark.parametrize(
    "turns",
    [
        ["what's the usual primary endpoint in HFpEF phase 3 trials?"],
        ["positive HFpEF trials"],
        ["which hospitals in Boston do heart failure research"],
        ["recruiting HFpEF trials for a patient on dapagliflozin"],
        ["HFpEF trials for an 80 year old with diabetes and CKD"],
        ["recruiting HFpEF trials", "only those that allow SGLT2 inhibitors"],
        ["does finerenone cause hyperkalemia?"],
        ["upcoming phase 3 heart failure results"],
        ["heart failure trials with published results"],
        ["did DELIVER change its primary outcome?"],
        ["what power did DELIVER have"],
    ],
)
def test_a_word_that_some_record_happens_to_hold_is_not_searched_for(standin, agent, turns):
    answer = [agent.ask(turn, "thread") for turn in turns][-1]
    assert answer.status == "declined"
    assert "model" in answer.text
    assert "No trials match" not in answer.text


def test_investigators_are_ranked_without_a_model(standin, agent):
    (table,) = agent.ask("top investigators in HFpEF").tables
    assert table.columns[0] == "Investigator"
