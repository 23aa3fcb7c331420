"""Telling a number that is part of a name from one that claims something."""

import re

from clinagent.records.units import TIME_UNITS, unit_after

_SERIES = (
    r"type|class|stage|grade|phase|part|cohort|group|arm|step|table|figure|visit|wave|cycle"
    r"|period|outcome|line|level|item|chromosome|exon|factor|omega|trisomy"
)
_IN_A_SERIES = re.compile(rf"\b(?:{_SERIES})s?[ \-]$", re.IGNORECASE)
_SERIES_GOES_ON = re.compile(
    rf"\b(?:{_SERIES})s?[ \-](?:\d[a-c]?(?:,? (?:to|and|or) | ?[-–—,/] ?))+$", re.IGNORECASE
)
_LABELLED = re.compile(
    r"(?:\b(?:top|version|(?:RECIST|CTCAE)(?: v\.?)?)[ \-]|\^-?|#)$", re.IGNORECASE
)
_HYPHENATED = re.compile(
    rf"\b(?!(?:{'|'.join(TIME_UNITS)}|to|and|of|in|over|under|HR|OR|RR|CI)s?-)[^\W\d]\w*-$",
    re.IGNORECASE,
)
_ACRONYM = re.compile(r"\b(?!(?:a?HR|a?OR|RR|CI|SD|SE|IQR|MD|NNT|N|P)\b)[A-Z][A-Z\-]{3,} $")
_NAME_GOES_ON = re.compile(
    r"[- ](?:sided|tailed|way|point (?:mace|scale|major)|item|lead|min(?:ute)?[ \-]walk)\b"
    r"|(?:st|nd|rd|th)\b|-(?-i:[A-Z])|(?-i:[A-Z]{2,})(?<!IU)",
    re.IGNORECASE,
)
# Fractions and allocation ratios are neither names nor single values: see `unread`.
_FRACTION = re.compile(
    r"[- ](?:thirds?|quarters?|fifths?|half|\d+(?:rd|th)s?)\b|:\d", re.IGNORECASE
)
_INTERVAL = re.compile(r"-(?:hour|week|month|year)ly\b")
_COUNTS = re.compile(r" (?:of|vs|versus) |/| \w+s\b(?<!was)(?<!has)(?<! is)")


def is_in_a_name(number: str, before: str, after: str) -> bool:
    """As in COVID-19, type 2, PIONEER 6, grade 3 or 4, 6-minute walk and every 2 weeks."""
    if _LABELLED.search(before) or _FRACTION.match(after) or re.search(r"\d:$", before):
        return True
    unit = unit_after(after, 0)[0]
    if (unit in TIME_UNITS and before.lower().endswith("every ")) or _INTERVAL.match(after):
        return True
    if unit == "%" or re.search(r"[.,]", number):
        return False
    if _HYPHENATED.search(before) or _NAME_GOES_ON.match(after):
        return True
    if unit or (number.isdecimal() and len(number) > 2):
        return False
    if _IN_A_SERIES.search(before):
        # "In the placebo group 12 patients died", but "stage 4 patients".
        is_an_arm = re.search(r"\b(?:the|each) (?:\S+ ){0,3}(?:group|arm) $", before)
        return not is_an_arm
    if _SERIES_GOES_ON.search(before):
        return len(number) == 1 and not (before.endswith(", ") and _COUNTS.match(after))
    return number.isdecimal() and bool(_ACRONYM.search(before)) and not _COUNTS.match(after)
