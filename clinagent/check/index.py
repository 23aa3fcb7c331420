"""Facts, found by their words and numbers."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

from clinagent.facts import Fact
from clinagent.facts.derivations import Quantities, reach_of, stated
from clinagent.records.numbers import Number
from clinagent.records.synonyms import with_synonyms
from clinagent.records.words import stems

# Words are compared by their start, which joins most forms of one and many translations.
PREFIX = 6


def terms(text: str) -> set[str]:
    return {word[:PREFIX] for word in stems(text) if not word.isdecimal()}


class Index:
    """Of one record, or of what the tools showed. Lines are known by their place in `facts`."""

    def __init__(self, facts: Iterable[Fact]) -> None:
        self.facts = list(facts)

    def by_words(self, weights: Mapping[str, float]) -> Counter[int]:
        """How well each line matches. A word counts for less the more lines have it."""
        scores: Counter[int] = Counter()
        for term, weight in sorted(weights.items()):
            having = self._by_term.get(term, ())
            worth = weight * self.rarity(len(having))
            scores.update(dict.fromkeys(having, worth))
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

    def knows(self, term: str) -> bool:
        return term in self._by_term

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
    def _by_term(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        headings = {heading: terms(with_synonyms(heading)) for heading in self.under}
        for line, fact in enumerate(self.facts):
            # Every one of thousands of events names the same groups.
            own = fact.words if fact.kind == "harm" else with_synonyms(fact.body)
            for term in headings[fact.heading] | terms(own):
                found[term].append(line)
        return found

    @cached_property
    def _by_value(self) -> tuple[list[float], list[int]]:
        pairs = sorted(
            (value, line)
            for line, fact in enumerate(self.facts)
            for value in {*stated([fact]), *_shares(fact)}
        )
        return [value for value, _ in pairs], [line for _, line in pairs]


def _shares(fact: Fact) -> list[float]:
    """A count is often given as a percentage, and its line must still be found."""
    counts = fact.values if fact.unit == "people" else ()
    return [100 * count.number / count.out_of for count in counts if count.number and count.out_of]
