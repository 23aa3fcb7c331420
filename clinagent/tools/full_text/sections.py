"""A paper's sections and tables, whole."""

from collections.abc import Collection, Sequence
from itertools import groupby
from typing import Literal

from clinagent.answer import Table
from clinagent.facts import Fact, full_text
from clinagent.records.article import Article
from clinagent.records.full_text import FullText, PaperTable, Paragraph
from clinagent.records.rows import Row
from clinagent.records.text import clip, some
from clinagent.records.words import tokens
from clinagent.tools.paging import Block, Section

Name = Literal["introduction", "methods", "results", "discussion", "tables", "other", "vs_registry"]

ADVICE = (
    "Quote only briefly. [a] marks a footnote, and “A > B” is row B with the nearest subheading "
    "above it. What a paper says of other studies is not its own finding."
)
MOST_ROWS_SHOWN = 25


def whole(article: Article, wanted: Collection[Name]) -> Section:
    text = text_of(article)
    lines = [
        f for each in paragraphs_in(text, wanted) for f in full_text.paragraph(article.id, each)
    ]
    blocks = prose(lines)
    for table in tables_in(text, wanted):
        rows = [row for grid in table.grids for row in grid.rows]
        blocks.append(tabulated(article, table, rows, full_text.notes(article.id, table)))
    return Section("" if blocks else f"It has no such section. {outline(text)}", blocks)


def text_of(article: Article) -> FullText:
    assert article.full_text
    return article.full_text


def paragraphs_in(text: FullText, wanted: Collection[Name]) -> list[Paragraph]:
    return [each for each in text.paragraphs if not wanted or each.part in wanted]


def tables_in(text: FullText, wanted: Collection[Name]) -> Sequence[PaperTable]:
    return text.tables if not wanted or "tables" in wanted or "results" in wanted else ()


def outline(text: FullText) -> str:
    parts = ", ".join(dict.fromkeys(each.part for each in text.paragraphs))
    tables = some((f"{each.label}: {clip(each.caption, 90)}" for each in text.tables), 700)
    return f"Its `sections`: {parts}" + (f", tables ({tables})." if tables else ".")


def prose(lines: Sequence[Fact]) -> list[Block]:
    return [
        Block.of(heading and f"## {heading}", list(facts), heading.rpartition(" > ")[2] or "text")
        for heading, facts in groupby(lines, key=lambda fact: fact.heading)
    ]


def tabulated(
    article: Article, table: PaperTable, rows: Sequence[Row], notes: Sequence[Fact], part: str = ""
) -> Block:
    """These rows of a table, for the model and for attaching. `part` tells them from others."""
    lines = [*(full_text.row(article.id, table, row) for row in rows), *notes]
    heading, offered = f"## {full_text.title(table)}", None
    if rows and len(table.grids) == 1 and not table.grids[0].later_heads:
        name = "-".join([*tokens(article.id), "table", _number(article, table), *tokens(part)])
        offered = _offered(article, table, rows, name[:60].rstrip("-"))
        heading += f" [table: {offered.name}]"
    return Block.of(heading, lines, table.label, offered)


def _number(article: Article, table: PaperTable) -> str:
    return str(text_of(article).tables.index(table) + 1)


def _offered(article: Article, table: PaperTable, rows: Sequence[Row], name: str) -> Table:
    every = table.grids[0].rows

    def of(some_rows: Sequence[Row]) -> Table:
        extent = f"{len(some_rows)} of its {len(every)} rows. " * (len(some_rows) < len(every))
        source = f"{extent}From {article.id}, {text_of(article).licence}."
        return Table(
            name=name,
            title=clip(f"{table.label}. {table.caption}", 300),
            columns=list(table.grids[0].headings),
            rows=[[row.label, *row.cells[1:]] for row in some_rows],
            note=f"{source} {clip(' '.join(table.notes), 1_200)}".strip(),
            sources=[article.id],
        )

    shown = of(rows[:MOST_ROWS_SHOWN])
    return shown.model_copy(update={"in_full": [of(every)] * (len(shown.rows) < len(every))})
