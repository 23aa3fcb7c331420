"""Finding the figures in a sentence, and the part that each plays."""

import re
from dataclasses import replace

from text_to_num import text2num

from clinagent.grounding.dates import find_dates
from clinagent.grounding.figure import Figure, Hedge, Role
from clinagent.grounding.units import TIME_UNITS, unit_after


def _ending(pattern: str, flags: int = re.IGNORECASE) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern})$", flags)


_WORD = (
    r"(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fifteen"
    r"|(?:four|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)"
)
_NUMBER = re.compile(
    r"(?P<digits>(?<![\w.])(?:\d{1,3}(?:,\d{3})+(?!\d)|(?<![A-Za-z]\d )\d{1,3}(?: \d{3})+(?![\d.,]\d|\d)"
    r"|\d+|(?=\.\d))(?:\.\d+)?)(?: (?P<scale>million|thousand)\b|(?P<k>k)\b)?"
    rf"|\b(?P<words>(?:{_WORD}|a(?= hundred| thousand))"
    rf"(?:[ \-](?:{_WORD}|hundred|thousand|million)|(?:(?<=hundred)|(?<=thousand)) and {_WORD})*)\b",
    re.IGNORECASE,
)
_RANGE = r"\s*(?:to|and|[-–—,;])\s*"
_TIME = "|".join(TIME_UNITS)

# What comes before a number that is part of a name: COVID-19, type 2, PIONEER 6, grade 3 or 4.
_NAMED = _ending(
    r"\b(?:type|class|stage|grade|phase|part|cohort|group|arm|step|table|figure|version|visit|wave"
    r"|cycle|period|outcome|line|level|item|chromosome|exon|factor|omega|trisomy|top|first)s?"
    rf"[ \-](?:\d[a-c]?(?:{_RANGE}|/| or ))?|\^|\^-|#"
)
_HYPHENATED = _ending(rf"\b(?!(?:{_TIME}|to|and|of|in|over|under)s?-)[^\W\d]\w*-")
_ACRONYM = _ending(r"\b(?!(?:a?HR|a?OR|RR|CI|SD|SE|IQR|MD|NNT|N|P)\b)[A-Z][A-Z\-]{3,} ", 0)
_NOT_A_COUNT = re.compile(
    r"[- ](?:sided|tailed|way|point (?:mace|scale|major)|item|lead|minute walk|min walk|thirds?|quarters?|fifths?|half)\b"
    r"|(?:st|nd|rd|th)\b|-(?-i:[A-Z])|:\d|(?-i:[A-Z]{2,})(?<!IU)",
    re.IGNORECASE,
)
# Most ones are pronouns.
_COUNTED_ONE = re.compile(
    r"[ \-](?:\w+ )?(?:patient|participant|person|subject|death|case|event|site|arm|year|month|week|day)\b"
    r"| (?:vs|versus|of \d|on placebo|in each|in the)",
    re.IGNORECASE,
)
_HEDGES: dict[Hedge, re.Pattern[str]] = {
    "nearly": _ending(
        r"\b(?:nearly|almost|just (?:under|below|short of)|slightly (?:under|less than|fewer than)) "
    ),
    "just over": _ending(r"\b(?:just|slightly|a little) (?:over|above|more than) "),
    "about": _ending(
        r"\b(?:about|around|roughly|approximately|approx\.|some|close to|circa) |[~≈] ?"
    ),
    "more than": _ending(
        r"\b(?:(?<!no )(?:more|greater|older) than|over|above|at least|exceed(?:ing|ed)) |(?:[>≥]|>=) ?"
    ),
    "less than": _ending(
        r"\b(?:(?:less|fewer|younger) than|under|below|at most|up to|no more than) |(?:[<≤]|<=) ?"
    ),
}
_P = _ending(
    r"\bp(?:[ \-]?values?)?(?: for [a-z\- ]{3,30}?)?(?: (?:of|was|is|were))?[ ,:]*(?:[=<>≤≥]{1,2}|less than|below)? ?"
)
_LEVEL = re.compile(r" ?%[ \-]?(?:CIs?\b|CrI\b|(?:confidence|credible) (?:interval|limit))", re.I)
_INTERVAL = _ending(
    r"(?:\bCIs?|\bCrI|(?:confidence|credible) (?:interval|limit)s?)\]?\)?(?: (?:of|was|from|ran from))?[ ,:=(\[]*"
)
_RATIO = re.compile(
    r"(?i:(?P<name>hazard|odds|risk|rate)?[ \-]?ratios?\b|relative (?P<relative>risk)\b(?! reduc))"
    r"|\b(?:a|s|I)?(?P<short>HR|OR|RR)s?\b"
)
_SHORT_RATIOS = {"HR": "hazard", "OR": "odds", "RR": "risk"}
_AGE_BEFORE = _ending(r"\b(?:age[ds]?|older|younger|years old)\b[^\d;.]{0,22}")
_AGE_AFTER = re.compile(
    rf"(?:{_RANGE}\d+)?(?:[ \-](?:{_TIME})s?)?(?:[ \-]olds?\b| of age\b| (?:or|and) (?:older|over|above|younger|under)\b)",
    re.IGNORECASE,
)
_TIME_LABEL = _ending(rf"\b({_TIME})s?[ \-]")
_TIME_POINT = _ending(r"\b(?:at|after|through|within|over|by)(?: the)?(?: first)? ")
_CHANGED_BY = re.compile(r"short|reduc|extend|prolong|increas|improv|length|cut|differ|delay", re.I)


