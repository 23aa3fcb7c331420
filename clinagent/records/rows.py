"""A table's rows as lines that stand alone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from clinagent.records.cells import Cell, Cells, entries, gives_sizes, is_a_size, is_subheading
from clinagent.records.heads import MOST_HEADING_ROWS, heading, heads_in, reheaded, without_sizes
from clinagent.records.text import clip

_DEEPEST = 4
_LONGEST_NEIGHBOUR = 80


@dataclass(frozen=True, slots=True)
class Row:
    under: tuple[str, ...]
    """The subheadings above it in the first column, the outermost first."""
    cells: tuple[str, ...]
    """One for each column."""
    values: tuple[tuple[str, str], ...]
    """Each cell past the first that has text, after its heading. A spanning cell comes once."""
    after: str = ""
    """If another row has the same label, the nearest above it whose label is its own."""

    @property
    def label(self) -> str:
        return " > ".join(filter(None, (*self.under, self.cells[0])))

    @property
    def name(self) -> str:
        """Its label, told from any other row's."""
        return f"{self.label} (after “{self.after}”)" if self.after else self.label

    def __str__(self) -> str:
        """Such as "Age > Mean (SD) | Drug (N = 139): 58.6 (5.07) | Placebo (N = 141): 57.6"."""
        values = (f"{heading}: {text}" if heading else text for heading, text in self.values)
        return " | ".join(filter(None, (self.name, *values)))


def rows_of(first: Sequence[Cells], body: Sequence[Cells]) -> list[Row]:
    """A subheading or a later head is not a row, but is named by each row under it."""
    rows: list[tuple[Cell, Row]] = []
    head, outline, heads = first, _Outline(), heads_in(body)
    unsized = without_sizes(head)
    new: list[Cells] = []
    if title := _first_title(first, body, heads):
        outline.opens(title, body[:2])
    for at, cells in enumerate(body):
        following = body[at + 1 : at + 3]
        if at in heads:
            new = [*new, cells][-MOST_HEADING_ROWS:] if at - 1 in heads else [cells]
            head = reheaded(first, new, next(filter(entries, body[at + 1 : at + 5]), cells))
            unsized = without_sizes(head)
            outline.restart([each[0] for each in new])
            continue
        if is_subheading(cells) and outline.opens(cells[0], following):
            continue
        if gives_sizes(cells):
            head, under = unsized, outline.opens_with_sizes(cells[0], following)
        else:
            under = outline.above(cells[0])
        texts = tuple(cell.text for cell in cells)
        rows.append((cells[0], Row(under, texts, tuple(_values(cells, head)))))
    return list(_told_apart(rows))


def _first_title(head: Sequence[Cells], body: Sequence[Cells], heads: set[int]) -> Cell | None:
    """Where later parts are titled beside their heads or sizes, so is the first."""
    if not head or not body or is_subheading(body[0]) or gives_sizes(body[0]):
        return None
    later = [cells for at, cells in enumerate(body) if at in heads or gives_sizes(cells)]
    is_alike = (heads or gives_sizes(head[-1])) and any(cells[0].text for cells in later)
    return next((cells[0] for cells in reversed(head) if is_alike and cells[0].text), None)


def _values(cells: Cells, head: Sequence[Cells]) -> Iterator[tuple[str, str]]:
    for cell, columns in groupby(range(len(cells)), key=cells.__getitem__):
        if cell.text and cell is not cells[0]:
            yield heading(head, list(columns)), cell.text


def _told_apart(rows: list[tuple[Cell, Row]]) -> Iterator[Row]:
    """Each row comes with its first cell. Flat tables repeat such labels as "95% CI"."""
    labelled: dict[str, set[Cell]] = defaultdict(set)
    for first, row in rows:
        if first.text:
            labelled[row.label].add(first)
    last: Row | None = None
    for first, row in rows:
        if len(labelled[row.label]) < 2:
            last = row if first.text else last
        elif last and last.under == row.under:
            row = replace(row, after=clip(last.cells[0], _LONGEST_NEIGHBOUR))
        yield row


