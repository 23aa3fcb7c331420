"""Tables of one trial's record, short enough to read in a message."""

from collections.abc import Sequence

from clinagent.answer import Cell, Table
from clinagent.records.trial import Trial

MAX_ROWS = 15


def trial_table(
    trial: Trial,
    name: str,
    title: str,
    columns: Sequence[str],
    rows: Sequence[Sequence[Cell]],
    note: str = "",
    total: int = 0,
) -> Table:
    """`total` is how many rows there are, if only the first are given."""
    total = total or len(rows)
    cut = f"First {MAX_ROWS} of {total:,} rows. " if total > MAX_ROWS else ""
    return Table(
        name=f"{trial.id}-{name}",
        title=f"{trial.acronym or trial.id}: {title}",
        columns=list(columns),
        rows=[list(row) for row in rows[:MAX_ROWS]],
        note=f"{cut}{note}".strip(),
        sources=[trial.id],
    )
