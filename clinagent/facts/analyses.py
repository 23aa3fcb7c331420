"""A statistical analysis in words, with the notes needed to read it."""

import re

from clinagent.facts import figures
from clinagent.records.results import Analysis, Measure
from clinagent.records.text import clip

# A p-value so described does not mean what it seems to.
_QUALIFIES = re.compile(r"(?:one|1)[- ](?:sided|tailed)|nominal|post[- ]hoc", re.IGNORECASE)


def analysis_line(analysis: Analysis, outcome: Measure, in_full: bool) -> str:
    is_of_both_arms = len(analysis.groups) == len(outcome.groups) == 2
    # "and", not "versus": the record lists groups in table order, whichever is the reference.
    groups = "" if is_of_both_arms else f" of {' and '.join(analysis.groups) or 'unnamed groups'}"
    notes = dict.fromkeys(filter(None, _notes(analysis, outcome, in_full)))
    effect = f"Analysis{groups} (test: {analysis.hypothesis}): {figures.effect_text(analysis)}"
    return "; ".join([effect, *notes])


def _notes(analysis: Analysis, outcome: Measure, in_full: bool) -> list[str]:
    """Prose about method can wait. What an estimate is of, and which way it points, cannot."""
    if in_full:
        return _all_notes(analysis)
    brief = _brief_notes(analysis, outcome)
    siblings = [other for other in outcome.analyses if other.groups == analysis.groups]
    alike = [other for other in siblings if _brief_notes(other, outcome) == brief]
    # Two that would read alike are told apart by the notes they do not share.
    own = [note for note in _all_notes(analysis) if any(note not in _all_notes(a) for a in alike)]
    return own + [note for note in brief if not any(o.startswith(note.rstrip("…")) for o in own)]


def _all_notes(analysis: Analysis) -> list[str]:
    return [
        analysis.description,
        analysis.estimate_note,
        analysis.margin,
        analysis.method,
        *analysis.comments,
    ]


def _brief_notes(analysis: Analysis, outcome: Measure) -> list[str]:
    has_rows = any(value.row for value in outcome.measurements)
    is_a_label = len(analysis.description) <= 100 or "subgroup" in analysis.description.lower()
    has_margin = re.search("inferiority|equivalence", analysis.hypothesis)
    return [
        clip(analysis.description, 200) if is_a_label or has_rows or outcome.analyses[1:] else "",
        clip(analysis.estimate_note, 140),
        analysis.margin if has_margin else "",
        *(clip(note, 140) for note in analysis.comments if _QUALIFIES.search(note)),
    ]
