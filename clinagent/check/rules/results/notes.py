"""Figures that stand only in the sponsor's notes: a margin, a second estimate, a follow-up."""

import re

from clinagent.answer import Verdict
from clinagent.check.rules.figure import Figure
from clinagent.check.rules.numbers import find_figures
from clinagent.check.rules.results import cues
from clinagent.check.rules.results.hearing import Hearing
from clinagent.check.rules.results.terms import plain_terms
from clinagent.check.rules.units import TIME_UNITS
from clinagent.records.text import clip

_NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?")
_BOUNDED = re.compile(r"margin|bound|limit", re.IGNORECASE)
_SPAN = re.compile(
    r"\b(?:(?P<longest>up to|maximum)|(?P<mean>average|mean)|(?P<median>median))"
    r"(?: (?:of|a|about|approximately|follow[- ]up|time|duration|period|was))* $",
    re.IGNORECASE,
)
_BREAK = re.compile(r"[.;] |, (?=[a-z])")


def judge_noted(figure: Figure, hearing: Hearing) -> tuple[Verdict, str] | None:
    """Notes are free text, so only a margin is plain enough to be borne out by them."""
    statement = hearing.statement
    topics = [each.topic for each in hearing.fair]
    if cues.MARGIN_BEFORE.search(statement.before(figure)) or cues.MARGIN_AFTER.match(
        statement.after(figure)
    ):
        tests = [c for t in topics for c in t.comparisons if c.tests_margin]
        for note in (note for test in tests for note in test.notes):
            for part in _BREAK.split(note):
                if _BOUNDED.search(part) and _holds(part, figure):
                    return "supported", f"The analysis's notes say: “{clip(part, 260)}”"
        tests = [c for t in hearing.ledger.topics for c in t.comparisons if c.tests_margin]
        if any(_holds(note, figure) for test in tests for note in test.notes):
            return "unchecked", "The record has this figure in the notes on an analysis."
    # Notes are full of whole numbers and significance levels, which a wrong figure may hit.
    if figure.step >= 1 or figure.role == "p" or not hearing.chosen:
        return None
    topic = hearing.chosen.topic
    notes = [topic.notes, *(note for each in topic.comparisons for note in each.notes)]
    head = figure.of or figure
    together = [
        f for f in statement.figures if (f.of or f) == head and f.role not in ("p", "level")
    ]
    if len(together) == 1:
        # A lone figure could be an assumption or a margin passed off as the result.
        words = statement.subject.terms - topic.terms - hearing.ledger.arm_words - {"change"}
        parts = (part for note in notes for part in _BREAK.split(note))
        notes = [p for p in parts if figure.role == "value" and len(words & plain_terms(p)) > 1]
    if any(all(_holds(note, each) for each in together) for note in notes):
        return "unchecked", f"The record has this figure only in its notes on {topic.name}."
    return None


def judge_follow_up(figure: Figure, hearing: Hearing) -> tuple[Verdict, str] | None:
    """ "Over up to 42 months", where the time frame of the result says the same."""
    chosen, said = hearing.chosen, _SPAN.search(hearing.statement.before(figure))
    if not (chosen and chosen.held and said and figure.unit in TIME_UNITS):
        return None
    frame = chosen.topic.time_frame
    for posted in find_figures(frame):
        span = _SPAN.search(frame[: posted.start])
        is_same = posted.unit == figure.unit and abs(figure.value - posted.value) <= figure.step / 2
        if is_same and span and span.lastgroup == said.lastgroup:
            return "supported", f"The time frame of {chosen.topic.name} is “{clip(frame, 200)}”."
    return None


def _holds(note: str, figure: Figure) -> bool:
    return any(float(number) == abs(figure.value) for number in _NUMBER.findall(note))
