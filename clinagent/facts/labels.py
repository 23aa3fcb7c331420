"""What a label says: its product, each of its sentences and each row of its tables."""

import re
from dataclasses import dataclass

from clinagent.facts.fact import Fact, Value
from clinagent.records.grid import Grid
from clinagent.records.label import LAYOUTS, Label, SectionName
from clinagent.records.label_text import Subsection
from clinagent.records.numbers import posted_number
from clinagent.records.rows import Row
from clinagent.records.text import clip

# Indications up to this long are always read whole, for their limitations of use.
SHORT = 4_000
OPENING = 60
LONGEST_CAPTION = 300

_FIGURE = re.compile(r"[<>≤≥]? ?\d")
_LEADING_FIGURE = re.compile(r"-?[\d.,]*\d(?=%?(?:$| ?[(\[]))")


@dataclass(frozen=True)
class Passage:
    """Sentences that follow one another, or a table."""

    heading: str
    subsection: Subsection
    facts: list[Fact]
    grid: Grid | None = None


def facts(label: Label) -> list[Fact]:
    lines = (fact for name in LAYOUTS for each in passages(label, name) for fact in each.facts)
    return list(dict.fromkeys([identity(label), boxed(label), *lines]))


def identity(label: Label) -> Fact:
    parts = [
        label.product,
        f"US (FDA) label of {label.dated or 'no date'}, which is not a date of approval",
        f"from {label.packed_by}",
        ", ".join(label.applications) or "no application number",
    ]
    return Fact(label.id, "identity", "", " | ".join(parts))


def boxed(label: Label) -> Fact:
    has = "a" if label.has("boxed_warning") else "no"
    return Fact(label.id, "note", "", f"This label has {has} boxed warning.", is_key=True)


def passages(label: Label, name: SectionName) -> list[Passage]:
    section = label.section(name)
    is_key = name == "boxed_warning" or (name == "indications" and size_of(section) <= SHORT)
    found: list[Passage] = []
    for subsection in section:
        heading = heading_of(name, subsection)
        for part in subsection.parts:
            if isinstance(part, Grid):
                titled = f"{heading}, {clip(part.caption, LONGEST_CAPTION) or 'table'}"
                found.append(Passage(titled, subsection, _table(label, titled, part), part))
                continue
            if not found or found[-1].grid or found[-1].subsection is not subsection:
                found.append(Passage(heading, subsection, []))
            found[-1].facts.append(Fact(label.id, "passage", heading, part, is_key=is_key))
    return found


def heading_of(name: SectionName, subsection: Subsection) -> str:
    """A subsection goes by its first words, since nothing marks where its title ends."""
    title = LAYOUTS[name].title
    if not subsection.number:
        return title
    return f"{title} {clip(subsection.sentences[0], OPENING).rstrip('.')}"


def size_of(section: list[Subsection]) -> int:
    return sum(len(sentence) + 1 for each in section for sentence in each.sentences)


def _table(label: Label, heading: str, grid: Grid) -> list[Fact]:
    rows = [_row(label, heading, row, grid) for row in grid.rows]
    # A heading over no figure, or a caption that was cut, would otherwise be lost.
    said = " ".join([heading, *(row.body for row in rows)])
    heads = dict.fromkeys(cell.text for cells in [*grid.head, *grid.later_heads] for cell in cells)
    unsaid = " | ".join(text for text in [grid.caption, *heads] if text not in said)
    notes = (Fact(label.id, "note", heading, text) for text in [unsaid, *grid.notes] if text)
    return [*rows, *notes]


def _row(label: Label, heading: str, row: Row, grid: Grid) -> Fact:
    values = tuple(
        Value(column, f"{column}: {text}" if column else text, _number(text))
        for column, text in row.values
    )
    is_shares = all(f"{column}{text}".count("%") for column, text in row.values)
    is_bare = not any("(" in text for _, text in row.values)
    unit = "percent" if is_bare and (is_shares or "%" in grid.caption) else ""
    # "≥ 60" says nothing without its column's heading.
    is_a_figure = _FIGURE.match(row.cells[0]) and not row.under
    name = f"{grid.headings[0]}: {row.name}" if is_a_figure and grid.headings[0] else row.name
    return Fact(label.id, "passage", heading, name or "Row", values, unit=unit)


def _number(cell: str) -> float | None:
    figure = _LEADING_FIGURE.match(cell)
    return posted_number(figure[0]) if figure else None
