"""A question read by the grammar: its filters, what it asks for, and the names left over."""

import re
from dataclasses import dataclass, field
from typing import Any, get_args

from clinagent.direct import phrases, ranges
from clinagent.direct.grammar import asks, filters, words
from clinagent.direct.phrases import Phrase
from clinagent.direct.sentence import Sentence, compiled, says, unglued
from clinagent.records.vocabulary import SponsorClass, Status

# Every trial has exactly one of these, so "not this" is the same as "any of the others".
_EVERY = {"statuses": get_args(Status), "sponsor_classes": get_args(SponsorClass)}
_BETWEEN = r"(?:(?:the|any|an?|been|be|yet|currently|still|ones|those|that|are|were) )*"
_DENIAL = rf"{words.NEGATION} {_BETWEEN}"


@dataclass
class Reading:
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
    lean: str | None = None
    leans_first: bool = False
    """It points back before it says "trials", unlike "asthma trials: which of them are open"."""
    dropped: list[str] = field(default_factory=list)
    is_contrast: bool = False
    predicate: str = ""
    """A last word that describes the trials, and so is unlikely to be a drug or a disease."""
    unread: list[str] = field(default_factory=list)
    """Words that narrow the question and that no filter can stand for."""
    glosses: dict[str, str] = field(default_factory=dict)
    """Misspellings and abbreviations, with what they were taken for."""


def read(question: str, *, for_papers: bool = False) -> Reading:
    sentence = Sentence(question)
    reading = Reading(
        is_for_papers=for_papers or sentence.has(asks.PAPERS),
        names_trials=sentence.has(words.TRIALS),
        is_singular=sentence.has("trial|study|one") and not sentence.has("trials|studies|ones"),
        is_contrast=sentence.has("vs|versus"),
        glosses=sentence.corrections,
    )
    if last := compiled(words.PREDICATE).search(sentence.text):
        reading.predicate = last[1]
    leans = [lean for pattern, lean in asks.LEANS.items() if sentence.has(pattern)]
    reading.lean = next(iter(leans), None)
    opening = compiled(f"(?:{words.TRIALS}|{asks.PAPERS})(?!.*(?:on|about) th)").split(
        sentence.text
    )[0]
    reading.leans_first = says(opening, asks.LEANS)
    for match in compiled(asks.LIMIT).finditer(sentence.text):
        if not re.search(
            r"(?i)(?:ph\w*|type|stage|and|or|to|/)\W*$", sentence.text[: match.start()]
        ):
            count = (match["after"] or match["before"]).lower()
            reading.limit = asks.AMOUNTS.get(count) or int(count)
            kept = match["rank"] or ""
            sentence.text = sentence.text.replace(match[0], kept.ljust(len(match[0])), 1)
    if reading.is_for_papers:
        _read_paper_filters(sentence, reading)
    else:
        _read_trial_filters(sentence, reading)
    for pattern, want in asks.WANTS.items():
        if sentence.take(pattern):
            reading.wants.add(want)
    if not reading.is_for_papers:
        reading.details = [match[0] for match in sentence.take(asks.DETAILS)]
    for match in sentence.take(rf"{words.NEGATION}(?: {_BETWEEN}(?:(?:in|by) (?:the )?)?[\w'-]+)?"):
        reading.unread.append(unglued(match[0]))
    for pattern in [*asks.LEANS, words.TRIALS]:
        sentence.take(pattern)
    reading.phrases = phrases.left_in(sentence)
    return reading


def _read_trial_filters(sentence: Sentence, reading: Reading) -> None:
    for pattern in filters.BEYOND:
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


def _read_paper_filters(sentence: Sentence, reading: Reading) -> None:
    """PubMed takes any other narrowing, such as "in children", as words to search for."""
    _read_ranges(sentence, reading, ranges.DATES)
    _read_sort(sentence, reading)
    for pattern, name in filters.PAPER_TYPES.items():
        for match in sentence.take(pattern):
            _add({"publication_types": [name]}, match, sentence, reading)
    reading.unread += [match[0] for match in sentence.take(filters.BEYOND_PAPERS)]
    sentence.take(asks.PAPERS)


def _read_ranges(sentence: Sentence, reading: Reading, rules: ranges.Rules) -> None:
    for pattern, meaning in rules.items():
        for match in sentence.take(pattern):
            _add(meaning(match), match, sentence, reading)


def _read_sort(sentence: Sentence, reading: Reading) -> None:
    for pattern, sort in filters.SORTS.items():
        if sentence.take(pattern):
            reading.filters.setdefault("sort", sort)


def _read_analysis(sentence: Sentence, reading: Reading) -> None:
    found = [by for pattern, by in asks.BREAKDOWNS.items() if sentence.take(pattern)]
    anything = "|".join(asks.DIMENSIONS)
    listed = rf"(?:{anything})(?:(?:,|,? and)(?: by)? (?:{anything}))*"
    for match in sentence.take(asks.COUNTED_BY.format(listed)):
        said = Sentence(match[0])
        found += [by for pattern, by in asks.DIMENSIONS.items() if said.take(pattern)]
    reading.breakdowns = list(dict.fromkeys(found))
    charts = [chart for pattern, chart in asks.CHARTS.items() if sentence.take(pattern)]
    reading.chart = next(iter(charts), None)


def _add(
    meaning: dict[str, Any], match: re.Match[str], sentence: Sentence, reading: Reading
) -> None:
    """Words that deny a filter either turn it round exactly, or leave it unread."""
    denial = sentence.take_before(match, _DENIAL)
    for name, value in meaning.items():
        held = reading.filters.get(name)
        if denial and name == "has_results":
            value = not value
        elif denial and name in _EVERY and len(meaning) == 1 and not held:
            value = [code for code in _EVERY[name] if code not in value]
            reading.denied.add(name)
        elif name in reading.denied and sentence.take_before(match, "n?or "):
            value = [code for code in reading.filters[name] if code not in value]
        elif denial or name in reading.denied or _clashes(held, value):
            reading.unread.append(denial + match[0])
            return
        elif isinstance(value, list):
            value = list(dict.fromkeys([*(held or []), *value]))
        reading.filters[name] = value
        reading.said_at[name] = match.start()


def _clashes(held: Any, value: Any) -> bool:
    return held not in (None, value) and not isinstance(held, list)
