"""The part that a figure plays in its sentence. Each rule knows one part; the first to fit wins."""

import re
from dataclasses import dataclass, replace

from clinagent.check.rules.figure import Figure
from clinagent.records.units import TIME_UNITS, unit_after

# How many characters on either side of a figure can bear on it.
REACH = 60
OLDEST = 120

_TIME = "|".join(TIME_UNITS)
_RANGE = r"\s*(?:to|and|[-–—,;])\s*"
_P = re.compile(
    r"\bp(?:[ \-]?values?)?(?: for [a-z\- ]{3,30}?)?(?: (?:of|was|is|were))?[ ,:]*"
    r"(?:[=<>≤≥]{1,2}|less than|below)? ?$",
    re.IGNORECASE,
)
_INTERVAL = r"(?:CIs?|CrI|(?:confidence|credible) (?:interval|limit)s?)"
_LEVEL = re.compile(rf" ?%[ \-]?[(\[]?{_INTERVAL}(?![a-z])", re.IGNORECASE)
_OPENS_INTERVAL = re.compile(
    rf"\b{_INTERVAL}\]?\)?(?: (?:of|was|from|ran from))?[ ,:=(\[]*\+?$", re.IGNORECASE
)
_CLOSES_BRACKET = re.compile(r"%? *(?:to|[-–,;]) *[-–+]?[\d.]+%? *[)\];,]")
_CLOSES_RANGE = re.compile(r" *(?:to|[-–]) *\d")
_OUT_OF = re.compile(r" ?/ ?| (?:[a-z]+ )?(?:(?:out )?of|among) (?:the )?")
_RATIO = re.compile(
    r"(?i:(?P<name>hazard|odds|risk|rate)?[ \-]?ratios?\b|relative (?P<relative>risk)\b(?! reduc))"
    r"|\b(?:a|s|I)?(?P<short>HR|OR|RR|(?<!\w)S[IM]R)s?\b"
)
_SHORT_RATIOS = {"HR": "hazard", "OR": "odds", "RR": "risk"}
_CONTRASTED = re.compile(r"\b(?:and|but|vs\.?|versus|against|compared with|not|than) $")
_AGE_BEFORE = re.compile(r"\b(?:age[ds]?|older|younger|years old)\b[^\d;.]{0,22}$", re.IGNORECASE)
_AGE_AFTER = re.compile(
    rf"(?:{_RANGE}\d+)?(?:[ \-](?:{_TIME})s?)?"
    r"(?:[ \-]olds?\b| of age\b| (?:or|and) (?:older|over|above|younger|under)\b)",
    re.IGNORECASE,
)
_PEOPLE = re.compile(r" (?:patients|participants|people|were|of)\b")
_TIME_LABEL = re.compile(rf"\b({_TIME})s?[ \-]$", re.IGNORECASE)
_AT = re.compile(
    r"\b(?:at|after|through|within(?: about| approximately)?|over|by)(?: the)?(?: first)? $", re.I
)
_PERIOD = re.compile(rf" ?[-–] ?\d+ ({_TIME})s\b", re.IGNORECASE)
_CHANGED = re.compile(r"short|reduc|extend|prolong|increas|improv|length|cut|differ|delay", re.I)


@dataclass(frozen=True)
class _Place:
    """What stands around a figure."""

    before: str
    after: str
    last: Figure | None
    gap: str
    """The words since the last figure."""
    estimate: Figure | None
    """The last value or ratio."""
    since_estimate: str

    def continues(self, role: str) -> bool:
        """Whether it ends a range that a figure in this role began."""
        return bool(
            self.last and self.last.role == role and re.fullmatch(rf"{_RANGE}\+?", self.gap)
        )


def with_role(figure: Figure, earlier: list[Figure], text: str) -> Figure:
    last = earlier[-1] if earlier else None
    estimate = next((f for f in reversed(earlier) if f.role in ("value", "ratio")), None)
    place = _Place(
        before=text[max(0, figure.start - REACH) : figure.start],
        after=text[figure.end : figure.end + REACH],
        last=last,
        gap=text[unit_after(text, last.end)[1] if last else 0 : figure.start],
        estimate=estimate,
        since_estimate=text[estimate.end if estimate else 0 : figure.start],
    )
    return next(filter(None, (rule(figure, place) for rule in _RULES)), figure)


def _p_value(figure: Figure, place: _Place) -> Figure | None:
    fits = 0 <= figure.value <= 1 and _P.search(place.before)
    return replace(figure, role="p") if fits else None


