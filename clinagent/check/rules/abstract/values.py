"""Whether a claimed figure is a fair way of writing a stated one, whatever each is about."""

import re

from clinagent.check.rules.abstract import tables
from clinagent.check.rules.abstract.mentions import Mention, measured
from clinagent.check.rules.abstract.series import kind_of
from clinagent.check.rules.abstract.terms import term
from clinagent.check.rules.figure import Figure

_LIMITS = ("lower", "upper")
_PERCENTS = {"%", "percentage points"}
_MEASURES = {"rate": "risk"}
_BOUNDS = ("more than", "less than")
_METRIC = re.compile(
    r"(?<=\d) ?([µμunpmcdk]?(?:Gy|g|mol|M|I?U|Pa|Hz|Bq|Sv|J|W)(?:/[µμmd]?[lL])?)(?![\w/])"
)
_OF_A_RANGE = re.compile(
    r"(?:rang|from|between|IQR|quartile|as (?:high|low|much)|up to)[^;()]{0,25}$"
)
_OF_SPREAD = re.compile(r"deviation|error|\bS[DE]|±|\d \(\d")
_WAY = re.compile(
    rf"\b(?:(?P<up>{tables.MORE}|{tables.RISE})|{tables.LESS}|{tables.FALL})\b", re.IGNORECASE
)


def is_comparable(claim: Mention, fact: Mention) -> bool:
    """Whether the two figures are of a kind, so that one could be meant for the other."""
    said, stated = claim.figure, fact.figure
    roles = {said.role, stated.role}
    if "p" in roles or "level" in roles:
        return len(roles) == 1
    if "ratio" in roles:
        measures = {_MEASURES.get(f.measure, f.measure) for f in (said, stated)} - {""}
        is_plain = {said.unit, stated.unit} <= {"", "fold"} and not claim.counted | fact.counted
        return len(measures) < 2 and is_plain and roles.isdisjoint(_LIMITS)
    if stated.role in _LIMITS and said.role not in _LIMITS:
        return bool(_OF_A_RANGE.search(claim.sentence.text, 0, said.start))
    units = {said.unit, stated.unit}
    # A standard deviation is no stand-in for its mean.
    if (
        stated.role == "value"
        and stated.of
        and not said.of
        and not _OF_SPREAD.search(claim.sentence.text)
    ):
        return False
    # People come in whole numbers, and a bare decimal is no time point.
    if (
        stated.value % 1
        and not stated.unit
        and (said.role == "time point" or _counts_people(claim))
    ):
        return False
    if len(units) == 1 or units <= tables.DAYS_IN.keys():
        return True
    if units == _PERCENTS:
        return stated.unit != "%" or _is_absolute(fact)
    if "" not in units:
        return False
    bare, full = (fact, claim) if said.unit else (claim, fact)
    if not kind_of(bare)[2]:
        return True
    # A whole number with no unit is most often a count, which is no measurement.
    if bare.counted or not units.isdisjoint(_PERCENTS) or full.figure.role == "time point":
        return False
    if full.figure.role == "age":
        return True
    if bare is fact:
        return said.unit == "points" or bool(
            re.search(rf"\b{re.escape(said.unit)}s?\b", fact.sentence.text, re.IGNORECASE)
        )
    return bool(measured(claim.sentence, claim.own & fact.own)) or said.role == "age"


def has_value(claim: Mention, fact: Mention) -> bool:
    said, stated = claim.figure, fact.figure
    if said.role == "p":
        return _has_p(said, stated)
    if said.role == "age" and claim.sentence.labels.get(said.start):
        return said.value == stated.value or (stated.step < 1 and said.equals(stated.value))
    value = stated.value
    if said.unit != stated.unit and {said.unit, stated.unit} <= tables.DAYS_IN.keys():
        value *= tables.DAYS_IN[stated.unit] / tables.DAYS_IN[said.unit]
        # "2 years" is no way to write 18 months.
        if not said.hedge and abs(value - said.value) > 0.08 * value:
            return False
    if "%" in (said.unit, stated.unit) and said.value != value:
        value *= 100 if _is_proportion(stated) else 0.01 if _is_proportion(said) else 1
    if said.value < 0 < value:
        return way(fact) != 1 and said.equals(-value)
    return said.value == value or said.has_size(value)


def has_other_unit(claim: Mention, fact: Mention) -> bool:
    """For the laboratory units that figures are not read with: Gy for cGy, µg/L for µg/mL."""
    said = _METRIC.match(claim.sentence.text, claim.figure.end)
    stated = _METRIC.findall(fact.sentence.text)
    spelled = {re.sub("[µμ]", "u", unit).lower() for unit in stated}
    return bool(said and stated and re.sub("[µμ]", "u", said[1]).lower() not in spelled)


def way(mention: Mention) -> int:
    """1 for a rise, -1 for a fall, 0 where the figure is not plainly a change."""
    figure, text = mention.figure, mention.sentence.text
    if figure.value < 0 or text[: figure.start].endswith("+") or "a ratio of" in figure.text:
        return -1 if figure.value < 0 else 1
    end = mention.sentence.end_of(figure)
    after = _WAY.match(text, end + 1)
    before = list(_WAY.finditer(text, mention.part[0], figure.start))
    is_amount = re.search(
        r"\b(?:by|(?:ion|ase|rise|drop|fall) of)(?: [a-z]+)? $", text[: figure.start]
    )
    word = after or (before[-1] if before and is_amount else None)
    return 0 if not word else 1 if word["up"] else -1


def _is_proportion(figure: Figure) -> bool:
    return figure.role != "ratio" and not figure.unit and 0 < abs(figure.value) < 1


def _has_p(said: Figure, stated: Figure) -> bool:
    if stated.hedge in _BOUNDS:
        return said.hedge == stated.hedge and said.equals(stated.value)
    return said.equals(stated.value)


def _counts_people(claim: Mention) -> bool:
    return term("patient") in claim.counted and not claim.own & {term("mean"), term("median")}


def _is_absolute(fact: Mention) -> bool:
    text = fact.sentence.text[: fact.figure.start]
    return bool(re.search(r"differen|absolute|change|HbA1c", text)) and "relative" not in text
