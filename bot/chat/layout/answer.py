"""What an answer shows, and in what order."""

from collections.abc import Iterator

from bot.chat import wording
from clinagent.answer import FICTIONAL, Answer, Citation, Table
from clinagent.records.text import clip as clip_words
from clinagent.styled import prose
from clinagent.styled.text import Grid, Line, Part, Span, bold, clip

SOURCE_CHARACTERS = 200
QUESTION_BYTES = 160


def answer_parts(answer: Answer, private: bool) -> list[Part]:
    return list(_parts(answer, private))


def _parts(answer: Answer, private: bool) -> Iterator[Part]:
    urls = {citation.id: citation.url for citation in answer.citations}
    if private:
        # Nobody sees a command, so the reply says what it answers.
        yield Line([Span(clip(answer.question, QUESTION_BYTES))], "quote")
    if answer.fictional:
        yield Line([bold(FICTIONAL)])
    for part in answer.body:
        yield from prose.parse(part, urls) if isinstance(part, str) else _table(part, urls)
    if private and answer.charts:
        for chart in answer.charts:
            yield Line([bold(chart.title), Span(f"\n{chart.alt_text}")])
        yield Line([Span(wording.NEEDS_THREAD)], "quote")
    for notice in answer.notices:
        yield Line([Span(notice)], "quote")
    match [_source(citation) for citation in _sources(answer)]:
        case [only]:
            yield Line([bold("Source: "), *only.spans])
        case [*several] if several:
            yield from (Line([bold("Sources")]), *several)
    for line in answer.footer:
        yield Line([Span(line)], "small")


def _table(table: Table, urls: prose.Urls) -> Iterator[Part]:
    header = [[bold(column)] for column in table.headings]
    rows = [[[Span(cell, url=urls.get(cell, ""))] for cell in row] for row in table.text_rows]
    yield Line([bold(table.title)])
    if table.headings[1:2] == ["Title"] and all(row[0] in urls for row in table.text_rows):
        yield from (_listed(table.headings, row, urls) for row in table.text_rows)
    else:
        yield Grid([header, *rows], table.numeric_columns)
    yield Line([Span(table.note)], "small")


def _listed(columns: list[str], row: list[str], urls: prose.Urls) -> Line:
    """A record as a title with its facts beneath. In a column, a title wraps word by word."""
    record, title, *cells = row
    facts = " · ".join(f"{name}: {cell}" for name, cell in zip(columns[2:], cells, strict=True))
    beneath = Span(f"\n{facts}".rstrip(), frozenset({"italic"}))
    return Line(
        [Span(record, frozenset({"bold"}), urls[record]), Span(f" {title}"), beneath], "bullet"
    )


def _sources(answer: Answer) -> list[Citation]:
    """The citations, less those that are only a table's row and already a link there."""
    cells = {cell for table in answer.tables for row in table.text_rows for cell in row}
    return [
        citation
        for citation in answer.citations
        if citation.warning or citation.id in answer.text or citation.id not in cells
    ]


def _source(citation: Citation) -> Line:
    warning = [bold(f" ⚠ {citation.warning}.")] if citation.warning else []
    title = Span(f" {clip_words(citation.title, SOURCE_CHARACTERS)}")
    return Line([Span(citation.id, url=citation.url), *warning, title], "bullet")
