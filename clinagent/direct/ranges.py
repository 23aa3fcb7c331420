"""Filters that hold a number: phases, dates, sizes, ages and distances."""

import re
from collections.abc import Callable
from datetime import date
from typing import Any

from clinagent.direct.grammar.filters import DATED
from clinagent.direct.grammar.words import PEOPLE
from clinagent.direct.sentence import compiled
from clinagent.records.numbers import find_numbers
from clinagent.records.units import DAYS, MONTHS
from clinagent.records.vocabulary import phases_in
from clinagent.sources.places import KM_PER_MILE

Filters = dict[str, Any]


_STAGE = r"(?:[1-4]|iv|i{1,3})[ab]?"
_PHASE = r"(?:phases?|ph\.?|p(?=[1-4]\b))"
_DAY = (
    rf"(?:(?:{'|'.join(MONTHS)})[a-z]* )?(?:19|20)\d\d"
    r"(?:-[01]\d(?:-[0-3]\d)?(?!\d))?|(?:this|last|next) (?:year|month)"
)
_EVENT = rf"(?:(?P<event>{'|'.join(DATED)})(?: dates?)?(?: (?:is|was|of|expected|due|[io]n or))* )?"
_AMOUNT = r"\d{1,9}(?:,\d{3}){0,3}k?"
_ABOVE = r"more than|greater than|larger than|bigger than|over|above|>"
_BELOW = r"fewer than|less than|smaller than|under|below|<"
_AT_LEAST = r"at least|no (?:fewer|less) than|min(?:imum)?(?: of)?|>=|≥"
_AT_MOST = r"at most|no more than|up to|max(?:imum)?(?: of)?|<=|≤"
_BOUND = (
    rf"(?:(?:between )?(?P<low>{_AMOUNT}) (?:(?:and|to) )?(?P<high>{_AMOUNT})|"
    rf"(?:(?P<least>{_AT_LEAST})|(?P<most>{_AT_MOST})|(?P<above>{_ABOVE})|(?P<below>{_BELOW}))"
    rf" ?(?P<n>{_AMOUNT})|(?P<plus>{_AMOUNT})(?:\+| or more))"
)
_YEARS_OLD = r"(?:(?:years?|yrs?|y) olds?|y/?o|years of age)"


def _phases(match: re.Match[str]) -> Filters:
    numbers = phases_in(match[0])
    if match["up"]:
        numbers = list(range(min(numbers), 5))
    return {"phases": [f"PHASE{number}" for number in numbers]}


def _day(text: str, step: int = 0) -> str:
    """As the tools write a date, moved on by `step` of its own years or months."""
    text = text.lower()
    if text.endswith(("year", "month")):
        today = f"{date.today():%Y-%m}"[: 4 if text.endswith("year") else 7]
        return _day(today, step + {"last": -1, "this": 0, "next": 1}[text[:4]])
    year, *rest = map(int, re.findall(r"\d+", text))
    if text[:3] in MONTHS:
        rest = [MONTHS.index(text[:3]) + 1]
    if len(rest) == 1:
        year, month = divmod(year * 12 + rest[0] - 1 + step, 12)
        return f"{year}-{month + 1:02}"
    return text if rest else str(year + step)


def _dated(match: re.Match[str], first: str | None, last: str | None) -> Filters:
    event = match["event"] or "started"
    meant = next(row for said, row in DATED.items() if compiled(said).fullmatch(event))
    status = [meant["status"]] if "status" in meant else None
    filters = {f"{meant['field']}_from": first, f"{meant['field']}_to": last, "statuses": status}
    return {name: value for name, value in filters.items() if value}


def _between(match: re.Match[str]) -> Filters:
    return _dated(match, _day(match["first"]), _day(match["last"]))


def _lately(match: re.Match[str]) -> Filters:
    today = date.today()
    months = int(match["n"] or 1) * (12 if match["unit"].lower() == "year" else 1)
    if match["way"].lower() == "next":
        return _dated(match, f"{today:%Y-%m}", _day(f"{today:%Y-%m}", months))
    return _dated(match, _day(f"{today:%Y-%m}", -months), f"{today:%Y-%m}")


