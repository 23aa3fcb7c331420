"""Screening on recorded trials. The model is scripted, so this says nothing of its judgement."""

import json

from clinagent.screening import judge
from tests.fakes.screening import Screener
from tests.real import matching, score_criteria, score_retrieval

NOTE = "72F, HFpEF, EF 58%, eGFR 38, on dapagliflozin, near Chicago"
HALF = matching.FOLDER / "visible"


def test_the_ranking_beats_the_best_baseline():
    section = (HALF / "baselines.md").read_text().partition("Ranking studies.jsonl.gz")[2]
    rows = [line.split("|") for line in section.splitlines() if line.startswith("| BM25")]
    with score_retrieval.imported() as registry:
        recall, ndcg = score_retrieval.scores(score_retrieval.by_keywords(registry, HALF), HALF)
    assert recall > max(float(row[2]) for row in rows)
    assert ndcg > max(float(row[5]) for row in rows)


def test_a_patient_on_dapagliflozin_meets_the_bar_on_its_class(model, standin, agent):
    screener = Screener(model)
    screener.reading["conditions"] = [
        "heart failure with preserved ejection fraction",
        "heart failure",
    ]
    bar = "currently on sodium glucose cotransporter 2 inhibitor (SGLT2i) therapy"
    screener.says = {bar: {"verdict": "excluded", "facts": [2]}}
    answer = agent.ask(NOTE)
    assert answer.tables[-1].rows[0][::2] == ["NCT05719714", f"Excludes “{bar}”"]
    assert "NCT05636176" in answer.markdown
    assert "dapagliflozin" not in json.dumps(standin.log())


def test_every_labelled_criterion_gets_a_label_from_one_call_a_trial():
    asked = []

    def model(instructions, message):
        asked.append(instructions)
        return json.dumps([{"c": number, "verdict": "not excluded"} for number in range(1, 99)])

    lines = score_criteria.labelled(model, HALF)
    rows = matching.rows(HALF / "criteria.jsonl")
    assert sorted(line["id"] for line in lines) == sorted(row["id"] for row in rows)
    assert asked == [judge.INSTRUCTIONS] * len({(r["patient_id"], r["nct_id"]) for r in rows})
    assert {line["label"] for line in lines} == {"included", "not excluded"}
