"""A figure as a sentence writes it, and the values that it is a fair way of writing."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from clinagent.facts.derivations import BOUND, NEAR

Role = Literal[
    "value",  # anything else: a count, a mean, a percentage, a dose
    "ratio",  # a hazard, odds or risk ratio
    "level",  # the 95 of "95% CI"
    "lower",
    "upper",
    "p",
    "denominator",  # the 2,833 of "504 of 2,833"
    "time point",  # the 12 of "at week 12" or "12-month"
    "age",
]
Hedge = Literal["", "about", "nearly", "just over", "more than", "less than"]


@dataclass(frozen=True)
class Figure:
    text: str
    start: int
    end: int
    value: float
    """Negative only if a minus sign was written: "fell by 3" is 3."""
    step: float
    """The precision it was written to: 0.01 for 0.79, 1 for 300."""
    role: Role = "value"
    unit: str = ""
    """In one spelling: "%", "percentage points", "mg", "month", "per 100 patient-years"."""
    hedge: Hedge = ""
    measure: str = ""
    """For a ratio: "hazard", "odds", "risk", "rate" or "" when it is just a ratio."""
    of: "Figure | None" = None
    """The estimate that a limit belongs to, or the count that a denominator does."""

    def equals(self, value: float) -> bool:
        """Whether the value rounds to the figure, or lies where its hedge says."""
        gap, size = value - self.value, abs(self.value)
        rounds = abs(gap) <= self.step / 2 + 1e-9
        if self.role == "p" and self.is_bounded:
            return gap <= 0 if self.hedge == "less than" else gap >= 0
        # Of "about 6,000", only the 6 is meant; "about 5,988" allows no more than rounding.
        slack = max(self.step / 2, min(self._round_step / 2, size * NEAR)) + 1e-9
        match self.hedge:
            case "about":
                return abs(gap) <= slack
            case "nearly":
                return -max(slack, size * NEAR) <= gap <= 0
            case "just over":
                return 0 <= gap <= max(slack, size * NEAR)
            case "more than":
                return 0 <= gap <= max(self.step, size * BOUND)
            case "less than":
                return -max(self.step, size * BOUND) <= gap <= 0
        return rounds

    @property
    def is_bounded(self) -> bool:
        return self.hedge in ("more than", "less than")

    def has_size(self, value: float) -> bool:
        """The same, where words may carry the sign: "fell by 8.69" for -8.69."""
        return self.equals(value) or (self.value > 0 > value and self.equals(-value))

    @property
    def _round_step(self) -> float:
        digits = f"{self.value:.0f}"
        zeros = len(digits) - len(digits.rstrip("0")) if self.step >= 1 and self.value else 0
        return max(self.step, 10.0**zeros if zeros else 0)


@dataclass(frozen=True)
class When:
    """A date as written, which covers a span of days: "2020", "Q4 2027", "9 August 2024"."""

    text: str
    start: int
    end: int
    first: date
    last: date
