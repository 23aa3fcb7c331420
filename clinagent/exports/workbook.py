"""Tables as an XLSX file. Each starts at A1 of its own sheet, so that R and pandas can read it."""

import io
import re
from collections.abc import Sequence
from math import ceil

from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from clinagent import markup
from clinagent.answer import Cell, Table
from clinagent.exports.spreadsheet import LONGEST_CELL
from clinagent.records.text import clip

ABOUT = "About"
LONGEST_NAME = 31
COLUMNS_ON_A_PAGE = 12
NARROWEST, WIDEST = 9, 60
LINE_POINTS, TALLEST = 15, 409


def write(tables: Sequence[Table], about: Sequence[tuple[str, str]]) -> bytes:
    out = io.BytesIO()
    names = _sheet_names(tables)
    described = [
        [f"Sheet: {name}", f"{table.title}. {table.note}" if table.note else table.title]
        for name, table in zip(names, tables, strict=True)
    ]
    with Workbook(out, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        body = book.add_format({"text_wrap": True, "valign": "top"})
        head = book.add_format({"text_wrap": True, "bold": True, "bg_color": "#E8EDF2"})
        for name, table, (_, remark) in zip(names, tables, described, strict=True):
            sheet = book.add_worksheet(name)
            _fill(sheet, [table.headings, *table.rows], head, body)
            sheet.autofilter(0, 0, len(table.rows), len(table.headings) - 1)
            sheet.write_comment(0, 0, _text(remark), {"x_scale": 3, "y_scale": 2})
        _fill(book.add_worksheet(ABOUT), [["ClinAgent", ""], *about, *described], head, body)
    return out.getvalue()


def _fill(sheet: Worksheet, rows: Sequence[Sequence[Cell]], head: Format, body: Format) -> None:
    for at, row in enumerate(rows):
        for column, cell in enumerate(row):
            # Typed writes, since the general one turns text into formulas and links.
            if isinstance(cell, str):
                sheet.write_string(at, column, _text(cell), body if at else head)
            elif cell is not None:
                sheet.write_number(at, column, cell, body)
    widths = []
    for column, (heading, *cells) in enumerate(zip(*rows, strict=False)):
        pieces = [*str(heading).split(), *(str(cell)[:WIDEST] for cell in cells if cell)]
        width = max([NARROWEST, len(str(heading)) // 2, *map(len, pieces)])
        widths.append(min(width, WIDEST))
        sheet.set_column(column, column, widths[-1] + 3)
    # LibreOffice does not fit a row to its wrapped text on a sheet that has a comment.
    for at, row in enumerate(rows):
        lines = max(ceil(len(str(cell)) / width) for cell, width in zip(row, widths, strict=False))
        if lines > 1:
            sheet.set_row(at, min(LINE_POINTS * lines, TALLEST))
    sheet.freeze_panes(1, 1)
    sheet.repeat_rows(0)
    sheet.repeat_columns(0)
    sheet.set_landscape()
    if len(rows[0]) <= COLUMNS_ON_A_PAGE:
        sheet.fit_to_pages(1, 0)


def _text(text: str) -> str:
    shown = markup.for_xml(text if len(text) <= LONGEST_CELL else clip(text, LONGEST_CELL))
    # XlsxWriter takes "<r>…</r>" for rich text of its own, and writes it unescaped.
    return f"{shown} " if shown.endswith("</r>") else shown


def _sheet_names(tables: Sequence[Table]) -> list[str]:
    """Their titles, as far as Excel allows, each different from the others in any case."""
    # Excel keeps "History" for itself.
    taken, names = {ABOUT.lower(), "history"}, []
    for number, table in enumerate(tables, 1):
        words = " ".join(re.sub(r"[^\w(),.%+-]", " ", table.title).split())
        name = clip(words, LONGEST_NAME - 1) if words[LONGEST_NAME:] else words
        if not name or name.lower() in taken:
            name = f"{number} {words}"[:LONGEST_NAME].strip()
        taken.add(name.lower())
        names.append(name)
    return names
