"""What a reply holds, and in what order."""

from collections.abc import Iterator
from typing import Any

from bot import wording
from bot.blocks import prose, steps
from bot.blocks.messages import Message, Part, condense, pack
from bot.blocks.text import Block, Grid, Line, Span, bold, clip, escape, plain_text, rich_text
from clinagent.answer import FICTIONAL, Answer, Citation, Table
from clinagent.exports import Format
from clinagent.records import ids

SHOW_REASONING = "show_reasoning"
EXPORTS: dict[str, Format] = {"export_csv": "csv", "export_ris": "ris"}

TITLE_BYTES = 160
QUESTION_BYTES = 3_000
# A slash command's URL takes five messages, and one may go on blocks that Slack refuses.
PRIVATE_MESSAGES = 2


def answer_messages(answer: Answer, *, private: bool = False) -> list[Message]:
    """The answer as one message, or as several when it is too long for one."""
    messages = pack(
        list(_parts(answer, private)), [*steps.folded(answer.steps), *_buttons(answer, private)]
    )
    if private and len(messages) > PRIVATE_MESSAGES:
        return [messages[0], *condense(messages[1:])]
    return messages


def note(text: str) -> list[Message]:
    return pack([Line([Span(text)])])


def asked(user: str, question: str) -> dict[str, Any]:
    """The root of a slash command's thread, as arguments for posting it."""
    shown = clip(question, QUESTION_BYTES)
    block = rich_text([Line([Span(f" asked: {shown}")])])
    block["elements"][0]["elements"].insert(0, {"type": "user", "user_id": user})
    return {"text": escape(clip(question, TITLE_BYTES)), "blocks": [block]}


def _parts(answer: Answer, private: bool) -> Iterator[Part]:
    urls = {citation.id: citation.url for citation in answer.citations}
    if private:
        # Slack does not show a slash command, so the reply says what it answers.
        yield Line([Span(clip(answer.question, TITLE_BYTES))], "quote")
    if answer.fictional:
        yield Line([bold(FICTIONAL)])
    yield from prose.parse(answer.text, urls)
    for table in answer.tables:
        yield from _table(table, urls)
    if private and answer.charts:
        for chart in answer.charts:
            yield Line([bold(chart.title), Span(f"\n{chart.alt_text}")])
        yield Line([Span(wording.NEEDS_THREAD)], "quote")
    for notice in answer.notices:
        yield Line([Span(notice)], "quote")
    if sources := _sources(answer):
        yield Line([bold("Sources")])
        yield from map(_source, sources)
    for line in answer.footer:
        yield Line([Span(line)], "small")


def _table(table: Table, urls: prose.Urls) -> Iterator[Part]:
    header = [[bold(column)] for column in table.columns]
    rows = [[[Span(cell, url=urls.get(cell, ""))] for cell in row] for row in table.text_rows]
    yield Line([bold(table.title)])
    yield Grid([header, *rows], table.numeric_columns)
    yield Line([Span(table.note, frozenset({"italic"}))])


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
    title = Span(f" {clip(citation.title, TITLE_BYTES)}")
    return Line([Span(citation.id, url=citation.url), *warning, title], "bullet")


def _buttons(answer: Answer, private: bool) -> list[Block]:
    has_trace = answer.steps or answer.repaired or answer.removed
    labels = {SHOW_REASONING: "Show reasoning"} if has_trace else {}
    # A private reply has no thread to share a file in.
    if not private:
        is_trial = [ids.is_trial(citation.id) for citation in answer.citations]
        if (answer.search and answer.search.total) or any(is_trial):
            labels["export_csv"] = "Export CSV"
        if not all(is_trial):
            labels["export_ris"] = "Export RIS"
    buttons = [
        {"type": "button", "action_id": action, "text": plain_text(label), "value": answer.id}
        for action, label in labels.items()
    ]
    return [{"type": "actions", "elements": buttons}] if buttons else []