@dataclass
class _Level:
    cell: Cell
    is_subheading: bool
    has_bold_rows: bool = False
    """Its first row is bold, so a bold row is not its equal."""
    rows_indent: int = 0
    """That of the first row indented under it."""
    is_inner: bool = False
    """A row of sizes just under a subheading, with which it ends."""


class _Outline:
    """The first column's subheadings and indents, as the rows go by."""

    def __init__(self) -> None:
        self._title: tuple[str, ...] = ()
        self._levels: list[_Level] = []
        self._just_opened = 0

    def restart(self, titles: Sequence[Cell]) -> None:
        """Under a new head. A subheading just above it still holds."""
        self._title = tuple(dict.fromkeys(cell.text for cell in titles if cell.text))
        if self._just_opened:
            self._levels = self._levels[-self._just_opened :]
        else:
            # With no title, rows with no label go on from the last that had one.
            self._levels = [e for e in self._levels if not (self._title or e.is_subheading)]

    def opens(self, cell: Cell, following: Sequence[Cells]) -> bool:
        """Take a subheading, unless no row comes under it."""
        if all(map(is_subheading, following)) or (
            self._just_opened and is_subheading(following[0])
        ):
            return False
        self._open(cell, following, has_sizes=False)
        return True

    def opens_with_sizes(self, cell: Cell, following: Sequence[Cells]) -> tuple[str, ...]:
        """A row of sizes is the subheading of the rows that it counts. Gives what it is under."""
        is_between = self._just_opened and any(map(is_subheading, following[:1]))
        counts_none = is_between or any(map(gives_sizes, following[:1]))
        if counts_none or not cell.text or is_a_size(cell.text):
            self._levels = [level for level in self._levels if level.is_subheading]
            return self._names()
        self._open(cell, following, has_sizes=True)
        return self._names()[:-1]

    def above(self, cell: Cell) -> tuple[str, ...]:
        levels = self._levels
        for level in levels[len(levels) - self._just_opened :]:
            level.has_bold_rows = cell.is_bold
        self._just_opened = 0
        while cell.text and levels and self._ends(levels[-1], cell):
            levels.pop()
        under = self._names()
        if cell.text:
            if levels and cell.indent > levels[-1].cell.indent:
                levels[-1].rows_indent = levels[-1].rows_indent or cell.indent
            levels.append(_Level(cell, is_subheading=False))
        return under

    def _names(self) -> tuple[str, ...]:
        return (*self._title, *(level.cell.text for level in self._levels[-_DEEPEST:]))

    def _open(self, cell: Cell, following: Sequence[Cells], has_sizes: bool) -> None:
        is_inner = has_sizes and bool(self._just_opened or any(e.is_inner for e in self._levels))
        if not self._just_opened:
            next_named = [cells for cells in following if not gives_sizes(cells)][:1]
            self._close(cell, any(map(is_subheading, next_named)), is_inner)
        self._levels.append(_Level(cell, is_subheading=True, is_inner=is_inner))
        self._just_opened += 1

    def _close(self, cell: Cell, is_outer: bool, is_inner: bool) -> None:
        """A lone subheading takes the place of the last at its depth; a pair, of them all."""
        levels = self._levels
        while levels and levels[-1].cell.indent >= cell.indent:
            closed = levels.pop()
            is_its_like = closed.is_subheading and closed.is_inner == is_inner
            if is_its_like and closed.cell.indent == cell.indent and not is_outer:
                return

    @staticmethod
    def _ends(level: _Level, cell: Cell) -> bool:
        if cell.indent < level.rows_indent:
            return True
        if cell.indent != level.cell.indent:
            return cell.indent < level.cell.indent
        is_its_equal = cell.is_bold and level.cell.is_bold and not level.has_bold_rows
        return not level.is_subheading or is_its_equal
