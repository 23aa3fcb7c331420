"""The registry's JSON: a study, an array, API pages, or any of these one to a line."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import count
from typing import Any

import ijson
import orjson

from clinagent.sources.imports.item import LARGEST_RECORD, Fault, Item

_MARK = re.compile(rb'"protocolSection"\s*:\s*\{|\A[^\[]{0,2000}"studies"\s*:\s*\[\s*\]')
_PAGE = re.compile(rb'\s*\{[^\[{]*"studies"\s*:\s*\[')
_WHOLE_LINE = re.compile(rb"^\{.*\}[ \t]*\r?$", re.MULTILINE)


def is_in(head: bytes) -> bool:
    is_json = head.lstrip()[:1] in (b"{", b"[") or _WHOLE_LINE.search(head)
    return bool(is_json and _MARK.search(head))


def read(stream: io.BufferedReader, head: bytes, place: str) -> Iterator[Item]:
    start = head.lstrip()
    first, newline, _ = start.partition(b"\n")
    is_array, is_page = start.startswith(b"["), bool(_PAGE.match(start))
    # The registry writes a page with one study to a line, so a page is judged by its first line.
    if _WHOLE_LINE.search(first + newline if is_array or is_page else start) and (
        newline or not is_page
    ):
        return _lines(stream, place)
    return _document(stream, "item" if is_array else "studies.item" if is_page else "", place)


def _lines(stream: io.BufferedReader, place: str) -> Iterator[Item]:
    for number in count(1):
        if not (line := stream.readline(LARGEST_RECORD)):
            return
        where = f"{place}, line {number}"
        if len(line) == LARGEST_RECORD:
            yield Item(where, Fault(f"over {LARGEST_RECORD:,} bytes long"))
            while line and not line.endswith(b"\n"):
                line = stream.readline(LARGEST_RECORD)
        # Files that were joined together keep their byte order marks, and DOS ends one with ^Z.
        elif line := line.removeprefix(codecs.BOM_UTF8).strip(b" \t\r\n\x1a"):
            try:
                value = orjson.loads(line)
            except orjson.JSONDecodeError as error:
                name = re.search(rb'"nctId": ?"(NCT\d{8})"', line)
                where += f" ({name[1].decode()})" if name else ""
                yield Item(where, Fault(f"not valid JSON: {error.msg}"))
            else:
                yield from _studies(value, where)


def _document(stream: io.BufferedReader, prefix: str, place: str) -> Iterator[Item]:
    number = 0
    try:
        values = ijson.items(stream, prefix, use_float=True, multiple_values=True)
        for number, value in enumerate(values, 1):
            yield from _studies(value, f"{place}, record {number}")
    except (ijson.JSONError, UnicodeError) as error:
        message = (
            error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error
        )
        cause = str(message).splitlines()[0].rstrip(".")
        yield Item(
            f"{place}, record {number + 1}",
            Fault(f"not valid JSON ({cause}), so the rest of the file was not read"),
        )


def _studies(value: Any, place: str) -> Iterator[Item]:
    listed = value.get("studies") if isinstance(value, dict) else value
    if isinstance(listed, list):
        for number, study in enumerate(listed, 1):
            yield Item(f"{place}, study {number}", study)
    else:
        yield Item(place, value)
