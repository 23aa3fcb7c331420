"""What a tool hands back."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from clinagent.answer import Chart, Coverage, Table
from clinagent.facts import Fact
from clinagent.sources.query import ResultSet

MAX_CHARACTERS = 12_000


@dataclass(frozen=True)
class Standing:
    """Has a result's tables and charts attached unasked, until a later one covers the same."""

    about: frozenset[str]
    covers: frozenset[str]


@dataclass(frozen=True)
class ToolResult:
    text: str
    """For the model: compact, and at most `MAX_CHARACTERS` long."""
    summary: str
    """For the trace: one line."""
    ok: bool = True
    """False when the call was wrong or the tool failed. Finding nothing is not a failure."""
    retrieved: list[str] = field(default_factory=list)
    """Ids of the records shown, in order. Only these may be cited."""
    tables: list[Table] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    coverage: list[Coverage] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    """What the answer must say, unless the note of a table or chart that it shows does."""
    result_set: ResultSet | None = None
    """The trials that later analysis will see."""
    analysed: ResultSet | None = None
    """The trials that an analysis ran over, which need not be the latest."""
    facts: list[Fact] = field(default_factory=list)
    """The lines that `text` shows, of records and of what the tool counted."""
    read_from: dict[str, str] = field(default_factory=dict)
    """For each paper shown, by each of its ids: "abstract only", or its full text's licence."""
    pages_before: int = 0
    """How many pages another list took up before the one shown began."""
    computed: str = ""
    """What model-written code printed or returned."""
    standing: Standing | None = None

    @property
    def names(self) -> list[str]:
        """Of its tables and charts."""
        return [table.name for table in self.tables] + [chart.name for chart in self.charts]

    def plus(self, text: str, **more: list[Any]) -> Self:
        """With another line of text, and whatever is new to each list that is named."""
        longer: dict[str, Any] = {}
        for name, items in more.items():
            held = getattr(self, name)
            longer[name] = held + [item for item in items if item not in held]
        return replace(self, text=f"{self.text}\n{text}", **longer)


def failure(problem: str, next_step: str, coverage: Coverage | None = None) -> ToolResult:
    return ToolResult(
        f"Error: {problem} {next_step}", problem, ok=False, coverage=[coverage] if coverage else []
    )
