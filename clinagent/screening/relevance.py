"""Trials in order of how much they are about a patient's conditions."""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing

from clinagent.records.trial import Trial
from clinagent.records.words import STOP_WORDS, stem, tokens

# Reciprocal rank fusion, with TrialGPT's constant.
SMOOTHING = 20
_MATCHES = "select rowid from words where words match ? order by bm25(words, 3, 2, 1), rowid"


def ranked(trials: Sequence[Trial], terms: Sequence[str]) -> list[Trial]:
    """BM25 ranks the trials for each term, and an earlier term counts for more."""
    scores: defaultdict[int, float] = defaultdict(float)
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("create virtual table words using fts5(title, topic, body, tokenize=porter)")
        db.executemany(
            "insert into words (rowid, title, topic, body) values (?, ?, ?, ?)",
            ((at, *map(_stemmed, _texts(trial))) for at, trial in enumerate(trials)),
        )
        for place, term in enumerate(terms, 1):
            query = " OR ".join(f'"{word}"' for word in _stemmed(term).split()) or '""'
            for rank, (at,) in enumerate(db.execute(_MATCHES, [query])):
                scores[at] += 1 / (rank + SMOOTHING) / place
    return [trials[at] for at in sorted(range(len(trials)), key=lambda at: -scores[at])]


def _texts(trial: Trial) -> tuple[str, str, str]:
    """A condition that a trial names only to exclude it is no reason to read the trial."""
    wanted = [criterion.text for criterion in trial.criteria if criterion.kind != "exclusion"]
    return (
        f"{trial.title} {trial.official_title}",
        " ".join([*trial.conditions, *trial.mesh_terms]),
        " ".join([trial.summary, *wanted]),
    )


def _stemmed(text: str) -> str:
    return " ".join(stem(word) for word in tokens(text) if word not in STOP_WORDS)
