"""Imported records against the stand-in that serves the same ones."""

import json
import random
from contextlib import closing

import pytest

from clinagent import ClinAgent
from clinagent.evaluation import questions
from clinagent.evaluation.marking import mark
from clinagent.evaluation.running import converse
from clinagent.settings import Settings
from clinagent.sources import Sources, imports
from clinagent.sources.query import TrialQuery
from clinagent.tools.drug_terms import expanded

CHOICES = {
    "condition": ["heart failure", "type 2 diabetes", "cluster headache", "Peyronie's disease"],
    "intervention": [
        "empagliflozin",
        "exercise",
        "sacubitril/valsartan",
        "placebo",
        "stem cells",
        "SGLT2i",
        "beta blockers",
        "ARBs",
        "Viagra",
    ],
    "and_interventions": [["placebo"]],
    "designs": [["RANDOMIZED"], ["BLINDED"], ["DOUBLE_BLIND"], ["PLACEBO_CONTROLLED"]],
    "listed_only": [True],
    "text": ["exercise capacity", '"quality of life" women', "NT-proBNP", "β blocker"],
    "title": ["preserved ejection fraction", "DELIVER", "pilot study"],
    "outcome": ["six minute walk", "KCCQ", "mortality"],
    "statuses": [["RECRUITING"], ["RECRUITING", "NOT_YET_RECRUITING"], ["TERMINATED"]],
    "phases": [["PHASE3"], ["PHASE1", "PHASE2"], ["NA"]],
    "study_type": ["OBSERVATIONAL"],
    "sponsor": ["Novartis", "Mayo Clinic", "university"],
    "collaborator": ["NHLBI"],
    "sponsor_classes": [["INDUSTRY"], ["NIH", "FED"]],
    "started_from": ["2020", "2015-06-15"],
    "primary_completion_to": ["2018-03"],
    "completed_from": ["2026"],
    "min_enrollment": [500],
    "max_enrollment": [2000],
    "has_results": [True, False],
    "age": [0.5, 17, 85],
    "age_group": ["CHILD"],
    "sex": ["FEMALE"],
    "place": ["Boston, MA", "Virginia", "UK", "Mayo Clinic", "São Paulo", "Rome"],
    "near": ["Chicago", "Berlin"],
}
SORTED_BY = {
    "newest": lambda trial: trial.start and trial.start.first_day,
    "oldest": lambda trial: trial.start and trial.start.first_day,
    "largest": lambda trial: trial.enrollment,
    "smallest": lambda trial: trial.enrollment,
    "updated": lambda trial: trial.last_updated,
    "finishing_soonest": lambda t: t.primary_completion and t.primary_completion.first_day,
}
LOOKUPS = {
    "lookup",
    "results",
    "adverse_event",
    "eligibility",
    "sites",
    "stopped",
    "compare",
    "papers",
}


@pytest.fixture(scope="module")
def offline(shared, tmp_path_factory):
    settings = Settings(
        _env_file=None, model="none", offline=True, data_dir=tmp_path_factory.mktemp("offline")
    )
    with closing(Sources(settings)) as sources:
        # What the stand-in serves. The recorded pages beside it hold other trials.
        files = [*shared.glob("data/ctgov/*.jsonl.gz"), shared / "data/pubmed"]
        assert imports.load(files, sources).bad == 0
    return settings


def queries():
    dice = random.Random(6)
    yield from ({name: value} for name, values in CHOICES.items() for value in values)
    for _ in range(40):
        yield {name: dice.choice(CHOICES[name]) for name in dice.sample(sorted(CHOICES), 2)}


def test_searches_agree_with_the_stand_in(standin, offline):
    differing = []
    with closing(Sources(Settings())) as online, closing(Sources(offline)) as local:
        for at, filters in enumerate(queries()):
            sort = list(SORTED_BY)[at % len(SORTED_BY)]
            query = expanded(TrialQuery(**filters, sort=sort))
            theirs, ours = (
                (
                    found.total,
                    list(map(SORTED_BY[sort], found.records)),
                    {trial.id for trial in found.records if found.total <= 20},
                )
                for found in (each.registry.search(query, 20) for each in (online, local))
            )
            if ours != theirs:
                differing.append((filters, sort, ours[0], theirs[0]))
    assert differing == []


def test_lookups_give_the_same_answers_offline(standin, offline, shared, tmp_path, agent):
    lines = (shared / "acceptance/questions.jsonl").read_text().splitlines()
    path = tmp_path / "lookups.jsonl"
    path.write_text("\n".join(line for line in lines if json.loads(line)["kind"] in LOOKUPS))
    with closing(Sources(offline)) as sources:
        assert imports.load([shared / "data/ctgov/replies"], sources).bad == 0
    asked = [question for question in questions.read(path) if not question.needs_model]
    online = [converse(agent, question) for question in asked]
    standin.reset()
    with ClinAgent(offline) as local:
        for question, theirs in zip(asked, online, strict=True):
            ours = converse(local, question)
            assert mark(question, ours).verdict == mark(question, theirs).verdict, question.id
            for part in ("text", "tables", "citations"):
                assert getattr(ours[-1], part) == getattr(theirs[-1], part)
    assert any(each.verdict == "right" for each in map(mark, asked, online))
    assert not standin.log()
