"""Text into an FTS5 index, and words into its queries.

A query is built from letters and digits alone, in quotes, so no text can act as its syntax.
"""

import re
from collections.abc import Iterable
from itertools import product

from clinagent.records.words import tokens

TOKENIZER = "tokenize = 'unicode61 remove_diacritics 2'"
# A word to FTS5 and never to `tokens`, so that no phrase runs from one value into the next.
_BREAK = " \ue000 "
# Each word that may be singular or plural doubles the query.
_MOST_INFLECTED = 4


def indexed(values: Iterable[str]) -> str:
    distinct = dict.fromkeys(values)
    return _BREAK.join(text if text.isascii() else " ".join(tokens(text)) for text in distinct)


def whole_value(value: str) -> list[str]:
    """The values for `instr(? || column || ?, ?)`, which finds it only from break to break."""
    return [_BREAK, _BREAK, f"{_BREAK}{value}{_BREAK}"]


def phrase(text: str, columns: str = "") -> str:
    """The words together and in order, singular or plural, in these columns or in any."""
    words = tokens(text)
    forms = [[word] for word in words[:-_MOST_INFLECTED]]
    forms += map(_numbers, words[-_MOST_INFLECTED:])
    spellings = " OR ".join(f'"{" ".join(spelling)}"' for spelling in product(*forms))
    return _within(columns, spellings)


def prefix(text: str, columns: str = "") -> str:
    return _within(columns, f'"{" ".join(tokens(text))}" *')


def any_of(queries: Iterable[str]) -> str:
    given = " OR ".join(queries)
    return given and f"({given})"


def all_of(queries: Iterable[str]) -> str:
    return " AND ".join(filter(None, queries))


def _within(columns: str, query: str) -> str:
    return f"({{{columns}}}: ({query}))" if columns else f"({query})"


def _numbers(word: str) -> list[str]:
    if len(word) < 3 or not word.isalpha():
        return [word]
    if stem := re.fullmatch(r"(.+[^aeiou])(?:y|ies)", word):
        return [f"{stem[1]}y", f"{stem[1]}ies"]
    if stem := re.fullmatch(r"(.+(?:ss|x|ch|sh))(?:es)?", word):
        # "Headaches" is not the plural of "headach".
        return [stem[1], f"{stem[1]}es", *([word[:-1]] if word.endswith("ches") else [])]
    is_plural = len(word) > 3 and word.endswith("s") and not word.endswith(("us", "is"))
    return [word, word[:-1] if is_plural else f"{word}s"]
