"""A table that goes with an answer."""

import re
from typing import get_args

from pydantic import Field

from clinagent import markup
from clinagent.answer.data import Data
from clinagent.records import vocabulary
from clinagent.records.kinds import ID

Cell = str | int | float | None

NO_VALUE = "–"
_SEPARATOR = re.compile("/|; ")
_CODES = {
    *get_args(vocabulary.Status),
    *get_args(vocabulary.Phase),
    *get_args(vocabulary.StudyType),
    *get_args(vocabulary.SponsorClass),
    *get_args(vocabulary.Sex),
    *get_args(vocabulary.Design),
    "NOT_GIVEN",
}


class Table(Data):
    """Rows that code built from records. Every text in it is plain, not Markdown.

    Internal: `computed`, `after_paragraphs`, `in_full`, `headings`, `text_rows`,
    `numeric_columns` and `markdown`.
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
    after_paragraphs: int | None = None
    """How many paragraphs of the prose come before it, unless they all do."""
    in_full: list["Table"] = Field(default_factory=list)
    """What a workbook holds in its place, if that is more rows, columns or tables."""

    @property
    def headings(self) -> list[str]:
        return [_heading(column) for column in self.columns] if self.computed else self.columns

    @property
    def text_rows(self) -> list[list[str]]:
        rows = [[_cell_text(cell) for cell in row] for row in self.rows]
        if not self.computed:
            return rows
        # A column of codes has nothing else in it, so a trial called PARALLEL keeps its name.
        is_coded = [all(map(_is_coded, column)) for column in zip(*rows, strict=True)]
        return [[_decoded(c) if is_coded[n] else c for n, c in enumerate(row)] for row in rows]

    @property
    def numeric_columns(self) -> list[bool]:
        return [
            not any(isinstance(row[index], str) for row in self.rows)
            for index in range(len(self.columns))
        ]

    @property
    def markdown(self) -> str:
        """The table, with a cell that is an id written as a citation."""
        header = [markup.escape(column) for column in self.headings]
        rows = [
            [f"[{cell}]" if ID.fullmatch(cell) else markup.escape(cell) for cell in row]
            for row in self.text_rows
        ]
        body = markup.table(header, rows, self.numeric_columns)
        note = "  \n".join(map(markup.escape, self.note.splitlines()))
        return markup.paragraphs(f"**{markup.escape(self.title)}**", body, note)


def _heading(column: str) -> str:
    """A data frame's name for a column, in words."""
    if _is_coded(column):
        return _decoded(column)
    words = column.replace("nct_id", "trial").replace("_", " ")
    # Not "eGFR".
    return words[:1].upper() + words[1:] if words.partition(" ")[0].islower() else words


def _is_coded(text: str) -> bool:
    return text == NO_VALUE or _CODES.issuperset(_SEPARATOR.split(text))


def _decoded(text: str) -> str:
    return "/".join(map(vocabulary.label, _SEPARATOR.split(text))).replace("/Phase ", "/")


def _cell_text(cell: Cell) -> str:
    if cell is None or isinstance(cell, str):
        return (cell or "").strip() or NO_VALUE
    return f"{cell:,}" if isinstance(cell, int) else f"{cell:,.10g}"
