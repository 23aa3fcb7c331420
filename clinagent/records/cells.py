"""The cells of a table, and what a row is by the look of them."""

import re
from dataclasses import dataclass

# "N = 139" or "(n=1,204)": the size of a column's group.
SIZE = re.compile(r"\(?\b[Nn] ?(?:\[.{1,3}\] ?)?= ?\d(?:,?\d)*\)?")

_ASIDE = re.compile(r"\(note: .*|\[.{1,12}?\]")


@dataclass(frozen=True, slots=True, eq=False)
class Cell:
    """A spanning cell is the same object in every place that it covers."""

    text: str = ""
    is_heading: bool = False
    is_bold: bool = False
    indent: int = 0


Cells = tuple[Cell, ...]


def is_subheading(cells: Cells) -> bool:
    return len(cells) > 1 and all(cell is cells[0] or not cell.text for cell in cells)


def gives_sizes(cells: Cells) -> bool:
    """Past its first column, it has only the sizes of groups."""
    return bool(entries(cells)) and all(is_a_size(cell.text) for cell in entries(cells))


def is_a_size(text: str) -> bool:
    return bool(SIZE.search(text)) and not any(map(str.isalnum, _ASIDE.sub("", SIZE.sub("", text))))


def entries(cells: Cells) -> list[Cell]:
    """Those past the first column that hold more than a dash."""
    return [c for c in cells if c is not cells[0] and any(map(str.isalnum, c.text))]


def has_words(text: str) -> bool:
    """A footnote or its mark does not count."""
    return any(map(str.isalpha, _ASIDE.sub("", text)))
