"""Reading the words around a claim, and ruling on it."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

from clinagent.answer import Verdict
from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.figure import Figure, When
from clinagent.records.units import unit_after

Row = TypeVar("Row")

PEOPLE = (
    r"(?:patient|participant|subject|people|person|adult|child|children|adolescent|infant|neonate"
    r"|men|women|male|female|volunteer|individual|veteran|survivor|mother|smoker|student|resident"
    r"|recipient|newborn|babies|boy|girl|teenager|outpatient|inpatient|enrollee|pt)s?"
)
PLANNED = re.compile(
    r"\b(?:aim\w*|plan\w*|target\w*|expect\w*|estimat\w*|anticipat\w*|intend\w*|project\w*|seek\w*"
    r"|sought|hop\w+|goal|will|would|due|schedul\w+|slated|set to|designed to|should|wants?|est)\b",
    re.IGNORECASE,
)
_REACH = 160


def cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def ruling(
    claim: Figure | When | re.Match[str],
    holds: bool | None,
    reason: str,
    read: str = "not no yet still",
) -> Judgement:
    """`holds` is None when the record does not settle it. A claim in words may be a denial."""
    start, end = claim.span() if isinstance(claim, re.Match) else (claim.start, claim.end)
    verdict: Verdict = "unchecked" if holds is None else "supported" if holds else "unsupported"
    return Judgement(start, end, verdict, reason, f"{read} {reason}")


def cue_words(text: str, *cues: re.Pattern[str]) -> str:
    """The words that the cues match, or match the start of."""
    found = (match for each in cues for match in each.finditer(text))
    return " ".join(m[0] + re.split(r"\W", text[m.end() - 1 :], maxsplit=1)[0][1:] for m in found)


def before(text: str, claim: Figure) -> str:
    return text[max(0, claim.start - _REACH) : claim.start]


def after(text: str, claim: Figure) -> str:
    """What follows the claim and its unit."""
    end = unit_after(text, claim.end)[1]
    return text[end : end + _REACH]


def first_matches(
    text: str, table: Iterable[tuple[re.Pattern[str], Row]]
) -> Iterator[tuple[re.Match[str], Row]]:
    """Every match of a table of phrases, but none that overlaps an earlier row's."""
    taken: list[re.Match[str]] = []
    for pattern, row in table:
        for match in pattern.finditer(text):
            if not any(
                match.start() < other.end() and other.start() < match.end() for other in taken
            ):
                taken.append(match)
                yield match, row


_FINDING = cue(
    r"\b(?:reduc|lower|rais|increas|improv|decreas|prolong|extend|achiev|show|differ|occurr)ed\b"
    r"|\b(?:fell|rose|cut|lost|died|subgroup|significant\w*|superior|versus \d|vs\.? \d)"
    r"(?<!ly fell)|\b(?:rate|incidence|survival|change|response|score)s? (?:\w+ ){0,4}"
    r"(?:was|were) \d"
)
_NOT_A_FINDING = cue(r"(?:reduced|lowered) (?:left|ejection|LV|EF)|extended[ \-]release")


def reports_findings(clause: Clause) -> bool:
    """Whether the clause tells what was found, so that its figures may pick out a result."""
    return bool(_FINDING.search(_NOT_A_FINDING.sub("", clause.text))) or any(
        figure.role in ("ratio", "p", "level") for figure in clause.figures
    )
