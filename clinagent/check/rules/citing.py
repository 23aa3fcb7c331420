"""A text as pieces, each with the records that it cites or leans on."""

import re
from dataclasses import dataclass

from clinagent.check import sentences
from clinagent.check.plain import cited, plain, uncited
from clinagent.check.rules.tables import read_row
from clinagent.check.sentences import Unit

_CARRIES_ON = re.compile(r"(?:It|Its|(?:The|This|That) (?:trial|study|paper))\b")
_MANY = re.compile(
    r"\b(?:trials|studies|papers|articles|publications|matches|RCTs|sponsors)\b"
    r"|\b(?:median|mean|average|total) (?:\w+ )?(?:enrol+ment|size)",
    re.IGNORECASE,
)
_TRIAL_NAME = re.compile(
    r"\b[A-Z]{3,}[\w\-]*(?= (?:trial|study|enrolled|randomi[sz]ed|showed|found|reported)\b)"
    r"|(?<=\b[Ii]n )[A-Z]{3,}[\w\-]{2,}(?=,)"
)
_LONGEST_CONTEXT = 400


@dataclass(frozen=True)
class Piece:
    """A sentence, or a table's cell with its headers."""

    text: str
    """Plain, with its citations."""
    context: str
    """Its lead-in. The sentence before it may be about another outcome, so that is left out."""
    ids: list[str]
    """Its own, or else the one record that the text around it cites."""


def pieces_of(markdown: str, *, within_items: bool) -> dict[Unit, list[Piece]]:
    units = sentences.split(markdown, within_items=within_items)
    texts = {unit: plain(unit.text) for unit in units}
    everything = cited(" ".join(texts.values()))
    found: dict[Unit, list[Piece]] = {}
    # What each unit hands down to those that it introduces: its ids and its words.
    handed: dict[Unit | None, tuple[list[str], str]] = {None: (everything, "")}
    for paragraph in sentences.paragraphs(markdown, units):
        inherited, lead_in = handed[paragraph[0].parent]
        around = cited(" ".join(texts[unit] for unit in paragraph)) or inherited
        last = None
        for unit in paragraph:
            words = "" if unit.kind == "header" else uncited(texts[unit])
            handed[unit] = cited(texts[unit]) or around, f"{lead_in} {words}"[-_LONGEST_CONTEXT:]
            found[unit] = []
            if unit.kind == "row" and unit.parent:
                for text, ids in read_row(unit.text, unit.parent.text):
                    found[unit].append(Piece(text, lead_in, ids or _leaned_on(text, inherited)))
            elif unit.kind not in ("header", "code"):
                for text in _sentences(unit, texts[unit]):
                    found[unit].append(last := _prose(text, around, lead_in, last))
    return found


def _sentences(unit: Unit, text: str) -> list[str]:
    # The prefix keeps a leading "12." or "-" from being read as a list's marker.
    parts = sentences.split(f"A {text}") if unit.kind == "item" else []
    return [parts[0].text[2:], *(part.text for part in parts[1:])] if parts else [text]


def _prose(text: str, around: list[str], lead_in: str, last: Piece | None) -> Piece:
    ids = cited(text) or _leaned_on(text, last.ids if last and _CARRIES_ON.match(text) else around)
    return Piece(text, lead_in, ids)


def _leaned_on(text: str, around: list[str]) -> list[str]:
    """The one record nearby, unless the text speaks of trials in bulk, or names one itself."""
    return (
        around if len(around) == 1 and not (_MANY.search(text) or _TRIAL_NAME.search(text)) else []
    )
