"""Eligibility criteria: one block of free text, split into inclusion and exclusion items."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from clinagent.records.text import plain

Kind = Literal["inclusion", "exclusion", "unsorted"]

_BULLET = re.compile(r"(?:[*\-•]|\d{1,2}[.)])\s+")
_KIND = r"(?P<kind>non[- ]?inclusion|exclusion|inclusion)s?"
# "Key exclusion criteria for Part A:", perhaps with the first item after the colon.
_HEADING = re.compile(
    rf"(?P<heading>\W*(?:[\w\-]+ ){{0,3}}?{_KIND}(?: criteri(?:a|on)\b[^:.]{{0,60}})?\W*?)"
    r"(?::\s*(?P<rest>.*))?",
    re.IGNORECASE,
)
# "Patients will be excluded if they meet any of the following:"
_LEAD_IN = re.compile(rf"(?:{_KIND} criteria|(?:be|are) excluded).*:$", re.IGNORECASE)
_SENTENCE = re.compile(r"\b(?:appl(?:y|ies)|meets?|met|any|all|no|at|of|for)\b", re.IGNORECASE)
_RUN_ON = re.compile(r"(?<=[^\s*\-\d][.;] )(?=(?:Key |Main )?Exclusion [Cc]riteria ?:)")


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
    for row in filter(str.strip, _RUN_ON.sub("\n", plain(raw)).splitlines()):
        indent = len(row) - len(row.lstrip())
        text = " ".join(row.split())
        bullet = _BULLET.match(text)
        text = text[bullet.end() :] if bullet else text
        if opened := _heading_in(text, is_item=bool(bullet)):
            kind, heading, text = opened
            parent_indent = None
        if not text:
            continue
        if parent_indent is not None and indent > parent_indent:
            found[-1] = replace(found[-1], text=f"{found[-1].text} • {text}")
        else:
            found.append(Criterion(kind, text, heading))
            parent_indent = None if opened else indent
    return tuple(found)


def _heading_in(text: str, is_item: bool) -> tuple[Kind, str, str] | None:
    """The kind of list that the line opens, its heading, and any text after the heading."""
    if re.search(r"inclusion\W+(?:and|or)?\W*exclusion", text, re.IGNORECASE):
        return None
    match = _HEADING.fullmatch(text)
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
