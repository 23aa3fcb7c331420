"""Styled text as a card's elements. Words go only in `TextRun`s, which take no Markdown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from clinagent.answer import NO_VALUE
from clinagent.markup import encodable, printable
from clinagent.styled.text import Grid, Line, Span, unstyled

Element = dict[str, Any]
Column = Sequence[Sequence[Span]]

MAX_INDENT = 6
# Of a table's small type.
PHONE_LETTERS = 54
LONGEST_WORD = 24

_STYLES: dict[str, Element] = {
    "bold": {"weight": "Bolder"},
    "italic": {"italic": True},
    "strike": {"strikethrough": True},
    "code": {"fontType": "Monospace"},
}
_KINDS: dict[str, Element] = {
    "small": {"size": "Small", "isSubtle": True},
    "code": {"size": "Small", "fontType": "Monospace"},
}
# Even in a `TextRun`, renderers replace "{{DATE(…)}}" and "{{TIME(…)}}".
_FUNCTION = re.compile(r"\{(?=\{)")
_WORD_JOINER = "\u2060"


def of_line(line: Line) -> list[Element]:
    """Empty for a blank line."""
    blocks = _blocks(line.spans, _KINDS.get(line.kind, {}))
    if not blocks:
        return []
    if line.kind == "small":
        blocks[0]["spacing"] = "Small"
    if line.kind == "quote":
        return [{"type": "Container", "style": "emphasis", "items": blocks}]
    if line.kind == "bullet":
        marker = _blocks([Span("\u2003" * min(line.indent, MAX_INDENT) + "•")], {})
        columns = [
            {"type": "Column", "width": "auto", "items": marker},
            {"type": "Column", "width": "stretch", "items": blocks},
        ]
        return [{"type": "ColumnSet", "spacing": "Small", "columns": columns}]
    return blocks


def of_grid(grid: Grid) -> Element:
    rows = [{"type": "TableRow", "cells": [_cell(cell) for cell in row]} for row in grid.rows]
    widths = _widths(list(zip(*grid.rows, strict=True)))
    columns = [
        {"width": width, "horizontalCellContentAlignment": "Right" if is_right else "Left"}
        for width, is_right in zip(widths, grid.right_aligned, strict=True)
    ]
    # For clients older than version 1.5, which have no tables.
    words = "\n".join(" | ".join(map(unstyled, row)) for row in grid.rows)
    fallback = {"type": "RichTextBlock", "inlines": [_run(Span(words), {})]}
    return {"type": "Table", "columns": columns, "rows": rows, "fallback": fallback}


def fits_a_phone(grid: Grid) -> bool:
    """Whether each column has room for its longest word. A longer one would run over its cell."""
    columns = list(zip(*grid.rows, strict=True))
    return 0 < sum(map(_least_width, columns)) <= PHONE_LETTERS


def folded(name: str, items: list[Element]) -> Element:
    return {"type": "Container", "id": name, "isVisible": False, "separator": True, "items": items}


def plain(elements: Sequence[Element]) -> str:
    """The words that the elements show."""
    return "\n\n".join(filter(None, map(_words, elements)))


def _words(element: Element) -> str:
    match element:
        case {"isVisible": False}:
            return ""
        case {"inlines": runs}:
            return "".join(run["text"] for run in runs)
        case {"type": "Table", "fallback": fallback}:
            return _words(fallback)
        case {"columns": columns}:
            return " ".join(map(_words, columns))
        case _:
            return element.get("altText") or plain(element.get("items", []))


def _cell(spans: Sequence[Span]) -> Element:
    small = {"size": "Small"}
    return {"type": "TableCell", "items": _blocks(spans, small) or _blocks([Span(NO_VALUE)], small)}


def _least_width(column: Column) -> int:
    words = " ".join(map(unstyled, column)).split()
    return 2 + min(max(map(len, words), default=1), LONGEST_WORD)


def _widths(columns: Sequence[Column]) -> list[int]:
    """Room for each one's longest word. What a phone has left goes to those with most text."""
    least = [_least_width(column) for column in columns]
    texts = [1 + sum(len(unstyled(cell)) for cell in column) for column in columns]
    spare = PHONE_LETTERS - sum(least)
    return [each + spare * text // sum(texts) for each, text in zip(least, texts, strict=True)]


def _blocks(spans: Sequence[Span], look: Element) -> list[Element]:
    """One for each line of the text, since clients disagree about a line break in a run."""
    blocks: list[Element] = []
    for row in _rows(spans):
        alike = groupby(row, key=lambda span: replace(span, text=""))
        runs = [_run(replace(kind, text=unstyled(group)), look) for kind, group in alike]
        if any(run["text"].strip() for run in runs):
            close = {"spacing": "None"} if blocks else {}
            inlines = [run for run in runs if run["text"]]
            blocks.append({"type": "RichTextBlock", **close, "inlines": inlines})
    return blocks


def _rows(spans: Sequence[Span]) -> Iterator[list[Span]]:
    row: list[Span] = []
    for span in spans:
        *ended, rest = span.text.split("\n")
        for text in ended:
            yield [*row, replace(span, text=text)]
            row = []
        row.append(replace(span, text=rest))
    yield row


def _run(span: Span, look: Element) -> Element:
    text = _FUNCTION.sub("{" + _WORD_JOINER, encodable(printable(span.text)))
    run = {"type": "TextRun", "text": text, **look}
    for style in sorted(span.styles):
        run |= _STYLES[style]
    if span.url:
        run |= {"color": "Accent", "selectAction": {"type": "Action.OpenUrl", "url": span.url}}
    return run
