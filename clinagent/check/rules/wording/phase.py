"""Phases, as people write them: "Phase III", "phase 2b/3", "Ph 1-2", "late-stage trial"."""

import re
from dataclasses import dataclass

from clinagent.check.rules.wording.stance import is_aside, is_denied

_NUMERALS = {
    "0": ("0", "zero"),
    "4": ("4", "iv", "four"),
    "3": ("3", "iii", "three"),
    "2": ("2", "ii", "two"),
    "1": ("1", "i", "one"),
}
_NUMBER_OF = {spelling: number for number, spellings in _NUMERALS.items() for spelling in spellings}
_NUMERAL = "|".join(_NUMBER_OF)
_PHASE = re.compile(
    rf"\b(?P<early>early[ _])?(?:phases?:?|(?-i:Ph)\.?)[ \-‑]?"
    rf"(?P<first>{_NUMERAL})[abc]?(?:/[abc])?"
    rf"(?:(?: ?[/\-–] ?| to |,? ?(?=phase))(?:phase[ \-]?)?(?P<second>{_NUMERAL})[abc]?"
    r"(?![.,]?\d|-(?:arm|week|year|month)))?\b(?![.,]\d)",
    re.IGNORECASE,
)
_STAGES = {"early": {"0", "1", "2"}, "mid": {"2"}, "late": {"3", "4"}}
_STAGE = re.compile(
    r"\b(early|mid|late)[ \-](?:phase|stage)(?= (?:clinical )?(?:trial|study)\b)", re.IGNORECASE
)


@dataclass(frozen=True)
class PhaseClaim:
    start: int
    end: int
    phases: frozenset[str]
    """In digits: {"2", "3"} for "phase IIb/III". Early phase 1 is "0"."""
    denied: bool = False
    loose: bool = False
    """Any one of the phases will do, as for "early-phase"."""


def phases(text: str) -> list[PhaseClaim]:
    """The phases that the text gives a study, leaving out those of other or imagined studies."""
    claims = []
    for match in _PHASE.finditer(text):
        named = {_NUMBER_OF[word.lower()] for word in match.group("first", "second") if word}
        loose = bool(match["early"]) and named == {"1"}
        named |= {"0"} if loose else set()
        denied = is_denied(text, match.start())
        claims.append(PhaseClaim(*match.span(), frozenset(named), denied, loose))
    for match in _STAGE.finditer(text):
        stage = frozenset(_STAGES[match[1].lower()])
        claims.append(PhaseClaim(*match.span(), stage, is_denied(text, match.start()), loose=True))
    return [claim for claim in claims if not is_aside(text, claim.start, claim.end)]
