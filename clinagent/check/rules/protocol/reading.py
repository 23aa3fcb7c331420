"""Reading the words around a claim, and ruling on it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Protocol, TypeVar

from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.figure import Figure
from clinagent.check.rules.numbers import find_figures
from clinagent.check.rules.units import unit_after

Row = TypeVar("Row")

PEOPLE = (
    r"(?:patient|participant|subject|people|person|adult|child|children|adolescent|infant|neonate"
    r"|men|women|male|female|volunteer|individual|veteran|survivor|mother|smoker|student|resident"
    r"|recipient|newborn|babies|boy|girl|teenager|outpatient|inpatient|enrollee|pt)s?"
)
PLANNED = (
    r"\b(?:aim\w*|plan\w*|target\w*|expect\w*|estimat\w*|anticipat\w*|intend\w*|project\w*|seek\w*"
    r"|sought|hop\w+|goal|will|would|due|schedul\w+|slated|set to|designed to|should|wants?|est)\b"
)
_REACH = 160


class Span(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


def words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def ruling(claim: Span | re.Match[str], holds: bool | None, reason: str) -> Judgement:
    """`holds` is None when the record does not settle it."""
    start, end = claim.span() if isinstance(claim, re.Match) else (claim.start, claim.end)
    if holds is None:
        return Judgement(start, end, "unchecked", reason)
    return Judgement(start, end, "supported" if holds else "unsupported", reason)


def before(text: str, claim: Span) -> str:
    return text[max(0, claim.start - _REACH) : claim.start]


def after(text: str, claim: Span) -> str:
    """What follows the claim and its unit."""
    end = unit_after(text, claim.end)[1]
    return text[end : end + _REACH]


def first_matches(
    text: str, table: Iterable[tuple[re.Pattern[str], Row]]
) -> Iterator[tuple[re.Match[str], Row]]:
    """Every match of a table of phrases, where earlier rows take their words from later ones."""
    taken: list[re.Match[str]] = []
    for pattern, row in table:
        for match in pattern.finditer(text):
            if not any(
                match.start() < other.end() and other.start() < match.end() for other in taken
            ):
                taken.append(match)
                yield match, row


@lru_cache(maxsize=4096)
def figures_in(passage: str) -> tuple[Figure, ...]:
    """The figures in a record's own words."""
    return tuple(find_figures(passage))


def quoted(passage: str, figure: Figure, reach: int = 70) -> str:
    """The words around a figure in a record, for a reason."""
    start, end = max(0, figure.start - reach), figure.end + reach
    return f'"{"…" if start else ""}{passage[start:end]}{"…" if passage[end:] else ""}"'


_FINDING = words(
    r"\b(?:reduc|lower|rais|increas|improv|decreas|prolong|extend|achiev|show|differ|occurr)ed\b"
    r"|\b(?:fell|rose|cut|lost|died|subgroup|significant\w*|superior|versus \d|vs\.? \d)"
    r"(?<!ly fell)|\b(?:rate|incidence|survival|change|response|score)s? (?:\w+ ){0,4}"
    r"(?:was|were) \d"
)
_NOT_A_FINDING = words(r"(?:reduced|lowered) (?:left|ejection|LV|EF)|extended[ \-]release")


def reports_findings(clause: Clause) -> bool:
    """Whether the clause tells what was found, so that its figures may pick out a result."""
    return bool(_FINDING.search(_NOT_A_FINDING.sub("", clause.text))) or any(
        figure.role in ("ratio", "p", "level") for figure in clause.figures
    )
