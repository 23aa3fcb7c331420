"""A sentence with its figures and terms in place."""

import re
from dataclasses import replace

from clinagent.check.rules.abstract.tables import DAYS_IN, DOSE_UNITS
from clinagent.check.rules.abstract.terms import Vocabulary
from clinagent.check.rules.dates import find_dates
from clinagent.check.rules.figure import Figure
from clinagent.check.rules.numbers import plain_digits
from clinagent.check.rules.units import unit_after

Span = tuple[int, int]

_ABOUT_AGE = re.compile(r"\b(?:age[ds]?|older|younger|olds?)\b", re.IGNORECASE)
_AVERAGE = re.compile(r"\b(?:mean|median|average)\b[^;\d]{0,45}$", re.IGNORECASE)
_UPWARDS = re.compile(r"\+|(?: years?)?(?: of age| old)? (?:or|and) (?:older|over|above|more)")
_DOWNWARDS = re.compile(r"(?: years?)?(?: of age| old)? (?:or|and) (?:younger|under|below|less)")
_BAND = re.compile(r"[<>≤≥] ?\d+ years|\d+[-–]\d+ years")
_COMPARATOR = re.compile(
    r"\b(?:than(?! \d)|compared (?:with|to)|in comparison (?:with|to)|relative to|versus"
    r"|vs?(?=\.? )\.?|against|(?:superior|inferior|difference) to)"
    r"(?: (?:that|those|did|patients|in|with|for|among|on|after|at|the)\b)*+"
    r"(?P<name>(?: (?!(?:was|were|had|and|but|at|after|by|when|in|for|among)\b)"
    r"[^\s,;:()\[\]]+){1,6})",
    re.IGNORECASE,
)
_RANGE = re.compile(r"(?:\brange|\bIQR)\]?[ ,:=]*$")
_NUMBERING = re.compile(r"(?:^|[:,;] |\b(?:and|or) )\(?(\d)\) [A-Za-z]")
_DASH = re.compile(r"%? ?(?:[-–]|to) ?")
_DENIED = re.compile(r"\b(?:but not|except)\b[^;(\[]*$")
_OWN_FIGURE = re.compile(r" ?[(\[](?![^)\]]*\b(?:vs?|versus)\b)(?:n ?= ?)?[-+]?\d")
_SPREAD = re.compile(r"(?:±|\+/-|(?:\bS[DE]M?|standard (?:deviation|error))\]?[ ,:=]*) ?$")
_UNIT_BEHIND_SPREAD = re.compile(r" ?(?:(?:±|\+/-) ?[\d.]+|\([A-Za-z ,=]*[\d.]+\))")
_BRACKETED_UNIT = re.compile(r" ?\((?=[a-z]{2})")
_BARE_RANGE = re.compile(r"(?<=[(\[])[\d.]+ ?(?:[-–]|to) ?[\d.]+ [a-z]+[)\]]")
# "1-, 3- and 5-year", "at 1, 3 and 5 years"
_TIMES = re.compile(
    r"(?:\b(?:at|after) |(?<![\d.])(?=\d+-(?:,| and)))"
    rf"(?:\d+-?(?:,|,? and) )+\d+[ \-]({'|'.join(DAYS_IN)})"
)
_SPELLED_TIMES = re.compile(
    rf"\b(?:at|after|in) (?:\w+ (?:{'|'.join(DAYS_IN)})s?(?:,|,? and) )+\w+ (?:{'|'.join(DAYS_IN)})"
)
_ORDINALS = ("first", "second", "third", "fourth")
_NTH = re.compile(
    rf"\b(?P<nth>{'|'.join(_ORDINALS)}) (?P<unit>{'|'.join(DAYS_IN)})\b"
    rf"|\b(?P<first>{'|'.join(DAYS_IN)}) one\b"
)
_CUT_OFF = re.compile(r"(?<!\bwas )(?<!\bwere )(?<!\bin )(?:[<>≤≥]=? ?|\b(?:above|below) )$")
# "In patients with diabetes than in those without."
_LACKING = re.compile(r"\bwith (?:an? )?([\w\-]+)[^;()\d]*? (without)(?= ?(?:[(\[,.;]|it\b|$))")
_STRATUM = re.compile(r"\bwith (?:[\w\-]+ ){1,3}(\d[\d.]*) ?[-–] ?(\d[\d.]*) ?[a-zµμ]+/")
_COURSE = re.compile(r"\b(from) (?:an? \w+ of )?-?\d[^;]{0,70}? (to) -?\d")


def axis(term: str, vocabulary: Vocabulary) -> str:
    """What a term picks out, if anything: a group, time @, dose $, age #, end ^ or trait !."""
    if term[0] in "@$#^":
        return term[0]
    if term in vocabulary.groups:
        return "group"
    return "!" if term.lstrip("!") in vocabulary.divides else ""


def _time(amount: float, unit: str) -> str:
    days = amount * DAYS_IN[unit]
    return f"@{round(days / 30.4)} months" if days > 175 else f"@{days:.1f} days"


