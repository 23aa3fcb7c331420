"""The sample's papers, in the XML that PubMed would send."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from clinagent.records.results import Raw

AUTHOR = "The Fictional Trialists"


def written() -> dict[str, Raw]:
    return tomllib.loads(Path(__file__).with_name("papers.toml").read_text(encoding="utf-8"))


def articles() -> Iterator[Element]:
    for pmid, paper in written().items():
        article = Element("PubmedArticle")
        _describe(_add(article, "MedlineCitation"), pmid, paper)
        for kind in [kind for kind in ("doi", "pmc") if kind in paper]:
            _add(article, "PubmedData/ArticleIdList/ArticleId", paper[kind]).set("IdType", kind)
        yield article


def _describe(citation: Element, pmid: str, paper: Raw) -> None:
    _add(citation, "PMID", pmid)
    article = _add(citation, "Article")
    journal = _add(article, "Journal")
    _add(journal, "JournalIssue/PubDate/Year", str(paper["year"]))
    _add(journal, "Title", paper["journal"])
    _add(article, "ArticleTitle", paper["title"])
    abstract = _add(article, "Abstract")
    for label, text in paper["abstract"].items():
        _add(abstract, "AbstractText", text).set("Label", label)
    _add(article, "AuthorList/Author/CollectiveName", AUTHOR)
    if "trial" in paper:
        bank = _add(article, "DataBankList/DataBank")
        _add(bank, "DataBankName", "ClinicalTrials.gov")
        _add(bank, "AccessionNumberList/AccessionNumber", paper["trial"])
    types = _add(article, "PublicationTypeList")
    for key, kind in {
        "trial": "Randomized Controlled Trial",
        "retracted_in": "Retracted Publication",
        "retracts": "Retraction Notice",
    }.items():
        if key in paper:
            _add(types, "PublicationType", kind)
    for key, kind in {"retracted_in": "RetractionIn", "retracts": "RetractionOf"}.items():
        if key in paper:
            link = _add(citation, "CommentsCorrectionsList/CommentsCorrections")
            link.set("RefType", kind)
            _add(link, "PMID", paper[key])


def _add(parent: Element, path: str, text: str | None = None) -> Element:
    """A new element for each name in the path. Returns the innermost."""
    for name in path.split("/"):
        parent = SubElement(parent, name)
    parent.text = text
    return parent
