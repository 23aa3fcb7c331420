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

MAX_INDENT = 6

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
    columns = [
        {"width": _width(cells), **({"horizontalCellContentAlignment": "Right"} if right else {})}
        for cells, right in zip(zip(*grid.rows, strict=True), grid.right_aligned, strict=True)
    ]
    # For clients older than version 1.5, which have no tables.
    words = "\n".join(" | ".join(map(unstyled, row)) for row in grid.rows)
    fallback = {"type": "RichTextBlock", "inlines": [_run(Span(words), {})]}
    return {"type": "Table", "columns": columns, "rows": rows, "fallback": fallback}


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


def _width(cells: Sequence[Sequence[Span]]) -> int:
    """A column's share: room for its longest word, and some more if its cells are long."""
    header, *texts = map(unstyled, cells)
    longest_word = max(map(len, " ".join([header, *texts]).split()), default=1)
    return 3 + min(max(longest_word, max(map(len, texts), default=0) // 2), 24)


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
