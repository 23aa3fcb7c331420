"""A table in JATS or HTML as a rectangle of cells, with its head told from its body."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from xml.etree.ElementTree import Element

from clinagent.records.cells import Cell, Cells, gives_sizes, is_subheading
from clinagent.records.heads import MOST_HEADING_ROWS, goes_on_with, heading, heads_in
from clinagent.records.inline import tag_of, text_of
from clinagent.records.rows import Row, rows_of

MOST_COLUMNS = 60
MOST_CELLS = 50_000
# A spanning cell is repeated wherever it reaches, so a small table could fill the memory.
MOST_CHARACTERS = 2_000_000

_INDENTS = "\u00a0\u2002\u2003\u2004\u2005\u2007\u2009\u202f\u3000"
_PADDING = re.compile(r"(?:padding-left|margin-left|text-indent): ?(\d{1,4}(?:\.\d+)?)")


class TableTooLarge(ValueError):
    """With its spans filled in, the table is past any that is printed."""


@dataclass(frozen=True)
class Grid:
    head: tuple[Cells, ...]
    body: tuple[Cells, ...]
    notes: tuple[str, ...] = ()
    """The rows of its foot."""
    caption: str = ""

    @cached_property
    def headings(self) -> tuple[str, ...]:
        """One for each column, with those that span it first: "Week 12, Placebo"."""
        width = len((self.head or self.body or [()])[0])
        return tuple(heading(self.head, [column]) for column in range(width))

    @property
    def size(self) -> int:
        """About the most characters that its rows may come to, with their headings."""
        titles = (cells for cells in self.body if is_subheading(cells) or gives_sizes(cells))
        repeated = [*self.head, *self.later_heads, *titles]
        lengths = sorted(sum(len(cell.text) for cell in set(row)) for row in repeated)
        own = sum(len(cell.text) for row in self.body for cell in set(row))
        return own + len(self.body) * sum(lengths[-MOST_HEADING_ROWS:])

    @cached_property
    def rows(self) -> list[Row]:
        return rows_of(self.head, self.body)

    @cached_property
    def later_heads(self) -> list[Cells]:
        """Rows of the body that head the columns anew, so `headings` do not hold below them."""
        return [self.body[at] for at in sorted(heads_in(self.body))]


def grid_of(table: Element) -> Grid:
    """Read a `table` element. Raises `TableTooLarge`."""
    groups: dict[str, list[list[Cell]]] = {"thead": [], "tbody": [], "tfoot": []}
    loose = [child for child in table if tag_of(child) == "tr"]
    parts = [(tag_of(part), list(part)) for part in table if tag_of(part) in groups]
    for name, rows in [*parts, ("tbody", loose)]:
        # A second head, further down, stays in its place.
        laid = _laid_out(rows, is_head=name == "thead")
        groups["tbody" if name == "thead" and groups["tbody"] else name] += laid
        _refuse_if_large([row for group in groups.values() for row in group])
    width = max(map(len, groups["thead"] + groups["tbody"]), default=0)
    head, body = (
        tuple((*row, *(Cell() for _ in range(width - len(row)))) for row in groups[name])
        for name in ("thead", "tbody")
    )
    if not head:
        count = _heading_rows(body)
        head, body = body[:count], body[count:]
    while goes_on_with(head, body):
        head, body = (*head, body[0]), body[1:]
    notes = (" ".join(cell.text for cell in dict.fromkeys(row)).strip() for row in groups["tfoot"])
    caption = next((text_of(child) for child in table if tag_of(child) == "caption"), "")
    grid = Grid(head, body, tuple(notes), caption)
    if grid.size > MOST_CHARACTERS:
        raise TableTooLarge
    return grid


def _laid_out(rows: list[Element], is_head: bool) -> list[list[Cell]]:
    """The rows that hold any text, with each cell in every place that it covers."""
    places: list[dict[int, Cell]] = [{} for _ in rows]
    filled = 0
    for index, row in enumerate(rows):
        column = 0
        for element in (child for child in row if tag_of(child) in ("td", "th")):
            while column in places[index]:
                column += 1
            if column >= MOST_COLUMNS:
                raise TableTooLarge
            cell = _cell(element, is_head)
            across = range(column, min(column + _span(element, "colspan"), MOST_COLUMNS))
            for covered in places[index : index + _span(element, "rowspan")]:
                covered.update({place: cell for place in across if place not in covered})
                filled += len(across)
            if filled > MOST_CELLS:
                raise TableTooLarge
    return [
        [row.get(column) or Cell() for column in range(max(row) + 1)]
        for row in places
        if any(cell.text for cell in row.values())
    ]


def _refuse_if_large(rows: list[list[Cell]]) -> None:
    cells = len(rows) * max(map(len, rows), default=0)
    if cells > MOST_CELLS or sum(len(cell.text) for row in rows for cell in row) > MOST_CHARACTERS:
        raise TableTooLarge


def _span(element: Element, name: str) -> int:
    written = element.get(name, "").strip()
    return max(int(written[:6]), 1) if written.isdecimal() else 1


def _cell(element: Element, is_head: bool) -> Cell:
    text = text_of(element)
    raw = "".join(element.itertext()).lstrip(" \n\t")
    bold = (
        each
        for each in element.iter()
        if tag_of(each) in ("bold", "b") or "bold" in each.get("styleCode", "").lower()
    )
    start = text_of(next(bold, None))
    padding = _PADDING.search(element.get("style", ""))
    indent = len(raw) - len(raw.lstrip(_INDENTS)) + (round(float(padding[1])) if padding else 0)
    return Cell(
        text,
        is_heading=is_head or tag_of(element) == "th",
        is_bold=bool(start) and text.startswith(start),
        indent=indent if text else 0,
    )


def _heading_rows(rows: Sequence[Cells]) -> int:
    """How many of the first rows are headings, in a table that does not say."""

    def is_heading(index: int) -> bool:
        first, *rest = rows[index]
        filled = [cell for cell in rest if cell.text and cell is not first]
        if not filled:
            return index == 0 and bool(rest)
        if all(cell.is_heading for cell in filled):
            return True
        if all(not any(map(str.isalpha, cell.text)) for cell in filled):
            return index == 0 and not first.text
        if index == 0 or (index == 1 and is_subheading(rows[0])):
            return len(rest) > 1 or not first.text or all(cell.is_bold for cell in filled)
        return not first.text or first is rows[index - 1][0] or all(c.is_bold for c in filled)

    return len(list(takewhile(is_heading, range(min(len(rows) - 1, MOST_HEADING_ROWS)))))
