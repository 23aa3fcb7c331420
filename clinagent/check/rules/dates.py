"""Finding the dates in a sentence."""

import calendar
import re
from datetime import date

from clinagent.check.rules.figure import When
from clinagent.records.units import MONTH, MONTHS

_MONTH = rf"(?P<month>{MONTH})\b\.?"
_YEAR = r"(?P<year>(?:19[5-9]|20[0-5])\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
# 03/04/2019 is read two ways, so a date in digits is taken only if its day can be no month.
_LATE_DAY = r"(?P<day>1[3-9]|[23]\d)"
_MONTH_NUMBER = r"(?P<month>0?[1-9]|1[0-2])"
IN_DIGITS = re.compile(r"(?<![\w./\-])\d\d?([/.\-])\d\d?\1(?:19|20)\d\d\b")
# The first and last month of each part of a year, generously.
_PARTS = {
    "q1": (1, 3),
    "q2": (4, 6),
    "q3": (7, 9),
    "q4": (10, 12),
    "early": (1, 5),
    "start": (1, 3),
    "mid": (4, 9),
    "late": (8, 12),
    "end": (10, 12),
    "spring": (3, 6),
    "summer": (6, 9),
    "autumn": (9, 12),
    "fall": (9, 12),
}
_COUNTED = (
    r"(?! ?(?:%|m[gl]\b|[kµm]?g\b|iu\b|days|steps|events|deaths|patients|participants|people"
    r"|subjects|adults|children|infants|men|women|individuals|(?:of|vs|versus)\.? \d))"
)
# The most exact first.
_FORMS = [
    re.compile(rf"(?<![\w.,/])(?<![A-Za-z]-)(?:{form})(?![\w/]|[.,]\d)", re.IGNORECASE)
    for form in (
        rf"{_YEAR}-(?P<month>0[1-9]|1[0-2])(?:-(?P<day>\d\d))?",
        rf"{_YEAR}/{_MONTH_NUMBER}/{_DAY}",
        rf"{_MONTH_NUMBER}[/.\-]{_LATE_DAY}[/.\-]{_YEAR}",
        rf"{_LATE_DAY}[/.\-]{_MONTH_NUMBER}[/.\-]{_YEAR}",
        rf"{_DAY}[/\-]{_MONTH}[/\-]{_YEAR}",
        rf"{_DAY} (?:of )?{_MONTH},? {_YEAR}",
        rf"{_MONTH} {_DAY},? {_YEAR}",
        rf"{_MONTH},? (?:of )?{_YEAR}",
        rf"{_MONTH_NUMBER}/{_YEAR}",
        rf"(?P<part>{'|'.join(_PARTS)})[ \-](?:of |in )?{_YEAR}",
        rf"(?<!n=)(?<!n = )(?<!\d of )(?<!enrolled )(?<!ment of ){_YEAR}{_COUNTED}",
    )
]


def find_dates(text: str) -> list[When]:
    found: list[When] = []
    for form in _FORMS:
        for match in form.finditer(text):
            if when := _read(match):
                found.append(when)
                text = text[: when.start] + " " * len(when.text) + text[when.end :]
    return sorted(found, key=lambda when: when.start)


def _read(match: re.Match[str]) -> When | None:
    parts = {name: (value or "").lower() for name, value in match.groupdict().items()}
    year, month, day = int(parts["year"]), parts.get("month"), parts.get("day")
    if month:
        first = last = int(month) if month.isdecimal() else MONTHS.index(month[:3]) + 1
    else:
        first, last = _PARTS.get(parts.get("part", ""), (1, 12))
    try:
        begins = date(year, first, int(day or 1))
        ends = date(year, last, int(day or calendar.monthrange(year, last)[1]))
    except ValueError:
        return None
    return When(match[0], match.start(), match.end(), begins, ends)
