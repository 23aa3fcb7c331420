"""An answer as a Word document. Its only prose is the answer's own, as that was checked."""

import io
from collections.abc import Callable, Sequence
from datetime import datetime

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Pt, RGBColor
from docx.text.paragraph import Paragraph

from clinagent import markup
from clinagent.answer import FICTIONAL, Answer, Chart, long_date
from clinagent.exports import search_record
from clinagent.records.kinds import as_shown
from clinagent.records.text import clip
from clinagent.styled import prose, tables
from clinagent.styled.text import Grid, Line, Part, Span, bold, unstyled

TEXT_INCHES = 6.5
LETTER_INCHES, CELL_MARGINS = 0.078, 0.16
CHART_INCHES = 4.2, 8.0
"""The widest and the tallest."""
LONGEST_TITLE = 250
_LINK = RGBColor(0x0B, 0x57, 0xD0)
_STYLES = {"paragraph": "Normal", "quote": "Quote", "code": "Code", "small": "Small"}
_BULLETS = "List Bullet", "List Bullet 2", "List Bullet 3"


def write(answer: Answer, draw: Callable[[Chart], bytes]) -> bytes:
    document = _blank(markup.for_xml(clip(answer.question, LONGEST_TITLE)))
    urls = {citation.id: citation.url for citation in answer.citations}
    dated = f" · {long_date(answer.answered_on)}" if answer.answered_on else ""
    _add(document, Line([Span(f"ClinAgent{dated}")], "small"))
    if answer.fictional:
        _add(document, Line([bold(FICTIONAL)]))
    for piece in answer.body:
        parts = prose.parse(piece, urls) if isinstance(piece, str) else tables.parts(piece, urls)
        _add(document, *parts)
    for chart in answer.charts:
        _add_chart(document, draw(chart), chart.alt_text)
    _add(document, *(Line([Span(notice)], "quote") for notice in answer.notices))
    if answer.citations:
        document.add_heading("References", 2)
    for cited in answer.citations:
        warning = bold(f" {cited.warning}." if cited.warning else "")
        _add(
            document,
            Line(
                [Span(as_shown(cited.id), url=cited.url), warning, Span(f" {cited.title}")],
                "bullet",
            ),
        )
    _add_coverage(document, answer)
    out = io.BytesIO()
    document.save(out)
    return out.getvalue()


def _blank(title: str) -> Document:
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.comments = title, ""
    properties.author = properties.last_modified_by = "ClinAgent"
    properties.created = properties.modified = datetime.now()
    page = document.sections[0]
    page.left_margin = page.right_margin = Inches(1)
    for name, font, size, after in [
        ("Normal", "Calibri", 11, 8),
        ("Small", "Calibri", 9, 4),
        ("Cell", "Calibri", 9, 1),
        ("Code", "Consolas", 8.5, 8),
    ]:
        is_new = name not in document.styles
        style = (
            document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            if is_new
            else document.styles[name]
        )
        style.font.name, style.font.size = font, Pt(size)
        style.paragraph_format.space_after = Pt(after)
        style.paragraph_format.line_spacing = 1.05
    document.styles["Small"].paragraph_format.space_before = Pt(4)
    document.add_heading(title, 1)
    return document


def _add_coverage(document: Document, answer: Answer) -> None:
    if searches := search_record.paragraphs(answer):
        document.add_heading("Search record", 2)
        for sentences, sent in searches:
            _add(document, Line([Span(sentences)]))
            _add(document, *([Line([Span(f"Query sent: {sent}")], "code")] if sent else []))
        _add(document, Line([Span(search_record.NOTE)], "small"))
    document.add_heading("About this answer", 2)
    _add(document, *(Line([Span(line)], "small") for line in answer.footer))


def _add(document: Document, *parts: Part) -> None:
    for at, part in enumerate(parts):
        if isinstance(part, Grid):
            _add_grid(document, part)
            continue
        style = _STYLES.get(part.kind) or _BULLETS[min(part.indent, len(_BULLETS) - 1)]
        paragraph = document.add_paragraph(style=style)
        is_title = any(isinstance(following, Grid) for following in parts[at + 1 : at + 2])
        paragraph.paragraph_format.keep_with_next = is_title or None
        _write(paragraph, part.spans)


def _add_grid(document: Document, grid: Grid) -> None:
    table = document.add_table(len(grid.rows), len(grid.rows[0]), "Table Grid")
    table.autofit = False
    widths = _widths(grid)
    for column, width in zip(table.columns, widths, strict=True):
        column.width = width
    for at, (row, cells) in enumerate(zip(table.rows, grid.rows, strict=True)):
        # The header repeats on each page, and no row breaks across two.
        for flag in ["w:cantSplit", *["w:tblHeader"] * (at == 0)]:
            row._tr.get_or_add_trPr().append(OxmlElement(flag))
        for cell, spans, width, is_right in zip(
            row.cells, cells, widths, grid.right_aligned, strict=False
        ):
            cell.width, paragraph = width, cell.paragraphs[0]
            paragraph.style = "Cell"
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if is_right else None
            _write(paragraph, spans)


def _widths(grid: Grid) -> list[Inches]:
    """Room for each column's longest word, and more for one whose cells are long."""
    least, lengths = [], []
    for column in zip(*grid.rows, strict=False):
        texts = [unstyled(cell) for cell in column]
        longest_word = max((len(word) for text in texts for word in text.split()), default=0)
        least.append(CELL_MARGINS + LETTER_INCHES * min(longest_word, 12))
        lengths.append(1 + min(max(map(len, texts)), 300))
    spare = max(TEXT_INCHES - sum(least), 0)
    needs = [own + spare * size / sum(lengths) for own, size in zip(least, lengths, strict=True)]
    return [Inches(TEXT_INCHES * need / sum(needs)) for need in needs]


def _add_chart(document: Document, png: bytes, alt_text: str) -> None:
    picture = document.add_picture(io.BytesIO(png))
    widest, tallest = map(Inches, CHART_INCHES)
    scale = min(widest / picture.width, tallest / picture.height)
    picture.width, picture.height = int(picture.width * scale), int(picture.height * scale)
    picture._inline.docPr.set("descr", markup.for_xml(alt_text))


def _write(paragraph: Paragraph, spans: Sequence[Span]) -> None:
    for span in spans:
        run = paragraph.add_run(markup.for_xml(span.text))
        run.bold, run.italic = "bold" in span.styles or None, "italic" in span.styles or None
        if span.url:
            # python-docx reads links, but has no call that writes one.
            run.font.color.rgb, run.underline = _LINK, True
            address = paragraph.part.relate_to(span.url, RELATIONSHIP_TYPE.HYPERLINK, True)
            link = OxmlElement("w:hyperlink", {qn("r:id"): address})
            paragraph._p.append(link)
            link.append(run._r)
