"""A text as pieces, each with the records that it cites or leans on."""

import re
from dataclasses import dataclass

from clinagent.check import sentences
from clinagent.check.claims import claims_of
from clinagent.check.plain import cited, uncited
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
    is_cited: bool


def pieces_of(markdown: str, *, within_items: bool) -> dict[Unit, list[Piece]]:
    claims = claims_of(markdown, sentences.split(markdown, within_items=within_items))
    everything = cited(" ".join(claim.text for claim in claims))
    words = {claim.unit: uncited(claim.text) for claim in claims if claim.unit.kind != "header"}
    found: dict[Unit, list[Piece]] = {claim.unit: [] for claim in claims}
    last: list[str] = []
    for claim in claims:
        unit, around = claim.unit, list(claim.nearby) or everything
        lead_in = " ".join(words.get(lead, "") for lead in unit.leads)[-_LONGEST_CONTEXT:]
        last = around if claim.opens_paragraph else last
        if unit.kind == "row" and unit.parent:
            for text, ids in read_row(unit.text, unit.parent.text):
                found[unit].append(Piece(text, lead_in, ids or _leaned_on(text, around), bool(ids)))
        elif unit.kind not in ("header", "code"):
            for text in _sentences(unit, claim.text):
                last = cited(text) or _leaned_on(text, last if _CARRIES_ON.match(text) else around)
                found[unit].append(Piece(text, lead_in, last, bool(cited(text))))
    return found


def _sentences(unit: Unit, text: str) -> list[str]:
    # The prefix keeps a leading "12." or "-" from being read as a list's marker.
    parts = sentences.split(f"A {text}") if unit.kind == "item" else []
    return [parts[0].text[2:], *(part.text for part in parts[1:])] if parts else [text]


def _leaned_on(text: str, around: list[str]) -> list[str]:
    """The one record nearby, unless the text speaks of trials in bulk, or names one itself."""
    return (
        around if len(around) == 1 and not (_MANY.search(text) or _TRIAL_NAME.search(text)) else []
    )
