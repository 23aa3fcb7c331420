"""How much a word looks like a name, by its spelling alone."""

import re
from enum import IntEnum
from typing import NamedTuple

from clinagent.privacy import lexicon, words
from clinagent.privacy.lexicon import Sense
from clinagent.records.names import drugs


class Look(IntEnum):
    NEVER = 0
    """ "The", "MRN", "HFpEF", "apixaban"."""
    WORD = 1
    """ "Kettle": a name only with a capital, and beside a name or a title."""
    EITHER = 2
    """ "Brown", "Parkinson", "Houston", "ANA"."""
    UNKNOWN = 3
    """In no list: a rare name, a new drug or a slip of the finger."""
    NAME = 4


class Spelling(NamedTuple):
    look: Look
    sense: Sense


def spelling(word: str) -> Spelling:
    key = lexicon.key(word)
    if "-" in word and key not in words.CLINICAL:
        return _of_parts(word.split("-"))
    sense = lexicon.senses(key)
    return Spelling(_look(word, key, sense), sense)


def is_a_full_name(first: str, second: str) -> bool:
    if {first.lower(), second.lower()} & words.FUNCTION or is_eponym(f"{first} {second}"):
        return False
    one, other = spelling(first), spelling(second)
    if min(one.look, other.look) >= Look.UNKNOWN:
        return Look.NAME in (one.look, other.look)
    is_given = one.look > Look.WORD and Sense.GIVEN in one.sense and Sense.PLACE not in one.sense
    is_surname = other.look >= Look.UNKNOWN or (other.look and Sense.NAME in other.sense)
    is_turned = one.look == Look.NAME and other.look > Look.WORD and Sense.GIVEN in other.sense
    return bool((is_given and is_surname) or is_turned)


def is_a_given_name(word: str) -> bool:
    """And nothing else: no word, town, drug or eponym."""
    if word.lower() in words.FUNCTION or is_eponym(word):
        return False
    look, sense = spelling(word)
    return look == Look.NAME and Sense.GIVEN in sense


def is_eponym(word: str) -> bool:
    return all(part.removesuffix("s") in _EPONYMS for part in lexicon.key(word).split())


_EPONYMS = {name.removesuffix("s") for name in words.EPONYMS}


def _of_parts(parts: list[str]) -> Spelling:
    """Smith-Jones and Ji-woo are names, but Child-Pugh, Dapa-HF and ex-smoker are not."""
    each = [spelling(part) for part in parts[:4]]
    is_cased_alike = len({part.isupper() for part in parts}) == 1
    if is_eponym(" ".join(parts)) or not is_cased_alike or min(map(len, parts)) < 2:
        return Spelling(Look.WORD if is_cased_alike else Look.NEVER, Sense.WORD)
    lowest, highest = min(look for look, _ in each), max(look for look, _ in each)
    is_name = lowest > Look.WORD or (parts[0].istitle() and all(Sense.NAME in s for _, s in each))
    return Spelling(highest if is_name else min(highest, Look.WORD), each[0].sense)


def _look(word: str, key: str, sense: Sense) -> Look:
    if not re.fullmatch("[a-z]+", key):
        # Greek letters are clinical. Other scripts, and such letters as "ø", are in no list.
        is_symbol = re.search(r"[\d\u0370-\u03ff]", key) and not re.fullmatch(r"[^\da-z]{4,}", key)
        return Look.NEVER if is_symbol else Look.UNKNOWN
    is_common = Sense.COMMON in sense
    if key in words.FUNCTION or key in words.CLINICAL or key in words.KIN or len(key) < 2:
        return Look.WORD if is_common and word.istitle() and key in words.ALSO_NAMES else Look.NEVER
    # Acronyms such as "eGFR", "SunRISE" and "HFpEF", but not "MacDONALD".
    if re.match("(?:[A-Z][a-z]{2}(?<!Mac))?[a-z]*(?<=[a-z])[A-Z]{2}|[A-Z]{2,}[a-z]", word):
        return Look.NEVER
    if key in words.EPONYMS or Sense.PLACE in sense:
        return Look.EITHER
    if Sense.WORD in sense:
        return Look.EITHER if is_common else Look.WORD
    if drugs.meant_by(key) or (Sense.NAME not in sense and key.endswith(words.ENDINGS)):
        return Look.EITHER if is_common else Look.NEVER
    # So short a word is an abbreviation, unless it is spelt as a name is.
    if not word.istitle() and len(key) <= (3 if is_common and word.islower() else 4):
        return Look.EITHER if Sense.NAME in sense else Look.WORD
    return Look.NAME if Sense.NAME in sense else Look.UNKNOWN
