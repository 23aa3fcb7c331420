"""What a paper's full text says: each sentence, and each row and footnote of its tables."""

from clinagent.facts.fact import Fact
from clinagent.facts.papers import sentences
from clinagent.records.article import Article
from clinagent.records.full_text import PaperTable, Paragraph
from clinagent.records.rows import Row
from clinagent.records.text import clip

LONGEST_CAPTION = 400
UNREADABLE = "It is a picture, or too large to read, so its figures are not known."


def facts(article: Article) -> list[Fact]:
    if not (text := article.full_text):
        return []
    return [
        licence(article),
        *(fact for each in text.paragraphs for fact in paragraph(article.id, each)),
        *(fact for each in text.tables for fact in table(article.id, each)),
    ]


def licence(article: Article) -> Fact:
    assert article.full_text
    return Fact(article.id, "note", "", f"Full text, {article.full_text.licence}.")


def paragraph(record: str, of: Paragraph) -> list[Fact]:
    return [Fact(record, "passage", of.heading, sentence) for sentence in sentences(of.text)]


def table(record: str, of: PaperTable) -> list[Fact]:
    return [*(row(record, of, each) for grid in of.grids for each in grid.rows), *notes(record, of)]


def row(record: str, of: PaperTable, cells: Row) -> Fact:
    return Fact(record, "passage", title(of), str(cells))


def notes(record: str, of: PaperTable) -> list[Fact]:
    # A long caption often ends with what its figures are.
    caption = [of.caption] if len(of.caption) > LONGEST_CAPTION else []
    said = [*([] if of.grids else [UNREADABLE]), *caption, *of.notes]
    return [Fact(record, "passage", title(of), f"Note: {text}") for text in said]


def title(of: PaperTable) -> str:
    """With what its rows are, which may be all that gives their unit."""
    stub = next((grid.headings[0] for grid in of.grids if grid.headings), "")
    rows = stub and f"(rows: {clip(stub, 120)})"
    return " ".join(filter(None, [f"{of.label}.", clip(of.caption, LONGEST_CAPTION), rows]))
