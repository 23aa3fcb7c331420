"""An answer's table as styled text."""

from collections.abc import Iterator

from clinagent.answer import Table
from clinagent.styled import prose
from clinagent.styled.text import Grid, Line, Part, Span, bold, unstyled


def parts(table: Table, urls: prose.Urls) -> Iterator[Part]:
    header = [[bold(column)] for column in table.headings]
    rows = [[[Span(cell, url=urls.get(cell, ""))] for cell in row] for row in table.text_rows]
    yield Line([bold(table.title)])
    if table.headings[1:2] == ["Title"] and all(row[0] in urls for row in table.text_rows):
        yield from (_listed(table.headings, row, urls) for row in table.text_rows)
    else:
        yield Grid([header, *rows], table.numeric_columns)
    yield from (Line([Span(line)], "small") for line in table.note.split("\n"))


def as_list(grid: Grid, between: str = " · ") -> list[Line]:
    """A bullet for each row, for where a table does not fit."""
    header, *rows = grid.rows
    lines = []
    for row in rows:
        spans: list[Span] = []
        for column, cell in zip(header, row, strict=False):
            spans += [Span(between), bold(unstyled(column) + ": "), *cell]
        lines.append(Line(spans[1:], "bullet"))
    return lines


def _listed(columns: list[str], row: list[str], urls: prose.Urls) -> Line:
    """A record as a title with its facts beneath. In a column, a title wraps word by word."""
    record, title, *cells = row
    facts = " · ".join(f"{name}: {cell}" for name, cell in zip(columns[2:], cells, strict=True))
    beneath = Span(f"\n{facts}".rstrip(), frozenset({"italic"}))
    return Line(
        [Span(record, frozenset({"bold"}), urls[record]), Span(f" {title}"), beneath], "bullet"
    )
