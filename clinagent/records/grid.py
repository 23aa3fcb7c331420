"""A table in JATS or HTML as a rectangle, and its rows as lines that stand alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile
from xml.etree.ElementTree import Element

from clinagent.records.inline import tag_of, text_of

MOST_COLUMNS = 60
MOST_CELLS = 50_000
# A spanning cell is repeated wherever it reaches, so a small table could fill the memory.
MOST_CHARACTERS = 2_000_000

_MOST_HEADING_ROWS = 4
_DEEPEST = 4
_INDENTS = "\u00a0\u2002\u2003\u2004\u2005\u2007\u2009\u202f\u3000"
_PADDING = re.compile(r"(?:padding-left|margin-left|text-indent): ?(\d{1,4}(?:\.\d+)?)")


class TableTooLarge(ValueError):
    """With its spans filled in, the table is past any that is printed."""


@dataclass(frozen=True, slots=True, eq=False)
class Cell:
    """A spanning cell is the same object in every place that it covers."""

    text: str = ""
    is_heading: bool = False
    is_bold: bool = False
    indent: int = 0


Cells = tuple[Cell, ...]


@dataclass(frozen=True, slots=True)
class Row:
    under: tuple[str, ...]
    """The subheadings above it in the first column, the outermost first."""
    cells: tuple[str, ...]
    """One for each column."""
    values: tuple[tuple[str, str], ...]
    """Each cell past the first that has text, after its heading. A spanning cell comes once."""

    @property
    def label(self) -> str:
        return " > ".join(filter(None, (*self.under, self.cells[0])))

    def __str__(self) -> str:
        """Such as "Age > Mean (SD) | Drug (N = 139): 58.6 (5.07) | Placebo (N = 141): 57.6"."""
        values = (f"{heading}: {text}" if heading else text for heading, text in self.values)
        return " | ".join(filter(None, (self.label, *values)))


@dataclass(frozen=True, slots=True)
class Grid:
    head: tuple[Cells, ...]
    body: tuple[Cells, ...]
    notes: tuple[str, ...] = ()
    """The rows of its foot."""
    caption: str = ""

    @property
    def headings(self) -> tuple[str, ...]:
        """One for each column, with those that span it first: "Week 12, Placebo"."""
        width = len((self.head or self.body or [()])[0])
        return tuple(_heading(self.head, [column]) for column in range(width))

    @property
    def size(self) -> int:
        """About the most characters that its rows may come to, with their headings."""
        repeated = [*self.head, *(r for r in self.body if _is_subheading(r) or r[-1].is_heading)]
        lengths = sorted(sum(len(cell.text) for cell in set(row)) for row in repeated)
        own = sum(len(cell.text) for row in self.body for cell in set(row))
        return own + len(self.body) * sum(lengths[-_MOST_HEADING_ROWS:])

    @property
    def rows(self) -> list[Row]:
        """The body. A subheading is not a row, but is named by each row under it."""
        rows, head = [], self.head
        outline = _Outline()
        for index, cells in enumerate(self.body):
            following = self.body[index + 1 : index + 3]
            if _is_subheading(cells) and outline.opens(cells[0], following):
                continue
            if _is_a_new_head(cells) and following:
                head, outline = (cells,), _Outline(cells[0])
                continue
            texts = tuple(cell.text for cell in cells)
            rows.append(Row(outline.above(cells[0]), texts, tuple(_values(cells, head))))
        return rows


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
        if index == 0 or (index == 1 and _is_subheading(rows[0])):
            return len(rest) > 1 or not first.text or all(cell.is_bold for cell in filled)
        return not first.text or first is rows[index - 1][0] or all(c.is_bold for c in filled)

    return len(list(takewhile(is_heading, range(min(len(rows) - 1, _MOST_HEADING_ROWS)))))


def _heading(head: Sequence[Cells], columns: Sequence[int]) -> str:
    """What the columns are headed: level by level, and "A / B" where they differ."""
    levels = (
        " / ".join(dict.fromkeys(filter(None, (row[column].text for column in columns))))
        for row in head
    )
    return ", ".join(dict.fromkeys(filter(None, levels)))


def _values(cells: Cells, head: Sequence[Cells]) -> Iterator[tuple[str, str]]:
    for cell, columns in groupby(range(len(cells)), key=cells.__getitem__):
        if cell.text and cell is not cells[0]:
            yield _heading(head, list(columns)), cell.text


def _is_subheading(cells: Cells) -> bool:
    return len(cells) > 1 and all(cell is cells[0] or not cell.text for cell in cells)


def _is_a_new_head(cells: Cells) -> bool:
    """A named row of figures may be set in heading cells only to stand out."""
    first, *rest = cells
    has_names = not first.text or any(c.isalpha() for cell in rest for c in cell.text)
    return bool(rest) and has_names and all(cell.is_heading for cell in cells)


@dataclass
class _Level:
    cell: Cell
    is_subheading: bool
    has_bold_rows: bool = False
    """Its first row is bold, so a bold row is not its equal."""
    rows_indent: int = 0
    """That of the first row indented under it."""


class _Outline:
    """The first column's subheadings and indents, as the rows go by."""

    def __init__(self, title: Cell | None = None) -> None:
        self._title = (title.text,) if title and title.text else ()
        self._levels: list[_Level] = []
        self._just_opened = 0

    def opens(self, cell: Cell, following: Sequence[Cells]) -> bool:
        """Take a subheading, unless no row comes under it."""
        if all(map(_is_subheading, following)) or (
            self._just_opened and _is_subheading(following[0])
        ):
            return False
        if not self._just_opened:
            self._close(cell, is_outer=_is_subheading(following[0]))
        self._levels.append(_Level(cell, is_subheading=True))
        self._just_opened += 1
        return True

    def above(self, cell: Cell) -> tuple[str, ...]:
        levels = self._levels
        for level in levels[len(levels) - self._just_opened :]:
            level.has_bold_rows = cell.is_bold
        self._just_opened = 0
        while cell.text and levels and self._ends(levels[-1], cell):
            levels.pop()
        under = tuple(level.cell.text for level in levels[-_DEEPEST:])
        if cell.text:
            if levels and cell.indent > levels[-1].cell.indent:
                levels[-1].rows_indent = levels[-1].rows_indent or cell.indent
            levels.append(_Level(cell, is_subheading=False))
        return self._title + under

    def _close(self, cell: Cell, is_outer: bool) -> None:
        """A lone subheading takes the place of the last at its depth; a pair, of them all."""
        levels = self._levels
        while levels and levels[-1].cell.indent >= cell.indent:
            closed = levels.pop()
            if closed.is_subheading and closed.cell.indent == cell.indent and not is_outer:
                return

    @staticmethod
    def _ends(level: _Level, cell: Cell) -> bool:
        if cell.indent < level.rows_indent:
            return True
        if cell.indent != level.cell.indent:
            return cell.indent < level.cell.indent
        is_its_equal = cell.is_bold and level.cell.is_bold and not level.has_bold_rows
        return not level.is_subheading or is_its_equal
