"""Which of a file's ids are its list, and which it only mentions."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from clinagent.records.text import count_of, first_few
from clinagent.sources.uploads.cells import Cell, read_cell
from clinagent.sources.uploads.sheet import (
    MAX_IDS,
    MAX_IDS_SEEN,
    NoIds,
    Sheet,
    UploadError,
    column_name,
    heading_rank,
)

Rows = dict[int, dict[int, Cell]]


@dataclass(frozen=True)
class Listed:
    ids: list[str]
    """In the file's order, repeats included."""
    remarks: list[str]
    """Sentences for the reader on what was left out, and on any choice that had to be made."""


@dataclass
class _SheetList:
    """What one sheet gives."""

    number: int
    has_id_column: bool
    ids: list[str] = field(default_factory=list)
    malformed: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def choose(sheets: list[Sheet]) -> Listed:
    seen: set[str] = set()
    readings = [
        _reading(number, sheet, rows)
        for number, sheet in enumerate(sheets, 1)
        if (rows := _rows_with_ids(sheet, seen))
    ]
    used = [reading for reading in readings if reading.has_id_column] or readings
    listed = [nct_id for reading in used for nct_id in reading.ids]
    if len(set(listed)) > MAX_IDS:
        raise UploadError.too_many_ids()
    remarks = [
        f"Sheet {reading.number}: {remark}" if len(sheets) > 1 else remark
        for reading in used
        for remark in reading.remarks
    ]
    if len(used) > 1:
        sizes = (f"{reading.number} ({count_of(len(set(reading.ids)), 'id')})" for reading in used)
        remarks.insert(0, f"Sheets {first_few(sizes)} were read as one list.")
    if malformed := [text for reading in used for text in reading.malformed]:
        remarks.append(f"Left out as malformed (not NCT and eight digits): {first_few(malformed)}.")
    if mentioned := sorted(seen.difference(listed)):
        remarks.append(f"Left out as only mentioned beside the list: {first_few(mentioned)}.")
    if not listed:
        problem = "lists no NCT IDs, which are NCT and eight digits, such as NCT01234567."
        raise NoIds(" ".join([problem, *remarks]))
    return Listed(listed, remarks)


def _rows_with_ids(sheet: Sheet, seen: set[str]) -> Rows:
    rows: Rows = {}
    # A sheet with a row for each site or patient repeats its ids many times.
    read = lru_cache(MAX_IDS_SEEN)(read_cell)
    for row, texts in sorted(sheet.rows.items()):
        for column, text in texts.items():
            if cell := read(text):
                rows.setdefault(row, {})[column] = cell
                seen.update(cell.ids)
        if len(seen) > MAX_IDS_SEEN:
            raise UploadError.too_many_ids()
    return rows


def _reading(number: int, sheet: Sheet, rows: Rows) -> _SheetList:
    headings = _headed_columns(sheet, rows)
    columns = sorted(headings or _bare_columns(rows))
    reading = _SheetList(number, has_id_column=bool(columns))
    taken: dict[int, list[str]] = {}
    for row, cell in _entries(set(columns), headings, sheet, rows):
        # "NCT… (extension of NCT…)" is one entry.
        taken.setdefault(row, []).extend(
            cell.ids[:1] if headings and not cell.is_bare else cell.ids
        )
        reading.malformed += cell.malformed
    reading.ids = [nct_id for found in taken.values() for nct_id in dict.fromkeys(found)]
    remarks, letters = reading.remarks, first_few(map(column_name, columns))
    if not columns:
        remarks.append("There is no column of ids, so every NCT ID in the text was taken.")
    elif len(columns) > 1 and any(len(set(found)) > 1 for found in taken.values()):
        remarks.append(f"Columns {letters} hold ids, and all were taken.")
    if headings and (without := _rows_without_id(headings, sheet, taken)):
        where = f"column {letters}, row{'s' * (len(without) > 1)}"
        remarks.append(f"There is no NCT ID in {where} {first_few(without)}.")
    if hidden := len(taken if sheet.is_hidden else taken.keys() & sheet.hidden_rows):
        remarks.append(f"The list includes {count_of(hidden, 'hidden or filtered-out row')}.")
    if sheet.has_stray_quotes:
        remarks.append("Its quotation marks do not pair up, so check that it was not cut short.")
    return reading


def _headed_columns(sheet: Sheet, rows: Rows) -> dict[int, int]:
    """The columns whose heading best says that they hold the ids, each with its heading's row."""
    last = {column: row for row, cells in rows.items() for column in cells}
    filled = Counter(column for cells in rows.values() for column in cells)
    entries = Counter(at for cells in rows.values() for at, cell in cells.items() if cell.is_entry)
    # "Study" can also head a column of titles, so it needs half as many ids as the fullest column.
    sizes = entries if 2 * max(entries.values(), default=0) >= max(filled.values()) else filled
    most = max(sizes.values())
    likely = {column for column in sizes if 2 * sizes[column] >= most}
    ranked: dict[int, tuple[int, int]] = {}
    listing: Counter[int] = Counter()
    for row, texts in sorted(sheet.rows.items()):
        for column, text in texts.items():
            if cell := rows.get(row, {}).get(column):
                listing[column] += cell.is_bare
            # A title may name one trial. After more than that, the list has begun.
            elif row < last.get(column, 0) and listing[column] < 2:
                rank = heading_rank(text)
                is_credible = rank == 2 or (column in likely and not listing[column])
                if is_credible and rank > ranked.get(column, (0, 0))[0]:
                    ranked[column] = rank, row
    best = max((rank for rank, _ in ranked.values()), default=0)
    return {column: row for column, (rank, row) in ranked.items() if rank == best}


def _bare_columns(rows: Rows) -> list[int]:
    """With no heading to go by: the columns of ids alone, if they account for most rows."""
    filled = Counter(column for cells in rows.values() for column in cells)
    bare = Counter(at for cells in rows.values() for at, cell in cells.items() if cell.is_bare)
    columns = {column for column in bare if 2 * bare[column] > filled[column]}
    covered = sum(not columns.isdisjoint(cells) for cells in rows.values())
    return list(columns) if 2 * covered > len(rows) else []


def _entries(
    columns: set[int], headings: dict[int, int], sheet: Sheet, rows: Rows
) -> Iterator[tuple[int, Cell]]:
    """The cells of the list: those of its columns, less titles and footnotes, or else all."""
    is_wide = 2 * sum(len(sheet.rows[row]) > 1 for row in rows) >= len(rows)
    for row, cells in rows.items():
        is_caption = is_wide and len(sheet.rows[row]) == 1
        for column, cell in cells.items():
            is_inside = column in columns and row > headings.get(column, 0)
            if not columns or (is_inside and (cell.is_entry or not is_caption)):
                yield row, cell


def _rows_without_id(
    headings: dict[int, int], sheet: Sheet, taken: dict[int, list[str]]
) -> list[int]:
    first = min(headings.values())
    header = sheet.rows[first]
    return [
        row
        for row, texts in sorted(sheet.rows.items())
        if row > first and row not in taken and texts != header
    ]
