"""What the redaction rules share. Every repeat in a rule is bounded, so time is linear."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

NAME = "name"
RECORD = "record number"
BIRTH = "date of birth"
PHONE = "phone number"
EMAIL = "e-mail address"
NATIONAL = "national id"
ADDRESS = "address"
KINDS = (NAME, RECORD, BIRTH, PHONE, EMAIL, NATIONAL, ADDRESS)

PLACEHOLDER = rf"\[(?:{'|'.join(KINDS)}) removed\]"
PERSON = rf"\[(?:{NAME}|{RECORD}|{BIRTH}|{NATIONAL}) removed\]"
START = r"(?<![^\W_])"
END = r"(?![^\W_])"
GAP = r"""[\s:#=*_`"'.,()|>-]{0,8}(?:(?i:is|was|of|reads)[\s:#*_`"']{1,4})?"""
"""Between a label and its value, with room for Slack's bold and code marks."""


class Span(NamedTuple):
    start: int
    end: int
    kind: str


class Rule(NamedTuple):
    kind: str
    pattern: str
    """All that it matches is removed, or only the group `it` if it has one."""

    def spans(self, text: str) -> Iterator[Span]:
        for match in re.finditer(self.pattern, text):
            yield Span(*match.span("it" if "it" in match.re.groupindex else 0), self.kind)


def any_of(words: Iterable[str]) -> str:
    return f"(?i:{'|'.join(sorted(words))})"


def placeholder(kind: str) -> str:
    return f"[{kind} removed]"
