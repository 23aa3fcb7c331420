"""How well each line of a paper matches some words."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from clinagent.facts import Fact
from clinagent.records.synonyms import with_synonyms
from clinagent.records.words import root, stem_phrase, stems

# A word in a line's heading says less of the line than one of its own.
IN_HEADING = 0.6
_POINT = re.compile(r"(?<=\d)[.·](?=\d)")


class Ranking:
    def __init__(self, lines: Sequence[Fact]) -> None:
        self._lines = lines
        headings = {heading: _roots(heading) for heading in {line.heading for line in lines}}
        self._words = [(_roots(line.words), headings[line.heading]) for line in lines]
        self._counts = Counter(word for own, above in self._words for word in own | above)

    def scores(self, phrase: str) -> dict[Fact, float]:
        """From 0 to 1: the share of its words that a line has, where rare words count for more."""
        weights = {
            word: math.log(1 + len(self._lines) / self._counts[word])
            for word in sorted(map(root, stems(_whole_figures(phrase))))
            if word in self._counts
        }
        total = sum(weights.values())
        held = (
            sum(w * (word in own or IN_HEADING * (word in above)) for word, w in weights.items())
            for own, above in self._words
        )
        return {line: score / total for line, score in zip(self._lines, held, strict=True) if score}

    def absent(self, phrase: str) -> list[str]:
        """Its words that no line has."""
        return [word for word in phrase.split() if self._lacks(word)]

    def _lacks(self, word: str) -> bool:
        return any(root(stem) not in self._counts for stem in stems(_whole_figures(word)))


def has_together(line: Fact, phrase: str) -> bool:
    return stem_phrase(_whole_figures(phrase)) in stem_phrase(_whole_figures(line.text))


def _roots(text: str) -> set[str]:
    return set(map(root, stems(f"{with_synonyms(text)} {_whole_figures(text)}")))


def _whole_figures(text: str) -> str:
    """As words, 15.3 would be any 15 and any 3."""
    return _POINT.sub("p", text)
