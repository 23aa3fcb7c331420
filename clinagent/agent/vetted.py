"""A draft that is fit to post, and what was taken out of it."""

from dataclasses import dataclass, field
from difflib import get_close_matches

from clinagent.agent.prompt import MOST_FAULTS
from clinagent.answer import Draft, Finding, Tally
from clinagent.check.checker import Report

SAME_SENTENCE = 0.8
# Comparing takes the square of this many characters.
COMPARED = 400


@dataclass(frozen=True)
class Vetted:
    draft: Draft
    removed: list[Finding] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)
    findings: list[Finding] = field(default_factory=list)
    report: Report | None = None

    def repaired(self, at_first: list[Finding]) -> list[Finding]:
        """The first draft's failures, less those that came back much the same and failed again."""
        again = [last.sentence[:COMPARED] for last in self.removed]
        exactly = set(again)
        return [
            first
            for first in at_first
            if (opening := first.sentence[:COMPARED]) not in exactly
            and not get_close_matches(opening, again[:MOST_FAULTS], 1, SAME_SENTENCE)
        ]
