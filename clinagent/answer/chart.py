"""A chart that goes with an answer, as data."""

from datetime import date
from typing import Literal

from pydantic import Field

from clinagent.answer.data import Data


class Bars(Data):
    kind: Literal["bar"] = "bar"
    axis: str
    buckets: list[tuple[str, float]]


class Trend(Data):
    kind: Literal["trend"] = "trend"
    axis: str
    points: list[tuple[int, float]]
    current_year: int


class Milestone(Data):
    name: str
    day: date
    basis: str
    """ "actual", "estimated" or ""."""


class Span(Data):
    """One trial on a timeline."""

    heading: str
    details: list[str]
    milestones: list[Milestone]


class Timeline(Data):
    kind: Literal["timeline"] = "timeline"
    rows: list[Span]
    today: date


class Ratio(Data):
    """One posted analysis on a forest plot. A limit that is None is not drawn."""

    trial: str
    outcome: str
    details: list[str]
    figures: str
    caution: str
    estimate: float
    lower: float | None
    upper: float | None


class Forest(Data):
    kind: Literal["forest"] = "forest"
    rows: list[Ratio]


class Estimate(Data):
    """A row of an evidence table, or what was pooled from them."""

    label: str
    details: list[str] = Field(default_factory=list)
    figures: str
    interval: tuple[float, float, float] | None
    """The estimate and its limits, if there is one."""
    weight: float | None = None
    weight_text: str = ""


class Estimates(Data):
    kind: Literal["estimates"] = "estimates"
    axis: str
    is_ratio: bool
    rows: list[Estimate]
    pooled: list[Estimate]
    prediction: tuple[float, float, float] | None = None


class Chart(Data):
    """All that a picture shows, as data that code took from records. It is drawn on demand.

    Internal: `plot`, `note`, `credit` and `sources`.
    """

    name: str
    title: str
    alt_text: str
    """The main figures, and what was left out."""
    plot: Bars | Trend | Timeline | Forest | Estimates = Field(discriminator="kind")
    note: str = ""
    credit: str = ""
    """Where the data is from, and its date."""
    sources: list[str] = Field(default_factory=list)
    """Ids of the records that it shows."""
