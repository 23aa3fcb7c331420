"""One trial's effect and its variance. A ratio is held as its logarithm."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, log, sqrt
from statistics import NormalDist
from typing import Literal, Self

Metric = Literal["HR", "RR", "OR", "RD", "MD", "rate ratio", "recurrent-event HR"]

NAMES: dict[Metric, str] = {
    "HR": "hazard ratio",
    "RR": "risk ratio",
    "MD": "mean difference",
    "OR": "odds ratio",
    "RD": "risk difference",
    "rate ratio": "rate ratio",
    "recurrent-event HR": "hazard ratio of recurrent events",
}
"""In the order in which they are preferred."""
OF_COUNTS: tuple[Metric, ...] = ("RR", "OR", "RD")


def is_ratio(metric: Metric) -> bool:
    return metric not in ("RD", "MD")


def z_of(level: float) -> float:
    """For a two-sided interval of this many per cent."""
    return NormalDist().inv_cdf(0.5 + level / 200)


Z = z_of(95)


@dataclass(frozen=True)
class Interval:
    estimate: float
    lower: float
    upper: float

    @classmethod
    def around(cls, estimate: float, reach: float) -> Self:
        return cls(estimate, estimate - reach, estimate + reach)

    @property
    def spans_zero(self) -> bool:
        return self.lower <= 0 <= self.upper

    def as_read(self, metric: Metric) -> "Interval":
        """A ratio out of its logarithm, and a risk difference in percentage points."""
        values = self.estimate, self.lower, self.upper
        if is_ratio(metric):
            return Interval(*map(exp, values))
        return Interval(*(100 * value for value in values)) if metric == "RD" else self


@dataclass(frozen=True)
class Effect:
    estimate: float
    variance: float

    @classmethod
    def within(cls, estimate: float, lower: float, upper: float, level: float) -> Self:
        return cls(estimate, ((upper - lower) / (2 * z_of(level))) ** 2)

    @property
    def error(self) -> float:
        return sqrt(self.variance)

    @property
    def interval(self) -> Interval:
        return Interval.around(self.estimate, Z * self.error)


@dataclass(frozen=True)
class Counts:
    """People with an event, of people at risk."""

    events_treated: int
    n_treated: int
    events_control: int
    n_control: int

    @property
    def cells(self) -> tuple[int, int, int, int]:
        """With and without the event among the treated, and then among the controls."""
        a, c = self.events_treated, self.events_control
        return a, self.n_treated - a, c, self.n_control - c

    def effect(self, metric: Metric) -> Effect | None:
        """None for a ratio where nobody, or everybody, had the event."""
        a, b, c, d = self.cells
        if is_ratio(metric) and not (a + c and b + d):
            return None
        half = 0.5 * (0 in self.cells)
        corrected = _of_cells(metric, a + half, b + half, c + half, d + half)
        # A difference needs no correction, which could turn it round where arms differ in size.
        return (
            Effect(a / (a + b) - c / (c + d), corrected.variance) if metric == "RD" else corrected
        )


def _of_cells(metric: Metric, a: float, b: float, c: float, d: float) -> Effect:
    treated, control = a + b, c + d
    if metric == "OR":
        return Effect(log(a * d / (b * c)), 1 / a + 1 / b + 1 / c + 1 / d)
    if metric == "RR":
        return Effect(log(a * control / (c * treated)), 1 / a - 1 / treated + 1 / c - 1 / control)
    return Effect(a / treated - c / control, a * b / treated**3 + c * d / control**3)


@dataclass(frozen=True)
class Mean:
    n: int
    mean: float
    sd: float

    @classmethod
    def merged(cls, arms: Sequence["Mean"]) -> Self:
        """As if they were one arm (Cochrane Handbook, table 6.5.a)."""
        n = sum(arm.n for arm in arms)
        mean = sum(arm.n * arm.mean for arm in arms) / n
        squares = sum((arm.n - 1) * arm.sd**2 + arm.n * (arm.mean - mean) ** 2 for arm in arms)
        return cls(n, mean, sqrt(squares / (n - 1)))

    def less(self, control: "Mean") -> Effect:
        return Effect(self.mean - control.mean, self.sd**2 / self.n + control.sd**2 / control.n)
