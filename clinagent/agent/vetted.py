"""A draft that is fit to post, and what was taken out of it."""

from dataclasses import dataclass, field
from difflib import SequenceMatcher

from clinagent.answer import Draft, Finding, Tally
from clinagent.check.checker import Report

SAME_SENTENCE = 0.8


@dataclass(frozen=True)
class Vetted:
    draft: Draft
    removed: list[Finding] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)
    findings: list[Finding] = field(default_factory=list)
    report: Report | None = None

    def repaired(self, at_first: list[Finding]) -> list[Finding]:
        """The first draft's failures, less those that came back much the same and failed again."""
        return [
            first
            for first in at_first
            if not any(
                SequenceMatcher(None, first.sentence, last.sentence).ratio() >= SAME_SENTENCE
                for last in self.removed
            )
        ]
