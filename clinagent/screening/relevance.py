"""Trials in order of how much they are about a patient's conditions."""

import math
from collections.abc import Sequence
from functools import lru_cache
from statistics import mean

from clinagent.records.trial import Trial
from clinagent.records.words import STOP_WORDS, root, stem, tokens

# BM25's usual constants, and TrialGPT's weights for a title, the conditions and the rest.
K1, B = 1.2, 0.75
WEIGHTS = (3, 2, 1)
# Every trial here matched a search, so the main condition's words are in most of them. Rarity is
# reckoned as if among this many, or those words would count for nothing, as in SQLite's BM25.
COLLECTION = 2_000


def ranked(trials: Sequence[Trial], terms: Sequence[str]) -> list[Trial]:
    """By the sum of each term's BM25, as words and as a phrase. An earlier term counts for more."""
    fields = [[f" {' '.join(_roots(text))} " for text in _texts(trial)] for trial in trials]
    lengths = [sum(map(len, texts)) for texts in fields]
    usual = mean(lengths or [1])
    scores = [0.0] * len(trials)
    for words, importance in _wanted(terms).items():
        counts = [
            sum(weight * text.count(words) for weight, text in zip(WEIGHTS, texts, strict=True))
            for texts in fields
        ]
        rarity = math.log(1 + COLLECTION / (0.5 + sum(map(bool, counts))))
        for at, count in enumerate(counts):
            damping = K1 * (1 - B + B * lengths[at] / usual)
            scores[at] += importance * rarity * count / (count + damping)
    return [trials[at] for at in sorted(range(len(trials)), key=lambda at: -scores[at])]


def _wanted(terms: Sequence[str]) -> dict[str, float]:
    """Each word and phrase, between spaces, with how much it counts."""
    wanted: dict[str, float] = {}
    for place, term in enumerate(terms, 1):
        roots = _roots(term)
        for words in dict.fromkeys([*roots, " ".join(roots)]):
            wanted[f" {words} "] = wanted.get(f" {words} ", 0) + 1 / place**0.75
    return wanted


def _texts(trial: Trial) -> tuple[str, str, str]:
    """A condition that a trial names only to exclude it is no reason to read the trial."""
    wanted = [criterion.text for criterion in trial.criteria if criterion.kind != "exclusion"]
    return (
        f"{trial.title} {trial.official_title}",
        " ".join([*trial.conditions, *trial.mesh_terms]),
        " ".join([trial.summary, *wanted]),
    )


def _roots(text: str) -> list[str]:
    return [_root(word) for word in tokens(text) if word not in STOP_WORDS]


@lru_cache(maxsize=20_000)
def _root(word: str) -> str:
    return root(stem(word))
