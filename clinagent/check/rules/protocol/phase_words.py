"""Phases, as people write them: "Phase III", "phase 2b/3", "Ph 1-2"."""

import re
from dataclasses import dataclass

from clinagent.check.rules.protocol.stance import is_aside, is_denied

_NUMERALS = {
    "0": ("0",),
    "4": ("4", "iv"),
    "3": ("3", "iii"),
    "2": ("2", "ii"),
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


@dataclass(frozen=True)
class PhaseClaim:
    start: int
    end: int
    phases: frozenset[str]
    """In digits: {"2", "3"} for "phase IIb/III". Early phase 1 is "0"."""
    denied: bool = False


def phases(text: str) -> list[PhaseClaim]:
    """The phases that the text gives a study, leaving out those of other or imagined studies."""
    claims = []
    for match in _PHASE.finditer(text):
        named = {_NUMBER_OF[word.lower()] for word in match.group("first", "second") if word}
        named = {"0"} if match["early"] else named
        denied = is_denied(text, match.start())
        claims.append(PhaseClaim(*match.span(), frozenset(named), denied))
    return [claim for claim in claims if not is_aside(text, claim.start, claim.end)]