def _when(match: re.Match[str]) -> Filters:
    side, day = (match["side"] or "").lower(), match["day"]
    inclusive = bool(re.search(r"(?i)\b[io]n or\b", match[0]))
    if side == "since" or match["later"]:
        return _dated(match, _day(day), None)
    if side in ("after", "post"):
        return _dated(match, _day(day, 0 if inclusive else 1), None)
    if side in ("before", "prior to", "pre"):
        return _dated(match, None, _day(day, 0 if inclusive else -1))
    if side in ("by", "until", "through", "up to") or match["earlier"]:
        return _dated(match, None, _day(day))
    return _dated(match, _day(day), _day(day))


def _size(match: re.Match[str]) -> Filters:
    def amount(name: str) -> int:
        return round(find_numbers(match[name].lower())[0].values[0])

    if match["low"]:
        return {"min_enrollment": amount("low"), "max_enrollment": amount("high")}
    if match["plus"]:
        return {"min_enrollment": amount("plus")}
    if match["least"] or match["above"]:
        return {"min_enrollment": amount("n") + bool(match["above"])}
    return {"max_enrollment": amount("n") - bool(match["below"])}


def _age(match: re.Match[str]) -> Filters:
    return {"age": int(match["n"])}


def _infant_age(match: re.Match[str]) -> Filters:
    return {"age": round(int(match["n"]) * DAYS[match["unit"].lower()] / DAYS["year"], 3)}


def _age_limit(match: re.Match[str]) -> Filters:
    age, is_over = int(match["n"]), match["side"].lower() in ("over", "above", "older than")
    if (age, is_over) in ((65, True), (18, False)):
        return {"age_group": "OLDER_ADULT" if is_over else "CHILD"}
    return {"age": age + (1 if is_over else -1)}


def _distance(match: re.Match[str]) -> Filters:
    per_mile = KM_PER_MILE if match["unit"].lower().startswith("k") else 1
    return {"miles": round(int(match["n"]) / per_mile, 1)}


Rules = dict[str, Callable[[re.Match[str]], Filters]]

SIZES: Rules = {
    rf"(?:enroll(?:ed|ing) )?{_BOUND} ?(?:{PEOPLE}|enrolled)": _size,
    rf"(?:n|enroll?(?:ment|ed|ing)|(?:sample )?size)(?: of| is| was)? ?{_BOUND}": _size,
}
DATES: Rules = {
    rf"{_EVENT}(?:(?:in|from|during) )?the (?P<decade>(?:19|20)\d)0'?s": lambda match: _dated(
        match, f"{match['decade']}0", f"{match['decade']}9"
    ),
    rf"{_EVENT}(?:between |from |in )?(?P<first>{_DAY}) (?:(?:and|to|through|until) )?"
    rf"(?P<last>{_DAY})": _between,
    rf"{_EVENT}(?:(?:in|within|over|from|during) )?(?:the |(?=past|\w+ \d))(?P<way>last|past|next) "
    r"(?:(?P<n>\d\d?) )?(?P<unit>year|month)s?": _lately,
    rf"{_EVENT}(?:(?P<side>since|after|post|before|prior to|pre|by|until|through|up to|in|during|"
    rf"from) )?(?:the end of )?(?P<day>{_DAY})(?:(?P<later>\+| onwards?|"
    r" (?:or|and) (?:later|after))|"
    r"(?P<earlier> (?:or|and) (?:earlier|before)))?": _when,
}
OTHERS: Rules = {
    rf"{_PHASE} ?{_STAGE}(?:(?: ?(?:/|,|&|or|and|to) ?|-)(?:{_PHASE} ?)?{_STAGE})*"
    r"(?P<up>\+| (?:or|and) (?:later|higher|above|up))?": _phases,
    r"(?:within )?(?P<n>\d{1,5}) ?(?P<unit>miles?|mi|km|kilomet\w+)(?: radius)?": _distance,
    r"(?:aged? )?(?P<side>over|above|older than|under|below|younger than) (?:the age of |age )?"
    rf"(?P<n>\d\d?)s?(?: ?{_YEARS_OLD}| years)?": _age_limit,
    rf"(?P<n>\d{{1,3}}) ?{_YEARS_OLD}": _age,
    r"(?:aged? )?(?P<n>\d{1,3}) (?P<unit>month|week|day)s?(?: olds?| of age)": _infant_age,
    r"(?:aged?|is|am|(?:i|s?he|who)'[sm]) (?P<n>\d{1,3})(?: years)?": _age,
    r"(?P<n>\d\d)(?P<sex>[mf])": lambda match: {
        **_age(match),
        "sex": "MALE" if match["sex"] in "mM" else "FEMALE",
    },
}
