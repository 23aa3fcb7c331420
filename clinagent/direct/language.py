"""Telling a request in another language, without knowing any language but English."""

import unicodedata

from clinagent.direct.grammar.words import FILLER
from clinagent.records import ids
from clinagent.records.words import tokens

QUESTION_MARKS = frozenset("?¿\uff1f\u061f\u037e\u055e\u1367")
# Many of `FILLER` are words of other languages too. These are not.
ONLY_ENGLISH = frozenset(["the", "and", "any", "from", "with", "this", "that", "why", "how", "did"])
# Anything shorter, if it is no question, is most likely a thank-you.
FEWEST_WORDS = 3
FEWEST_IDEOGRAPHS = 6


def is_foreign_request(text: str) -> bool:
    """Few of its words are English's small ones, and it has a question mark or other letters."""
    words = [word for word in tokens(ids.without_ids(text)) if word.isalpha()]
    if _is_english(words, one_small_in=3):
        return False
    letters = [letter for letter in text if letter.isalpha() and not letter.isascii()]
    if not QUESTION_MARKS.isdisjoint(text):
        return len(words) > 1 or bool(letters)
    ideographs = sum(unicodedata.east_asian_width(letter) == "W" for letter in letters)
    return bool(letters) and (len(words) >= FEWEST_WORDS or ideographs >= FEWEST_IDEOGRAPHS)


def is_hardly_english(text: str) -> bool:
    """A request may have no question mark or accent, but English has a small word in every few."""
    words = [word for word in tokens(text) if word.isalpha()]
    return len(words) > FEWEST_WORDS and not _is_english(words, one_small_in=5)


def _is_english(words: list[str], *, one_small_in: int) -> bool:
    small = sum(word in FILLER for word in words)
    return not ONLY_ENGLISH.isdisjoint(words) or one_small_in * small > len(words)
