"""Finding the figures in a sentence."""

import re
from dataclasses import replace
from itertools import pairwise

from text_to_num import text2num

from clinagent.check.rules.dates import IN_DIGITS, find_dates
from clinagent.check.rules.figure import Figure, Hedge
from clinagent.check.rules.fractions import FRACTION, read_fraction
from clinagent.check.rules.names import is_in_a_name
from clinagent.check.rules.roles import REACH, with_role
from clinagent.check.rules.units import unit_after

_WORD = (
    r"(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fifteen"
    r"|(?:four|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)"
)
_WORDS = (
    rf"(?:{_WORD}|a(?= hundred| thousand))"
    rf"(?:[ \-](?:{_WORD}|hundred|thousand|million)|(?:(?<=hundred)|(?<=thousand)) and {_WORD})*"
)
_DIGITS = (
    r"(?P<comma>0,\d+(?![.\d])|\d+,\d\d?(?= ?%))"
    r"|(?:\d{1,3}(?:,\d{3})+(?!\d)|(?<![A-Za-z]\d )\d{1,3}(?: \d{3})+(?![.,]?\d)|\d+)(?:\.\d+)?"
    r"|\.\d+"
)
# Digits stuck to letters belong to a name, unless the letters are a statistic's: "HR0.65".
_START = r"(?:(?<![\w.])|(?<=\b(?-i:HR|OR|RR|CI|vs))|(?<=\bvs\.)|(?<=\bp)(?=0?\.\d))"
_NUMBER = re.compile(
    rf"{_START}(?P<digits>{_DIGITS})"
    r"(?: ?(?P<scale>million|thousand|(?<! )k)\b|(?:e| ?[x×] ?10\^?)(?P<power>-\d\d?)\b)?"
    rf"|\b(?P<fraction>{FRACTION})"
    rf"|\b(?P<words>{_WORDS})\b",
    re.IGNORECASE,
)
_SCALES = {"million": 1e6, "thousand": 1e3, "k": 1e3}
_LONGEST_NUMBER = 24
# Most ones are pronouns.
_COUNTED_ONE = re.compile(
    r"[ \-](?:\w+ )?(?:patient|participant|person|subject|death|case|event|site|arm|year|month"
    r"|week|day|died|per ?cent)\b| (?:vs|versus|of \d|on placebo|in each|in the)",
    re.IGNORECASE,
)
# A dash straight after a number makes a range; anywhere else it is a minus sign.
_MINUS = re.compile(r"(?:^|[\s(\[=,;:/]|[\d%][-–])[-–]$")
_HEDGE_WORDS: dict[Hedge, str] = {
    "nearly": r"\b(?:nearly|almost|just (?:under|below|short of)"
    r"|slightly (?:under|less than|fewer than))",
    "just over": r"\b(?:just|slightly|a little) (?:over|above|more than)",
    "about": r"\b(?:about|around|roughly|approximately|approx\.|some|close to|circa)|[~≈]",
    "more than": r"\b(?:(?<!no )(?:more|greater|older) than|over|above|at least"
    r"|exceed(?:ing|ed))|[>≥]|>=",
    "less than": r"\b(?:(?:less|fewer|younger) than|under|below|at most|up to|no more than)"
    r"|[<≤]|<=",
}
_HEDGES = {hedge: re.compile(rf"(?:{words})$", re.I) for hedge, words in _HEDGE_WORDS.items()}
_PAIRED = re.compile(r" *(?:vs?\.?|versus|and|to|or|[-–]) *\+?")
_PLAIN_SIGNS = str.maketrans("\u00a0\u2009\u202f*\\`−＜＞＝", "      -<>=")


def find_figures(sentence: str) -> list[Figure]:
    """The figures in reading order. Dates are left to `find_dates`, and names are left out."""
    text = plain_digits(sentence)
    dates = find_dates(text)
    text = IN_DIGITS.sub(lambda date: "_" * len(date[0]), text)
    for when in dates:
        text = text[: when.start] + "_" * len(when.text) + text[when.end :]
    figures: list[Figure] = []
    taken = 0
    for match in _NUMBER.finditer(text):
        if match.start() >= taken and (figure := _read(match, text)):
            unit, taken = unit_after(text, figure.end)
            figure = replace(
                figure, unit=figure.unit or unit, text=sentence[figure.start : figure.end]
            )
            figures.append(with_role(figure, figures, text))
    return _with_shared_units(figures, text)


def plain_digits(text: str) -> str:
    """The text at the same length, with journals' signs as plain ones and no emphasis marks."""
    return re.sub(r"(?<=\d)·(?=\d)", ".", text).translate(_PLAIN_SIGNS)


def _read(match: re.Match[str], text: str) -> Figure | None:
    start, end = match.span()
    before, after = text[max(0, start - REACH) : start], text[end : end + REACH]
    if match["fraction"]:
        return read_fraction(match[0], start, _hedge(before))
    if is_in_a_name(match[0], before, after):
        return None
    amount = _from_words(match["words"], after) if match["words"] else _from_digits(match)
    if amount is None:
        return None
    value, step = amount
    if _MINUS.search(before):
        value, start, before = -value, start - 1, before[:-1]
    return Figure(text[start:end], start, end, value, step, hedge=_hedge(before))


def _hedge(before: str) -> Hedge:
    lead = before.rstrip(" +")[-24:]
    return next((hedge for hedge, words in _HEDGES.items() if words.search(lead)), "")


def _from_words(words: str, after: str) -> tuple[float, float] | None:
    words = re.sub(r"^a ", "one ", words.lower())
    if words == "one" and not _COUNTED_ONE.match(after):
        return None
    try:
        return float(text2num(words, "en")), 1.0
    except ValueError:
        return None


def _from_digits(match: re.Match[str]) -> tuple[float, float] | None:
    """The value, and the precision that it was written to."""
    digits = match["digits"].replace(",", "." if match["comma"] else "").replace(" ", "")
    if len(digits) > _LONGEST_NUMBER:
        return None
    scale = _SCALES.get((match["scale"] or "").lower(), 1) * 10.0 ** int(match["power"] or 0)
    return float(digits) * scale, 10.0 ** -len(digits.partition(".")[2]) * scale


def _with_shared_units(figures: list[Figure], text: str) -> list[Figure]:
    """In "4.8 vs 1.5 months", the unit is that of both."""
    shared = list(figures)
    for later, earlier in pairwise(reversed(range(len(shared)))):
        figure, following = shared[earlier], shared[later]
        alike = figure.role in (following.role, "lower")
        if alike and not figure.unit and _PAIRED.fullmatch(text, figure.end, following.start):
            shared[earlier] = replace(figure, unit=following.unit)
    return shared
