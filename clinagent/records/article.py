"""A PubMed article, parsed from its XML."""

import re
from dataclasses import dataclass
from xml.etree.ElementTree import Element, tostring

from clinagent.records import designs, ids
from clinagent.records.full_text import FullText

_RETRACTION_NOTICES = {"Retraction Notice", "Retraction of Publication"}


@dataclass(frozen=True, slots=True)
class Passage:
    label: str
    text: str

    def __str__(self) -> str:
        return f"{self.label}: {self.text}" if self.label else self.text


@dataclass(frozen=True, slots=True)
class Article:
    pmid: str
    title: str
    abstract: tuple[Passage, ...] = ()
    authors: tuple[str, ...] = ()
    journal: str = ""
    published: str = ""
    """As PubMed gives it: "2021 Oct 14", or "2020 Jul - Aug"."""
    doi: str = ""
    pmc_id: str = ""
    types: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()
    nct_ids: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    """Retraction, expression of concern and erratum, the gravest first."""
    is_citation_only: bool = False
    """PubMed returned nothing, and the title is a trial record's whole citation."""
    aliases: tuple[str, ...] = ()
    is_only_in_pmc: bool = False
    """PubMed gave no record of it, so it goes by its PMC id, and may have no PMID."""
    place: tuple[str, ...] = ()
    """Its volume, issue, and first and last page, where PubMed Central gave them."""
    full_text: FullText | None = None

    @property
    def id(self) -> str:
        return self.pmc_id if self.is_only_in_pmc else ids.article_id(self.pmid)

    @property
    def year(self) -> int | None:
        year = re.search(r"\d{4}", self.published)
        return int(year[0]) if year else None

    @property
    def design(self) -> str:
        return designs.design_of(self.types, self.title)

    @property
    def warning(self) -> str:
        plan = ["a protocol, not a report of results"] * (self.design == designs.PROTOCOL)
        return "; ".join([*self.warnings, *plan]).capitalize()

    @property
    def byline(self) -> str:
        """Such as "Okafor A et al., J Card Fail, 2021 Oct"."""
        authors = f"{self.authors[0]} et al." if self.authors[2:] else " and ".join(self.authors)
        return ", ".join(filter(None, (authors, self.journal, self.published)))

    @property
    def cited_as(self) -> str:
        return f"{self.title} {self.byline}".strip()


def parse_article(record: Element) -> Article:
    """Parse a `PubmedArticle` or `PubmedBookArticle`.

    Every path is exact, because references and comments hold other papers' ids.
    """
    citation = _first(record, "MedlineCitation", "BookDocument")
    body = _first(citation, "Article", ".")
    pmid = _text(citation, "PMID")
    if not pmid.isdecimal():
        raise ValueError("the record has no PMID")
    abstract = body.findall("Abstract/AbstractText") or citation.findall(
        "OtherAbstract[@Language='eng']/AbstractText"
    )
    passages = tuple(Passage(part.get("Label", ""), _all_text(part)) for part in abstract)
    types = _texts(body, "PublicationTypeList/PublicationType") or _texts(body, "PublicationType")
    authors = body.findall("AuthorList/Author") or body.findall(
        "Book/AuthorList[@Type='authors']/Author"
    )
    registered = _texts(body, "DataBankList/DataBank/AccessionNumberList/AccessionNumber")
    return Article(
        pmid=str(int(pmid)),
        title=_text(body, "ArticleTitle", "VernacularTitle", "Book/BookTitle") or "Untitled",
        abstract=tuple(passage for passage in passages if passage.text),
        authors=tuple(filter(None, map(_author, authors))),
        journal=_text(
            citation,
            "Article/Journal/ISOAbbreviation",
            "MedlineJournalInfo/MedlineTA",
            "Article/Journal/Title",
            "Book/BookTitle",
        ),
        published=_published(_first(body, "Journal/JournalIssue/PubDate", "Book/PubDate")),
        doi=_own_id(record, "doi") or _text(body, "ELocationID[@EIdType='doi']"),
        pmc_id=_own_id(record, "pmc"),
        types=types,
        subjects=_texts(citation, "MeshHeadingList/MeshHeading/DescriptorName")
        + _texts(citation, "KeywordList/Keyword"),
        nct_ids=tuple(ids.find_nct_ids(" ".join([*registered, *(p.text for p in passages)]))),
        warnings=_warnings(citation, set(types)),
    )


def trimmed(record: Element) -> bytes:
    """The XML without the paper's bibliography, which is most of its size and is never read."""
    for data in record.findall("PubmedData"):
        for references in data.findall("ReferenceList"):
            data.remove(references)
    xml: bytes = tostring(record)
    return xml


def revision_of(record: Element) -> str:
    """The day on which PubMed last changed the record, which orders two copies of it."""
    day = _first(record, "*/DateRevised", "*/DateCompleted")
    parts = [_text(day, name) for name in ("Year", "Month", "Day")]
    return "-".join(part.zfill(2) for part in parts if part)


def _warnings(citation: Element, types: set[str]) -> tuple[str, ...]:
    links = {
        link.get("RefType")
        for link in citation.findall("CommentsCorrectionsList/CommentsCorrections")
    }
    flags = {
        "retracted": "Retracted Publication" in types or "RetractionIn" in links,
        "retracted and republished": "RetractedandRepublishedIn" in links,
        "a notice that retracts another paper": bool(types & _RETRACTION_NOTICES)
        or "RetractionOf" in links,
        "has an expression of concern": "ExpressionOfConcernIn" in links,
        "has an erratum": "ErratumIn" in links,
    }
    return tuple(warning for warning, applies in flags.items() if applies)


def _own_id(record: Element, kind: str) -> str:
    lists = ("PubmedData", "PubmedBookData", "BookDocument")
    return _text(record, *(f"{name}/ArticleIdList/ArticleId[@IdType='{kind}']" for name in lists))


def _author(author: Element) -> str:
    person = f"{_text(author, 'LastName')} {_text(author, 'Initials')}".strip()
    return person or _text(author, "CollectiveName")


def _published(date: Element) -> str:
    parts = (_text(date, name) for name in ("Year", "Season", "Month", "Day", "MedlineDate"))
    return " ".join(filter(None, parts))


def _first(parent: Element, *paths: str) -> Element:
    found = (parent.find(path) for path in paths)
    return next((element for element in found if element is not None), Element("absent"))


def _text(parent: Element, *paths: str) -> str:
    """The text at the first of the paths that has any."""
    return next((text for path in paths for text in _texts(parent, path)), "")


def _texts(parent: Element, path: str) -> tuple[str, ...]:
    return tuple(filter(None, map(_all_text, parent.findall(path))))


def _all_text(element: Element) -> str:
    return " ".join(_inner_text(element).split())


def _inner_text(element: Element) -> str:
    """The text with that of inline markup. A superscript is marked, or 10^9 would read as 109."""
    tag = element.tag.rpartition("}")[2]
    children = [_inner_text(child) + (child.tail or "") for child in element]
    if tag in ("msup", "mfrac"):
        return ("^" if tag == "msup" else "/").join(child.strip() for child in children)
    text = (element.text or "") + "".join(children)
    return f"^{text}" if tag == "sup" and text.strip() not in ("", "®", "™") else text