def find_figures(sentence: str) -> list[Figure]:
    """The figures in reading order. Dates are left to `find_dates`, and names are left out."""
    text = plain_digits(sentence)
    for when in find_dates(text):
        text = text[: when.start] + "_" * len(when.text) + text[when.end :]
    figures: list[Figure] = []
    taken = 0
    for match in _NUMBER.finditer(text):
        if match[0] and match.start() >= taken and (figure := _read(match, text)):
            unit, taken = unit_after(text, figure.end)
            figure = replace(figure, unit=unit, text=sentence[figure.start : figure.end])
            figures.append(_with_role(figure, figures, text))
    return _with_shared_units(figures, text)


def plain_digits(text: str) -> str:
    """The text at the same length, with journals' signs as plain ones and no emphasis marks."""
    text = re.sub(r"(?<=\d)·(?=\d)", ".", text)
    return re.sub(r"[\u00a0\u2009\u202f*\\`]", " ", text).replace("−", "-")


def _read(match: re.Match[str], text: str) -> Figure | None:
    start, end = match.span()
    before, after = text[max(0, start - 60) : start], text[end:]
    if _NAMED.search(before) or _HYPHENATED.search(before) or _NOT_A_COUNT.match(after):
        return None
    if before.endswith(":") and before[-2:-1].isdecimal():
        return None
    if match["words"]:
        words = re.sub(r"^a ", "one ", match["words"].lower())
        if words == "one" and not _COUNTED_ONE.match(after):
            return None
        try:
            value, step = float(text2num(words, "en")), 1.0
        except ValueError:
            return None
    else:
        digits = re.sub(r"[, ]", "", match["digits"])
        is_bare = len(digits) <= 2 and digits.isdecimal() and not unit_after(text, end)[0]
        if (
            is_bare
            and _ACRONYM.search(before)
            and not re.match(r" (?:of|vs|versus) |/| \w+s\b(?<!was)(?<!has)(?<! is)", after)
        ):
            return None
        scale = {"million": 1e6, "thousand": 1e3, "k": 1e3}.get(
            (match["scale"] or match["k"] or "").lower(), 1
        )
        value, step = float(digits) * scale, 10.0 ** -len(digits.partition(".")[2]) * scale
    # A dash straight after a number makes a range; anywhere else it is a minus sign.
    if re.search(r"(?:^|[\s(\[=,;:/]|[\d%][-–])[-–]$", before) and not re.search(
        r"[\d%] [-–] $", before
    ):
        value, start, before = -value, start - 1, before[:-1]
    hedge = next(
        (
            hedge
            for hedge, words in _HEDGES.items()
            if words.search(before.rstrip(" +") + " ") or words.search(before)
        ),
        "",
    )
    return Figure(text[start:end], start, end, value, step, hedge=hedge)


