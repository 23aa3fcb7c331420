"""A paper, read once into sentences and the facts that they state."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from clinagent.check import sentences
from clinagent.check.rules.abstract import series
from clinagent.check.rules.abstract.mentions import IMPLIED, OWN, Mention
from clinagent.check.rules.abstract.sentence import Sentence
from clinagent.check.rules.abstract.terms import Vocabulary, term
from clinagent.check.rules.numbers import find_figures
from clinagent.records.article import Passage

_PREAMBLE = re.compile(r"background|introduction|importance|context|objective|aim|purpose", re.I)
_RUN_TOGETHER = re.compile(r"(?<=[a-z)%]\.)(?=[A-Z][a-z])")
_PRIMARY = re.compile(
    r"primary (?:\w+ )?(?:outcome|end ?-?point)(?: measure)?(?: of this study)?"
    r"(?: was|,| \()([^.;]{5,200})",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Paper:
    text: str
    vocabulary: Vocabulary
    topic: frozenset[str]
    """The title's terms, which any sentence about the paper may use."""
    reports: list[Sentence]
    """The sentences, without those that only set the scene."""
    facts: list[Mention]
    spread: Counter[str]
    """How many sentences use each term."""

    def rarity(self, word: str) -> float:
        """A word that the paper uses everywhere hardly tells its sentences apart."""
        return min(1.0, math.sqrt(2 / (self.spread[word] + 0.01))) * (
            0.7 if word in self.topic else 1
        )


@lru_cache(maxsize=256)
def read_paper(title: str, abstract: tuple[Passage, ...]) -> Paper:
    passages = [Passage("", title), *abstract]
    text = "\n".join(passage.text for passage in passages)
    vocabulary = Vocabulary(text)
    reports, facts = [], []
    compared: series.Names = []
    for passage in passages:
        for written in _sentences(passage.text):
            sentence = Sentence(written, find_figures(written), vocabulary)
            mentions, compared = series.read(sentence, compared, is_source=True)
            facts += mentions
            if not _PREAMBLE.match(passage.label):
                reports.append(sentence)
    if primary := _PRIMARY.search(text):
        _link_primary_outcome(facts, vocabulary.terms(primary[1]))
    spread = Counter(word for sentence in reports for word in sentence.all_terms)
    return Paper(text, vocabulary, vocabulary.terms(title), reports, facts, spread)


def _sentences(text: str) -> list[str]:
    # The letter keeps an opening "1." or ">" from being read as Markdown.
    spaced = _RUN_TOGETHER.sub(" ", text)
    found = [unit.text for unit in sentences.split(f"x {spaced}")]
    return [found[0][2:], *found[1:]]


def _link_primary_outcome(facts: list[Mention], definition: frozenset[str]) -> None:
    """Lets "the primary outcome" and its definition stand for each other."""
    primary = term("primary")
    for fact in facts:
        if primary in fact.own:
            fact.weights.update({t: OWN for t in definition if t not in fact.weights})
        elif definition <= fact.own and term("secondary") not in fact.weights:
            fact.weights.setdefault(primary, IMPLIED)
