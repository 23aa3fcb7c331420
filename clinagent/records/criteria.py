"""Eligibility criteria: one block of free text, split into inclusion and exclusion items."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from clinagent.records.text import plain

Kind = Literal["inclusion", "exclusion", "unsorted"]

_BULLET = re.compile(r"(?:[*\-•]|\d{1,2}[.)])\s+")
_KIND = r"\b(?P<kind>non[- ]?inclusion|exclusion|inclusion)s?\b"
# Often misspelt.
_CRITERIA = r"c[ri]{1,2}t\w+"
_HEADINGS = [
    # "Exclusion Criteria All subjects who…"
    rf"(?P<heading>\W*(?:(?:key|main|study) )?{_KIND} {_CRITERIA})\.? "
    r"(?P<rest>(?-i:[A-Z][a-z]).{{40,}})",
    # "II. Key exclusion criteria for Part A:", perhaps with the first item after the colon.
    rf"(?P<heading>(?:\S+ ){{0,5}}?\W*{_KIND} {_CRITERIA}[^:.]{{0,80}}\W*?)(?::\s*(?P<rest>.*))?",
    # "Control group exclusions:"
    rf"(?P<heading>\W*(?:[\w\-]+ ){{0,3}}?{_KIND}\W*?)(?::\s*(?P<rest>.*))?",
]
# "Patients will be excluded if they meet any of the following:"
_LEAD_IN = re.compile(rf"(?:{_KIND} criteria|(?:be|are) excluded|^excluded).*:$", re.IGNORECASE)
_SENTENCE = re.compile(
    r"\b(?:appl(?:y|ies)|meet\w*|met|fulfil\w*|any|all|no|not|at|of|for|to|in|the|see|with"
    r"|before|after|since|from|during)\b",
    re.IGNORECASE,
)
# A heading that has lost its line break, and so ends an item or stands in the middle of one.
_RUN_ON = re.compile(
    r"^(?P<item>.*[^\s*\-\dIVX][.;]|\s*(?:\S+ +){5,}?\S+|\s*(?:\*|\d+\.) (?:\S+ +){2,}?[a-z]+)"
    r"(?<!\bthe)(?<!\bsee)(?<!\band)(?<!\bor)"
    r" (?=(?:Key |Main )?Exclusion(?: [Cc]riteria ?(?::|$)|:?$))"
)


@dataclass(frozen=True, slots=True)
class Criterion:
    kind: Kind
    text: str
    """With its sub-items, which mean nothing alone."""
    heading: str
    """The line it stands under, which may limit it to one part or cohort of the trial."""


def parse_criteria(raw: str | None) -> tuple[Criterion, ...]:
    found: list[Criterion] = []
    kind: Kind = "unsorted"
    heading = ""
    parent_indent: int | None = None
    for row in _rows(plain(raw)):
        indent = len(row) - len(row.lstrip())
        text = " ".join(row.split())
        bullet = _BULLET.match(text)
        text = text[bullet.end() :] if bullet else text
        if opened := _heading_in(text, is_item=bool(bullet)):
            found += _unused(kind, heading, found)
            kind, heading, text = opened
            parent_indent = None
        if not text:
            continue
        if parent_indent is not None and indent > parent_indent:
            found[-1] = replace(found[-1], text=f"{found[-1].text} • {text}")
        else:
            found.append(Criterion(kind, text, heading))
            parent_indent = None if opened else indent
    return (*found, *_unused(kind, heading, found))


def _unused(kind: Kind, heading: str, found: list[Criterion]) -> list[Criterion]:
    """A heading with nothing under it may say something itself, and is kept as an item."""
    is_used = bool(found) and found[-1].heading == heading
    return [] if is_used or len(heading.split()) < 3 else [Criterion(kind, heading, "")]


def _rows(text: str) -> list[str]:
    rows = (
        _RUN_ON.sub("\\g<item>\n", row) if "Exclusion" in row else row for row in text.splitlines()
    )
    return [part for row in rows for part in row.splitlines() if part.strip()]


def _heading_in(text: str, is_item: bool) -> tuple[Kind, str, str] | None:
    """The kind of list that the line opens, its heading, and any text after the heading."""
    if not re.search(r"clu[sd]", text, re.IGNORECASE):
        return None
    if re.search(r"inclusion\W+(?:and|or)?\W*exclusion", text[:80], re.IGNORECASE):
        return None
    for pattern in _HEADINGS:
        match = re.fullmatch(pattern, text, re.IGNORECASE)
        if match and not _is_sentence(match):
            return _kind(match["kind"]), match["heading"].strip(" *:-"), match["rest"] or ""
    if not is_item and (match := _LEAD_IN.search(text)):
        return _kind(match["kind"] or "exclusion"), text.rstrip(":"), ""
    return None


def _is_sentence(heading: re.Match[str]) -> bool:
    """ "Meets all inclusion criteria" is an item, and "Further exclusion criteria apply" too."""
    before, after = heading.string[: heading.start("kind")], heading.string[heading.end("kind") :]
    if heading["rest"] is not None:
        return bool(_SENTENCE.search(before))
    return bool(_SENTENCE.search(before) or re.search(r"\b(?:appl|are|is|may|will)", after))


def _kind(word: str) -> Kind:
    return "inclusion" if word.lower() == "inclusion" else "exclusion"
