"""Thresholds in eligibility criteria and titles, and figures in the reason for stopping."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.figure import Figure
from clinagent.check.rules.protocol.ages import is_age
from clinagent.check.rules.protocol.bounds import Side, is_in_range, keeps_out, opposite, side_of
from clinagent.check.rules.protocol.quantities import are_comparable, are_equal
from clinagent.check.rules.protocol.reading import (
    PEOPLE,
    after,
    before,
    figures_in,
    quoted,
    reports_findings,
    ruling,
    words,
)
from clinagent.check.rules.units import TIME_UNITS
from clinagent.records.synonyms import with_synonyms
from clinagent.records.trial import Trial
from clinagent.records.words import stems

_ENTRY = words(
    r"eligib|exclu|inclusion|criteri|\b(?:requir\w+|must|ha(?:d|s|ve) to|need\w*|qualif\w+"
    r"|join|entry|enter|allow\w*"
    r"|barred|rule[ds] (?:\w+ )?out|open to|limited to|restricted to|cut-?off|threshold"
    r"|take part|participate|permit\w*)\b"
)
_POPULATION = words(rf"\b(?:{PEOPLE}|those)\b[^;]*\b(?:with|whose|who)\b|enrol|recruit")
_OF_TRIAL = words(r"enrol|recruit|randomi|\b(?:trial|study|studied|tested|included|is for)\b")
_STOPPING = words(r"\b(?:stopp|terminat|halt|withdr|suspend|end(?:ed|ing))")
_OBSERVED = words(r"\b(?:mean|median|average)\b[^;,]{0,40}$")
_NEGATED = words(
    r"\b(?:no|not|without|free (?:of|from)|absence of|unless|except)\b"
    r"(?! (?:more|less|greater|higher|lower) than)"
)
# The second figure of "48 mmol/mol (6.5%)" measures what the first does.
_RESTATES = re.compile(r" ?\S* ?[(\[][<>≤≥]?")
_PAUSE = re.compile(r"[;•]|\. ")
_EMPTY = stems(
    "patient participant subject people adult those who whose must have had has be is are "
    "was were been least most than more less greater higher lower above below over under "
    "between within up equal prior previous past last before after screening visit "
    "randomization baseline study trial require required requires eligible eligibility "
    "exclude excluded exclusion inclusion criteria need needed any no not if as from that "
    "this it its their day week month year hour history time enrollment enrolled could can "
    "only also but mg ml min kg m2 dl l mmol mmhg pg ng g m per level value score "
    "documented anyone entry join qualify both either other defined e i"
)


@dataclass(frozen=True)
class _Threshold:
    figure: Figure
    passage: str
    source: str
    """ "inclusion", "exclusion", "unsorted", "title" or "reason for stopping"."""
    near: frozenset[str]
    """The words beside it, with their synonyms."""
    around: frozenset[str]
    """Those of its whole passage."""


def judge(clause: Clause, trial: Trial) -> Iterator[Judgement]:
    text = clause.text
    is_entry = bool(_ENTRY.search(text) or _ENTRY.search(clause.context))
    is_stopping = bool(trial.why_stopped and _STOPPING.search(text))
    if not (is_entry or is_stopping or _POPULATION.search(text)):
        return
    may_be_result = reports_findings(clause) or (trial.results and not _OF_TRIAL.search(text))
    is_firm = is_entry or not may_be_result
    for figure in clause.figures:
        if figure.role in ("ratio", "p", "level") or _OBSERVED.search(before(text, figure)):
            continue
        side = side_of(figure, text)
        thresholds = (
            list(_thresholds(trial.why_stopped, "reason for stopping")) if is_stopping else []
        )
        if side or is_entry:
            thresholds += _entry_thresholds(trial)
        ruled = _against(figure, side, clause, thresholds)
        if ruled and (is_firm or ruled.verdict == "supported"):
            yield ruled


def _entry_thresholds(trial: Trial) -> Iterator[_Threshold]:
    for criterion in trial.criteria:
        yield from _thresholds(criterion.text, criterion.kind)
    for title in (trial.title, trial.official_title):
        yield from (own for own in _thresholds(title, "title") if side_of(own.figure, title))


@lru_cache(maxsize=4096)
def _thresholds(passage: str, source: str) -> tuple[_Threshold, ...]:
    figures = (
        figures_in(passage)
        if re.search(r"\d|\b(?:two|three|four|five|six|twelve|one)\b", passage)
        else ()
    )
    around = _content(with_synonyms(passage)) if figures else frozenset()
    return tuple(
        _Threshold(
            figure,
            passage,
            source,
            _content(with_synonyms(_subject(figure, figures, passage))),
            around,
        )
        for figure in figures
        if not is_age(figure, passage)
    )


def _content(text: str) -> frozenset[str]:
    return frozenset(word for word in stems(text) - _EMPTY if not word.isdecimal())


def _subject(figure: Figure, figures: tuple[Figure, ...], text: str) -> str:
    """The words that say what a figure measures: those since the last figure, or the next few."""
    ends = [other.end for other in figures if other.end <= figure.start]
    tail = re.split(r"[,;•(\d]|\. | (?:and|or|but|were|are|was|is) ", after(text, figure))[
        0
    ].split()[:4]
    for opening in (*reversed(ends), 0):
        lead = _PAUSE.split(text[opening : figure.start])[-1]
        if opening and _RESTATES.fullmatch(lead):
            continue
        if kept := [word for word in lead.split() if _content(word)]:
            reach = 8 if figure.unit in TIME_UNITS else 4
            return " ".join([*kept[-reach:], *tail])
    return " ".join(tail)


def _against(
    figure: Figure, side: Side, clause: Clause, thresholds: list[_Threshold]
) -> Judgement | None:
    subject = _content(_subject(figure, tuple(clause.figures), clause.text))

    def fit(own: _Threshold) -> int:
        is_cause = own.source == "reason for stopping" and figure.unit == own.figure.unit != ""
        return 2 * len(subject & own.near) + len(subject & own.around) + is_cause

    rivals = [own for own in thresholds if fit(own) and are_comparable(figure, own.figure)]
    if not rivals:
        return None
    best = max(rivals, key=lambda own: (fit(own), _agrees(figure, side, clause, own) is True))
    same = [
        own
        for own in rivals
        if are_equal(figure, own.figure)
        and (2 * fit(own) > fit(best) or subject & own.near >= subject & best.near)
    ]
    if same:
        verdicts = {_agrees(figure, side, clause, own): own for own in same}
        holds = True if True in verdicts else None if None in verdicts else False
        return ruling(figure, holds, _reason(verdicts[holds]))
    # A shared word or two makes a rival, but it takes more to say that the figure is wrong.
    is_alike = (
        bool(figure.unit) and figure.unit not in TIME_UNITS and figure.unit == best.figure.unit
    )
    is_about_it = bool(subject & best.near) and (
        is_alike or 2 * len(subject & best.around) >= len(subject)
    )
    if is_about_it and side and best.source != "reason for stopping":
        return ruling(figure, False, _reason(best))
    return None


def _agrees(figure: Figure, side: Side, clause: Clause, own: _Threshold) -> bool | None:
    """Whether both let in the people on the same side of the figure."""
    if own.source == "reason for stopping":
        return True
    own_side, bars = side_of(own.figure, own.passage), own.source == "exclusion"
    says_bars = keeps_out(figure, clause.text, clause.context)
    is_plain = (
        own.source != "unsorted"
        and not _NEGATED.search(before(own.passage, own.figure))
        and (says_bars or not _NEGATED.search(before(clause.text, figure)))
    )
    if (
        not side
        or not own_side
        or (is_in_range(figure, clause.text) and is_in_range(own.figure, own.passage))
    ):
        agrees = bars == says_bars and (not side or not own_side or side == own_side)
        return agrees or (False if is_plain and side and own_side else None)
    agrees = (opposite(side) if says_bars else side) == (opposite(own_side) if bars else own_side)
    if is_plain:
        return agrees
    return True if side == own_side else None


def _reason(own: _Threshold) -> str:
    where = {
        "inclusion": "An inclusion criterion",
        "exclusion": "An exclusion criterion",
        "unsorted": "A criterion",
    }
    return f"{where.get(own.source, f'The {own.source}')} says {quoted(own.passage, own.figure)}."
