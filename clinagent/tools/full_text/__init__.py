"""Reading papers' open text: by section, by the words to find, or beside a registration."""

from collections.abc import Sequence
from dataclasses import replace

from clinagent.answer import Coverage
from clinagent.facts import counts
from clinagent.facts import full_text as full_text_facts
from clinagent.facts import papers as paper_facts
from clinagent.records.article import Article
from clinagent.records.kinds import FULL_TEXT
from clinagent.sources.found import Found
from clinagent.tools import papers
from clinagent.tools.full_text import passages, sections
from clinagent.tools.full_text.sections import Name
from clinagent.tools.paging import Block, Section
from clinagent.tools.result import MAX_CHARACTERS, ToolResult
from clinagent.tools.tool import Context

MOST_READ = 4
# Room for the advice, and for what could not be found.
SPARE = 800


def read(
    articles: Sequence[Article], wanted: Sequence[Name], find: str, page: int, context: Context
) -> ToolResult:
    texts = [context.sources.pmc.with_text(article) for article in articles]
    room = (MAX_CHARACTERS - SPARE) // len(texts)
    shown = [_section(each, wanted, find, room).page(page, room) for each in texts]
    read = [each.records[0] for each in texts]
    tables = {table.name: table for each in shown for table in each.tables}
    said = [f"{'the full text' if a.full_text else 'only the abstract'} of {a.id}" for a in read]
    advice = [sections.ADVICE] if any(article.full_text for article in read) else []
    return ToolResult(
        text="\n\n".join([*(each.text for each in shown), *advice]),
        summary=f"Read {', and '.join(said)}.",
        retrieved=papers.retrieved_with(read),
        read_from=papers.read_from(read, in_full=True),
        tables=list(tables.values()),
        coverage=failures(texts),
        facts=[fact for each in shown for fact in each.facts],
    )


def failures(texts: Sequence[Found[Article]]) -> list[Coverage]:
    return [Coverage(source=FULL_TEXT.source, caveat=each.caveat) for each in texts if each.caveat]


def abstract_instead(found: Found[Article]) -> Section:
    article = found.records[0]
    why = "Its full text could not be read" if found.caveat else "Its full text is not open"
    lead = f"{papers.heading(article)}\nABSTRACT ONLY. {why}; say so. {found.caveat}".strip()
    lines = paper_facts.abstract(article)
    blocks = [Block("", [f"- {line.text}" for line in lines], "the abstract", facts=lines)]
    said = counts.said(f"Only the abstract of {article.id} was read. {why}.")
    return Section(lead if lines else f"{lead}\n(No abstract.)", blocks, facts=said)


def _section(found: Found[Article], wanted: Sequence[Name], find: str, room: int) -> Section:
    article = found.records[0]
    if not article.full_text:
        return abstract_instead(found)
    section = (
        passages.found(article, wanted, find, room) if find else sections.whole(article, wanted)
    )
    licence = full_text_facts.licence(article)
    lead = f"{papers.heading(article)}\n{licence.words} {section.lead}".strip()
    return replace(section, lead=lead, facts=[licence, *section.facts])
