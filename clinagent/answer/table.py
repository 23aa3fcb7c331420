"""A table that goes with an answer."""

import re

from pydantic import Field

from clinagent import markup
from clinagent.answer.data import Data

Cell = str | int | float | None

NO_VALUE = "–"
_ID = re.compile(r"NCT\d{8}|PMID \d+")


class Table(Data):
    """Rows that code built from records. Every text in it is plain, not Markdown.

    Internal: `computed`, `text_rows`, `numeric_columns` and `markdown`.
    """

    name: str
    title: str
    columns: list[str]
    rows: list[list[Cell]]
    note: str = ""
    sources: list[str] = Field(default_factory=list)
    """Ids of the records that it shows."""
    computed: bool = False
    """Made by code that the model wrote."""

    @property
    def text_rows(self) -> list[list[str]]:
        return [[_cell_text(cell) for cell in row] for row in self.rows]

    @property
    def numeric_columns(self) -> list[bool]:
        return [
            not any(isinstance(row[index], str) for row in self.rows)
            for index in range(len(self.columns))
        ]

    @property
    def markdown(self) -> str:
        """The table, with a cell that is an id written as a citation."""
        header = [markup.escape(column) for column in self.columns]
        rows = [
            [f"[{cell}]" if _ID.fullmatch(cell) else markup.escape(cell) for cell in row]
            for row in self.text_rows
        ]
        body = markup.table(header, rows, self.numeric_columns)
        return markup.paragraphs(f"**{markup.escape(self.title)}**", body, markup.escape(self.note))


def _cell_text(cell: Cell) -> str:
    if cell is None or isinstance(cell, str):
        return (cell or "").strip() or NO_VALUE
    return f"{cell:,}" if isinstance(cell, int) else f"{cell:,.10g}"
