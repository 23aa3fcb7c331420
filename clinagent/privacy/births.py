"""Dates of birth: by a label, by standing next to a person, or by being long ago."""

import re
from collections.abc import Iterator

from clinagent.privacy.rule import BIRTH, END, GAP, PERSON, START, Rule, Span
from clinagent.records.units import MONTH

_ORDINAL = (
    r"(?:(?:twenty|thirty)[ -])?(?:first|second|third"
    r"|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|[a-z]{3,5}teen|twentie|thirtie)th)"
)
_DAY = rf"(?:the )?(?:[0-3]?\d(?:st|nd|rd|th)?|{_ORDINAL})"
_YEAR = r"(?:(?:19|20)\d\d|'?\d\d(?![ -]?(?:y|mo)))"
_AND = r"[ ,./-]{0,3}"
_STEP = r"(?: ?[./-] ?| )"
_WHOLE = (
    rf"(?:(?:19|20)\d\d{_STEP}\d\d?{_STEP}\d\d?|\d\d?{_STEP}\d\d?{_STEP}{_YEAR}"
    rf"|{_DAY}(?: of)?{_AND}{MONTH}{_AND}{_YEAR}|{MONTH}{_AND}{_DAY}[ ,./-]{{1,3}}{_YEAR}"
    rf"|(?:19|20)\d\d{_AND}{MONTH}{_AND}{_DAY}|\d{{4}}年\d\d?月\d\d?日)"
)
_WITH_DAY = rf"(?:{_WHOLE}|\d{{8}}|\d{{6}}|{_DAY}(?: of)?{_AND}{MONTH}|{MONTH} {_DAY})"
_PART = rf"(?:(?:{MONTH}|\d\d?){_AND}{_YEAR}|\d\d?/\d\d?|(?:19|20)\d\d)"
_LABEL = (
    r"(?:d[./ ]?o[./ ]?b|ddn|date[ _-]of[ _-]birth|birth[ _-]?(?:date|day)|b'?day|geburtsdatum"
    r"|fecha de nacimiento|date de naissance)(?: ?\([dmy/.-]{6,11}\))?"
)
_BORN = r"(?:born(?: (?:in|at) [a-z]{2,20})?(?: on)?|b\.|geb\.|geboren(?: am)?|née? le)"
_EVENT = r"(?:on|in|since|from|until|after|before|dx|diagnosed|started)"
_LONG_AGO = r"(?<!\d)(?:19\d\d|200\d)(?!\d)|^[0-3]?\d([/.-])[0-3]?\d\1[3-9]\d$"

CUE = r"(?i)\b(?:d.?o.?b|born|b\.|geb|née? le)|dob|ddn|birth|b.?day|fecha|naissance|removed"
RULES = [
    Rule(BIRTH, rf"(?i){START}{_LABEL}{GAP}(?:on )?(?:{_WITH_DAY}|{_PART}){END}"),
    Rule(BIRTH, rf"(?i){START}{_BORN}{GAP}{_WITH_DAY}{END}"),
    Rule(BIRTH, rf"(?i){START}{_WHOLE} (?:\({_LABEL}\)|(?:is (?:his|her|the) )?{_LABEL}{END})"),
    Rule(BIRTH, rf"(?i){PERSON}[ ,;(|/-]{{1,4}}(?P<it>{_WHOLE}){END}"),
]


def unlabelled(text: str) -> Iterator[Span]:
    """In a message about a patient. Recent dates stay, since criteria count days from them."""
    for match in re.finditer(rf"(?i){START}(?P<event>{_EVENT} )?(?P<it>{_WHOLE}){END}", text):
        if not match["event"] and re.search(_LONG_AGO, match["it"]):
            yield Span(*match.span("it"), BIRTH)
