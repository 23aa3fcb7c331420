"""Matching words whatever their case, accents, number, or side of the Atlantic."""

import re
import unicodedata
from functools import lru_cache

_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"(?<=[a-z])[ao]e(?=[a-z]{2}|a$)|^[ao]e(?=[a-z]{3})", "e"),  # anaemia, diarrhoea, oedema
        (r"(?<=[a-z]{2})our", "or"),  # tumour
        (r"is(?=e$|ed$|ation)", "iz"),  # hospitalisation
        (r"leuc", "leuk"),
        (r"ulph", "ulf"),
        (r"(?<=[tb])re(?=s?$)", "er"),  # centre, fibre
        (r"(?<=[a-z]{3})ies$", "y"),
        (r"(?<=[a-z]{2}[^sui])s$", ""),
        (r"(?<=[a-z]{2}(?:sh|ch|ss))e$", ""),  # rash and rashes
        (r"(?<=[a-z]{3}em)i[ac]$", "i"),  # hypoglycemia and hypoglycemic
    ]
]
_SAME_WORD = {
    "mortality": "death",
    "died": "death",
    "cv": "cardiovascular",
    "a1c": "hba1c",
    "v02": "vo2",
    "hospitalized": "hospitalization",
    "enrolled": "enrolment",
    "enrollment": "enrolment",
    "pregnant": "pregnancy",
    "kidney": "renal",
    "liver": "hepatic",
    "heart": "cardiac",
    "diabetic": "diabete",
}
STOP_WORDS = frozenset(
    ["a", "an", "and", "at", "by", "for", "in", "of", "on", "or", "the", "to", "with"]
)


def tokens(text: str) -> list[str]:
    """The words of the text, in lower case and without accents."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text.replace("®", " ").replace("™", " "))
        accents = {ord(mark): None for mark in set(letters) if unicodedata.combining(mark)}
        text = letters.translate(accents) if accents else letters
    return re.findall(r"[^\W_]+", text.casefold())


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """One spelling for all the forms of a lower-case word."""
    for pattern, replacement in _SPELLINGS:
        word = pattern.sub(replacement, word)
    return _SAME_WORD.get(word, word)


def root(word: str) -> str:
    """A stem cut further: what "flared" shares with "flare", and "depression" with "depressive"."""
    return re.sub(r"(?<=[a-z]{4})(?:ed|ing|ion|ive|ly|al|ic|ment|e|y)$", "", word)


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, set(tokens(text)) - STOP_WORDS))


@lru_cache(maxsize=8192)
def stem_phrase(text: str) -> str:
    """The stems in order and between spaces, so that `in` finds one phrase in another."""
    return f" {' '.join(stem(word) for word in tokens(text) if word != 's')} "


def mentions(text: str, phrase: str) -> bool:
    """Whether every word of the phrase is in the text. A long word may be the start of one."""
    present, wanted = set(map(stem, tokens(text))), stems(phrase)
    if tokens(phrase)[-1:] == ["a"]:  # hepatitis A
        wanted |= {"a"}
    return bool(wanted) and all(
        word in present or (len(word) > 4 and any(other.startswith(word) for other in present))
        for word in wanted
    )


def has_phrase(text: str, phrase: str) -> bool:
    """Whether the phrase's words stand together in the text."""
    return f" {' '.join(tokens(phrase))} " in f" {' '.join(tokens(text))} "
