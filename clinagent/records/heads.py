"""What a table's columns are headed. Many start again part-way down, for another trial or scale."""

from collections.abc import Sequence
from dataclasses import replace

from clinagent.records.cells import SIZE, Cells, entries, gives_sizes, has_words

MOST_HEADING_ROWS = 4


def heading(head: Sequence[Cells], columns: Sequence[int]) -> str:
    """Level by level, and "A / B" where the columns differ."""
    levels = (
        " / ".join(dict.fromkeys(filter(None, (row[column].text for column in columns))))
        for row in head
    )
    return ", ".join(dict.fromkeys(filter(None, levels)))


def goes_on_with(head: Sequence[Cells], body: Sequence[Cells]) -> bool:
    """Whether the body's first row is the head's last, as under a head that names only trials."""
    if not head or len(head) > MOST_HEADING_ROWS or not _has_figures(body[1:]):
        return False
    cells = body[0]
    is_needed = _is_words(cells) and not _tells_apart(head, cells)
    is_more = is_needed and (_has_names(cells) or _has_figures(body[1:2]))
    return is_more or _is_a_head(cells) or _runs_on(cells, head[-1])


def heads_in(body: Sequence[Cells]) -> set[int]:
    """The places of the rows that head the columns anew."""
    found: set[int] = set()
    for at, cells in enumerate(body[:-1]):
        is_marked = all(cell.is_heading for cell in cells) and _is_words(cells)
        is_more = at - 1 in found and _runs_on(cells, body[at - 1])
        if is_marked or ((is_more or _is_a_head(cells)) and _has_figures(body[at + 1 : at + 7])):
            found.add(at)
    return found


def reheaded(first: Sequence[Cells], new: Sequence[Cells], below: Cells) -> list[Cells]:
    """The new rows, under as much of the first head as it takes to tell the cells below apart."""
    outer = without_sizes(first[:MOST_HEADING_ROWS])
    heads = [[*outer[:kept], *new] for kept in range(len(outer) + 1)]
    return next((head for head in heads if _tells_apart(head, below)), heads[-1])


def without_sizes(head: Sequence[Cells]) -> list[Cells]:
    """For below a row that gives the groups other sizes."""
    rows = (row for row in head if not gives_sizes(row))
    return [tuple(replace(c, text=_tidy(SIZE.sub("", c.text))) for c in row) for row in rows]


def _tidy(text: str) -> str:
    return " ".join(text.split()).strip(",;")


def _is_words(cells: Cells) -> bool:
    return bool(entries(cells)) and all(has_words(cell.text) for cell in entries(cells))


def _is_a_head(cells: Cells) -> bool:
    """Bold words, or groups with their sizes. A row of figures may be bold only to stand out."""
    is_marked = (c.is_bold or c.is_heading or SIZE.search(c.text) for c in entries(cells))
    return _is_words(cells) and _has_names(cells) and all(is_marked)


def _has_names(cells: Cells) -> bool:
    """Unlike "NR" or "12 months"."""
    return any(cell.text[:3].isalpha() and cell.text[2:] for cell in entries(cells))


def _runs_on(cells: Cells, above: Cells) -> bool:
    return _is_words(cells) and (not cells[0].text or cells[0] is above[0])


def _has_figures(rows: Sequence[Cells]) -> bool:
    """In a table of words, bold ones need not be headings."""
    return any(not has_words(cell.text) for cells in rows for cell in entries(cells))


def _tells_apart(head: Sequence[Cells], cells: Cells) -> bool:
    headings = [heading(head, [cells.index(cell)]) for cell in set(entries(cells))]
    return len(set(headings) - {""}) == len(headings)
