"""Labels criteria with the settings' model: `python -m tests.real.score_criteria OUT.jsonl`.

Each patient and trial is one call, with the product's prompt and confirmation. Score OUT.jsonl with
`baselines.py visible --labels`. An item that would be joined to its list keeps its own label.
"""

import argparse
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from clinagent import Settings
from clinagent.agent.reading import ReadingModel
from clinagent.check.reader import ReaderError
from clinagent.records.criteria import Criterion
from clinagent.records.study import parse_trial
from clinagent.screening import confirm, judge
from clinagent.screening.profile import PatientFact, Profile
from tests.real import matching

LABELS = {
    ("inclusion", "passes"): "included",
    ("inclusion", "fails"): "not included",
    ("exclusion", "passes"): "not excluded",
    ("exclusion", "fails"): "excluded",
}
DOUBTS = (
    confirm.NO_VERDICT,
    confirm.NO_SUCH_FACT,
    confirm.NOT_STATED,
    confirm.NOT_COMPARABLE,
    confirm.MISCOMPARED,
)


def labelled(model, half, at_once=10):
    """A line for each criterion. Those of a call that fails are unknown, as on a worksheet."""
    trials = {trial.id: trial for trial in map(parse_trial, matching.rows(matching.STUDIES))}
    pairs = defaultdict(list)
    for row in matching.rows(half / "criteria.jsonl"):
        pairs[row["patient_id"], row["nct_id"]].append(row)
    with ThreadPoolExecutor(at_once) as pool:
        calls = pool.map(partial(_one_call, model, trials), pairs.values())
        return [line for lines in calls for line in lines]


def _one_call(model, trials, rows):
    rows = sorted(rows, key=lambda row: row["kind"] == "exclusion")
    sentences = [line.partition(". ")[2] for line in rows[0]["note"].splitlines()]
    profile = Profile(facts=[PatientFact(text=text) for text in sentences if text])
    items = tuple(Criterion(row["kind"], row["criterion"] or "", "") for row in rows)
    try:
        trial = replace(trials[rows[0]["nct_id"]], criteria=items)
        opinions = judge.ask(model, profile, trial).by_number
    except ReaderError as error:
        print(f"{rows[0]['patient_id']}, {rows[0]['nct_id']}: {error}")
        opinions = {}
    lines, whole = [], confirm.joined(items, opinions)
    for number, (row, item) in enumerate(zip(rows, items, strict=True), 1):
        criterion = confirm.verdict(whole.get(number, item), opinions.get(number), profile)
        other = criterion.verdict.replace("unknown", "not enough information")
        label = LABELS.get((item.kind, criterion.verdict), other)
        said = {"presumed": criterion.presumed, "reason": criterion.reason}
        lines.append({"id": row["id"], "label": label, **said})
    return lines


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--half", type=Path, default=matching.FOLDER / "visible")
    parser.add_argument("--at-once", type=int, default=10)
    given = parser.parse_args()
    if not (choice := Settings.load().model_choice):
        parser.error("set CLINAGENT_MODEL")
    lines = labelled(ReadingModel(choice).reader(), given.half, given.at_once)
    matching.write(given.out, lines)
    print(f"{len(lines)} labels by {choice} are in {given.out}.")
    for doubt, count in Counter(x["reason"] for x in lines if x["reason"] in DOUBTS).items():
        print(f"Made unknown by code, {count}: {doubt}.")


if __name__ == "__main__":
    main()
