"""What the designer's breakdowns share: the trials, and the way that a table is offered."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from clinagent.analysis import charts
from clinagent.answer import Cell, Coverage, Table
from clinagent.facts import counts
from clinagent.records.trial import Trial
from clinagent.sources.query import TrialQuery
from clinagent.tools.result import ToolResult
from clinagent.tools.tool import Context

MOST_ROWS = 8
MOST_EXAMPLES = 5


@dataclass(frozen=True)
class Scope:
    trials: Sequence[Trial]
    query: TrialQuery
    coverage: Coverage
    wants_chart: bool
    context: Context

    def name(self, by: str) -> str:
        return f"{by}-{self.context.step}"

    def about(self, table: Table) -> str:
        """What a figure of the table is a figure of, for a line that must stand alone."""
        return f"{table.title} ({self.coverage.filters})"

    def say(self, result: ToolResult, line: str) -> ToolResult:
        """In place of a table, when there is nothing to put in one."""
        return result.plus(f"\n{line}", facts=counts.said(f"{line} ({self.coverage.filters})"))

    def offer(
        self,
        result: ToolResult,
        table: Table,
        lines: Sequence[str],
        named: Iterable[Trial] = (),
        caveat: str = "",
    ) -> ToolResult:
        """With the table and lines about it, which the check gets too and which cite `named`."""
        lead = f"\n{table.title}, as [table: {table.name}]. {table.note}".rstrip()
        return result.plus(
            "\n".join([lead, *lines]),
            tables=[table],
            facts=counts.rows(self.about(table), table.note, *lines),
            retrieved=list(dict.fromkeys([*table.sources, *(trial.id for trial in named)])),
            notices=[caveat] if caveat else [],
        )

    def draw(
        self,
        result: ToolResult,
        table: Table,
        bars: Sequence[tuple[str, float]],
        axis: str = "Trials",
    ) -> ToolResult:
        if not self.wants_chart:
            return result
        by, _, step = table.name.rpartition("-")
        name, source = f"{by}-chart-{step}", str(self.coverage)
        chart = charts.bar(name, table.title, bars, axis=axis, source=source, note=table.note)
        return result.plus(f"Drawn as [chart: {name}].", charts=[chart])


def with_all_rows(
    table: Table, title: str, columns: list[str], rows: Iterable[list[Cell]]
) -> Table:
    """The table, with every row behind it for a workbook."""
    behind = Table(name=f"{table.name}-all", title=title, columns=columns, rows=list(rows))
    return table.model_copy(update={"in_full": [table, behind]})


def cited(trials: Iterable[Trial]) -> str:
    return " ".join(f"[{trial.id}]" for trial in trials)
