"""One thing that a record or a count says, as a line that stands alone."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from clinagent.records.harms import AdverseEvent
from clinagent.records.numbers import Number, find_numbers, in_digits
from clinagent.records.results import Analysis, FlowRow, Measure

Kind = Literal[
    "identity",
    "registration",
    "arm",
    "criterion",
    "site",
    "outcome",
    "analysis",
    "baseline",
    "flow",
    "harm total",
    "harm",
    "note",
    "passage",  # a sentence of a paper
    "count",  # what ClinAgent's own code counted or searched for
    "estimate",  # what ClinAgent's own code worked out for an evidence table
    "computed",  # what a model's code printed
    "asked",  # what the asker typed
]


@dataclass(frozen=True, slots=True)
class Value:
    """One group's figure in a row."""

    group: str
    text: str
    """With its group: "Placebo (n=3,132): 610"."""
    number: float | None = None
    out_of: int | None = None
    """The size of its group."""


@dataclass(frozen=True)
class Fact:
    record: str
    """The id of the record that says it. Empty for a count."""
    kind: Kind
    heading: str
    """What it stands under, such as its outcome. Facts that share one are shown together."""
    words: str
    """All that it says, or the name of its row if it has `values`."""
    values: tuple[Value, ...] = ()
    brief: str = field(default="", compare=False)
    """Its words for where room is short, if they are fewer."""
    unit: str = field(default="", compare=False)
    """Of its values, as posted. "people" and "trials" are counts out of their group's size."""
    are_apart: bool = field(default=False, compare=False)
    """Nobody is in two of its groups."""
    is_key: bool = field(default=False, compare=False)
    """Almost any claim about its record may turn on it."""
    origin: Measure | Analysis | FlowRow | AdverseEvent | None = field(default=None, compare=False)
    """The part of a trial's results that it puts into words."""

    def __hash__(self) -> int:
        # Hashing its values too would be most of the time that a check takes.
        return hash((self.record, self.heading, self.words))

    @property
    def can_be_summed(self) -> bool:
        return self.are_apart and self.unit in ("people", "trials")

    @cached_property
    def body(self) -> str:
        cells = " | ".join(value.text for value in self.values)
        return (" | " if self.kind == "identity" else " → ").join(filter(None, [self.words, cells]))

    @property
    def text(self) -> str:
        return f"{self.heading.rstrip('.:')}: {self.body}" if self.heading else self.body

    def lines(self, in_full: bool = True) -> list[str]:
        """As a tool lists it under its heading. A row with no name gives each group a line."""
        if not self.words:
            return [f"- {value.text}" for value in self.values]
        return [f"- {self.body if in_full else self.brief or self.body}"]

    @cached_property
    def numbers(self) -> list[Number]:
        """Every number in it, whether in digits or in words."""
        return find_numbers(self.body if self.kind == "harm" else in_digits(self.text))
