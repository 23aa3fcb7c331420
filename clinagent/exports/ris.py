"""Papers in RIS, which EndNote, Zotero and Mendeley import."""

import re
from collections.abc import Iterable, Iterator, Mapping
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from clinagent.records import ids
from clinagent.records.article import Article

Field = tuple[str, object]

_ARTICLE = "MedlineCitation/Article"
_BOOK = "BookDocument/Book"
_AUTHORS = (
    f"{_ARTICLE}/AuthorList/Author",
    "BookDocument/AuthorList/Author",
    f"{_BOOK}/AuthorList[@Type='authors']/Author",
)


def write(
    articles: Iterable[Article], records: Mapping[str, bytes], *, fictional: bool = False
) -> bytes:
    """`records` is PubMed's XML by PMID, for the details that only a bibliography needs."""
    lines = []
    for article in articles:
        xml = records.get(article.pmid)
        described = _described(article, fromstring(xml)) if xml else _as_cited(article)
        fields = [
            *described,
            ("AN", article.pmid),
            ("UR", ids.url_of(article.id)),
            ("N1", article.warning),
        ]
        if fictional:
            # A reference manager would look an accession number up, and find some real paper.
            kept = ((tag, value) for tag, value in fields if tag not in ("AN", "UR"))
            fields = [(tag, f"FICTIONAL: {value}" if tag == "TI" else value) for tag, value in kept]
        # A line break in a value would start a field of its own.
        lines += [f"{tag}  - {' '.join(str(value).split())}" for tag, value in fields if value]
        lines += ["ER  - ", ""]
    return "\r\n".join(lines).encode(errors="replace")


def _described(article: Article, record: Element) -> Iterator[Field]:
    is_chapter = record.find("BookDocument/ArticleTitle") is not None
    book = record.find(_BOOK)
    yield "TY", "JOUR" if book is None else "CHAP" if is_chapter else "BOOK"
    yield "TI", _title(article)
    authors = next(filter(None, map(record.findall, _AUTHORS)), [])
    yield from (("AU", _author(author)) for author in authors)
    yield "PY", article.year
    yield from _in_journal(article, record) if book is None else _in_book(book, is_chapter)
    yield from _pages(record, "BookDocument") if is_chapter else []
    yield "DO", article.doi
    yield "AB", " ".join(map(str, article.abstract))


def _in_journal(article: Article, record: Element) -> Iterator[Field]:
    yield "T2", _text(record, f"{_ARTICLE}/Journal/Title") or article.journal
    yield "J2", _text(record, f"{_ARTICLE}/Journal/ISOAbbreviation")
    volume = _text(record, f"{_ARTICLE}/Journal/JournalIssue/Volume")
    yield "VL", volume
    yield "IS", _text(record, f"{_ARTICLE}/Journal/JournalIssue/Issue")
    if pages := _pages(record, _ARTICLE):
        yield from pages
    # Until a paper has a volume, this is only the publisher's own id for it.
    elif volume:
        yield "SP", _text(record, f"{_ARTICLE}/ELocationID[@EIdType='pii']")
    yield "SN", _text(record, f"{_ARTICLE}/Journal/ISSN")


def _in_book(book: Element, is_chapter: bool) -> Iterator[Field]:
    """RIS moves the editors and the series to other tags when the whole book is cited."""
    editors = book.findall("AuthorList[@Type='editors']/Author")
    yield from (("A2" if is_chapter else "A3", _author(editor)) for editor in editors)
    yield "T2", _text(book, "BookTitle" if is_chapter else "CollectionTitle")
    yield "T3", is_chapter and _text(book, "CollectionTitle")
    yield "PB", _text(book, "Publisher/PublisherName")
    yield "CY", _text(book, "Publisher/PublisherLocation")
    yield "ET", _text(book, "Edition")
    yield "VL", _text(book, "Volume")
    yield "SN", _text(book, "Isbn")


def _as_cited(article: Article) -> Iterator[Field]:
    """The citation is free text, so it is kept whole and not split by guesswork."""
    yield "TY", "JOUR"
    yield "TI", _title(article)
    doi = re.search(r"\bdoi: ?(10\.\d+/\S+)", article.title)
    yield "DO", doi and doi[1].rstrip(".")
    yield "N1", "The title is the citation as ClinicalTrials.gov gives it; PubMed gave no record."


def _title(article: Article) -> str:
    """Notes are not printed in a bibliography, so a retraction goes in the title as well."""
    is_unmarked = "retracted" in article.warnings and not article.title.startswith("RETRACTED")
    return f"RETRACTED: {article.title}" if is_unmarked else article.title


def _author(author: Element) -> str:
    if group := _text(author, "CollectiveName"):
        # EndNote's way to keep a name whole: a comma after it, or its first comma doubled.
        return group.replace(",", ",,", 1) if "," in group else f"{group},"
    given = _text(author, "ForeName") or " ".join(f"{i}." for i in _text(author, "Initials"))
    return ", ".join(filter(None, [_text(author, "LastName"), given, _text(author, "Suffix")]))


def _pages(record: Element, path: str) -> list[Field]:
    """MEDLINE shortens the last page: 1451-61, E106-13. Several spans are left as they are."""
    start, end, pages = (
        _text(record, f"{path}/Pagination/{name}")
        for name in ("StartPage", "EndPage", "MedlinePgn")
    )
    if span := re.fullmatch(r"([\w.]+)[-–]([\w.]+)", pages):
        start, end = span.groups()
        # "823-8.e1" ends on 828.e1, and "e98-102" on e102.
        first, last = re.search(r"(\d+)[A-Za-z]*$", start), re.match(r"\d+", end)
        if first and last:
            end = start[: first.start()] + first[1][: -len(last[0])] + end
    elif pages:
        start, end = pages, ""
    return [("SP", start), ("EP", end)] if start else []


def _text(parent: Element, path: str) -> str:
    found = parent.find(path)
    return "" if found is None else "".join(found.itertext()).strip()
