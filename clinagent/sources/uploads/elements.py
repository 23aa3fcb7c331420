"""The XML of a workbook's part, as a stream of elements."""

import re
from collections.abc import Iterator
from xml.parsers import expat

# Far beyond what any spreadsheet writes: nested tags, and bytes in one tag.
MAX_DEPTH = 100
MAX_TAG = 1_000_000

Element = tuple[str, dict[str, str], str]
"""A tag's name without its prefix, its attributes, and its text."""

_ESCAPED_CONTROL = re.compile(r"_x00[01][0-9A-F]_")


def elements(chunks: Iterator[bytes]) -> Iterator[Element]:
    """Raises `ExpatError` or `ValueError` if the part is damaged."""
    return _with_runs_joined(_parsed(chunks))


def _parsed(chunks: Iterator[bytes]) -> Iterator[Element]:
    """Each element as it ends. No tree is built, so memory does not grow with the file."""
    opened: list[dict[str, str]] = []
    ended: list[Element] = []
    text: list[str] = []

    def start(_: str, attributes: dict[str, str]) -> None:
        opened.append(attributes)
        text.clear()

    def end(name: str) -> None:
        ended.append((name.rpartition(":")[2], opened.pop(), "".join(text)))
        text.clear()

    def refuse(*_: object) -> None:
        raise ValueError("a DTD can define entities that expand without a bound")

    parser, size = expat.ParserCreate(intern=None), 0
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = text.append, refuse
    for chunk in chunks:
        parser.Parse(chunk)
        size += len(chunk)
        if len(opened) > MAX_DEPTH or size - parser.CurrentByteIndex > MAX_TAG:
            raise ValueError("not a spreadsheet's XML")
        yield from ended
        ended.clear()
    if size:
        parser.Parse(b"", True)
        yield from ended


def _with_runs_joined(elements: Iterator[Element]) -> Iterator[Element]:
    """A shared ("si") or inline ("is") text is written as runs, and its pronunciation as more."""
    runs: list[str] = []
    for element in elements:
        tag, attributes, text = element
        if tag == "t":
            runs.append(text)
        elif tag == "rPh":
            del runs[-1:]
        elif tag in ("si", "is"):
            yield tag, attributes, _ESCAPED_CONTROL.sub(" ", "".join(runs))
            runs = []
        else:
            yield element
