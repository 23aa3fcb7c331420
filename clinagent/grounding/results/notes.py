"""Figures that stand only in the sponsor's notes: a margin, or a second form of an estimate."""

import re

from clinagent.answer import Verdict
from clinagent.grounding.figure import Figure
from clinagent.grounding.results import cues
from clinagent.grounding.results.hearing import Hearing
from clinagent.grounding.results.terms import plain_terms
from clinagent.records.text import clip

_NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?")
_BOUNDED = re.compile(r"margin|bound|limit", re.IGNORECASE)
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


def _holds(note: str, figure: Figure) -> bool:
    return any(float(number) == abs(figure.value) for number in _NUMBER.findall(note))
