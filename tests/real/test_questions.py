"""Labelled questions about real records, answered without a model."""

from tests.real.score_questions import marked


def test_questions_are_answered_rightly_or_declined(standin, agent, shared):
    results = marked(agent, shared / "acceptance" / "questions.jsonl")
    verdicts = [result.verdict for result in results]
    misses = {result.question["id"]: result.faults for result in results if result.faults}
    assert verdicts.count("right") >= 0.90 * len(verdicts), misses
    assert verdicts.count("wrong") <= 0.03 * len(verdicts), misses
