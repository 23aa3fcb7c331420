"""A table's cells as sentences: each with the headers that say what it is a value of."""

import re
from dataclasses import dataclass, field

from clinagent.check.plain import cited, plain, uncited
from clinagent.check.rules.units import unit_after

# Columns that say what the rest of their row is about.
_SUBJECT = re.compile(
    r"\b(?:outcome|end ?point|measure|arm|group|event|time|visit|drug|treatment|intervention"
    r"|comparison|dose|population)\b",
    re.IGNORECASE,
)
# Columns that qualify the estimate on their left.
_QUALIFIER = re.compile(r"(?:[\d.]+ ?% )?(?:CI|confidence interval)|p(?:[ \-]value)?", re.I)
_ASIDE = re.compile(r" ?\([^()]*(?:CI|n ?=|%)[^()]*\)|,? (?:n|no\.)(?:/N)?(?= \(|$)|,? %$", re.I)
_VALUE = re.compile(r"[-−–+<>≤≥~]? ?\.?\d")
_NUMBER = r"[-−–+]?\d[\d,.]*"


@dataclass(frozen=True)
class Cell:
    text: str
    ids: list[str]
    """What the cell cites, or else its column, or else its row."""
    borrowed: list[range] = field(default_factory=list)
    """Where the text repeats a header."""


def cells_of(row: str) -> list[str]:
    line = row.splitlines()[0].strip().removeprefix("|")
    return [plain(cell) for cell in re.split(r"(?<!\\)\|", re.sub(r"(?<!\\)\|$", "", line))]


def read_row(row: str, header: str) -> list[Cell]:
    cells, titles = cells_of(row), cells_of(header)
    titles += [""] * (len(cells) - len(titles))
    columns = [(title, cell) for title, cell in zip(titles, cells, strict=False) if uncited(cell)]
    subjects = [
        (title, cell)
        for title, cell in columns
        if cell is cells[0] or (_SUBJECT.search(title) and not _is_value(cell))
    ]
    values = [column for column in columns if column not in subjects]
    subject = ", ".join(_subject(uncited(title), uncited(cell)) for title, cell in subjects)
    row_ids = cited(" ".join(cells))
    shared_ids = cited(" ".join(c for c in cells if not uncited(c) or c is cells[0])) or row_ids
    read: list[Cell] = []
    for title, cell in values:
        heading, value = _worded(uncited(title), uncited(cell))
        if read and _QUALIFIER.fullmatch(uncited(title)):
            last = read.pop()
            span = range(len(last.text), len(last.text) + len(heading) + 2)
            read.append(Cell(f"{last.text}, {heading}{value}", last.ids, [*last.borrowed, span]))
            continue
        lead = subject and subject + (", " if uncited(title) else ": ")
        # The row's subject is itself checked once, along with the first value.
        span = range(0 if read else len(lead), len(lead + heading))
        read.append(Cell(lead + heading + value, cited(cell) or cited(title) or shared_ids, [span]))
    return read or [Cell(subject, row_ids)]


def _is_value(cell: str) -> bool:
    number = re.match(_NUMBER, cell)
    return bool(_VALUE.match(cell)) and not (number and unit_after(cell, number.end())[0].isalpha())


def _subject(title: str, cell: str) -> str:
    return f"{title} {cell}" if _is_value(cell) else cell


def _worded(title: str, cell: str) -> tuple[str, str]:
    """The header and the cell as the two halves of a phrase."""
    heading = _ASIDE.sub("", title).rstrip("?")
    if cell.lower() in ("yes", "no"):
        denial = "no " if heading.lower().startswith(("result", "has")) else "not "
        return "", ("" if cell.lower() == "yes" else denial) + heading.lower()
    if heading.lower() == "n":
        return "Participants: ", cell
    if heading.lower() == "phase":
        return "", cell if cell.lower().startswith("phase") else f"phase {cell}"
    return f"{heading}: " if heading else "", _with_unit(title, cell)


def _with_unit(title: str, cell: str) -> str:
    """The cell with the unit that its header gives: "Deaths, n (%)" or "Survival (months)"."""
    if "%" in re.sub(r"[\d.]+ ?%", "", title):
        if re.search(r"\b(?:n|no\.)(?:/N)? \(%\)", title, re.IGNORECASE):
            return re.sub(rf"\(({_NUMBER})\)", r"(\1%)", cell)
        unit = "%"
    else:
        named = re.search(r"(?:\(|, )(?:in )?([^(),]+)\)?$", title)
        unit = f" {named[1]}" if named and unit_after(named[1], 0)[1] == len(named[1]) else ""
    return re.sub(rf"^{_NUMBER}(?= \(|$)", lambda number: number[0] + unit, cell)
