"""CSV, TSV and plain text, in whatever encoding and with whatever separator."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from clinagent.sources.uploads.sheet import (
    MAX_CELLS,
    MAX_IDS_SEEN,
    Sheet,
    UploadError,
    heading_rank,
)

SEPARATORS = "\t,;|"
SAMPLE = 100_000
# Excel saves a sheet's empty cells too, and prose has commas of its own.
MAX_SEPARATORS = 5 * MAX_CELLS

# UTF-32 first, because its mark begins with that of UTF-16.
_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
}

# The sites of one large trial outgrow the default, which can only be raised for the whole process.
csv.field_size_limit(max(csv.field_size_limit(), 2**30))


def sheet(data: bytes) -> Sheet:
    text = decoded(data)
    if not text.strip():
        raise UploadError("is empty.")
    sample = text[:SAMPLE]
    # A database's export may have a few control characters. Binary data is full of them.
    if len(re.findall(r"[\x00-\x08]", sample)) > 2 + len(sample) / 100:
        raise UploadError.wrong_kind("damaged, or some kind of binary file")
    text = text.replace("\0", "")
    _refuse_a_flood_of_ids(text)
    separator = _separator(text[:SAMPLE])
    if text.count("\n") + text.count(separator or "\n") > MAX_SEPARATORS:
        raise UploadError.too_many_cells()
    if not separator:
        return Sheet(_filled([line] for line in io.StringIO(text)))
    try:
        return Sheet(_filled(_split(text, separator, strict=True)))
    except csv.Error:
        # Read leniently, a quote that is never closed would swallow the rows after it.
        rows = (_split_line(line, separator) for line in io.StringIO(text))
        return Sheet(_filled(rows), has_stray_quotes=True)


def _refuse_a_flood_of_ids(text: str) -> None:
    """Before the slow work of reading cell by cell."""
    seen = set()
    for match in re.finditer(r"NCT(\d{8})", text.upper()):
        seen.add(match[1])
        if len(seen) > MAX_IDS_SEEN:
            raise UploadError.too_many_ids()


def decoded(data: bytes) -> str:
    """Text in any usual encoding, with plain line ends."""
    text = data.decode(_encoding(data), errors="replace")
    text = text.replace("\ufeff", "").rstrip("\0\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes) -> str:
    for marks, encoding in _MARKS.items():
        if data.startswith(marks):
            return encoding
    start = data[:2000]
    for offset, encoding in enumerate(["utf-16-be", "utf-16-le"]):
        if start[offset::2].count(0) > len(start) / 4 > start[1 - offset :: 2].count(0):
            return encoding
    try:
        data.decode()
    except UnicodeDecodeError:
        # Ids are ASCII, so a wrong guess among the legacy code pages does no harm.
        return "utf-8" if data.startswith(codecs.BOM_UTF8) else "cp1252"
    return "utf-8"


def _separator(sample: str) -> str | None:
    """The one that sets an id heading apart, or else makes even rows. None if it is no table."""

    def fit(separator: str) -> tuple[int, float]:
        rows = [row for row in _split(sample, separator) if any(map(str.strip, row))]
        split = [row for row in rows if len(row) > 1]
        heading = max((heading_rank(cell) for row in split[:50] for cell in row), default=0)
        evenness = max(Counter(map(len, split)).values(), default=0) / max(1, len(rows))
        return heading, evenness

    fits = {separator: fit(separator) for separator in SEPARATORS}
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] > (0, 0.6) else None


def _split(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _split_line(line: str, separator: str) -> list[str]:
    try:
        return next(_split(line, separator, strict=True), [])
    except csv.Error:
        return line.split(separator)


def _filled(rows: Iterable[list[str]]) -> dict[int, dict[int, str]]:
    filled, count = {}, 0
    for number, row in enumerate(rows, 1):
        if cells := {at: text for at, cell in enumerate(row, 1) if (text := cell.strip())}:
            filled[number] = cells
            count += len(cells)
            if count > MAX_CELLS:
                raise UploadError.too_many_cells()
    return filled
