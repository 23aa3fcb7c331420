"""Turning a sentence or a title into the terms and time points that say what it is about."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from clinagent.check.rules.phrases import cue
from clinagent.check.rules.results.vocabulary import EMPTY, FAINT, REWORDINGS
from clinagent.records.numbers import in_digits
from clinagent.records.synonyms import with_synonyms
from clinagent.records.units import DAYS, unit_after
from clinagent.records.words import stem, tokens

_UNIT = r"(minute|hour|day|week|month|year)s?"
_NUMBERS = r"(\d+(?:\.\d+)?(?:(?:,? and |, ?| ?[-–] ?| to | through | or )\d+(?:\.\d+)?)*)"
_TIMES = cue(
    rf"\b{_UNIT}[ \-]?{_NUMBERS}(?!\.?\d| ?{_UNIT})"
    rf"|(?<![<>=≤≥])(?<![<>=≤≥] )(?<!every )\b{_NUMBERS}[ \-]?{_UNIT}\b"
    r"(?![ \-]walk| old| of age| (?:or|and) (?:older|over|younger|under))"
)
_OTHER_TIMES = cue(
    r"\b(?:(\d+)(?:st|nd|rd|th)?|one)[ \-]"
    r"((?:min(?:ute)?|hour|day|week|wk|mo(?:nth)?|year|yr)s?)\b(?![ \-]walk)"
)
_LIMIT = r"(\d+(?:\.\d+)?)"
_BOUNDS = {
    side: cue(
        rf"(?:[{signs}]=?|\b(?:{words})(?: than)?(?: or equal to)?(?: the age of| age)?) ?{_LIMIT}"
        r"(?!\d| (?:day|week|month))"
        rf"|{_LIMIT}(?:%| \w+)? (?:or|and) (?:{words})\b"
    )
    for side, signs, words in [
        ("<", "<≤", "under|below|less|younger|lower|at most"),
        (">", ">≥", "over|above|more|older|greater|higher|at least"),
    ]
}
_DEFINITION = re.compile(r"[(\[]([A-Za-z0-9\-]{2,10}?)s?[)\]]")
_ANY_REWORDING = cue("|".join(pattern.pattern for pattern, _ in REWORDINGS))
# A half-year is written as 24 weeks, 26 weeks or 6 months.
_TIME_SLACK = 0.09


class Time(NamedTuple):
    amount: float
    unit: str

    def is_about(self, other: "Time") -> bool:
        if self.unit == other.unit:
            return self.amount == other.amount
        mine, theirs = (time.amount * DAYS.get(time.unit, 0) for time in (self, other))
        return abs(mine - theirs) <= _TIME_SLACK * max(mine, theirs)


def _plain_times(text: str) -> str:
    """ "One month", "1st month" and "1 mo" in one spelling."""
    text = in_digits(text, above=1)
    return _OTHER_TIMES.sub(lambda time: f"{time[1] or 1} {unit_after(time[2], 0)[0]}", text)


def times_in(text: str) -> tuple[Time, ...]:
    return tuple(
        Time(float(amount), (match[1] or match[5]).lower())
        for match in _TIMES.finditer(_plain_times(text))
        for amount in re.findall(r"\d+(?:\.\d+)?", match[2] or match[4])
    )


@lru_cache(maxsize=30_000)
def plain_terms(text: str) -> frozenset[str]:
    bounds = {
        side + number_term(float(match[1] or match[2]))
        for side, bound in _BOUNDS.items()
        for match in bound.finditer(text)
    }
    text = _TIMES.sub(" ", _plain_times(text))
    if _ANY_REWORDING.search(text):
        for pattern, wording in REWORDINGS:
            text = pattern.sub(wording, text)
    text = re.sub(r"\d+\.\d+", lambda match: number_term(float(match[0])), text)
    # ACR20 and "ACR 20" are one thing; HbA1c is not two.
    text = re.sub(r"(?<=[A-Za-z]{3})(?=\d\d+\b)", " ", text)
    words = (stem(word) for word in tokens(with_synonyms(text)) if word not in EMPTY)
    return frozenset((*words, *bounds))


def opposite(term: str) -> str:
    """The other side of a bound, or the word with or without its "non"."""
    if term[0] in "<>":
        return term.translate(str.maketrans("<>", "><"))
    return term.removeprefix("non") if term.startswith("non") else f"non{term}"


def number_term(value: float) -> str:
    """A threshold as one term, so that 6.5 shares nothing with 5."""
    return f"{value:g}".replace(".", "p")


def numbered_phrases(text: str) -> set[tuple[str, ...]]:
    """Each run of three words with a number first or second, such as "28 day baseline"."""
    words = re.findall(r"\d+(?:\.\d+)?|[^\W\d]+|%", text.lower())
    runs = zip(words, words[1:], words[2:], strict=False)
    return {run for run in runs if run[0][0].isdecimal() or run[1][0].isdecimal()}


def names_something(terms: Iterable[str]) -> bool:
    return any(term not in FAINT and not re.fullmatch(r"[<>]?[\dp]+", term) for term in terms)


class Glossary:
    """A record's own abbreviations, as in "Major Molecular Response (MMR)"."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._meanings: dict[str, frozenset[str]] = {}
        for title in dict.fromkeys(texts):
            for match in _DEFINITION.finditer(title):
                meaning = plain_terms(_spelled_out(match[1], title[: match.start()]))
                if names_something(meaning) and len(short := tokens(match[1])) == 1:
                    self._meanings.setdefault(stem(short[0]), meaning)

    def terms(self, text: str) -> frozenset[str]:
        """The text's terms, with abbreviations spelled out."""
        terms = plain_terms(text)
        shorts = terms & self._meanings.keys()
        return (terms - shorts).union(*(self._meanings[short] for short in shorts))


def _spelled_out(short: str, before: str) -> str:
    """The fewest words that end `before`, start as the abbreviation does and hold its letters."""
    letters = re.findall(r"[a-z]", short.lower())
    if sum(map(str.isupper, short)) < 2:
        return ""
    words = before.split()
    in_order = cue(r"\W*(?:\d+\W*)?" + ".*?".join(letters))
    endings = (" ".join(words[-count:]) for count in range(1, len(letters) + 4))
    return next((ending for ending in endings if in_order.match(ending)), "")
