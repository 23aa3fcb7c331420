"""Tables of one trial's record, short enough to read in a message."""

from collections.abc import Callable, Sequence
from functools import partial

from clinagent.answer import Cell, Table
from clinagent.facts.figures import group_text, unit_text, value_text
from clinagent.records.results import Measure
from clinagent.records.trial import Trial
from clinagent.tools.sections import figures

MAX_ROWS = 15
WIDEST_TABLE = 4


def trial_table(
    trial: Trial,
    name: str,
    title: str,
    columns: Sequence[str],
    rows: Sequence[Sequence[Cell]],
    note: str = "",
    total: int = 0,
    in_full: Callable[[Table], list[Table]] | None = None,
) -> Table:
    """`total` is how many rows there are, if only the first are given.

    `in_full` makes a workbook's tables from it, where the rows alone will not do.
    """
    table = Table(
        name=f"{trial.id}-{name}",
        title=f"{trial.acronym or trial.id}: {title}",
        columns=list(columns),
        rows=[list(row) for row in rows[:MAX_ROWS]],
        note=note,
        sources=[trial.id],
    )
    whole = (
        in_full(table) if in_full else [table.model_copy(update={"rows": list(map(list, rows))})]
    )
    total = total or len(rows)
    cut = f"First {MAX_ROWS} of {total:,} rows. " if total > MAX_ROWS else ""
    return table.model_copy(update={"note": f"{cut}{note}".strip(), "in_full": whole})


def measure_table(trial: Trial, measure: Measure, name: str) -> Table | None:
    values = measure.measurements
    if not values:
        return None
    unit = unit_text(measure) or "Value"
    analysed = (
        "Analysed"
        if measure.analysed_unit == "participants"
        else f"Analysed ({measure.analysed_unit})"
    )
    groups = {value.group: value.analysed for value in values}
    note = measure.time_frame and f"Time frame: {measure.time_frame.rstrip('.')}."
    rows: list[list[Cell]]
    if not any(value.row for value in values):
        columns = ["Arm", analysed, unit]
        rows = [[value.group, value.analysed, value_text(value, measure)] for value in values]
    elif len(groups) <= WIDEST_TABLE and _is_a_grid(measure, groups):
        columns = [unit, *(group_text(title, count) for title, count in groups.items())]
        cells = {(value.row, value.group): value_text(value, measure) for value in values}
        names = dict.fromkeys(value.row for value in values)
        rows = [[row, *(cells.get((row, group)) for group in groups)] for row in names]
    else:
        columns = ["Measure", "Arm", analysed, unit]
        rows = [[m.row, m.group, m.analysed, value_text(m, measure)] for m in values]
    in_full = partial(figures.of_measure, measure=measure)
    return trial_table(trial, name, measure.title, columns, rows, note, in_full=in_full)


def _is_a_grid(measure: Measure, analysed: dict[str, int | None]) -> bool:
    """Whether each group has one denominator, and one value at most in each row."""
    values = measure.measurements
    return (
        measure.analysed_unit == "participants"
        and all(value.analysed == analysed[value.group] for value in values)
        and len({(value.row, value.group) for value in values}) == len(values)
    )
