"""Styled text packed into as few messages as Slack's limits allow. Nothing is dropped."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, Literal

from bot.slack.blocks.classic import classic
from bot.slack.blocks.text import Block, escape, is_blank, plain, plain_text, rich_text
from clinagent.answer import NO_VALUE
from clinagent.styled.tables import as_list
from clinagent.styled.text import Grid, Line, Part, Span, clip, unstyled

# Slack refuses blocks near 13,200 characters in all, and a table at 10,000.
MESSAGE_BYTES = 10_000
PLAIN_MESSAGE_BYTES = 39_000
PREVIEW_BYTES = 200
TITLE_BYTES = 300
SMALL_PRINT_BYTES = 2_000
# Escaping can make a character five bytes long, and a piece must still fit in a message.
PIECE_CHARACTERS = 1_500
# Each line of small print can add two blocks, and a message holds 50.
MAX_NOTES = 20
TABLE_ROWS = 100
TABLE_COLUMNS = 20

Feature = Literal["sessions", "streams", "newer blocks", "newer blocks in private", "blocks"]
Form = dict[str, Any]
"""Arguments for posting a message."""


@dataclass(frozen=True)
class Message:
    preview: str
    blocks: list[Block]
    plain: str
    """The same content without blocks, for when Slack refuses them."""

    @property
    def after_steps(self) -> list[Block]:
        """The blocks for the end of a stream, which already shows the steps."""
        return [block for block in self.blocks if block["type"] != "container"]

    def forms(
        self, has: Callable[[Feature], bool] = lambda _: True
    ) -> list[tuple[Feature | None, Form]]:
        """The forms that a workspace may take, best first, each with the feature that it needs."""
        forms: list[tuple[Feature | None, Form]] = []
        if self.blocks and has("blocks"):
            older = classic(self.blocks)
            if older != self.blocks and has("newer blocks"):
                forms.append(("newer blocks", {"text": self.preview, "blocks": self.blocks}))
            forms.append(("blocks", {"text": self.preview, "blocks": older}))
        return [*forms, (None, {"text": self.plain, "mrkdwn": False})]


def pack(parts: Sequence[Part], ending: Sequence[Block] = (), tables: int = 1) -> list[Message]:
    """The parts as messages, with `ending` at the foot of the last.

    Slack takes one table a message. Any after the first `tables` become lists.
    """
    pages: list[list[Part]] = [[]]
    used = notes = 0
    for part in _postable(parts, tables):
        size, page = _size(part), pages[-1]
        is_second_table = isinstance(part, Grid) and any(isinstance(p, Grid) for p in page)
        if used + size > MESSAGE_BYTES or notes == MAX_NOTES or is_second_table:
            pages.append([])
            # A table takes its title along, and the line that introduces it.
            for _ in range(2):
                if isinstance(part, Grid) and page[1:] and _is_title(page[-1]):
                    pages[-1].insert(0, page.pop())
            used, notes = sum(map(_size, pages[-1])), 0
        pages[-1].append(part)
        notes += _block_type(part) == "context"
        used += size
    return [_message(page, ending if page is pages[-1] else ()) for page in pages]


def condense(messages: Sequence[Message]) -> list[Message]:
    """The same content in fewer messages, which plain text's higher limit allows."""
    texts = [""]
    for message in messages:
        if len((texts[-1] + message.plain).encode()) > PLAIN_MESSAGE_BYTES:
            texts.append("")
        texts[-1] += f"{message.plain}\n"
    return [Message("", [], text) for text in texts]


def _is_title(part: Part) -> bool:
    if isinstance(part, Grid) or _size(part) > TITLE_BYTES:
        return False
    return all("bold" in span.styles for span in part.spans) or unstyled(part.spans).endswith(":")


def _postable(parts: Sequence[Part], tables: int) -> Iterator[Part]:
    """Parts that each fit a message."""
    for part in parts:
        if isinstance(part, Grid) and tables and _fits(part):
            tables -= 1
            yield part
        else:
            for line in _lines(part):
                yield from (piece for piece in _pieces(line) if not is_blank(piece.spans))


def _fits(grid: Grid) -> bool:
    is_small = len(grid.rows) <= TABLE_ROWS and 0 < len(grid.rows[0]) <= TABLE_COLUMNS
    return is_small and _size(grid) <= MESSAGE_BYTES


def _lines(part: Part) -> list[Line]:
    return [part] if isinstance(part, Line) else as_list(part)


def _pieces(line: Line) -> Iterator[Line]:
    limit = SMALL_PRINT_BYTES if line.kind == "small" else MESSAGE_BYTES
    if _size(line) <= limit:
        yield line
        return
    wrapper = textwrap.TextWrapper(
        PIECE_CHARACTERS, drop_whitespace=False, replace_whitespace=False, break_on_hyphens=False
    )
    spans: list[Span] = []
    used = 0
    for span in (replace(whole, text=t) for whole in line.spans for t in wrapper.wrap(whole.text)):
        size = _size(replace(line, spans=[span]))
        if spans and used + size > limit:
            yield replace(line, spans=spans)
            spans, used = [], 0
        spans.append(span)
        used += size
    yield replace(line, spans=spans)


def _size(part: Part) -> int:
    if isinstance(part, Grid):
        return sum(_size(Line(cell)) for row in part.rows for cell in row)
    return len(plain(part).encode()) + len("\n\n")


def _message(page: Sequence[Part], ending: Sequence[Block]) -> Message:
    blocks: list[Block] = []
    for kind, group in groupby(page, key=_block_type):
        parts = list(group)
        lines = [part for part in parts if isinstance(part, Line)]
        if kind == "context":
            blocks += _small_print(lines)
        elif lines:
            blocks.append(rich_text(lines))
        blocks += [_table(part) for part in parts if isinstance(part, Grid)]
    opening = next((unstyled(line.spans) for part in page for line in _lines(part)), "")
    return Message(
        preview=escape(clip(opening, PREVIEW_BYTES)),
        blocks=[*blocks, *ending],
        plain="\n".join(map(_plain, page)),
    )


def _block_type(part: Part) -> str:
    if isinstance(part, Grid):
        return "table"
    return "context" if part.kind == "small" else "rich_text"


def _small_print(lines: Sequence[Line]) -> list[Block]:
    texts: list[str] = []
    for words in (unstyled(line.spans) for line in lines):
        if texts and len(texts[-1] + words) < SMALL_PRINT_BYTES:
            texts[-1] += f"\n{words}"
        else:
            texts.append(words)
    return [{"type": "context", "elements": [plain_text(text)]} for text in texts]


def _table(grid: Grid) -> Block:
    return {
        "type": "table",
        "column_settings": [
            {"align": "right" if is_right else "left", "is_wrapped": True}
            for is_right in grid.right_aligned
        ],
        "rows": [
            [rich_text([Line([Span(NO_VALUE)] if is_blank(cell) else cell)]) for cell in row]
            for row in grid.rows
        ],
    }


def _plain(part: Part) -> str:
    if isinstance(part, Line):
        return plain(part)
    return "\n".join(" | ".join(plain(Line(cell)) for cell in row) for row in part.rows)
