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
    """Each element as it ends, with no tree built. Damage raises `ExpatError` or `ValueError`."""
    opened: list[dict[str, str]] = []
    ended: list[Element] = []
    text: list[str] = []
    runs: list[str] = []

    def start(_: str, attributes: dict[str, str]) -> None:
        opened.append(attributes)
        text.clear()

    def end(name: str) -> None:
        """A shared ("si") or inline ("is") text comes in runs, and so does its pronunciation."""
        tag, attributes = name.rpartition(":")[2], opened.pop()
        if tag == "t":
            runs.append("".join(text))
        elif tag == "rPh":
            del runs[-1:]
        elif tag in ("si", "is"):
            ended.append((tag, attributes, _ESCAPED_CONTROL.sub(" ", "".join(runs))))
            runs.clear()
        else:
            ended.append((tag, attributes, "".join(text)))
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
