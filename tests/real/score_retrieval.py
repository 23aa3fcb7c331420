"""Scores screening's ranking on the imported trials: `python -m tests.real.score_retrieval`.

Alone, it takes the recorded keywords for the model's terms. With `--judge 10`, the settings' model
reads that many notes and judges their trials. Few of these trials are open, so status is no filter.
"""

import argparse
import random
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import mean

from clinagent import Settings
from clinagent.agent.reading import ReadingModel
from clinagent.screening import finding, intake, judging
from clinagent.screening.request import USUALLY_READ, Form, Request, Thread
from clinagent.sources import Sources, imports
from tests.real import matching


@contextmanager
def imported():
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings.load(data_dir=folder, offline=True, model="none", reader="none")
        with closing(Sources(settings)) as sources:
            imports.load([matching.STUDIES], sources)
            yield sources.registry


def by_keywords(registry, half):
    """Each graded patient's ranking. Rules read the age and sex."""
    keywords = {row["id"]: row["gpt4"] for row in matching.rows(half / "keywords.jsonl")}
    rankings = {}
    for patient, note in _notes(half).items():
        request = Request(suggested=Form(conditions=keywords[patient]))
        rankings[patient] = [trial.id for trial in _found(registry, request, note, None)[2]]
    return rankings


def scores(rankings, half):
    """Recall at 50 and NDCG@10."""
    recall, _, _, ndcg, *_ = matching.baselines().score_ranking(matching.grades(half), rankings)
    return recall, ndcg


def end_to_end(registry, half, model, patients, limit):
    """For each patient of a seeded draw, NDCG@10 before judging and after."""
    notes, grades, ndcg = _notes(half), matching.grades(half), matching.baselines().ndcg
    for patient in random.Random(0).sample(sorted(notes), patients):
        profile, query, trials = _found(registry, Request(), notes[patient], model)
        judged = judging.by_model(model, profile, trials[:limit], query, lambda news: None)
        after = [*(each.trial for each in judging.in_order(judged)), *trials[limit:]]
        both = [ndcg([trial.id for trial in order], grades[patient]) for order in (trials, after)]
        yield patient, *both, sum(each.was_read for each in judged)


def _notes(half):
    graded = matching.grades(half)
    return {r["id"]: r["note"] for r in matching.rows(half / "patients.jsonl") if r["id"] in graded}


def _found(registry, request, note, model):
    case = intake.case_of(request, note, Thread(), model, shares_records=False)
    # No record here lists a site.
    query = finding.query_of(case).without("statuses", "near", "place")
    if not case.profile.conditions:
        return case.profile, query, []
    found = finding.search(case.profile, query, registry, lambda news: None, may_guess=True)
    return case.profile, query, found.trials


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", type=Path, default=matching.FOLDER / "visible")
    parser.add_argument("--out", type=Path, help="for `baselines.py --ranking`")
    parser.add_argument("--judge", type=int, metavar="PATIENTS")
    parser.add_argument("--limit", type=int, default=USUALLY_READ, help="trials read a patient")
    given = parser.parse_args()
    choice = Settings.load().model_choice
    if given.judge and not choice:
        parser.error("set CLINAGENT_MODEL")
    with imported() as registry:
        if given.judge:
            model, results = ReadingModel(choice).reader(), []
            for row in end_to_end(registry, given.half, model, given.judge, given.limit):
                print("{}: {:.3f} before, {:.3f} after, {} read".format(*row), flush=True)
                results.append(row)
            before, after = (mean(row[at] for row in results) for at in (1, 2))
            print(f"NDCG@10 with {choice}: {before:.3f} before judging, {after:.3f} after.")
            return
        rankings = by_keywords(registry, given.half)
    print("Recall at 50: {:.3f}. NDCG@10: {:.3f}.".format(*scores(rankings, given.half)))
    if given.out:
        matching.write(given.out, [{"id": i, "ranking": order} for i, order in rankings.items()])


if __name__ == "__main__":
    main()
