"""Facts, found by their words and numbers."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

from clinagent.facts import Fact
from clinagent.facts.derivations import Quantities, reach_of, stated
from clinagent.records.numbers import Number
from clinagent.records.words import stems

# Words are compared by their start, which joins most forms of one and many translations.
PREFIX = 6
COMMON = 150
# A line with more characters than this matches many words by chance.
LONG = 200


def terms(text: str) -> set[str]:
    return {word[:PREFIX] for word in stems(text) if not word.isdecimal()}


class Index:
    """Of one record, or of what the tools showed. Lines are known by their place in `facts`."""

    def __init__(self, facts: Iterable[Fact]) -> None:
        self.facts = list(facts)

    def by_words(self, weights: Mapping[str, float]) -> dict[int, float]:
        """How well each line matches. A word counts for less in many lines, or in a long one."""
        scores: dict[int, float] = defaultdict(float)
        postings = {term: self._by_term[term] for term in weights if term in self._by_term}
        for term in sorted(postings, key=lambda term: (len(postings[term]), term)):
            having = postings[term]
            worth = weights[term] * self.rarity(len(having))
            # A word that hundreds of lines have only helps to choose among the others.
            for line in having & scores.keys() if len(having) > COMMON and scores else having:
                scores[line] += worth * self._brevity[line]
        return scores

    def holding(self, figure: Number) -> set[int]:
        values, lines = self._by_value
        found = {line for part in figure.parts for line in self.holding(part)}
        for amount in figure.amounts:
            low, high = amount.value - reach_of(amount), amount.value + reach_of(amount)
            found.update(lines[bisect_left(values, low) : bisect_right(values, high)])
        return found

    def rarity(self, lines: int) -> float:
        # Much the same scale for any size of record, so that records can be compared.
        return math.log((100 + len(self.facts)) / (1 + lines)) / math.log(100 + len(self.facts))

    def having(self, term: str) -> set[int]:
        return self._by_term.get(term, set())

    @cached_property
    def quantities(self) -> Quantities:
        return Quantities(self._by_value[0])

    @cached_property
    def under(self) -> dict[str, list[Fact]]:
        """The lines under each heading."""
        found = defaultdict(list)
        for fact in self.facts:
            found[fact.heading].append(fact)
        return found

    @cached_property
    def _brevity(self) -> list[float]:
        return [math.sqrt(LONG / max(LONG, len(fact.words))) for fact in self.facts]

    @cached_property
    def _by_term(self) -> dict[str, set[int]]:
        found = defaultdict(set)
        headings = {heading: terms(heading) for heading in self.under}
        for line, fact in enumerate(self.facts):
            # Every one of thousands of events names the same groups.
            own = fact.words if fact.kind == "harm" else fact.body
            for term in headings[fact.heading] | terms(own):
                found[term].add(line)
        return found

    @cached_property
    def _by_value(self) -> tuple[list[float], list[int]]:
        pairs = sorted(
            (value, line) for line, fact in enumerate(self.facts) for value in _findable(fact)
        )
        return [value for value, _ in pairs], [line for _, line in pairs]


def _findable(fact: Fact) -> set[float]:
    """Its numbers, and its counts as percentages, which is how they are often given."""
    counts = [each for each in fact.values if fact.unit == "people" and each.number is not None]
    shares = {100 * each.number / each.out_of for each in counts if each.number and each.out_of}
    if fact.kind == "harm":
        # There may be thousands, and their typed values are all that they say.
        return shares | {each.number for each in counts if each.number is not None}
    return shares | set(stated([fact]))
