"""Records in RIS, which EndNote, Zotero and Mendeley import."""

import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from clinagent.answer import Citation
from clinagent.records import ids
from clinagent.records.article import Article
from clinagent.records.kinds import LABEL, TRIAL, kind_of
from clinagent.records.label import Label
from clinagent.records.trial import Trial

Field = tuple[str, object]

_ARTICLE = "MedlineCitation/Article"
_BOOK = "BookDocument/Book"
_AUTHORS = (
    f"{_ARTICLE}/AuthorList/Author",
    "BookDocument/AuthorList/Author",
    f"{_BOOK}/AuthorList[@Type='authors']/Author",
)


def write(entries: Iterable[Iterable[Field]], *, fictional: bool = False) -> bytes:
    lines = []
    for fields in entries:
        if fictional:
            # A reference manager would look an accession number up, and find some real record.
            kept = ((tag, value) for tag, value in fields if tag not in ("AN", "UR", "C2", "DO"))
            fields = [(tag, f"FICTIONAL: {value}" if tag == "TI" else value) for tag, value in kept]
        # A line break in a value would start a field of its own.
        lines += [f"{tag}  - {' '.join(str(value).split())}" for tag, value in fields if value]
        lines += ["ER  - ", ""]
    return "\r\n".join(lines).encode(errors="replace")


def paper(article: Article, xml: bytes | None) -> Iterator[Field]:
    """`xml` is PubMed's record, for the details that only a bibliography needs."""
    if xml:
        yield from _described(article, fromstring(xml))
    else:
        yield from _from_pmc(article) if article.is_only_in_pmc else _as_cited(article)
    yield "AN", article.pmid or article.pmc_id
    yield "C2", article.pmc_id
    yield "UR", ids.url_of(article.id)
    yield "N1", article.warning


def trial(record: Trial) -> Iterator[Field]:
    """RIS has no type for a registration, and every manager imports a web page."""
    yield "TY", "ELEC"
    yield "TI", record.official_title or record.title
    yield "ST", record.acronym
    yield "AU", record.sponsor and _group(record.sponsor)
    yield "PY", record.first_posted and record.first_posted.first_day.year
    yield "T2", TRIAL.source
    yield "AN", record.id
    yield "UR", ids.url_of(record.id)
    yield "Y2", record.data_date and f"{record.data_date:%Y/%m/%d}"
    details = {
        "Registration": record.id,
        "Status": record.status_text,
        "Phase": record.phase,
        "Design": str(record.design),
        "Conditions": "; ".join(record.conditions),
        "Interventions": "; ".join(item.name for item in record.interventions),
        "Enrolment": record.enrollment_text,
        "Results posted": "yes" if record.has_results else "no",
    }
    yield "AB", " ".join(f"{name}: {value}." for name, value in details.items() if value)
    yield from (("KW", condition) for condition in record.conditions)


def label(record: Label) -> Iterator[Field]:
    yield "TY", "ELEC"
    yield "TI", f"{record.product} [US drug label]"
    yield "AU", record.maker and _group(record.maker)
    yield "PY", record.dated and record.dated.year
    yield "DA", record.dated and f"{record.dated:%Y/%m/%d}"
    yield "ET", record.version and f"Version {record.version}"
    yield "T2", "DailyMed"
    yield "DB", LABEL.source
    yield "AN", record.set_id
    yield "UR", ids.url_of(record.id)
    yield "N1", record.warning
    yield from (("KW", name) for name in (*record.generics, *record.applications))


def web_page(citation: Citation) -> Iterator[Field]:
    """Any other kind of record, by what its citation says."""
    yield "TY", "ELEC"
    yield "TI", citation.title
    yield "T2", kind_of(citation.id).source
    yield "AN", citation.id
    yield "UR", citation.url
    yield "N1", citation.warning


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


def _from_pmc(article: Article) -> Iterator[Field]:
    yield "TY", "JOUR"
    yield "TI", _title(article)
    for author in article.authors:
        surname, _, initials = author.rpartition(" ")
        is_person = surname and initials.isupper()
        yield "AU", f"{surname}, {'. '.join(initials)}." if is_person else _group(author)
    yield "PY", article.year
    yield "T2", article.journal
    yield from zip(("VL", "IS", "SP", "EP"), article.place, strict=False)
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
        return _group(group)
    given = _text(author, "ForeName") or " ".join(f"{i}." for i in _text(author, "Initials"))
    return ", ".join(filter(None, [_text(author, "LastName"), given, _text(author, "Suffix")]))


def _group(name: str) -> str:
    """EndNote's way to keep a name whole: a comma after it, or its first comma doubled."""
    return name.replace(",", ",,", 1) if "," in name else f"{name},"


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
