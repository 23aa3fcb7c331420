"""A question as text from which the grammar's patterns take their words."""

import difflib
import re
from functools import cache, lru_cache
from itertools import dropwhile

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


def says(text: str, *patterns: str) -> bool:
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

    def take_each(self, table: dict[str, str]) -> list[str]:
        """The meanings of the rows that match, whose words are taken too."""
        return [meaning for pattern, meaning in table.items() if self.take(pattern)]

    def take_before(self, match: re.Match[str], pattern: str) -> str:
        """The words that fit the pattern and lead straight up to an earlier match."""
        found = compiled(pattern, "$").search(self.text, 0, match.start())
        if not found:
            return ""
        self.text = self.text[: found.start()].ljust(found.end()) + self.text[found.end() :]
        return found[0]

    def _corrected(self, match: re.Match[str]) -> str:
        word = match[0].lower()
        is_known = word in words.FILLER or word in words.NOT_SLIPS
        if is_known or (meant := respelt(word, words.SPELT)) == word:
            return match[0]
        self.corrections[match[0]] = meant
        return meant


@lru_cache(maxsize=4096)
def respelt(word: str, vocabulary: frozenset[str]) -> str:
    """The word of the vocabulary that is one slip away, if there is one."""
    alike = sorted(w for w in vocabulary if w[0] == word[0] and abs(len(w) - len(word)) < 2)
    close = [known for known in alike if sorted(known) == sorted(word)]
    close += difflib.get_close_matches(word, alike, 3, _CLOSE_ENOUGH)
    # A changed ending makes another word, as in "treatments", "recurrent" or "stable".
    slips = (known for known in close if known[-1] == word[-1] or not word.startswith(known[:-1]))
    return word if word in vocabulary else next(slips, word)


def late_openers(text: str, filler: frozenset[str]) -> list[str]:
    """The words of `OPENERS` that come after their clause has begun to ask something."""
    clauses = (re.findall(rf"[\w'§{TAKEN}]+", part) for part in re.split(r"[,;:?!.(]| - ", text))
    asked = (dropwhile(lambda word: word.lower() in filler, clause) for clause in clauses)
    return [word for clause in asked for word in clause if word in words.OPENERS]


def unglued(text: str) -> str:
    return " ".join(text.replace(_GLUE, " ").split())


def _glued(text: str) -> str:
    return text.replace(" ", _GLUE)
