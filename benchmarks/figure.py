"""A measurement, and the target that it is held to."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    unit: str
    at_most: float | None = None

    @property
    def is_missed(self) -> bool:
        return self.at_most is not None and self.value > self.at_most

    def __str__(self) -> str:
        measured = f"{self.what:<44}{self.value:>10,.1f} {self.unit:<6}"
        if self.at_most is None:
            return measured.rstrip()
        verdict = "MISSED" if self.is_missed else "met"
        return f"{measured}target: at most {self.at_most:,g} {self.unit}, {verdict}"
