"""CSV, TSV and plain text, in whatever encoding and with whatever separator."""

import codecs
import csv
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

import charset_normalizer

from clinagent.sources.uploads.sheet import (
    CHUNK,
    MAX_CELLS,
    NoIds,
    Sheet,
    UploadError,
    heading_rank,
    note_ids,
)

SEPARATORS = "\t,;|"
SAMPLE = 100_000
# Excel saves a sheet's empty cells too, and prose has commas of its own.
MAX_SEPARATORS = 5 * MAX_CELLS

_NARROW = ["utf_8", "utf_16"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]

# The sites of one large trial outgrow the default, which can only be raised for the whole process.
csv.field_size_limit(max(csv.field_size_limit(), 2**30))


def sheet(data: bytes) -> Sheet:
    text = decoded(data)
    if not text.strip():
        raise NoIds("is empty.")
    sample = text[:SAMPLE]
    # A database's export may have a few control characters. Binary data is full of them.
    if len(re.findall(r"[\x00-\x08]", sample)) > 2 + len(sample) / 100:
        raise UploadError.wrong_kind("damaged, or some kind of binary file")
    text = text.replace("\0", "")
    seen: set[bytes] = set()
    for at in range(0, len(text), CHUNK):
        note_ids(text[at : at + CHUNK].encode(), seen)
    separator = _separator(text[:SAMPLE])
    if text.count("\n") + text.count(separator or "\n") > MAX_SEPARATORS:
        raise UploadError.too_many_cells()
    if not separator:
        return Sheet(_filled(lambda: ([line] for line in _lines(text))))
    try:
        return Sheet(_filled(lambda: _split(text, separator, strict=True)))
    except csv.Error:
        # Read leniently, a quote that is never closed would swallow the rows after it.
        rows = _filled(lambda: (_split_line(line, separator) for line in _lines(text)))
        return Sheet(rows, has_stray_quotes=True)


def decoded(data: bytes) -> str:
    """Text in UTF-8, UTF-16, UTF-32 or else Windows-1252, with plain line ends."""
    data = data.removeprefix(codecs.BOM_UTF8)
    # Given all of them to choose from, the library takes some plain files for Chinese UTF-16, and
    # UTF-8 with a few symbols for Windows-1252.
    start = data[:2000].rstrip(b"\0")
    unicode, other = (_WIDE, "utf_16") if start.count(0) > len(start) / 8 else (_NARROW, "cp1252")
    match = charset_normalizer.from_bytes(data, cp_isolation=unicode, threshold=math.inf).best()
    text = data.decode(match.encoding if match else other, errors="replace")
    text = text.replace("\ufeff", "").rstrip("\0\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n")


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


def _lines(text: str) -> Iterator[str]:
    """One at a time, where `StringIO` would copy the text at four bytes a letter."""
    return map(re.Match.group, re.finditer(r".*\n|.+", text))


def _split(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _split_line(line: str, separator: str) -> list[str]:
    try:
        return next(_split(line, separator, strict=True), [])
    except csv.Error:
        return line.split(separator)


def _filled(rows: Callable[[], Iterable[list[str]]]) -> dict[int, dict[int, str]]:
    # Counted first, because to keep a million cells takes hundreds of megabytes.
    texts = filter(None, map(str.strip, chain.from_iterable(rows())))
    if any(islice(texts, MAX_CELLS, None)):
        raise UploadError.too_many_cells()
    return {
        number: cells
        for number, row in enumerate(rows(), 1)
        if (cells := {at: text for at, cell in enumerate(row, 1) if (text := cell.strip())})
    }
