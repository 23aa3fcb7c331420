"""The answers about every recorded trial: its summary, and its results and side effects."""

import gzip
import json
from dataclasses import replace

from clinagent import direct
from clinagent.records.study import parse_trial
from clinagent.settings import Settings
from clinagent.sources import Sources
from clinagent.tools import Research
from clinagent.tools.notes import Notes


def about_every_trial(shared, sandbox):
    sources = Sources(Settings())
    found = sources.registry.lookup(["NCT03057951"])
    with gzip.open(shared / "data" / "ctgov" / "studies.jsonl.gz") as lines:
        for study in map(json.loads, lines):
            trial = parse_trial(study)
            # Fetching and caching each one would take several times as long as the rest.
            sources.registry.lookup = lambda *_, t=trial, **__: replace(found, records=[t])
            sources.registry.known = lambda _, t=trial: {t.id: t}
            questions = [trial.id]
            if study.get("hasResults"):
                questions += [f"Results of {trial.id}", f"Side effects in {trial.id}"]
            for question in questions:
                research = Research(sources, sandbox, Notes())
                draft = direct.reply(question, research)
                answer = research.answer(draft, id="a", conversation="c", question=question)
                assert answer.status == "answered", question
                yield trial.id, answer
    sources.close()
