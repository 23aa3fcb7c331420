"""A trial's topics, indexed so as to rank them by how well a sentence's words fit."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from threading import Lock

from clinagent.check.rules.results import arms, cues
from clinagent.check.rules.results.terms import (
    Glossary,
    Time,
    names_something,
    numbered_phrases,
    opposite,
    plain_terms,
)
from clinagent.check.rules.results.topics import Topic, topics_of
from clinagent.check.rules.results.vocabulary import DEMOGRAPHIC, FAINT, NARROWING
from clinagent.records.trial import Trial
from clinagent.records.words import root

_KEPT = 64
_FAINT_WEIGHT = 0.25
_CONDITION_WEIGHT = 0.6
_BACKGROUND_WEIGHT = 0.3
_OF_ANY_RESULT = plain_terms("change baseline mean average time rate event score level treatment")
_HARM_WORDS = frozenset({"adverse", "event", "serious", "nonserious"})


@dataclass(frozen=True)
class Subject:
    """What a statement says it is about."""

    terms: frozenset[str]
    times: tuple[Time, ...]
    at_baseline: bool
    is_change: bool
    is_analysed: bool
    """Whether it gives a ratio or the result of a test, which only outcomes have."""
    population: frozenset[str] = frozenset()
    """Those of its terms that describe who took part."""


@dataclass(frozen=True)
class Fit:
    topic: Topic
    score: float
    is_named: bool
    """Whether the words name the topic well enough that a different value is an error."""


class ResultsIndex:
    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        measures = (*trial.outcomes, *trial.baseline)
        self.glossary = Glossary([m.title for m in measures] + [m.description for m in measures])
        self.topics = [t for t in topics_of(trial, self.glossary) if t.values or t.comparisons]
        groups = [group for measure in measures for group in measure.groups]
        groups += [total.group for total in trial.harms.totals] if trial.harms else []
        self._descriptions = {group.title: group.description for group in reversed(groups)}
        self._names: dict[tuple[str, ...], arms.ArmNames] = {}
        self._by_term: dict[str, list[Topic]] = defaultdict(list)
        for topic in self.topics:
            for term in topic.terms:
                self._by_term[term].append(topic)
        drugs = (drug.name for drug in trial.interventions if drug.kind in ("DRUG", "BIOLOGICAL"))
        self._drugs = _as_terms(arms.treatment_words(" ".join(drugs)))
        titles = {group for topic in self.topics for group in topic.groups}
        self.arm_titles = arms.title_pattern(titles)
        self.code_names = arms.code_pattern(drug.name for drug in trial.interventions)
        self.arm_words = _as_terms(
            arms.treatment_words(" ".join((*titles, *trial.intervention_names)))
        )
        given = [*titles, *(f"{drug.name} {drug.description}" for drug in trial.interventions)]
        self.doses = arms.doses_in(" ".join(given))
        self.conditions = plain_terms(" ".join(trial.conditions))
        self._setting = self.conditions | plain_terms(trial.title)
        self._weights = {term: self._weight(term) for term in self._by_term}
        self._measured = frozenset[str]().union(
            *(topic.terms for topic in self.topics if topic.table != "baseline")
        )
        self._milder = {topic.terms for topic in self.topics if topic.rank == "nonserious"}
        names = (topic.name for topic in self.topics if topic.table in ("outcome", "baseline"))
        self.phrases = {phrase for name in names for phrase in numbered_phrases(name)}
        self._by_root: dict[str, set[str]] = defaultdict(set)
        for term in self._by_term.keys() - FAINT:
            self._by_root[root(term)].add(term)
        self.times = {time for topic in self.topics for time in topic.times}
        self._diseases = [plain_terms(condition) for condition in trial.conditions]
        self.primaries = [topic for topic in self.topics if topic.rank == "primary"]

    def names(self, topic: Topic) -> arms.ArmNames:
        if topic.groups not in self._names:
            self._names[topic.groups] = arms.ArmNames(topic.groups, self._descriptions, self.trial)
        return self._names[topic.groups]

    def unnamed(self, text: str) -> str:
        """The text at the same length, without the trial's own name."""
        name = self.trial.acronym
        if arms.treatment_words(name) <= self.arm_words and " " not in name:
            return text
        pattern = rf"\b(?:{re.escape(name)}|{re.escape(name.upper())})\b"
        return re.sub(pattern, lambda match: "_" * len(match[0]), text)

    def terms(self, text: str) -> frozenset[str]:
        terms = self.glossary.terms(self.unnamed(text))
        return terms.union(*(self._by_root.get(root(term), ()) for term in terms - FAINT))

    def quoted_in(self, text: str) -> list[Topic]:
        """The outcomes whose title the text copies, capitals and all."""
        return [topic for topic in self.topics if " " in topic.title and topic.title in text]

    def has_root(self, word: str) -> bool:
        return word in self._by_root

    def has_term(self, term: str) -> bool:
        return term in self._by_term

    def known(self, terms: frozenset[str]) -> frozenset[str]:
        """Those of the terms that could name one of its topics."""
        return frozenset(
            term
            for term in terms
            if term == "primary" or (self._weights.get(term) and names_something([term]))
        )

    def rank(self, subject: Subject) -> list[Fit]:
        """The topics that the words could mean, best first."""
        known = self.known(subject.terms)
        found = {topic: None for term in sorted(known) for topic in self._by_term.get(term, ())}
        if "primary" in known:
            found |= dict.fromkeys(self.primaries)
        fits = [self._fit(topic, subject) for topic in found]
        return sorted((fit for fit in fits if fit.score), key=lambda fit: -fit.score)

    def coverage(self, topic: Topic, subject: Subject) -> float:
        """The share of the topic's name that the words give."""
        if "primary" in subject.terms and topic.rank == "primary":
            return 1
        return self._share(topic.terms, subject)

    def strange(self, topic: Topic, subject: Subject) -> list[str]:
        """The telling words that are of neither the topic nor the trial."""
        own = set(map(root, topic.terms | topic.background | self._setting | self.arm_words))
        said = subject.terms - _HARM_WORDS - {"primary", "secondary"}
        return [
            term
            for term in said
            if root(term) not in own
            and names_something([term])
            and not cues.RESULT_VERB.match(term)
        ]

    def is_displaced(self, topic: Topic, rival: Topic, subject: Subject) -> bool:
        """Whether a telling word names the rival, and no word speaks for the topic instead."""
        said = self.known(subject.terms) - self.arm_words - subject.population
        said = said.difference(*(disease for disease in self._diseases if disease <= said))
        is_primary = "primary" in said and topic.rank == "primary"
        if len(topic.terms ^ rival.terms) <= 2 < len(topic.terms & rival.terms):
            # Between titles that are nearly the same, even a faint word tells.
            said |= subject.terms & FAINT - _OF_ANY_RESULT
        # The rows of one table share a description, which so speaks for none of them.
        is_other_row = topic.title == rival.title and names_something(
            topic.row_terms - subject.terms - rival.terms
        )
        described = frozenset() if is_other_row else topic.background
        return (
            topic.table == rival.table == "outcome"
            and bool((said & rival.terms) - topic.terms - described)
            and not (is_primary or (said & topic.terms) - rival.terms)
            and _time_factor(topic, subject) <= _time_factor(rival, subject)
        )

    def _weight(self, term: str) -> float:
        """Rare words count more. The drug and the disease are in any sentence about the trial."""
        if term in self._drugs:
            return 0
        if term in FAINT or term[0] in "<>":
            return _FAINT_WEIGHT
        titles = {t.terms - t.row_terms for t in self._by_term[term] if t.table == "outcome"}
        rarity = 1 / (1 + 0.12 * math.log(len(titles) or 1))
        return rarity * (_CONDITION_WEIGHT if term in self.conditions else 1)

    def _sum(self, terms: frozenset[str]) -> float:
        return sum(self._weights.get(term, _FAINT_WEIGHT if term in FAINT else 1) for term in terms)

    def _share(self, terms: frozenset[str], subject: Subject) -> float:
        return self._sum(terms & subject.terms) / (self._sum(terms) or 1)

    def _fit(self, topic: Topic, subject: Subject) -> Fit:
        said = subject.terms
        shared = topic.terms & said
        score = self._sum(shared)
        coverage = self._share(topic.terms, subject)
        if topic.table == "harm":
            # An event's name is short and exact: half of it is another event.
            score *= coverage
            if coverage > 0.7 and names_something(shared - _HARM_WORDS):
                score += self._sum(said & _HARM_WORDS - shared)
        else:
            score *= 0.6 + 0.4 * coverage
            extra = (topic.background & said) - shared - self._setting - self._drugs
            score += _BACKGROUND_WEIGHT * min(self._sum(self.known(extra)), 2)
        is_primary = "primary" in said and topic.rank == "primary"
        score += is_primary
        score *= self._kind_factor(topic, subject) * _time_factor(topic, subject)
        if names_something(topic.row_terms):
            score *= 0.75 + 0.25 * self._share(topic.row_terms, subject)
        is_named = coverage >= (0.7 if topic.table == "harm" else 0.3) or self._sum(shared) >= 1.5
        telling = self.known(said) - self.conditions - self.arm_words - DEMOGRAPHIC
        if topic.table == "outcome" and telling and telling <= shared and coverage >= 0.2:
            is_named = True
        if topic.table == "harm" and shared <= self.conditions and not said & _HARM_WORDS:
            is_named = False
        return Fit(topic, score, is_primary or (is_named and not self.is_wider(topic, subject)))

    def is_outdone(self, topic: Topic, best: Topic, subject: Subject) -> bool:
        """Whether some word or time point speaks for the best topic and not for this one."""
        said = self.known(subject.terms) - self.conditions - self.arm_words
        own = topic.terms | topic.background
        return bool(
            (said & best.terms) - own
            or topic.row_terms - FAINT - subject.terms
            or topic.table == "harm"
            or _time_factor(topic, subject) < _time_factor(best, subject)
            or self._kind_factor(topic, subject) < 0.8 * self._kind_factor(best, subject)
        )

    def speaks_for(self, topic: Topic, best: Topic, subject: Subject) -> bool:
        """Whether some word or time point fits this topic and not the best one."""
        said = subject.terms - self._setting - self.arm_words - subject.population
        own = (said & (topic.terms | topic.background)) - best.terms - best.background
        is_timely = _time_factor(topic, subject) > _time_factor(best, subject)
        return names_something(own - _HARM_WORDS) or (
            is_timely and names_something(said & best.terms & (topic.terms | topic.background))
        )

    def is_wider(self, topic: Topic, subject: Subject) -> bool:
        """Whether the sentence is about a part of what the topic counts, such as severe cases."""
        narrowing = (subject.terms & NARROWING) - topic.terms - topic.background - self._setting
        if topic.table == "outcome":
            return bool(narrowing & {"subgroup"})
        return bool(narrowing - {"female", "male"})

    def _kind_factor(self, topic: Topic, subject: Subject) -> float:
        said, is_harm = subject.terms, topic.table.startswith("harm")
        seriousness = said & {"serious", "nonserious"}
        is_whole = (
            said & {"primary", "composite", "mace"} or self._share(topic.terms, subject) > 0.7
        )
        is_change = "change" in topic.terms
        is_outcome, is_baseline = topic.table == "outcome", topic.table == "baseline"
        specific = self.known(said) - self.conditions - self.arm_words
        is_demographic = topic.terms & DEMOGRAPHIC
        # In "stroke occurred in 43 women", the women are only who it happened to.
        others = (specific & self._measured) - topic.terms - DEMOGRAPHIC
        is_baseline_row = topic.row_terms == {"baseline"}
        # A title may hold both sides of a bound, and leave it to its rows to choose.
        is_reversed = any(
            opposite(term) in own - said
            for own in (topic.terms, topic.row_terms)
            for term in said - own
        )
        bounds = {term for term in said if term[0] in "<>" and term in self._by_term}
        # Each line is a way in which the words point away from this kind of topic.
        doubts = (
            (0.55, "primary" in said - self._setting and topic.rank != "primary"),
            (0.4, is_outcome and is_reversed),
            (0.4, "everybody" in said - topic.terms and "subgroup" in topic.terms - said),
            (0.8, topic.row_terms and bounds - topic.terms),
            (0.6, "secondary" in said and topic.rank == "primary"),
            (0.92, is_outcome and topic.rank != "primary"),
            (0.7, topic.is_composite and not is_whole),
            (0.7, "composite" in said and not topic.is_composite and topic.rank != "primary"),
            (0.6, specific - {"primary"} and not specific & topic.terms and "primary" not in said),
            (0.3, is_harm and seriousness and topic.rank and topic.rank not in seriousness),
            (0.6, not is_harm and seriousness and not seriousness & topic.terms),
            (0.75, topic.rank == "serious" and not seriousness and topic.terms in self._milder),
            (0.85, topic.table == "harm" and not said & _HARM_WORDS),
            (0.4, not is_outcome and subject.is_analysed),
            (0.5, is_baseline and subject.is_change and not subject.at_baseline),
            (0.7, is_harm and subject.is_change and not said & {"adverse", "death"}),
            (0.6, not is_baseline and subject.at_baseline and "baseline" not in topic.row_terms),
            (0.8, is_baseline and not subject.at_baseline and not is_demographic),
            (0.85, is_change and not (subject.is_change or subject.times or subject.is_analysed)),
            (0.3, is_baseline and is_demographic and others and not subject.at_baseline),
            (0.7, is_baseline_row and not subject.at_baseline),
        )
        return math.prod(factor for factor, applies in doubts if applies)


def _as_terms(words: frozenset[str]) -> frozenset[str]:
    """With the two terms that a code such as AB123 becomes."""
    return words.union(
        *(plain_terms(word) for word in words if word[-1].isdecimal() and word[0].isalpha())
    )


def _time_factor(topic: Topic, subject: Subject) -> float:
    if not subject.times:
        return 1
    matched = [any(time.is_about(other) for other in topic.times) for time in subject.times]
    if matched[-1]:
        is_exact = topic.times[-1].is_about(subject.times[-1])
        return 1 if is_exact and all(matched) else 0.85
    return 0.45 if topic.times and topic.is_timed else 0.6


_indexes: dict[int, ResultsIndex] = {}
_lock = Lock()


def index_of(trial: Trial) -> ResultsIndex:
    """Kept by identity. An index holds its trial, so no other object can take over the id."""
    with _lock:
        index = _indexes.pop(id(trial), None) or ResultsIndex(trial)
        _indexes[id(trial)] = index
        if len(_indexes) > _KEPT:
            del _indexes[next(iter(_indexes))]
        return index
