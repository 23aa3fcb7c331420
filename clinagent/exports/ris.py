"""Papers in RIS, which EndNote, Zotero and Mendeley import."""

import re
from collections.abc import Iterable, Iterator, Mapping
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from clinagent.records import ids
from clinagent.records.article import Article

Field = tuple[str, object]

_ARTICLE = "MedlineCitation/Article"
_AUTHORS = (
    f"{_ARTICLE}/AuthorList/Author",
    "BookDocument/AuthorList/Author",
    "BookDocument/Book/AuthorList[@Type='authors']/Author",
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
    yield "TY", "JOUR" if record.tag == "PubmedArticle" else "CHAP" if is_chapter else "BOOK"
    yield "TI", _title(article)
    authors = next(filter(None, map(record.findall, _AUTHORS)), [])
    yield from (("AU", _author(author)) for author in authors)
    yield "T2", _text(record, f"{_ARTICLE}/Journal/Title") or article.journal
    yield "J2", _text(record, f"{_ARTICLE}/Journal/ISOAbbreviation")
    yield "PY", article.year
    yield "VL", _text(record, f"{_ARTICLE}/Journal/JournalIssue/Volume")
    yield "IS", _text(record, f"{_ARTICLE}/Journal/JournalIssue/Issue")
    yield from _pages(_text(record, f"{_ARTICLE}/Pagination/MedlinePgn"))
    yield "SN", _text(record, f"{_ARTICLE}/Journal/ISSN")
    yield "DO", article.doi
    yield "AB", " ".join(map(str, article.abstract))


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


def _pages(pages: str) -> list[Field]:
    """MEDLINE shortens the last page: 1451-61."""
    if span := re.fullmatch(r"(\d+)-(\d+)", pages):
        first, last = span.groups()
        return [("SP", first), ("EP", first[: -len(last)] + last)]
    return [("SP", pages)]


def _text(parent: Element, path: str) -> str:
    found = parent.find(path)
    return "" if found is None else "".join(found.itertext()).strip()