def _level(figure: Figure, place: _Place) -> Figure | None:
    return replace(figure, role="level", of=place.estimate) if _LEVEL.match(place.after) else None


def _upper_limit(figure: Figure, place: _Place) -> Figure | None:
    if place.last and place.continues("lower"):
        return replace(figure, role="upper", of=place.last.of)
    return None


def _lower_limit(figure: Figure, place: _Place) -> Figure | None:
    """After "95% CI", or unannounced, as in "0.79 (0.69–0.90)" and "HR 0.79, 0.69–0.90"."""
    last, gap, after = place.last, place.gap, place.after
    opens_bracket = last and last is place.estimate and re.fullmatch(r" *[(\[]", gap)
    is_bracketed = opens_bracket and _CLOSES_BRACKET.match(after)
    is_after_ratio = last and last.role == "ratio" and re.fullmatch(r"[,;] ", gap)
    follows_a_ratio = is_after_ratio and _CLOSES_RANGE.match(after)
    if is_bracketed or follows_a_ratio or _OPENS_INTERVAL.search(place.before):
        return replace(figure, role="lower", of=place.estimate)
    return None


def _denominator(figure: Figure, place: _Place) -> Figure | None:
    last = place.last
    if not (last and last.role == "value" and _OUT_OF.fullmatch(place.gap)):
        return None
    are_counts = last.step == figure.step == 1 and last.unit == figure.unit == ""
    fits = are_counts and figure.value >= last.value
    return replace(figure, role="denominator", of=last) if fits else None


def _labelled_time(figure: Figure, place: _Place) -> Figure | None:
    """ "Week 12", but not the 40 of "after 12 weeks 40 had left"."""
    label, last = _TIME_LABEL.search(place.before), place.last
    if not label or figure.unit or (figure.step != 1 and not figure.text.endswith(".5")):
        return None
    unit = label[1].lower()
    if last and last.unit == unit and (last.role != "time point" or not place.gap.strip()):
        return None
    return replace(figure, role="time point", unit=unit, hedge="")


def _age(figure: Figure, place: _Place) -> Figure | None:
    if figure.unit not in ("", *TIME_UNITS) or figure.value > OLDEST:
        return None
    words = _AGE_BEFORE.search(place.gap)
    is_announced = words and not (_PEOPLE.match(place.after) or _RATIO.search(words[0]))
    fits = is_announced or _AGE_AFTER.match(place.after) or place.continues("age")
    return replace(figure, role="age") if fits else None


def _end_of_period(figure: Figure, place: _Place) -> Figure | None:
    """The 3 of "weeks 1–3"."""
    last = place.last
    if not last or last.role != "time point" or figure.unit not in ("", last.unit):
        return None
    fits = re.fullmatch(r" ?(?:[-–]|to|through) ?", place.gap)
    return replace(figure, role="time point", unit=last.unit) if fits else None


def _time_point(figure: Figure, place: _Place) -> Figure | None:
    """ "At 12 months" or "12-month", but not "prolonged by 3 months"."""
    if not figure.unit and _AT.search(place.before) and (span := _PERIOD.match(place.after)):
        return replace(figure, role="time point", unit=span[1].lower())
    if figure.unit not in TIME_UNITS:
        return None
    is_change = place.before.endswith("by ") and _CHANGED.search(place.before)
    fits = place.after.startswith("-") or (_AT.search(place.before) and not is_change)
    return replace(figure, role="time point", hedge="") if fits else None


def _ratio(figure: Figure, place: _Place) -> Figure | None:
    is_whole = figure.step >= 1
    has_unit = figure.unit not in ("", "fold")
    if has_unit or figure.value <= 0 or (is_whole and figure.value >= 10):
        return None
    if names := list(_RATIO.finditer(place.since_estimate)):
        name = names[-1]
        measure = name["name"] or name["relative"] or _SHORT_RATIOS.get(name["short"], "")
        return replace(figure, role="ratio", measure=measure.lower(), unit="")
    # "The hazard ratio was 0.79 for one drug and 0.89 for the other."
    estimate = place.estimate
    if estimate and estimate.role == "ratio" and not is_whole and _CONTRASTED.search(place.gap):
        return replace(figure, role="ratio", measure=estimate.measure, unit="")
    return None


_RULES = (
    _p_value,
    _level,
    _upper_limit,
    _lower_limit,
    _denominator,
    _labelled_time,
    _age,
    _end_of_period,
    _time_point,
    _ratio,
)
