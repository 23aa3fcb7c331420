"""What a reply holds, and in what order."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from bot.chat import wording
from bot.slack.blocks import buttons, prose, steps
from bot.slack.blocks.messages import Message, Part, condense, pack
from bot.slack.blocks.text import Block, Grid, Line, Span, bold, clip, escape, rich_text
from clinagent.answer import FICTIONAL, Answer, Citation, Table
from clinagent.records.text import clip as clip_words

TITLE_BYTES = 160
SOURCE_CHARACTERS = 200
QUESTION_BYTES = 3_000
# A slash command's URL takes five messages, and one may go on blocks that Slack refuses.
PRIVATE_MESSAGES = 2
MOST_TABLES = 10


def answer_messages(answer: Answer, *, private: bool = False) -> list[Message]:
    """The answer as one message, or as several when it is too long for one."""
    # Code's single look-up is plain from the answer, and needs no box of its own.
    folded = steps.folded(answer.steps) if answer.model or len(answer.steps) > 1 else []
    parts, ending = list(_parts(answer, private)), [*folded, *buttons.under(answer, private)]
    messages = pack(parts, ending, PRIVATE_MESSAGES if private else MOST_TABLES)
    if private and len(messages) > PRIVATE_MESSAGES:
        messages = pack(parts, ending, tables=1)
    if private and len(messages) > PRIVATE_MESSAGES:
        return [messages[0], *condense(messages[1:])]
    return messages


def shared_messages(answer: Answer, user: str) -> list[Message]:
    """A private answer, for everyone: the first message says who shared it and what they asked."""
    first, *rest = answer_messages(answer)
    question = clip(answer.question, TITLE_BYTES)
    lead = _by(user, f" shared: {question}")
    plain = f"<@{user}> shared: {escape(question)}\n{first.plain}"
    return [replace(first, blocks=[lead, *first.blocks], plain=plain), *rest]


def note(text: str) -> list[Message]:
    return pack([Line([Span(text)])])


def asked(user: str, question: str) -> dict[str, Any]:
    """The root of a slash command's thread, as arguments for posting it."""
    block = _by(user, f" asked: {clip(question, QUESTION_BYTES)}")
    return {"text": escape(clip(question, TITLE_BYTES)), "blocks": [block]}


def _by(user: str, text: str) -> Block:
    block = rich_text([Line([Span(text)])])
    block["elements"][0]["elements"].insert(0, {"type": "user", "user_id": user})
    return block


def _parts(answer: Answer, private: bool) -> Iterator[Part]:
    urls = {citation.id: citation.url for citation in answer.citations}
    if private:
        # Slack does not show a slash command, so the reply says what it answers.
        yield Line([Span(clip(answer.question, TITLE_BYTES))], "quote")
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
