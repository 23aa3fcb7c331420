"""A posted analysis in numbers, and the row of its outcome that it compares."""

import math
from dataclasses import dataclass

from clinagent.check.rules.phrases import cue
from clinagent.check.rules.results.terms import plain_terms, times_in
from clinagent.facts.figures import effect_text
from clinagent.records.numbers import posted_number
from clinagent.records.results import Analysis

ALPHA = 0.05
_Z_95 = 1.96
_MEASURES = {
    "hazard": cue(r"hazard|\bHR\b|\bcox\b"),
    "odds": cue(r"odds|(?-i:\bOR\b)"),
    "risk": cue(r"(?:risk|rate) ratio|relative risk(?! red)|\bRR\b"),
}


@dataclass(frozen=True, slots=True, eq=False)
class Comparison:
    posted: Analysis
    measure: str
    """The kind of ratio, or "" for a difference."""
    estimate: float | None
    lower: float | None
    upper: float | None
    p: float | None

    @property
    def tests_margin(self) -> bool:
        """Whether its p-value is for non-inferiority or equivalence, and so shows no difference."""
        return self.posted.hypothesis.startswith(("non-inferiority", "equivalence"))

    @property
    def is_within_margin(self) -> bool | None:
        """Whether a test of non-inferiority passed, by its p-value."""
        return None if self.p is None or self._is_p_of_no_difference else self.p < ALPHA

    @property
    def notes(self) -> str:
        posted = self.posted
        return " ".join((posted.margin, posted.description, posted.estimate_note, *posted.comments))

    def allows(self, p: float) -> bool:
        """Whether an exact p-value, perhaps from a paper, lies within a posted "< 0.001"."""
        return self.posted.p_value.startswith("<") and p < (self.p or 0)

    @property
    def _is_p_of_no_difference(self) -> bool:
        """Sponsors often post the ordinary p-value under a test of non-inferiority."""
        if self.p is None or self.estimate is None or self.lower is None or self.upper is None:
            return False
        figures = [self.estimate, self.lower, self.upper]
        if self.p < ALPHA or self.lower >= self.upper or (self.measure and min(figures) <= 0):
            return False
        estimate, lower, upper = map(math.log, figures) if self.measure else figures
        z = abs(estimate) / ((upper - lower) / 2 / _Z_95)
        return math.isclose(self.p, math.erfc(z / math.sqrt(2)), rel_tol=0.15)

    @property
    def excludes_no_effect(self) -> bool | None:
        if self.lower is None or self.upper is None:
            return None
        return not self.lower <= (1 if self.measure else 0) <= self.upper

    @property
    def is_significant(self) -> bool | None:
        """Whether it shows a difference; None when it cannot say."""
        if self.tests_margin and self.excludes_no_effect is None:
            # What fails a test of non-inferiority has shown no advantage either.
            return False if (self.p or 0) > ALPHA else None
        if self.p is None or self.tests_margin:
            return self.excludes_no_effect
        if self.posted.p_value.startswith((">", "≥")):
            return False if self.p >= ALPHA else None
        if self.posted.p_value.startswith(("<", "≤")):
            return self.p <= ALPHA or None
        # An interval wider than 95% means that the trial set itself a stricter threshold.
        return None if self.p < ALPHA and self.excludes_no_effect is False else self.p < ALPHA

    def __str__(self) -> str:
        return effect_text(self.posted) + f" for {self.posted.hypothesis}" * self.tests_margin


def by_row(analyses: tuple[Analysis, ...], rows: list[str]) -> dict[str, list[Comparison]]:
    """The registry ties an analysis to an outcome; only its notes or its order give the row."""
    found: dict[str, list[Comparison]] = {row: [] for row in rows}
    for index, analysis in enumerate(analyses):
        in_order = [rows[index]] if len(rows) == len(analyses) else rows
        named = _named_rows(analysis, rows) if len(rows) > 1 else rows
        comparison = _comparison(analysis)
        for row in [row for row in named if row in in_order] or named or in_order:
            found[row].append(comparison)
    return found


def _named_rows(analysis: Analysis, rows: list[str]) -> list[str]:
    notes = " ".join((analysis.description, analysis.estimate_note, *analysis.comments))
    said = {*plain_terms(notes), *times_in(notes)}
    marks = {row: {*plain_terms(row), *times_in(row)} for row in rows}
    shared = set.intersection(*marks.values())
    fits = {
        row: len(own & said) - len(own - said) / 2
        for row in rows
        if (own := marks[row] - shared) & said
    }
    best = max(fits.values(), default=0)
    return [row for row, fit in fits.items() if fit == best > 0]


def _comparison(analysis: Analysis) -> Comparison:
    kinds = (kind for kind, name in _MEASURES.items() if name.search(analysis.parameter))
    figures = (analysis.estimate, analysis.lower, analysis.upper, analysis.p_value.lstrip("<>=≤≥ "))
    measure = next(kinds, "ratio") if analysis.is_ratio else ""
    return Comparison(analysis, measure, *map(posted_number, figures))
