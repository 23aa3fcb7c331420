"""The text and links of an XLSX workbook.

openpyxl reads links only in the mode that builds every cell of a merged or linked range, which a
tiny file can make billions long. calamine reads no links or hidden rows, and takes 500 MB for two
cells that are far apart. This streams just the cells that are written down.
"""

import io
import posixpath
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from xml.parsers import expat

from clinagent.records import ids
from clinagent.sources.uploads.elements import Element, elements
from clinagent.sources.uploads.sheet import (
    CHUNK,
    MAX_CELLS,
    Sheet,
    UploadError,
    note_ids,
)

MAX_UNPACKED = 100_000_000
# A cell is two or three elements, and shared text adds as many again.
MAX_ELEMENTS = 5 * MAX_CELLS
MAX_ROWS = 250_000
MAX_PARTS = 10_000

_SHARED = "xl/sharedStrings.xml"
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
    *(expat.ExpatError, ValueError, LookupError),
)


def sheets(data: bytes) -> list[Sheet]:
    if data.count(b"PK\x01\x02") > MAX_PARTS:
        raise UploadError.wrong_kind("a ZIP archive")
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


class _Workbook:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._names = set(archive.namelist())
        self._tags: Counter[str] = Counter()
        self._ids: set[bytes] = set()
        self._shared: list[str] = []
        self._characters = 0

    def sheets(self) -> list[Sheet]:
        self._count(_BOOK, _relations_of(_BOOK))
        targets, hidden = self._targets(_BOOK), {}
        for tag, attributes, _ in self._elements(_BOOK):
            if tag == "sheet":
                path = posixpath.normpath(posixpath.join("/xl", targets[_relation(attributes)]))[1:]
                if path not in self._names:
                    raise zipfile.BadZipFile
                hidden[path] = attributes.get("state", "visible") != "visible"
        self._count(_SHARED, *hidden, *map(_relations_of, hidden))
        self._shared = [text for tag, _, text in self._elements(_SHARED) if tag == "si"]
        return [self._sheet(path, is_hidden) for path, is_hidden in hidden.items()]

    def _count(self, *paths: str) -> None:
        """Hold these parts to the limits unparsed, which takes a small fraction of the time."""
        for chunk in self._chunks(*paths):
            # Microsoft's own library writes every tag with this prefix.
            self._count_tags(chunk.replace(b"<x:", b"<"))
            note_ids(chunk, self._ids)

    def _count_tags(self, xml: bytes) -> None:
        tags = self._tags
        tags["row"] += xml.count(b"<row")
        tags["cell"] += len(re.findall(rb"<c[\s/>]", xml))
        tags["any"] += xml.count(b"<") - xml.count(b"</")
        if tags["row"] > MAX_ROWS or tags["cell"] > MAX_CELLS or tags["any"] > MAX_ELEMENTS:
            limit = f"{MAX_ROWS:,} rows" if tags["row"] > MAX_ROWS else f"{MAX_CELLS:,} cells"
            raise UploadError.too_large(f"is over the limit of {limit}, counting formatted blanks")

    def _sheet(self, path: str, is_hidden: bool) -> Sheet:
        sheet, targets = Sheet(is_hidden=is_hidden), self._targets(path)
        row = column = 0
        cells: dict[int, str] = {}
        parts: dict[str, str] = {}
        for tag, attributes, text in self._elements(path):
            if tag in ("v", "f", "is"):
                parts[tag] = text
            elif tag == "c":
                column = _position(attributes["r"])[1] if "r" in attributes else column + 1
                if parts and (shown := self._shown(parts, attributes.get("t"))):
                    cells[column] = shown
                parts = {}
            elif tag == "row":
                row = int(attributes.get("r", row + 1))
                if cells:
                    sheet.rows[row] = cells
                if attributes.get("hidden") in ("1", "true"):
                    sheet.hidden_rows.add(row)
                cells, parts, column = {}, {}, 0
            elif tag == "hyperlink":
                row, column = _position(attributes["ref"])
                linked = sheet.rows.setdefault(row, {})
                target = targets.get(_relation(attributes), "")
                linked[column] = _linked(linked.get(column, ""), target)
        return sheet

    def _shown(self, parts: dict[str, str], kind: str | None) -> str:
        """A cell's text, from its value ("v"), inline text ("is") and formula ("f")."""
        text = parts.get("v", "")
        if "is" in parts:
            text = parts["is"]
        elif text and kind == "s":
            text = self._shared[int(text)]
        if parts.get("f", "").upper().startswith("HYPERLINK"):
            text = _linked(text, parts["f"])
        # One long shared text can stand in any number of cells.
        self._characters += len(text)
        if self._characters > MAX_UNPACKED:
            raise UploadError.too_large("holds too much text")
        return text.strip()

    def _targets(self, path: str) -> dict[str, str]:
        found = self._elements(_relations_of(path))
        return {each["Id"]: each["Target"] for tag, each, _ in found if tag == "Relationship"}

    def _elements(self, path: str) -> Iterator[Element]:
        return elements(self._chunks(path))

    def _chunks(self, *paths: str) -> Iterator[bytes]:
        for path in filter(self._names.__contains__, paths):
            with self._archive.open(path) as member:
                while chunk := member.read(CHUNK):
                    yield chunk


def _relations_of(path: str) -> str:
    folder, name = posixpath.split(path)
    return f"{folder}/_rels/{name}.rels"


def _linked(text: str, target: str) -> str:
    """What a cell shows outranks its link, which goes stale when a row is copied."""
    linked = ids.find_nct_ids(target)
    return linked[0] if linked and not ids.find_nct_ids(text) else text


def _position(reference: str) -> tuple[int, int]:
    match = re.match(r"\$?([A-Z]{1,3})\$?(\d+)", reference.upper())
    if not match:
        raise ValueError("not a cell's reference")
    column = 0
    for letter in match[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(match[2]), column


def _relation(attributes: dict[str, str]) -> str:
    return next((value for name, value in attributes.items() if name.endswith(":id")), "")
