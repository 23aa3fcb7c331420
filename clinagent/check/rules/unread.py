"""Quantities that the number reader cannot turn into a value, so that none passes unseen."""

import re

from clinagent.check.rules.claim import Clause
from clinagent.check.rules.numbers import plain_digits
from clinagent.check.rules.units import unit_after

_PART = r"(?:thirds?|quarters?|fifths?|tenths?)"
_QUANTITY = re.compile(
    "|".join(
        [
            # Decimals, percentages and long numbers, whatever they are stuck to.
            r"\d*\.\d+|\d+ ?%|\d+(?::\d+)+|(?<![A-Za-z\-\d])\d{3,}|(?<=\bn)\d\d+|[¼-¾⅐-⅞]",
            r"(?<![\w)])(?<![A-Za-z]⁻)[⁰¹²³⁴-⁹]+",
            rf"\b(?:one|two|three|four|nine)[ \-](?:{_PART}|half)\b",
            rf"\ba {_PART} (?:of|lower|less|fewer|higher|more)\b",
            r"\ba (?:third|quarter|fifth)(?=[.,;)]|$)|\bhalf (?:of|the|as)\b|\b(?:by|in) half\b",
            r"\b(?:halved|halves|doubled|doubles|tripled|triples|quadrupled|twice (?:as|the))\b",
            r"\b(?:two|three|four|five|six|seven|eight|nine|ten|several)fold\b",
            r"\b(?:dozens?|hundreds|thousands|millions|billions?)\b",
            r"\b(?:(?<!no )one in \w+|point (?:\w+ )?five)\b",
        ]
    ),
    re.IGNORECASE,
)
_VERSIONED = re.compile(r"(?:\b(?:RECIST|CTCAE|version|v) ?|\bPM|m\^)$", re.IGNORECASE)


def _core(match: re.Match[str]) -> int:
    return match.start() + 3 * match[0].lower().startswith(("in ", "by "))


def unread(clause: Clause) -> list[tuple[int, int]]:
    """The span of each quantity that is in none of the clause's figures and dates."""
    text = plain_digits(clause.text)
    read = [(figure.start, unit_after(text, figure.end)[1]) for figure in clause.figures]
    read += [(when.start, when.end) for when in clause.dates]
    return [
        match.span()
        for match in _QUANTITY.finditer(text)
        if not any(start <= _core(match) < end for start, end in read)
        and not _VERSIONED.search(text[max(0, match.start() - 10) : match.start()])
    ]
