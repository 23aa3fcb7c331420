"""What model-written code returned, as a table or a chart that is fit for a reader."""

from collections.abc import Collection, Sequence

from clinagent.analysis import charts
from clinagent.analysis.sandbox import Run
from clinagent.answer import Cell, Chart, Table
from clinagent.records import ids
from clinagent.records.text import clip

MOST_ROWS = 25
MOST_COLUMNS = 8
CELL_CHARACTERS = 120
LABEL = "Computed by code that the model wrote."
_YEARS = range(1900, 2101)


def without_foreign_ids(text: str, known: Collection[str]) -> str:
    """Code can make up an id, which a reader would take for a real trial or paper."""
    malformed = ids.find_malformed_nct_ids(text)
    if not malformed and all(id_ in known for id_ in ids.find_ids(text)):
        return text
    rest = ids.without_ids(text)
    for wrong in sorted(malformed, key=len, reverse=True):
        rest = rest.replace(wrong, " ")
    return f"{rest.strip()} (unverified id removed)".strip()


def titled(title: str, known: Collection[str]) -> str:
    return f"{without_foreign_ids(title, known)} (computed)" if title else "Computed"


def table(run: Run, name: str, title: str, known: Collection[str]) -> Table | None:
    if not run.table or not all(run.table) or {len(r) for r in run.table[1]} != {len(run.table[0])}:
        return None
    headings, rows = run.table
    columns = [
        _column([row[at] for row in rows[:MOST_ROWS]], known)
        for at in range(min(len(headings), MOST_COLUMNS))
    ]
    notes = [LABEL]
    if (total := max(run.total_rows, len(rows))) > MOST_ROWS:
        notes.append(f"The first {MOST_ROWS} of {total:,} rows.")
    if len(headings) > MOST_COLUMNS:
        notes.append(f"The first {MOST_COLUMNS} of {len(headings):,} columns.")
    cells = [cell for column in columns for cell in column if isinstance(cell, str)]
    return Table(
        name=name,
        title=title,
        columns=[_text(heading, known) for heading in headings[:MOST_COLUMNS]],
        rows=[list(row) for row in zip(*columns, strict=True)],
        note=" ".join(notes),
        sources=[id_ for id_ in ids.find_nct_ids(" | ".join(cells)) if id_ in known],
        computed=True,
        in_full=[_whole(run, name, title, known)],
    )


def _whole(run: Run, name: str, title: str, known: Collection[str]) -> Table:
    """With every cell as the code gave it."""
    headings, rows = run.table or ([], [])
    cut = f" The first {len(rows):,} of {run.total_rows:,} rows." * (run.total_rows > len(rows))
    return Table(
        name=name,
        title=title,
        columns=[_text(heading, known) for heading in headings],
        rows=[
            [without_foreign_ids(cell, known) if isinstance(cell, str) else cell for cell in row]
            for row in rows
        ],
        note=LABEL + cut,
        computed=True,
    )


def chart(run: Run, kind: str, name: str, title: str, source: str, known: Collection[str]) -> Chart:
    """A bar or a trend. The `ValueError` for any other shape is worded for the model."""
    headings, rows = run.table or ([], [])
    if len(headings) != 2 or not rows or any(len(row) != 2 for row in rows):
        raise ValueError("end with a Series, or a frame of two columns: labels, then numbers")
    if any(isinstance(value, str) for _, value in rows):
        raise ValueError("the second column must hold numbers")
    if run.total_rows > len(rows):
        raise ValueError("there are too many rows")
    pairs = [(label, float(value)) for label, value in rows if value is not None]
    if kind == "trend":
        pairs = [(label, value) for label, value in pairs if label is not None]
    if not pairs:
        raise ValueError("every value is missing")
    empty = len(rows) - len(pairs)
    note = LABEL + f" Rows left out for a missing value: {empty:,}." * bool(empty)
    axis = _text(headings[1], known).replace("_", " ")
    if kind == "bar":
        labels = _column([label for label, _ in pairs], known)
        names = ["Not given" if label is None else str(label) for label in labels]
        bars = [(shown, value) for shown, (_, value) in zip(names, pairs, strict=True)]
        drawn = charts.bar(name, title, bars, axis=axis, source=source, note=note)
        cited = [id_ for id_ in ids.find_nct_ids(drawn.model_dump_json()) if id_ in known]
        return drawn.model_copy(update={"sources": cited})
    years = {str(label).removesuffix(".0"): value for label, value in pairs}
    if len(years) < len(pairs) or not years.keys() <= set(map(str, _YEARS)):
        raise ValueError("a trend needs one row for each year, such as `start_year`")
    points = {int(year): value for year, value in years.items()}
    return charts.trend(name, title, points, axis=axis, source=source, note=note)


def _column(cells: Sequence[Cell], known: Collection[str]) -> list[Cell]:
    # As numbers, years would be shown as 2,024.
    if all(cell is None or cell in _YEARS for cell in cells):
        return [None if cell is None else str(int(cell)) for cell in cells]
    return [_cell(cell, known) for cell in cells]


def _cell(cell: Cell, known: Collection[str]) -> Cell:
    if isinstance(cell, float):
        return float(f"{cell:.6g}") if abs(cell) < 1000 else round(cell, 2)
    return _text(cell, known) if isinstance(cell, str) else cell


def _text(text: str, known: Collection[str]) -> str:
    # Cut first, since a cut can turn a longer run of digits into an id.
    return without_foreign_ids(clip(text, CELL_CHARACTERS), known)