class Sentence:
    def __init__(self, text: str, figures: list[Figure], vocabulary: Vocabulary) -> None:
        self.written = text
        self.text = plain_digits(text)
        self.vocabulary = vocabulary
        self.figures: list[Figure] = []
        numbering = {match.start(1) for match in _NUMBERING.finditer(self.text)}
        for figure in figures:
            if figure.start not in numbering:
                self.figures.append(self._recast(figure))
        self.labels = {f.start: label for f in self.figures if (label := self._label(f))}
        """Figures that pick out a time, a dose or an age band act as words too."""
        wordy = self.text
        for figure in self.figures:
            end = self.end_of(figure)
            wordy = wordy[: figure.start] + " " * (end - figure.start) + wordy[end:]
        self._terms = vocabulary.locate(wordy) + list(self.labels.items())
        for course in _COURSE.finditer(self.text):
            self._terms += [(course.start(end), f"^{course[end]}") for end in (1, 2)]
        for match in _LACKING.finditer(self.text):
            self._terms += [(match.start(2), f"!{one}") for one in self.terms(*match.span(1))]
        self._terms += [(m.start(1), f"#{m[1]} to {m[2]}") for m in _STRATUM.finditer(self.text)]
        self._terms += [(when.start, f"^{when.first.year}") for when in find_dates(self.text)]
        for nth in _NTH.finditer(self.text):
            number = 1 + _ORDINALS.index(nth["nth"] or "first")
            self._terms.append((nth.start(), _time(number, nth["unit"] or nth["first"])))
        self.all_terms = self.terms(0, len(text))
        self.comparators = [
            span for m in _COMPARATOR.finditer(self.text) if (span := self._name(m))
        ]
        """What something is compared with, where no figure is given for it."""
        self.asides = self.comparators + [
            match.span()
            for match in _DENIED.finditer(self.text)
            if not any(f.start > match.start() for f in figures)
        ]

    def terms(self, start: int, end: int) -> frozenset[str]:
        return frozenset(term for position, term in self._terms if start <= position < end)

    def groups(self, terms: frozenset[str]) -> frozenset[str]:
        return frozenset(t for t in terms if axis(t, self.vocabulary) in ("group", "$", "#"))

    def end_of(self, figure: Figure) -> int:
        return unit_after(self.text, figure.end)[1]

    def _name(self, match: re.Match[str]) -> Span | None:
        start, end = match.span("name")
        for figure in self.figures:
            if start <= figure.start < end and figure.start not in self.labels:
                return None
        is_second = any(figure.start < start for figure in self.figures)
        return None if is_second and _OWN_FIGURE.match(self.text, end) else (start, end)

    def _recast(self, figure: Figure) -> Figure:
        """The figure in a role that abstracts give it: range, spread, listed time, age band."""
        last = self.figures[-1] if self.figures else None
        if last and not (figure.of or last.of) and self._opens_range(figure, last):
            return replace(figure, role="lower", of=last)
        if last and last.role == "lower" and _DASH.fullmatch(self.text, last.end, figure.start):
            return replace(figure, role="upper", of=last.of)
        if last and _SPREAD.search(self.text, last.end, figure.start):
            return replace(figure, role="value", of=last)
        if not figure.unit and (spread := _UNIT_BEHIND_SPREAD.match(self.text, figure.end)):
            return replace(figure, unit=unit_after(self.text, spread.end())[0])
        if not figure.unit and (bracket := _BRACKETED_UNIT.match(self.text, figure.end)):
            unit, end = unit_after(self.text, bracket.end())
            if unit and self.text.startswith(")", end):
                return replace(figure, unit=unit)
        for times in _TIMES.finditer(self.text):
            if times.start() <= figure.start < times.end():
                return replace(figure, role="time point", unit=times[1], of=None)
        if any(m.start() < figure.start < m.end() for m in _SPELLED_TIMES.finditer(self.text)):
            return replace(figure, role="time point")
        # "97% at one year and 31% at five"
        timed = next((f for f in self.figures if f.role == "time point"), None)
        is_bare = figure.role == "value" and not self.text[figure.end :].strip(" .")
        if timed and is_bare and self.text.endswith(" at ", 0, figure.start):
            return replace(figure, role="time point", unit=timed.unit)
        if figure.role == "value" and _ABOUT_AGE.search(self.text, 0, figure.start):
            for band in _BAND.finditer(self.text):
                if band.start() <= figure.start < band.end():
                    return replace(figure, role="age")
        return figure

    def _opens_range(self, figure: Figure, last: Figure) -> bool:
        is_bare = last.unit == figure.unit and _BARE_RANGE.match(self.text, figure.start)
        return bool(is_bare or _RANGE.search(self.text, last.end, figure.start))

    def _label(self, figure: Figure) -> str:
        if figure.role == "time point" and figure.unit in DAYS_IN:
            return _time(figure.value, figure.unit)
        if figure.role == "value" and figure.unit in DOSE_UNITS and not figure.of:
            return f"${figure.value:g} {figure.unit}"
        is_cut = figure.role == "value" and _CUT_OFF.search(self.text, 0, figure.start)
        if is_cut and figure.hedge in ("more than", "less than"):
            return f"#{figure.hedge} {figure.value:g}"
        if figure.role == "age" and not _AVERAGE.search(self.text, 0, figure.start):
            if figure.hedge == "more than" or _UPWARDS.match(self.text, figure.end):
                return f"#age over {figure.value:g}"
            if figure.hedge == "less than" or _DOWNWARDS.match(self.text, figure.end):
                return f"#age under {figure.value:g}"
            return f"#age {figure.value:g}"
        return ""