def _with_role(figure: Figure, earlier: list[Figure], text: str) -> Figure:
    last = earlier[-1] if earlier else None
    before, after = text[max(0, figure.start - 60) : figure.start], text[figure.end :]
    gap = text[unit_after(text, last.end)[1] if last else 0 : figure.start]
    continues = bool(last and re.fullmatch(rf"{_RANGE}\+?", gap))
    estimate = next((f for f in reversed(earlier) if f.role in ("value", "ratio")), None)

    def cast(role: Role, of: Figure | None = None) -> Figure:
        return replace(figure, role=role, of=of)

    if _P.search(before) and 0 <= figure.value <= 1:
        return cast("p")
    if _LEVEL.match(after):
        return cast("level", estimate)
    if last and last.role == "lower" and continues:
        return cast("upper", last.of)
    if _INTERVAL.search(before.rstrip("+")):
        return cast("lower", estimate)
    # "0.79 (0.69–0.90)"
    if (
        last is estimate
        and last
        and re.fullmatch(r" *[(\[]", gap)
        and re.match(r"%? *(?:to|[-–,]) *[-–+]?[\d.]+%? *[)\];,]", after)
    ):
        return cast("lower", estimate)
    if (
        last
        and last.role == "value"
        and last.step == figure.step == 1
        and last.unit == figure.unit == ""
    ):
        is_fraction = re.fullmatch(r" ?/ ?| (?:[a-z]+ )?(?:out )?of (?:the )?", gap)
        if is_fraction and figure.value >= last.value:
            return cast("denominator", last)
    if label := _TIME_LABEL.search(before):
        if (
            figure.step == 1
            and not figure.unit
            and not (last and last.unit == label[1].lower() and last.role != "time point")
        ):
            return replace(figure, role="time point", unit=label[1].lower(), hedge="")
    if figure.unit in ("", *TIME_UNITS):
        is_age = _AGE_AFTER.match(after) or (
            _AGE_BEFORE.search(gap)
            and not re.match(r" (?:patients|participants|people|were|of)\b", after)
        )
        if figure.value <= 120 and (is_age or (last and last.role == "age" and continues)):
            return cast("age")
        if (
            last
            and last.role == "time point"
            and re.fullmatch(r" ?(?:[-–]|to|through) ?", gap)
            and not figure.unit
        ):
            return replace(figure, role="time point", unit=last.unit)
    if figure.unit in TIME_UNITS:
        is_change = before.endswith("by ") and _CHANGED_BY.search(before)
        if after.startswith("-") or (_TIME_POINT.search(before) and not is_change):
            return replace(figure, role="time point", hedge="")
    named = list(
        _RATIO.finditer(
            text,
            max((f.end for f in earlier if f.role in ("value", "ratio")), default=0),
            figure.start,
        )
    )
    if not figure.unit and figure.value > 0 and (figure.step < 1 or figure.value < 10):
        if named:
            match = named[-1]
            measure = match["name"] or match["relative"] or _SHORT_RATIOS.get(match["short"], "")
            return replace(figure, role="ratio", measure=measure.lower())
        # "The hazard ratio was 0.79 for one drug and 0.89 for the other."
        if (
            estimate
            and estimate.role == "ratio"
            and figure.step < 1
            and re.search(r"\b(?:and|but|vs\.?|versus|against|compared with) $", gap)
        ):
            return replace(figure, role="ratio", measure=estimate.measure)
    return figure


def _with_shared_units(figures: list[Figure], text: str) -> list[Figure]:
    """In "4.8 vs 1.5 months", the unit is that of both."""
    shared = list(figures)
    for index in range(len(shared) - 2, -1, -1):
        figure, following = shared[index], shared[index + 1]
        gap = text[figure.end : following.start]
        is_pair = re.fullmatch(r" *(?:vs\.?|versus|and|to|or|[-–]) *\+?", gap)
        alike = figure.role == following.role or figure.role == "lower"
        if is_pair and alike and not figure.unit:
            shared[index] = replace(figure, unit=following.unit)
    return shared
