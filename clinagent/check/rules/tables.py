"""A table's cells as sentences: each with the headers that say what it is a value of."""

import re

from clinagent.check.plain import cited, plain, uncited
from clinagent.records.units import unit_after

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


def _cells(row: str) -> list[str]:
    line = row.splitlines()[0].strip().removeprefix("|")
    return [plain(cell) for cell in re.split(r"(?<!\\)\|", re.sub(r"(?<!\\)\|$", "", line))]


def read_row(row: str, header: str) -> list[tuple[str, list[str]]]:
    """Each cell in words, with what it cites, or else its column, or else its row."""
    cells, titles = _cells(row), _cells(header)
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
    read: list[tuple[str, list[str]]] = []
    for title, cell in values:
        worded = _worded(uncited(title), uncited(cell))
        if read and _QUALIFIER.fullmatch(uncited(title)):
            read[-1] = f"{read[-1][0]}, {worded}", read[-1][1]
        else:
            lead = subject and subject + (", " if uncited(title) else ": ")
            read.append((lead + worded, cited(cell) or cited(title) or shared_ids))
    return read or [(subject, row_ids)]


def _is_value(cell: str) -> bool:
    number = re.match(_NUMBER, cell)
    return bool(_VALUE.match(cell)) and not (number and unit_after(cell, number.end())[0].isalpha())


def _subject(title: str, cell: str) -> str:
    return f"{title} {cell}" if _is_value(cell) else cell


def _worded(title: str, cell: str) -> str:
    """The header and the cell as one phrase."""
    heading = _ASIDE.sub("", title).rstrip("?")
    if heading.lower() == "n":
        return f"Participants: {cell}"
    if heading.lower() == "phase":
        return cell if cell.lower().startswith("phase") else f"phase {cell}"
    return (heading and f"{heading}: ") + _with_unit(title, cell)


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
