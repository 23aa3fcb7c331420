"""What a benchmark yields: a measurement with the target that it is held to, or a whole table."""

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

    @property
    def measured(self) -> str:
        digits = f"{self.value:,.0f}" if abs(self.value) >= 100 else f"{round(self.value, 2):.3g}"
        return f"{digits} {self.unit}".rstrip()

    @property
    def target(self) -> str:
        if self.at_most is None:
            return ""
        return f"≤{self.at_most:,g}: {'**missed**' if self.is_missed else 'met'}"

    def __str__(self) -> str:
        return f"{self.what:<48}{self.measured:>14}  {self.target}".rstrip()


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[list[str]]
    note: str = ""

    def __str__(self) -> str:
        """As Markdown, with all but the first column set to the right."""
        rule = ["---", *["---:"] * (len(self.columns) - 1)]
        lines = (f"| {' | '.join(cells)} |" for cells in [self.columns, rule, *self.rows])
        return "\n".join([*lines, "", self.note]).rstrip()
