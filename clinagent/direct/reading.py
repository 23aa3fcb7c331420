"""A question read by the grammar: its filters, what it asks for, and the names left over."""

import re
from dataclasses import dataclass, field
from typing import Any, get_args

from clinagent.direct import phrases, ranges
from clinagent.direct.grammar import asks, filters, words
from clinagent.direct.phrases import Phrase
from clinagent.direct.sentence import TAKEN, Sentence, compiled, late_openers, says, unglued
from clinagent.records.vocabulary import SponsorClass, Status

# Every trial has exactly one of these, so "not this" is the same as "any of the others".
_EVERY = {"statuses": get_args(Status), "sponsor_classes": get_args(SponsorClass)}
_OF_A_PERSON = ("age", "age_group", "sex")
_BETWEEN = r"(?:(?:the|any|an?|been|be|yet|currently|still|ones|those|that|are|were) )*"
_DENIAL = rf"{words.NEGATION} {_BETWEEN}"


@dataclass
class ParsedSearch:
    is_for_papers: bool
    names_trials: bool
    """It says "trials" or "studies"."""
    is_singular: bool
    filters: dict[str, Any] = field(default_factory=dict)
    """Arguments of the search tool."""
    said_at: dict[str, int] = field(default_factory=dict)
    """Where in the question each filter is."""
    denied: set[str] = field(default_factory=set)
    """The filters that were turned round, as in "not recruiting"."""
    phrases: list[Phrase] = field(default_factory=list)
    wants: set[str] = field(default_factory=set)
    breakdowns: list[str] = field(default_factory=list)
    chart: str | None = None
    limit: int | None = None
    details: list[str] = field(default_factory=list)
    follow_up: str | None = None
    """How it refers to the last answer: a value of `asks.FOLLOW_UPS`."""
    refers_back_first: bool = False
    """It points back before it says "trials", unlike "asthma trials: which of them are open"."""
    dropped: list[str] = field(default_factory=list)
    is_contrast: bool = False
    is_research: bool = False
    """It asks what was studied, and not what is true, as "is aspirin used for stroke?" does."""
    unread: list[str] = field(default_factory=list)
    """Words that narrow the question and that no filter can stand for."""
    glosses: dict[str, str] = field(default_factory=dict)
    """Misspellings and abbreviations, with what they were taken for."""
    says_list: bool = False

    @property
    def asks_again(self) -> bool:
        """Whether the same search once more would answer it, as it would not "are you sure?"."""
        shown = [self.says_list, self.wants, self.breakdowns, self.chart, self.limit, self.details]
        return any(shown) or bool(self.filters or self.phrases or self.dropped)


def read(question: str, *, for_papers: bool = False) -> ParsedSearch:
    sentence = Sentence(question)
    reading = ParsedSearch(
        is_for_papers=for_papers or sentence.has(asks.PAPERS),
        names_trials=sentence.has(words.TRIALS),
        is_singular=sentence.has("trial|study|one") and not sentence.has("trials|studies|ones"),
        is_contrast=sentence.has("vs|versus"),
        says_list=sentence.has("list|show|see|give|display|table"),
        glosses=sentence.corrections,
    )
    kinds = [kind for pattern, kind in asks.FOLLOW_UPS.items() if sentence.has(pattern)]
    reading.follow_up = next(iter(kinds), None)
    reading.is_research = sentence.has(asks.RESEARCH) or not sentence.has(asks.OF_FACT)
    noun = compiled(f"(?:{words.TRIALS}|{asks.PAPERS})(?!.*(?:on|about) th)")
    reading.refers_back_first = says(noun.split(sentence.text)[0], *asks.FOLLOW_UPS)
    for match in compiled(asks.LIMIT).finditer(sentence.text):
        before = sentence.text[: match.start()]
        if not re.search(r"(?i)(?:ph\w*|type|stage|and|or|to|/)\W*$", before):
            reading.limit = int(match["after"] or match["before"])
            kept = match["rank"] or ""
            sentence.text = sentence.text.replace(match[0], kept.ljust(len(match[0])), 1)
    if reading.is_for_papers:
        _read_paper_filters(sentence, reading)
    else:
        _read_trial_filters(sentence, reading)
    reading.wants = set(sentence.take_each(asks.WANTS))
    if ("count" in reading.wants or reading.breakdowns) and "sort" in reading.filters:
        reading.unread.append(f"how many are {reading.filters['sort'].replace('_', ' ')}")
    if not reading.is_for_papers:
        reading.details = [match[0] for match in sentence.take(asks.DETAILS)]
    for match in sentence.take(rf"{words.NEGATION}(?: {_BETWEEN}(?:(?:in|by) (?:the )?)?[\w'-]+)?"):
        reading.unread.append(unglued(match[0]))
    sentence.take_each(asks.FOLLOW_UPS)
    reading.unread += late_openers(sentence.text, words.FILLER)
    if reading.breakdowns:
        sentence.take(rf"^who|most(?=.* {words.TRIALS})")
    if "sort" in reading.filters:
        sentence.take("top")
    reading.unread += [match[0] for match in sentence.take(asks.OPEN_QUESTION)]
    reading.phrases = _names(sentence, reading)
    return reading


