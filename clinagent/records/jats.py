"""A paper in JATS, the XML of PubMed Central."""

import calendar
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder, tostring

from defusedxml.ElementTree import DefusedXMLParser

from clinagent.records import ids
from clinagent.records.article import Article, Passage
from clinagent.records.designs import PROTOCOL_TYPE
from clinagent.records.full_text import FullText, PaperTable, Paragraph, Part
from clinagent.records.grid import Grid, TableTooLarge, grid_of
from clinagent.records.inline import text_of
from clinagent.records.text import clip
from clinagent.records.words import tokens

MOST_BYTES = 5_000_000
MOST_ELEMENTS = 150_000
DEEPEST = 60
# Of its body's text, and again of all its tables with their spans filled in.
MOST_CHARACTERS = 1_000_000
LONGEST_HEADING = 200

# By the start of a word in a section's type or title, in this order.
_PARTS: dict[Part, tuple[str, ...]] = {
    "other": ("supplement", "supporting", "availab", "contribution", "competing", "coi", "funding"),
    "results": ("result", "finding"),
    "methods": ("method", "design"),
    "discussion": ("discussion", "conclu"),
    "introduction": ("intro", "background"),
}
_NOT_PROSE = {"title", "label", "table-wrap", "ref-list", "supplementary-material", "glossary"}
_CREATIVE_COMMONS = re.compile(
    r"creativecommons\.org/(?:licenses/(?P<terms>by[a-z-]*)|publicdomain/zero)/?(?P<version>\d\.\d)?"
)
_WARNINGS = {
    "retraction-forward": "retracted",
    "retracted-article": "a notice that retracts another paper",
    "expression-of-concern": "has an expression of concern",
    "correction-forward": "has an erratum",
}
_PLACE = ("volume", "issue", "fpage", "lpage")
_PUBLISHED = ("ppub", "epub", "pub", "collection")


class TooLargeError(Exception):
    """The XML is larger, or nested more deeply, than any paper's."""


class _BoundedBuilder(TreeBuilder):
    _depth = _count = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self._depth += 1
        self._count += 1
        if self._depth > DEEPEST or self._count > MOST_ELEMENTS:
            raise TooLargeError
        return super().start(tag, attributes)

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(tag)


def parse_xml(xml: bytes) -> Element:
    if len(xml) > MOST_BYTES:
        raise TooLargeError
    parser = DefusedXMLParser(target=_BoundedBuilder())
    parser.feed(xml)
    root: Element = parser.close()
    if (
        sum(len(text) for body in root.findall(".//body")[:1] for text in body.itertext())
        > MOST_CHARACTERS
    ):
        raise TooLargeError
    return root


def trimmed(article: Element) -> str:
    """The XML without its bibliography and its peer reviews, which are never read."""
    for parent in [article, *article.findall("back")]:
        for child in [*parent.findall("ref-list"), *parent.findall("sub-article")]:
            parent.remove(child)
    return tostring(article, encoding="unicode")


def pmc_id_of(article: Element) -> str:
    digits = _own_id(article, "pmcid", "pmc").removeprefix("PMC")
    return f"PMC{int(digits)}"


def parse_paper(article: Element) -> Article:
    """Parse an `article`. It has no `full_text` if the publisher withholds its body."""
    front = article.find("front/article-meta")
    if front is None:
        raise ValueError("the paper has no front matter")
    abstracts = sorted(front.findall("abstract"), key=lambda each: "abstract-type" in each.attrib)
    abstract = [
        Passage(paragraph.heading, paragraph.text)
        for main in abstracts[:1]
        for paragraph in _paragraphs(main, "other", "")
    ]
    subjects = {text_of(each).lower() for each in front.iterfind("article-categories//subject")}
    links = {each.get("related-article-type") for each in front.iterfind("related-article")}
    names = ("journal-id[@journal-id-type='iso-abbrev']", "/journal-title")
    journals = (text_of(article.find(f"front/journal-meta/{name}")) for name in names)
    authors = front.iterfind("contrib-group/contrib[@contrib-type='author']")
    pmid = _own_id(article, "pmid")
    volume, issue, first, last = (text_of(front.find(name)) for name in _PLACE)
    return Article(
        pmid=pmid if pmid.isdecimal() else "",
        title=text_of(front.find("title-group/article-title")) or "Untitled",
        abstract=tuple(abstract),
        authors=tuple(filter(None, map(_author, authors))),
        journal=next(filter(None, journals), ""),
        published=_published(front),
        doi=_own_id(article, "doi"),
        pmc_id=pmc_id_of(article),
        types=(PROTOCOL_TYPE,) * any(subject.endswith("protocol") for subject in subjects),
        nct_ids=tuple(ids.find_nct_ids(" ".join(passage.text for passage in abstract))),
        warnings=tuple(warning for link, warning in _WARNINGS.items() if link in links),
        is_only_in_pmc=True,
        place=(volume, issue, first or text_of(front.find("elocation-id")), last),
        full_text=_full_text(article, front),
    )


