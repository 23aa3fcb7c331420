"""What an answer shows, and in what order."""

from collections.abc import Iterator

from bot.chat import wording
from bot.chat.layout import worksheet
from clinagent.answer import FICTIONAL, Answer, Citation
from clinagent.records.kinds import as_shown
from clinagent.records.text import clip as clip_words
from clinagent.styled import prose, tables
from clinagent.styled.text import Line, Part, Span, bold, clip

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
        if isinstance(part, str):
            yield from prose.parse(part, urls)
        elif answer.screenings:
            yield from worksheet.trial_lines(part, answer)
        else:
            yield from tables.parts(part, urls)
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


def _sources(answer: Answer) -> list[Citation]:
    """The citations, less those that are only a table's row and already a link there."""
    cells = {cell for table in answer.tables for row in table.text_rows for cell in row}
    return [
        citation
        for citation in answer.citations
        if citation.warning
        or citation.id not in cells
        or (citation.id in answer.text and not answer.screenings)
    ]


def _source(citation: Citation) -> Line:
    warning = [bold(f" ⚠ {citation.warning}.")] if citation.warning else []
    title = Span(f" {clip_words(citation.title, SOURCE_CHARACTERS)}")
    return Line([Span(as_shown(citation.id), url=citation.url), *warning, title], "bullet")
