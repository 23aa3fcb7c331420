"""The names that are left when the grammar has taken its words, each with the cue beside it."""

import re
from dataclasses import dataclass

from clinagent.direct.grammar import words
from clinagent.direct.sentence import TAKEN, Sentence, compiled, unglued

_TOKEN = re.compile(r"\w(?:[\w'&./+-]*[\w+])?|[^\w\s]")
_JOINS = ("or", "and", "versus", "comma")
# In capitals these are names and not small words.
_CAPITALS = ("ALL", "US")


@dataclass
class Phrase:
    words: list[str]
    cue: str = ""
    join: str = ""
    """How it is joined to the phrase before: "or", "and", "versus" or "comma"."""
    start: int = 0
    is_of_a_patient: bool = False
    """It describes a person, as in "trials for a woman on warfarin"."""

    def __str__(self) -> str:
        return " ".join(self.words)


def left_in(sentence: Sentence) -> list[Phrase]:
    is_shouted = sentence.text.isupper()
    sentence.text = re.sub(r"(?i)\b(in|the) us\b", r"\1 US", sentence.text)
    cues = _take(sentence, {pattern: cue for pattern, cue in words.CUES.items() if " " in pattern})
    after = _take(sentence, words.CUES_AFTER)
    found: list[Phrase] = []
    cue = join = ""
    is_open = False
    for token in _TOKEN.finditer(sentence.text):
        word = token[0]
        said = _at(cues, token) if word == TAKEN else _cue(word)
        if word == TAKEN and (closing := _at(after, token)):
            if is_open:
                found[-1].cue = closing
            else:
                cue = closing
        elif said in _JOINS:
            join = said
        elif said:
            cue = said
        elif word == TAKEN:
            cue = join = ""
        elif _is_name(word, is_shouted) or (word == "&" and is_open):
            if not is_open:
                # "In France or Germany" says of both that they are places.
                shared = found[-1].cue if found and join in ("or", "and") else ""
                found.append(Phrase([], cue or shared, join, token.start()))
            found[-1].words.append(unglued(word))
            cue, join, is_open = "", "", True
            continue
        is_open = False
    return found


def _is_name(word: str, is_shouted: bool) -> bool:
    if word in _CAPITALS and not is_shouted:
        return True
    return word[0].isalnum() and word.lower() not in words.FILLER


def _cue(word: str) -> str:
    return next((cue for said, cue in words.CUES.items() if compiled(said).fullmatch(word)), "")


def _take(sentence: Sentence, table: dict[str, str]) -> dict[range, str]:
    return {range(*m.span()): cue for said, cue in table.items() for m in sentence.take(said)}


def _at(cues: dict[range, str], token: re.Match[str]) -> str:
    return next((cue for span, cue in cues.items() if token.start() in span), "")
