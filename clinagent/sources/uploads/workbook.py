"""The text and links of an XLSX workbook.

openpyxl reads links only in the mode that builds every cell of a merged or linked range, which a
tiny file can make billions long. This reads just the cells that are written down.
"""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import iterparse

from clinagent.records import ids
from clinagent.sources.uploads.sheet import MAX_CELLS, Sheet, UploadError

MAX_UNPACKED = 100_000_000
# A cell is two or three elements, and shared text adds as many again.
MAX_ELEMENTS = 5 * MAX_CELLS

_BOOK = "xl/workbook.xml"
_OTHER_KINDS = {
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint presentation",
    "xl/workbook.bin": "a binary Excel workbook (.xlsb)",
    "content.xml": "an OpenDocument file",
    "Index/Document.iwa": "a Numbers or Pages document",
}
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(SyntaxError, ValueError, LookupError),
)


def sheets(data: bytes) -> list[Sheet]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check(archive)
            return _Workbook(archive).sheets()
    except _DAMAGE:
        raise UploadError("is damaged or incomplete. Open it and save it again.") from None


def _check(archive: zipfile.ZipFile) -> None:
    names = set(archive.namelist())
    if _BOOK not in names:
        kinds = (kind for name, kind in _OTHER_KINDS.items() if name in names)
        raise UploadError.wrong_kind(next(kinds, "a ZIP archive"))
    # zipfile stops at the size that a member declares, so a false one gains nothing.
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
        raise UploadError.too_large(f"unpacks to over the limit of {MAX_UNPACKED // 10**6} MB")
    # Excel writes neither of the other methods, which zipfile unpacks without a bound.
    if any(member.compress_type > zipfile.ZIP_DEFLATED for member in archive.infolist()):
        raise zipfile.BadZipFile
    tags = 0
    for name in (name for name in names if name.endswith(".xml")):
        xml = archive.read(name)
        tags += xml.count(b"<") - xml.count(b"</")
    if tags > MAX_ELEMENTS:
        raise UploadError.too_many_cells()


class _Workbook:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._names = set(archive.namelist())
        self._elements_read = 0
        self._shared = [_text(item) for item in self._elements("xl/sharedStrings.xml", "si")]
        self._characters = 0

    def sheets(self) -> list[Sheet]:
        targets = self._targets(_BOOK)
        found = []
        for entry in self._elements(_BOOK, "sheet"):
            path = posixpath.normpath(posixpath.join("/xl", targets[_relation(entry)]))[1:]
            if path not in self._names:
                raise zipfile.BadZipFile
            found.append(self._sheet(path))
            found[-1].is_hidden = entry.get("state", "visible") != "visible"
        return found

    def _sheet(self, path: str) -> Sheet:
        sheet, targets, row = Sheet(), self._targets(path), 0
        for element in self._elements(path, "row", "hyperlink"):
            if _tag(element) == "hyperlink":
                row, column = _position(element.attrib["ref"])
                cells = sheet.rows.setdefault(row, {})
                cells[column] = _linked(cells.get(column, ""), targets.get(_relation(element), ""))
                continue
            row = int(element.get("r", row + 1))
            if cells := self._cells(element):
                sheet.rows[row] = cells
            if element.get("hidden") in ("1", "true"):
                sheet.hidden_rows.add(row)
        return sheet

    def _cells(self, row: Element) -> dict[int, str]:
        cells, column = {}, 0
        for cell in row.iterfind("{*}c"):
            column = _position(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
            parts = {_tag(part): part for part in cell}
            text = (parts["v"].text or "") if "v" in parts else ""
            if "is" in parts:
                text = _text(parts["is"])
            elif text and cell.get("t") == "s":
                text = self._shared[int(text)]
            formula = (parts["f"].text or "") if "f" in parts else ""
            if formula.upper().startswith("HYPERLINK"):
                text = _linked(text, formula)
            # One long shared text can stand in any number of cells.
            self._characters += len(text)
            if self._characters > MAX_UNPACKED:
                raise UploadError.too_large("holds too much text")
            if text := text.strip():
                cells[column] = text
        return cells

    def _targets(self, path: str) -> dict[str, str]:
        folder, name = posixpath.split(path)
        relations = self._elements(f"{folder}/_rels/{name}.rels", "Relationship")
        return {relation.attrib["Id"]: relation.attrib["Target"] for relation in relations}

    def _elements(self, path: str, *tags: str) -> Iterator[Element]:
        if path not in self._names:
            return
        with self._archive.open(path) as member:
            for _, element in iterparse(member):
                # Counted again here, because many sheets can point at one member.
                self._elements_read += 1
                if self._elements_read > MAX_ELEMENTS:
                    raise UploadError.too_many_cells()
                if _tag(element) in tags:
                    yield element
                    element.clear()


def _linked(text: str, target: str) -> str:
    """What a cell shows outranks its link, which goes stale when a row is copied."""
    linked = ids.find_nct_ids(target)
    return linked[0] if linked and not ids.find_nct_ids(text) else text


def _text(item: Element) -> str:
    runs = [*item.iterfind("{*}t"), *item.iterfind("{*}r/{*}t")]
    return re.sub(r"_x00[01][0-9A-F]_", " ", "".join(run.text or "" for run in runs))


def _position(reference: str) -> tuple[int, int]:
    match = re.match(r"\$?([A-Z]{1,3})\$?(\d+)", reference.upper())
    if not match:
        raise ValueError("not a cell's reference")
    column = 0
    for letter in match[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(match[2]), column


def _relation(element: Element) -> str:
    return next((value for name, value in element.items() if name.endswith("}id")), "")


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]
