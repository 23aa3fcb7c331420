"""Long text cut into pages that say what they leave out."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from clinagent.answer import Table
from clinagent.facts import Fact
from clinagent.records.text import clip


@dataclass(frozen=True)
class Block:
    """Lines that mean something only under their heading."""

    heading: str
    lines: Sequence[str] = ()
    name: str = ""
    """How to name it when it is left out."""
    table: Table | None = None
    facts: Sequence[Fact] = ()

    @classmethod
    def of(
        cls,
        heading: str,
        facts: Sequence[Fact],
        name: str,
        table: Table | None = None,
        *,
        in_full: bool = True,
    ) -> Self:
        lines = [line for fact in facts for line in fact.lines(in_full)]
        return cls(heading, lines, name, table, facts)

    @property
    def size(self) -> int:
        return len(self.heading) + sum(len(line) + 1 for line in self.lines) + 1


class Shown(NamedTuple):
    text: str
    tables: list[Table]
    facts: list[Fact]


@dataclass(frozen=True)
class Section:
    lead: str
    """Shown on every page."""
    blocks: Sequence[Block] = ()
    tables: list[Table] = field(default_factory=list)
    facts: Sequence[Fact] = ()
    """What the lead says."""

    @property
    def size(self) -> int:
        return len(self.lead) + sum(block.size for block in self.blocks) + 1

    def page(self, number: int, budget: int) -> Shown:
        """A page of at most `budget` characters, and the tables and facts of what is on it."""
        if self.size <= budget:
            lead, pages = self.lead, [list(self.blocks)]
        else:
            lead, overflow = _first_lines(self.lead, budget // 2)
            pages = _fill([*overflow, *self.blocks], budget - len(lead) - budget // 6)
        if number > len(pages):
            return Shown(f"{lead}\n(This section ends on page {len(pages)}.)", self.tables, [])
        shown = pages[number - 1]
        lines = [lead, *(line for block in shown for line in (block.heading, *block.lines))]
        if len(pages) > 1:
            lines.append(_left_out(pages, number, budget // 6))
        tables = self.tables + [block.table for block in shown if block.table]
        text = "\n".join(filter(None, lines))
        # A long block runs over several pages.
        facts = [f for block in shown for f in block.facts if f.lines(False)[0][:60] in text]
        return Shown(text, tables, [*self.facts, *facts])


def fair_shares(sizes: Sequence[int], budget: int) -> list[int]:
    """The budget split evenly, with what the small ones do not need passed on to the large."""
    shares = [0] * len(sizes)
    for rank, index in enumerate(sorted(range(len(sizes)), key=sizes.__getitem__)):
        shares[index] = min(sizes[index], budget // (len(sizes) - rank))
        budget -= shares[index]
    return shares


def _first_lines(text: str, limit: int) -> tuple[str, list[Block]]:
    """The whole lines that fit, and the others as a block."""
    if len(text) <= limit:
        return text, []
    first = text[: limit + 1].rpartition("\n")[0]
    return first, [Block("", text[len(first) :].strip().splitlines(), "the notes")]


def _fill(blocks: Sequence[Block], room: int) -> list[list[Block]]:
    pages: list[list[Block]] = [[]]
    left = room
    for block in blocks:
        # A long block starts where there is room; a short one is kept whole.
        first_room = left if block.size > room and left > room // 3 else room
        for piece in _pieces(block, first_room, room):
            if piece.size > left and pages[-1]:
                pages.append([])
                left = room
            pages[-1].append(piece)
            left -= piece.size
    return pages


def _pieces(block: Block, first_room: int, room: int) -> Iterator[Block]:
    if block.size <= first_room:
        yield block
        return
    heading, whole = block.heading, block.lines
    if len(heading) > first_room // 2:
        heading, whole = f"{clip(heading, first_room // 3)} (heading cut)", [heading, *whole]
    width = first_room - len(heading) - len(" (continued)") - 4
    lines: list[str] = []
    used, limit, suffix = 0, width, ""
    for line in whole:
        for part in _parts(line, width):
            if lines and used + len(part) > limit:
                yield replace(block, heading=heading + suffix, lines=lines)
                lines, used, limit, suffix = [], 0, width + room - first_room, " (continued)"
            lines.append(part)
            used += len(part) + 1
    yield replace(block, heading=heading + suffix, lines=lines)


def _parts(line: str, width: int) -> list[str]:
    """A long line in parts. A row of figures breaks between groups, and repeats its name."""
    if len(line) <= width:
        return [line]
    name, arrow, cells = line.partition(" → ")
    rows = [f"{name}{arrow}{cell}" for cell in cells.split(" | ")] if arrow else [line]
    return [part for row in rows for part in textwrap.wrap(row, width, break_on_hyphens=False)]


def _left_out(pages: list[list[Block]], number: int, limit: int) -> str:
    if number == len(pages):
        return f"(Page {number} of {len(pages)}.)"
    shown = {block.name for block in pages[number - 1]}
    names = dict.fromkeys(block.name for page in pages[number:] for block in page)
    rest = "; ".join(f"the rest of {name}" if name in shown else name for name in names)
    advice = f"(Page {number} of {len(pages)}: use `find`, or page={number + 1}. Left out: "
    return f"{advice}{clip(rest, limit - len(advice) - 3)})"
