"""An outcome's title as a set of words, so that two titles can be compared."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from clinagent.records.synonyms import by_first_names
from clinagent.records.text import clip
from clinagent.records.units import DAYS, unit_after
from clinagent.records.words import STOP_WORDS, stem, stems, tokens

# Words that say how a thing was counted, and not what it is.
_PADDING = stems(
    "s number count percentage percent proportion incidence rate participant subject patient "
    "people who had having experienced experiencing included event time from until up through "
    "after during over as is was were randomization randomized first occurrence occurence "
    "composite outcome endpoint end point measure measured consisting defined adjudicated "
    "confirmed assessed all any cause due change baseline mean average score domain subscore "
    "questionnaire scale question sum full analysis set double blind treatment period study"
)
_TIMES = ("day", "week", "month", "year")
_WORD = re.compile(r"\d+(?:\.\d+)?(?!\w)|[^\W_]+")
_BRACKET = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_SIZES = re.compile(r"\(? ?\b[nN] ?=[\d, /]+\)?")
_AMOUNT = re.compile(r"\d*\.?\d+(?:-\d*\.?\d+)?")
_DOSE_UNITS = ("mg", "mcg", "mg/kg", "IU")


@dataclass(frozen=True)
class Wording:
    core: frozenset[str]
    """What it is of, without padding, times, doses, or abbreviations that it spells out."""
    abbreviations: tuple[tuple[frozenset[str], frozenset[str]], ...]
    """Each with the words that it stands for."""
    days: frozenset[float]
    """Its time points."""

    @cached_property
    def words(self) -> frozenset[str]:
        return self.core.union(*(short for short, _ in self.abbreviations))

    def abbreviates(self, words: frozenset[str]) -> bool:
        """Whether they are all in one name that it abbreviates, as a questionnaire's is."""
        return any(words <= long for _, long in self.abbreviations)

    def beyond(self, asked: "Wording") -> frozenset[str]:
        """What it says that was not asked for."""
        meant = (long for short, long in self.abbreviations if short <= asked.core)
        return self.core.difference(asked.core, *meant)


@lru_cache(maxsize=20_000)
def wording(title: str) -> Wording:
    text = without_doses(_SIZES.sub(" ", title))
    abbreviations: dict[str, list[str]] = {}
    for bracket in _BRACKET.finditer(text):
        abbreviations |= _abbreviations(bracket[1], tokens(text[: bracket.start()]))

    def aside(bracket: re.Match[str]) -> str:
        """Nothing, for one such as "(Questions 1-5)"."""
        words = _core([word for word in tokens(bracket[1]) if word not in abbreviations])
        is_padding = all(map(str.isdecimal, words)) and not set(bracket[1]) & set("<>≤≥%")
        return " " if is_padding and not _timed(_words(bracket[1]))[1] else bracket[0]

    words, days = _timed(_words(_BRACKET.sub(aside, text)))
    return Wording(
        core=_core([word for word in words if word not in abbreviations]),
        abbreviations=tuple(
            (_core([short]) or frozenset([short]), _core(long))
            for short, long in abbreviations.items()
        ),
        days=frozenset(days),
    )


def shortened(title: str, limit: int) -> str:
    """Cut to `limit`, first by its opening padding, as in "Time to First Occurrence of"."""
    rest = title
    while (
        len(rest) > limit and (word := rest.partition(" ")[0]) != rest and not _core(tokens(word))
    ):
        rest = rest.removeprefix(f"{word} ")
    return "…" * (rest != title) + clip(rest, limit)


def names_sizes(row: str) -> bool:
    """As in "Week 4 (n=186, 197)", where the numbers analysed are not the outcome's."""
    return bool(_SIZES.search(row))


def arm_words(text: str) -> frozenset[str]:
    """With "2.5mg" as 2.5 and mg, so that it is never taken for 5 mg."""
    numbers = (f"{float(number):g}" for number in re.findall(r"\d*\.?\d+", text))
    return stems(re.sub(r"[\d.]", " ", text)).union(numbers)


def doses_in(text: str) -> frozenset[str]:
    return arm_words(text) - arm_words(without_doses(text))


def without_doses(text: str) -> str:
    for number in reversed(list(_AMOUNT.finditer(text))):
        unit, end = unit_after(text, number.end())
        if unit in _DOSE_UNITS:
            text = f"{text[: number.start()]} {text[end:]}"
    return text


def _words(text: str) -> list[str]:
    return [
        word
        for found in _WORD.findall(text)
        for word in ([found] if "." in found or found.isdecimal() else tokens(found))
    ]


def _core(words: list[str]) -> frozenset[str]:
    named = by_first_names(" ".join(word for word in words if "." not in word))
    # One word, so that "cardiovascular events" is no part of it.
    named = named.replace("major adverse cardiovascular event", "mace")
    named = named.replace("non fatal", "nonfatal")
    core = frozenset([*named.split(), *(w for w in words if "." in w)]) - _PADDING - STOP_WORDS
    if "mace" in core:
        core -= {"3", "three"}
    # Beside death, an infarction is non-fatal whether or not the title says so.
    return core - {"nonfatal"} if "death" in core else core


def _timed(words: list[str]) -> tuple[list[str], list[float]]:
    """The words less those of times, and the times in days."""
    rest, days, at = [], [], 0
    while at < len(words):
        pair = words[at : at + 2]
        numbers = [word for word in pair if word.replace(".", "").isdecimal()]
        units = [stem(word) for word in pair if stem(word) in _TIMES]
        if numbers and units:
            days.append(float(numbers[0]) * DAYS[units[0]])
        else:
            rest.append(words[at])
        at += 2 if numbers and units else 1
    return rest, days


def _abbreviations(bracket: str, before: list[str]) -> dict[str, list[str]]:
    """Those in a bracket that holds nothing else, if the words before it spell them."""
    written = re.findall(r"[^\W_]+", bracket)
    if not all(sum(map(str.isupper, word)) > 1 for word in written):
        return {}
    spelt = {short: _spelling(short, before) for short in tokens(bracket)}
    return {short: words for short, words in spelt.items() if words}


def _spelling(short: str, before: list[str]) -> list[str]:
    words = [word for word in before if word not in STOP_WORDS]
    initials = "".join(word[0] for word in words)
    if (start := initials.rfind(short)) >= 0:
        return words[start : start + len(short)]
    # Not every letter need begin a word: "cardiovascular (CV)".
    for start in range(len(words) - 1, max(len(words) - len(short) - 2, -1), -1):
        letters = iter("".join(words[start:]))
        if words[start][0] == short[0] and all(each in letters for each in short):
            return words[start:]
    return []
