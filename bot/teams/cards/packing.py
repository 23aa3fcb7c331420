"""Styled text packed into as few cards as Teams's size limit allows. Nothing is dropped."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from bot.teams.api import encoded
from bot.teams.cards import elements
from bot.teams.cards.elements import Element
from clinagent.styled.tables import as_list
from clinagent.styled.text import Grid, Line, Part, Span, unstyled

# Teams takes about 100 KB a message, counted as UTF-16, and advises 80.
CARD_BYTES = 78_000
PIECE_BYTES = 56_000


def cards(parts: Sequence[Part]) -> list[Element]:
    return [card(page) for page in pages(parts)]


def card(body: Sequence[Element]) -> Element:
    frame = {"type": "AdaptiveCard", "version": "1.5", "msteams": {"width": "Full"}}
    return {**frame, "body": list(body)}


def size(value: Any) -> int:
    return len(encoded(value).encode("utf-16-le"))


def pages(parts: Sequence[Part], room: int = CARD_BYTES) -> list[list[Element]]:
    """At least one, each of at most `room` bytes."""
    done: list[list[Element]] = [[]]
    used = title = 0
    for part in parts:
        for piece in _pieces(part):
            if used + size(piece) > room:
                # What a title introduces takes it along.
                kept = len(done[-1]) - title
                done[-1:] = [done[-1][:kept], done[-1][kept:]]
                used = size(done[-1])
            done[-1] += piece
            used += size(piece)
            title = len(piece) if _is_title(part) and size(piece) < room - PIECE_BYTES else 0
    return done


def _is_title(part: Part) -> bool:
    return isinstance(part, Line) and all("bold" in span.styles for span in part.spans)


def _pieces(part: Part) -> Iterator[list[Element]]:
    """The part's elements, in runs that each fit a card."""
    if isinstance(part, Grid) and not elements.fits_a_phone(part):
        smaller = _listed(part)
    else:
        whole = [elements.of_grid(part)] if isinstance(part, Grid) else elements.of_line(part)
        if size(whole) <= PIECE_BYTES:
            yield from filter(None, [whole])
            return
        smaller = _halved_grid(part) if isinstance(part, Grid) else _halved_line(part)
    for each in smaller:
        yield from _pieces(each)


def _listed(grid: Grid) -> Sequence[Part]:
    return as_list(grid, "\n") or [Line(cell) for cell in grid.rows[0]]


def _halved_grid(grid: Grid) -> Sequence[Part]:
    header, *rows = grid.rows
    if len(rows) < 2:
        return _listed(grid)
    middle = len(rows) // 2
    return [replace(grid, rows=[header, *half]) for half in (rows[:middle], rows[middle:])]


def _halved_line(line: Line) -> list[Line]:
    spans: Sequence[Span] = line.spans
    if len(spans) == 1:
        half = len(unstyled(spans)) // 2 + 1
        keep_all: Any = {
            "drop_whitespace": False,
            "replace_whitespace": False,
            "expand_tabs": False,
        }
        texts = textwrap.wrap(spans[0].text, half, break_on_hyphens=False, **keep_all)
        return [replace(line, spans=[replace(spans[0], text=text)]) for text in texts]
    middle = len(spans) // 2
    return [replace(line, spans=spans[:middle]), replace(line, spans=spans[middle:])]
