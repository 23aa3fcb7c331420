"""A question as text from which the grammar's patterns take their words."""

import difflib
import re
from collections.abc import Iterable
from functools import cache

from clinagent.direct.grammar import names, words
from clinagent.records.numbers import in_digits

TAKEN = "¦"
# A space inside a name. It is a word character, so no pattern can start or end there.
_GLUE = "_"
_SUFFIX = re.compile(r"-(?=(?:sponsored|funded|led|run|based|only|related)\b)", re.IGNORECASE)
_TYPOGRAPHY = str.maketrans("\u2019\u201c\u201d\u2013\u2014_¦", '\'""-;  ')
_CLOSE_ENOUGH = 0.85


@cache
def compiled(pattern: str, ending: str = r"(?![\w'-])") -> re.Pattern[str]:
    spaced = pattern.replace(" ?", r"[\s-]*").replace(" ", r"[\s-]+")
    return re.compile(rf"(?<![\w'-])(?:{spaced}){ending}", re.IGNORECASE)


def says(text: str, patterns: Iterable[str]) -> bool:
    plain = text.translate(_TYPOGRAPHY)
    return any(compiled(pattern).search(plain) for pattern in patterns)


class Sentence:
    def __init__(self, question: str) -> None:
        self.corrections: dict[str, str] = {}
        text = _SUFFIX.sub(" ", " ".join(question.translate(_TYPOGRAPHY).split()))
        text = re.sub(r'"([^"]+)"', lambda match: _glued(f"{match[1]} "), text)
        text = re.sub(r"(?<![\w'-])[A-Za-z]{4,}(?![\w'-])", self._corrected, text)
        for pattern, wording in words.REWORDED.items():
            text = re.sub(pattern, wording, text, flags=re.IGNORECASE)
        # "Second line" is a name, and a lone "one" is mostly a pronoun.
        parts = re.split(r"(?i)\b(second|third)\b", text)
        text = "".join(part if at % 2 else in_digits(part, 1) for at, part in enumerate(parts))
        text = re.sub(r"(?<=[a-z]) - (?=[A-Z])", " ", text)
        text = compiled(words.ASIDES).sub(" ", text)
        for pattern in names.WHOLE:
            text = compiled(pattern).sub(lambda match: _glued(match[0]), text)
        self.text = text

    def has(self, pattern: str) -> bool:
        return bool(compiled(pattern).search(self.text))

    def take(self, pattern: str) -> list[re.Match[str]]:
        """The matches, each blanked out at its own length so that positions stay true."""
        found = list(compiled(pattern).finditer(self.text))
        if found:
            self.text = compiled(pattern).sub(lambda m: TAKEN.center(len(m[0])), self.text)
        return found

    def take_before(self, match: re.Match[str], pattern: str) -> str:
        """The words that fit the pattern and lead straight up to an earlier match."""
        found = compiled(pattern, "$").search(self.text, 0, match.start())
        if not found:
            return ""
        self.text = self.text[: found.start()].ljust(found.end()) + self.text[found.end() :]
        return found[0]

    def _corrected(self, match: re.Match[str]) -> str:
        word = match[0].lower()
        if word in words.FILLER or word in words.SPELT:
            return match[0]
        alike = [known for known in words.SPELT if known[0] == word[0]]
        close = [known for known in alike if sorted(known) == sorted(word)]
        close = close or difflib.get_close_matches(word, alike, 1, _CLOSE_ENOUGH)
        if not close or word in (f"{close[0]}s", f"{close[0]}ly") or word in words.NOT_SLIPS:
            return match[0]
        self.corrections[match[0]] = close[0]
        return close[0]


def unglued(text: str) -> str:
    return " ".join(text.replace(_GLUE, " ").split())


def _glued(text: str) -> str:
    return text.replace(" ", _GLUE)
