"""Choosing the sentences in which a paper tells of its outcomes and its size. None is judged."""

from collections import defaultdict
from collections.abc import Collection

from clinagent.facts import Fact, full_text
from clinagent.facts import papers as paper_facts
from clinagent.records.article import Article
from clinagent.records.full_text import Paragraph
from clinagent.records.ids import find_nct_ids
from clinagent.records.numbers import in_digits
from clinagent.records.trial import PlannedOutcome
from clinagent.records.words import stems, tokens
from clinagent.tools.full_text.ranking import Ranking

MOST_QUOTED = 2
MOST_CALLED_PRIMARY = 5
# About the share of an outcome's words that a sentence must have.
LEAST_ALIKE = 0.45
# What a sentence gains by calling something primary.
CALLED_PRIMARY = 0.25

_AIMS = stems("outcome endpoint end objective aim variable parameter")
_TAKING_PART = stems("enrolled randomized recruited included participated assigned")
_PEOPLE = stems("patient participant subject child children adult men women people individual")
# How an outcome is counted, which a paper puts in words of its own.
_MEASURES = stems("percentage percent number proportion count") | _PEOPLE


class Reported:
    """A paper's abstract, methods and results, as far as they are of one trial."""

    def __init__(self, article: Article, names: Collection[str]) -> None:
        paragraphs = article.full_text.paragraphs if article.full_text else ()
        self.subheading = _own_subheading(paragraphs, names)
        """Where a paper gives each of several trials its own, that of this one."""
        parts = {
            line: paragraph.part
            for paragraph in paragraphs
            if not paragraph.is_caption
            if not self.subheading or _subheading(paragraph) == self.subheading
            for line in full_text.paragraph(article.id, paragraph)
        }
        self._abstract = paper_facts.abstract(article)
        abstract = [] if self.subheading else self._abstract
        self.naming = [x for x in [*parts, *abstract] if set(find_nct_ids(x.words)) & set(names)]
        self.results = {line for line, part in parts.items() if part == "results"}
        self._lines = [*(x for x in parts if parts[x] in ("methods", "results")), *abstract]
        self._ranking = Ranking(self._lines)
        self._called = list(filter(_calls_primary, self._lines))

    @property
    def called_primary(self) -> list[Fact]:
        """Those that open by saying so come first."""
        by_place = sorted(self._called, key=lambda line: "primary" not in tokens(line.words)[:4])
        return by_place[:MOST_CALLED_PRIMARY]

    def outcome(self, outcome: PlannedOutcome) -> list[Fact]:
        """Where it is best named, then its nearest results, then the abstract's figure for it."""
        words = [word for word in tokens(outcome.title) if not stems(word) & _MEASURES]
        name = " ".join(words) or outcome.title
        scores = self._ranking.scores(name)
        defined = self._ranking.scores(f"{outcome.title} {outcome.description}")

        def worth(line: Fact) -> float:
            return scores[line] + defined.get(line, 0) / 4 + CALLED_PRIMARY * (line in self._called)

        best = sorted((x for x in scores if worth(x) >= LEAST_ALIKE), key=worth, reverse=True)
        results = [line for line in best if line in self.results]
        quoted = [*best[:1], *results[:MOST_QUOTED], *best[:MOST_QUOTED]]
        return list(dict.fromkeys([*quoted, *self._in_the_abstract(name)]))

    def _in_the_abstract(self, name: str) -> list[Fact]:
        """Even of several trials: its figure is the one that most people read, and may differ."""
        scores = Ranking([*self._abstract, *self._lines]).scores(name)
        alike = [line for line in self._abstract if scores.get(line, 0) >= LEAST_ALIKE]
        return sorted((x for x in alike if x.numbers), key=lambda line: -scores[line])[:1]

    def enrolment(self, registered: int | None) -> list[Fact]:
        """Counts of people: the nearest to the registry's, and then those that took part."""
        counted = {line: counts for line in self._lines if (counts := _people_in(line))}
        joined = [line for line in counted if stems(line.words) & _TAKING_PART]

        def gap(line: Fact) -> float:
            return min(abs(count - (registered or 0)) for count in counted[line])

        nearest = sorted(joined or counted, key=gap)[:1] if registered else []
        rest = sorted(joined, key=lambda line: (line not in self.results, -max(counted[line])))
        return list(dict.fromkeys([*nearest, *rest]))[: MOST_QUOTED + 1]


def _subheading(paragraph: Paragraph) -> str:
    return "".join(paragraph.heading.split(" > ")[1:2])


def _own_subheading(paragraphs: Collection[Paragraph], names: Collection[str]) -> str:
    """A subheading is a trial's if it is in both methods and results, and names that trial."""
    parts, trials = defaultdict(set), defaultdict(set)
    for paragraph in paragraphs:
        parts[_subheading(paragraph)].add(paragraph.part)
        trials[_subheading(paragraph)].update(find_nct_ids(paragraph.text))
    of_one = [h for h in parts if h and {"methods", "results"} <= parts[h] and len(trials[h]) == 1]
    own = [heading for heading in of_one if trials[heading] & set(names)]
    return own[0] if len(own) == 1 and len(of_one) > 1 else ""


def _calls_primary(line: Fact) -> bool:
    words = tokens(line.words)
    places = (at for at, word in enumerate(words) if word in ("primary", "coprimary"))
    return any(stems(" ".join(words[at + 1 : at + 5])) & _AIMS for at in places)


def _people_in(line: Fact) -> list[int]:
    """Its whole numbers that stand just before a word for people."""
    words = in_digits(line.words).replace(" %", "%").split()
    return [
        int(digits)
        for at, word in enumerate(words)
        if (digits := word.replace(",", "")).isdecimal() and len(digits) < 9
        if stems(" ".join(words[at + 1 : at + 3])) & (_PEOPLE | _TAKING_PART)
    ]