def _full_text(article: Element, front: Element) -> FullText | None:
    body = article.find("body")
    paragraphs = list(_body(body)) if body is not None else []
    if not paragraphs:
        return None
    rest = [*article.findall("back"), *article.findall("floats-group")]
    paragraphs += [each for element in rest for each in _paragraphs(element, "other", "")]
    wraps = [wrap for each in [*article.findall("body"), *rest] for wrap in each.iter("table-wrap")]
    nct_ids = ids.find_nct_ids(" ".join(paragraph.text for paragraph in paragraphs))
    return FullText(_licence(front), tuple(paragraphs), tuple(_tables(wraps)), tuple(nct_ids))


def _body(body: Element) -> Iterator[Paragraph]:
    """A section that does not say what it is goes on from the one before."""
    part: Part = "introduction"
    for child in body:
        if child.tag == "sec":
            named = _part(text_of(child.find("title"))) or _part(child.get("sec-type", ""))
            part = named or ("other" if part == "discussion" else part)
        yield from _paragraphs(child, part, "")


def _part(name: str) -> Part | None:
    words = tokens(name)
    return next(
        (p for p, starts in _PARTS.items() if any(w.startswith(starts) for w in words)), None
    )


def _paragraphs(element: Element, part: Part, heading: str) -> Iterator[Paragraph]:
    if element.tag in _NOT_PROSE:
        return
    if element.tag == "fig":
        if caption := text_of(element.find("caption")):
            label = text_of(element.find("label")).rstrip(".") or "Figure"
            yield Paragraph(part, f"{clip(label, LONGEST_HEADING)} (its caption)", caption, True)
    elif element.tag == "p":
        if text := text_of(element):
            yield Paragraph(part, heading, text)
        for figure in element.iterfind(".//fig"):
            yield from _paragraphs(figure, part, heading)
    else:
        title = {"abstract": "", "boxed-text": "Box"}.get(element.tag)
        title = text_of(element.find("title")).rstrip(".:") if title is None else title
        heading = clip(" > ".join(filter(None, [heading, title])), LONGEST_HEADING)
        for child in element:
            yield from _paragraphs(child, part, heading)


def _tables(wraps: list[Element]) -> Iterator[PaperTable]:
    room = MOST_CHARACTERS
    for wrap in wraps:
        grids: list[Grid] = []
        for table in [*wrap.iterfind("table"), *wrap.iterfind("alternatives/table")]:
            try:
                grids += [grid_of(table)] if room > 0 else []
            except TableTooLarge:
                room = 0
            room -= sum(grid.size + 10 * sum(map(len, grid.body)) for grid in grids[-1:])
        notes = [
            *(note for grid in grids for note in grid.notes),
            *(text for foot in wrap.iterfind("table-wrap-foot") for text in _notes(foot)),
        ]
        captions = [text_of(wrap.find("caption")), *(grid.caption for grid in grids[:1])]
        label = clip(text_of(wrap.find("label")).rstrip(".:"), LONGEST_HEADING)
        caption = " ".join(filter(None, captions))
        yield PaperTable(label or "Unnumbered table", caption, tuple(grids), tuple(notes))


def _notes(element: Element) -> Iterator[str]:
    """Each after its mark, which is written as it is in the cells."""
    if element.tag not in ("fn", "p", "def-item"):
        yield from (note for child in element for note in _notes(child))
        return
    text, mark = text_of(element), text_of(element.find("label"))
    if mark and not mark.startswith("["):
        text = f"[{mark.lstrip('^')}]{text.removeprefix(mark)}"
    yield from filter(None, [text])


def _licence(front: Element) -> str:
    licence = front.find(".//license")
    if licence is None:
        return "no licence stated"
    if named := _CREATIVE_COMMONS.search(tostring(licence, encoding="unicode")):
        terms = f"CC {named['terms'].upper()}" if named["terms"] else "CC0"
        return f"licence {terms} {named['version'] or ''}".strip()
    words = text_of(licence)
    is_restricted = any(part in words.lower() for part in ("commercial", "deriv", "alike"))
    if "Creative Commons Attribution Licen" in words and not is_restricted:
        return "licence CC BY"
    return f"licence: “{clip(words, 140)}”"


def _own_id(article: Element, *kinds: str) -> str:
    paths = (f"front/article-meta/article-id[@pub-id-type='{kind}']" for kind in kinds)
    return next(filter(None, (text_of(article.find(path)) for path in paths)), "")


def _author(author: Element) -> str:
    given = re.findall(r"[^\s.-]+", text_of(author.find(".//given-names")))
    initials = "".join(name if name.isupper() else name[0] for name in given)
    if (group := author.find("collab")) is not None:
        return " ".join((group.text or "").split())
    return f"{text_of(author.find('.//surname'))} {initials}".strip()


def _published(front: Element) -> str:
    dates = {day.get("pub-type") or day.get("date-type"): day for day in front.findall("pub-date")}
    day = next((dates[kind] for kind in _PUBLISHED if kind in dates), Element("absent"))
    months = {str(number): name for number, name in enumerate(calendar.month_abbr)}
    month = months.get(text_of(day.find("month")).lstrip("0"), "")
    return f"{text_of(day.find('year'))} {month}".strip()
