"""Rows pasted from a spreadsheet, whose heading says which cells identify a patient."""

import re
from collections.abc import Iterator

from clinagent.privacy.rule import BIRTH, NAME, PLACEHOLDER, RECORD, Span

_WHOSE = r"(?:patient|pt|subject|participant)"
_HEADINGS = {
    NAME: rf"(?:(?:{_WHOSE}|full|first|last|given|family) ?)?name|surname|first|last|{_WHOSE}",
    BIRTH: r"dob|d o b|date of birth|birth ?date|born",
    RECORD: rf"mrn|urn?|(?:{_WHOSE}|nhs|hosp|hospital|record|chart) ?(?:id|no|number)|nhs|chart",
}
_SEPARATORS = "\t|;,"
_LONGEST_HEADING = 400


def spans(text: str) -> Iterator[Span]:
    separator, columns = "", list[str | None]()
    for line in re.finditer(".+", text):
        if heading := _heading(line[0]):
            separator, columns = heading
        elif columns and len(cells := _cells(line[0], separator)) == len(columns):
            for cell, kind in zip(cells, columns, strict=True):
                if kind and _is_a_value(cell[1], kind):
                    yield Span(line.start() + cell.start(1), line.start() + cell.end(1), kind)


def _heading(line: str) -> tuple[str, list[str | None]] | None:
    """A table of trials has names too, so something else must show that these are people's."""
    separator = next((mark for mark in _SEPARATORS if mark in line), None)
    if not separator or len(line) > _LONGEST_HEADING or re.search(r"\d\d|\[", line):
        return None
    titles = [" ".join(re.findall("[a-z]+", cell[1].lower())) for cell in _cells(line, separator)]
    columns = [
        next((kind for kind, said in _HEADINGS.items() if re.fullmatch(said, title)), None)
        for title in titles
    ]
    is_of_people = {BIRTH, RECORD} & {*columns} or (NAME in columns and {"age", "dx"} & {*titles})
    return (separator, columns) if is_of_people else None


def _cells(line: str, separator: str) -> list[re.Match[str]]:
    cell = rf'(?:^|(?<=[{separator}])) ?("[^"]{{0,200}}"|[^{separator}]*)'
    return list(re.finditer(cell, line))


def _is_a_value(cell: str, kind: str) -> bool:
    """A question may follow the rows, with as many commas as they have."""
    is_short = len(cell.split()) <= 5 and not re.search(PLACEHOLDER, cell)
    shape = r"^\W*[^\W\d_]" if kind == NAME else r"\d"
    return is_short and bool(re.search(shape, cell)) and not re.search(r"(?i)\btrials?\b", cell)
