"""What the judges are given, and what they give back."""

from dataclasses import dataclass
from functools import cached_property

from clinagent.answer import Verdict
from clinagent.check.rules.dates import find_dates
from clinagent.check.rules.figure import Figure, When
from clinagent.check.rules.numbers import find_figures


@dataclass(frozen=True)
class Clause:
    """A sentence, or the part of one that is credited to a record."""

    text: str
    """Without its citations. Offsets in figures and judgements count from here."""
    context: str = ""
    """Words that say what it is about and claim nothing: the rest of its sentence, the line that
    introduces its list, or its table's header. They count only where its own words are silent."""

    @cached_property
    def figures(self) -> list[Figure]:
        return find_figures(self.text)

    @cached_property
    def dates(self) -> list[When]:
        return find_dates(self.text)


@dataclass(frozen=True)
class Judgement:
    """The verdict on one claim: a figure, a date, or words such as "still recruiting"."""

    start: int
    end: int
    verdict: Verdict
    reason: str
    """A plain sentence. For `unsupported`, it gives the record's value and what that belongs to."""
    read: str = ""
    """The other words that it accounts for, such as the "began" of "began in 2020"."""