def _names(sentence: Sentence, reading: ParsedSearch) -> list[Phrase]:
    """A name after a person, or beside one in a follow-up, is hers unless tied to "trials"."""
    text = sentence.text
    people = [match.start() for match in compiled(words.PERSON).finditer(text)]
    people += [at for name, at in reading.said_at.items() if name in _OF_A_PERSON]
    sentence.take(words.TRIALS)
    found = phrases.left_in(sentence)
    for phrase in found:
        name = re.escape(phrase.words[-1])
        tied = rf"{name}[\s{TAKEN}]+{words.TRIALS}|{words.TRIALS} (?:of|on|testing) {name}"
        is_on = [rf"{re.escape(other.words[-1])},? on {name}" for other in found]
        is_hers = says(text, *is_on) or any(at < phrase.start or reading.follow_up for at in people)
        phrase.is_of_a_patient = is_hers and not compiled(tied).search(text)
    return found


def _read_trial_filters(sentence: Sentence, reading: ParsedSearch) -> None:
    for pattern in filters.UNSUPPORTED:
        reading.unread += [match[0] for match in sentence.take(pattern)]
    for name, fields in filters.DROPPED.items():
        if sentence.take(filters.DROPPING.format(name)):
            reading.dropped += fields
    if sentence.has("anywhere|worldwide|globally"):
        reading.dropped += ["place", "near"]
    _read_ranges(sentence, reading, ranges.SIZES | ranges.DATES | ranges.OTHERS)
    if (at := reading.said_at.get("miles")) is not None:
        rest = compiled("of|from").sub("near", sentence.text[at:], 1)
        sentence.text = sentence.text[:at] + rest
    _read_sort(sentence, reading)
    _read_analysis(sentence, reading)
    found = [(m, row) for said, row in filters.FILTERS.items() for m in sentence.take(said)]
    for match, meaning in sorted(found, key=lambda pair: pair[0].start()):
        _add(meaning, match, sentence, reading)


def _read_paper_filters(sentence: Sentence, reading: ParsedSearch) -> None:
    """PubMed takes any other narrowing, such as "in children", as words to search for."""
    if sentence.has(filters.TRIALS_BY_THEIR_PAPERS):
        reading.unread.append("whether trials were published")
    _read_ranges(sentence, reading, ranges.DATES)
    _read_sort(sentence, reading)
    for pattern, name in filters.PAPER_TYPES.items():
        for match in sentence.take(pattern):
            _add({"publication_types": [name]}, match, sentence, reading)
    reading.unread += [match[0] for match in sentence.take(filters.UNSUPPORTED_PAPERS)]
    sentence.take(asks.PAPERS)


def _read_ranges(sentence: Sentence, reading: ParsedSearch, rules: ranges.Rules) -> None:
    for pattern, meaning in rules.items():
        for match in sentence.take(pattern):
            sentence.take_before(match, "will ")
            _add(meaning(match), match, sentence, reading)


def _read_sort(sentence: Sentence, reading: ParsedSearch) -> None:
    for sort in sentence.take_each(filters.SORTS):
        reading.filters.setdefault("sort", sort)


def _read_analysis(sentence: Sentence, reading: ParsedSearch) -> None:
    found = sentence.take_each(asks.BREAKDOWNS)
    anything = "|".join(asks.DIMENSIONS)
    listed = rf"(?:{anything})(?:(?:,|,? and)(?: by)? (?:{anything}))*"
    for match in sentence.take(asks.COUNTED_BY.format(listed)):
        found += Sentence(match[0]).take_each(asks.DIMENSIONS)
    reading.breakdowns = list(dict.fromkeys(found))
    reading.chart = next(iter(sentence.take_each(asks.CHARTS)), None)


def _add(
    meaning: dict[str, Any], match: re.Match[str], sentence: Sentence, reading: ParsedSearch
) -> None:
    """Words that deny a filter either turn it round exactly, or leave it unread."""
    denial = sentence.take_before(match, _DENIAL)
    if meaning.keys() & _OF_A_PERSON:
        sentence.take_before(match, words.ADMITTING)
        denial = denial or sentence.take_before(match, "by ")
    # The date in "withdrawn in 2020" or "with results since 2023" is not that of the start.
    is_dated = match.end() + 1 in map(reading.said_at.get, ("started_from", "started_to"))
    if is_dated and meaning.keys() & {"statuses", "has_results"}:
        reading.unread.append(f"{match[0]} at that date")
    for name, value in meaning.items():
        held = reading.filters.get(name)
        clashes = held not in (None, value) and not isinstance(held, list)
        if denial and name == "has_results":
            value = not value
        elif denial and name in _EVERY and len(meaning) == 1 and not held:
            value = [code for code in _EVERY[name] if code not in value]
            reading.denied.add(name)
        elif name in reading.denied and sentence.take_before(match, "n?or "):
            value = [code for code in reading.filters[name] if code not in value]
        elif denial or name in reading.denied or clashes:
            reading.unread.append(denial + match[0])
            return
        elif isinstance(value, list):
            value = list(dict.fromkeys([*(held or []), *value]))
        reading.filters[name] = value
        reading.said_at[name] = match.start()
