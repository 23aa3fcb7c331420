"""PubMed's XML, cut into records before it is parsed, so that a broken one spoils no other."""

import encodings
import io
import re
from collections.abc import Iterator
from xml.etree.ElementTree import ParseError, fromstring

from clinagent.sources.imports.item import LARGEST_RECORD, Fault, Item

_CHUNK = 1 << 18
_LONGEST_TAG = 32
_START = re.compile(rb"<Pubmed(?:Book)?Article[\s>]")
_END = re.compile(rb"</Pubmed(?:Book)?Article\s*>")
# Inside an element there can be no DTD, and so no entity to expand or fetch.
_WRAPPER = (
    b'<set xmlns:mml="http://www.w3.org/1998/Math/MathML" '
    b'xmlns:xlink="http://www.w3.org/1999/xlink">%b</set>'
)


def is_in(head: bytes) -> bool:
    return head.lstrip().startswith(b"<") and bool(re.search(rb"<Pubmed(?:Book)?Article", head))


def declared_encoding(start: bytes) -> str | None:
    """A legacy encoding that the XML names. Records are parsed without the declaration."""
    named = re.match(rb"""(?i)<\?xml[^>]*encoding=["']((?:iso|windows|latin)[\w-]+)""", start)
    codec = encodings.search_function(named[1].decode().lower()) if named else None
    return codec.name if codec else None


def read(stream: io.BufferedReader, place: str) -> Iterator[Item]:
    pieces = _pieces(stream)
    opening = last = next(pieces)
    is_whole = True
    for number, last in enumerate(pieces, 1):
        pmid = re.search(rb"<PMID[^>]*>\s*(\d{1,9})\s*<", last)
        where = f"{place}, record {number}" + (f" (PMID {pmid[1].decode()})" if pmid else "")
        is_whole = bool(end := _END.search(last))
        try:
            value = fromstring(_WRAPPER % last[: end.end()])[0] if end else Fault("cut short")
        except ParseError as error:
            value = Fault(f"not valid XML: {str(error).partition(':')[0]}")
        yield Item(where, value)
    is_open = re.search(rb"<PubmedArticleSet[^>/]*>", opening) and b"</PubmedArticleSet" not in last
    if is_whole and is_open:
        yield Item(place, Fault("cut short after its last whole record"))


def _pieces(stream: io.BufferedReader) -> Iterator[bytes]:
    """What comes before the first record, then each record with whatever follows it."""
    held, searched = bytearray(), 0
    try:
        while chunk := stream.read1(_CHUNK):
            held += chunk
            while start := _START.search(held, searched):
                at = start.start()
                yield bytes(held[:at])
                del held[:at]
                searched = 1
            if len(held) > LARGEST_RECORD:
                # No XML holds a null, so a record this long is reported and not half loaded.
                held[_CHUNK:-_LONGEST_TAG] = b"\0"
            searched = max(min(searched, 1), len(held) - _LONGEST_TAG)
    except EOFError:
        yield bytes(held)
        raise
    yield bytes(held)
