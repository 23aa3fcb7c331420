"""Folders, zips, gzip and encodings, each recognised by content and read as a stream."""

import codecs
import gzip
import io
import json
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, cast

from clinagent.sources.imports import articles, studies
from clinagent.sources.imports.item import Fault, Item, NotRecords

CHUNK = 1 << 16
# Enough for the first two lines of JSON lines, which tell it from one long document.
HEAD = 1 << 22
DEEPEST = 4
# Bytes that cannot be decoded become a lone surrogate, so the parser refuses their record alone.
_STAY_INVALID = "clinagent.stay_invalid"
codecs.register_error(_STAY_INVALID, lambda error: ("\udcff", cast(UnicodeDecodeError, error).end))


def read(path: Path, advance: Callable[[int], None]) -> Iterator[Item]:
    """Everything in a file or under a folder. `advance` is told of the bytes read from disk."""
    for file in _files(path):
        try:
            with file.open("rb") as stream:
                done = 0
                for item in _unpack(stream, str(file), 0):
                    if stream.seekable():
                        advance((at := stream.tell()) - done)
                        done = at
                    yield item
        except OSError as error:
            yield Item(str(file), Fault(f"cannot be read: {error.strerror}"))


def size_of(path: Path) -> int:
    size = 0
    for file in _files(path):
        with suppress(OSError):
            size += file.stat().st_size
    return size


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    closed: list[OSError] = []
    for folder, folders, names in os.walk(path, onerror=closed.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        files = (Path(folder, name) for name in sorted(names) if not name.startswith("."))
        yield from filter(Path.is_file, files)
    # Opening one fails again, which reports it.
    yield from (Path(error.filename) for error in closed)


def _unpack(stream: IO[bytes], place: str, depth: int) -> Iterator[Item]:
    try:
        magic = cast(io.BufferedReader, stream).peek(4)[:4]
        if depth > DEEPEST:
            yield Item(place, Fault("packed too many times over"))
        elif magic.startswith(b"\x1f\x8b"):
            with gzip.GzipFile(fileobj=stream) as inflated:
                yield from _unpack(cast(IO[bytes], inflated), place, depth + 1)
        elif magic == b"PK\x03\x04":
            yield from _members(stream, place, depth)
        else:
            yield from _contents(stream, place)
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile):
        yield Item(place, Fault("damaged or cut short, so the rest of it was not read"))


def _members(stream: IO[bytes], place: str, depth: int) -> Iterator[Item]:
    with zipfile.ZipFile(stream) as archive:
        for member in archive.infolist():
            if member.is_dir() or Path(member.filename).name.startswith("."):
                continue
            inside = f"{place}, {member.filename}"
            try:
                opened = archive.open(member)
            except (RuntimeError, zipfile.BadZipFile):
                yield Item(inside, Fault("encrypted, damaged, or packed in an unknown way"))
                continue
            with opened:
                yield from _unpack(opened, inside, depth + 1)


def _contents(stream: IO[bytes], place: str) -> Iterator[Item]:
    rest, head = _as_utf8(cast(io.BufferedReader, stream)), b""
    try:
        for chunk in rest:
            head += chunk
            if len(head) >= HEAD:
                break
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        if not head:
            raise
        # What came before the damage is still worth loading.
        rest = _raising(error)
    if b"\n" not in head:
        head, rest = head.replace(b"\r", b"\n"), (chunk.replace(b"\r", b"\n") for chunk in rest)
    whole: Any = io.BufferedReader(_Joined(chain([head], rest)), CHUNK)
    if articles.is_in(head):
        yield from articles.read(whole, place)
    elif studies.is_in(head):
        yield from studies.read(whole, head, place)
    else:
        yield Item(place, NotRecords())


def _as_utf8(stream: io.BufferedReader) -> Iterator[bytes]:
    start = stream.peek(200)[:200]
    encoding = articles.declared_encoding(start) or json.detect_encoding(start)
    texts = codecs.iterdecode(iter(partial(stream.read1, CHUNK), b""), encoding, _STAY_INVALID)
    return (text.encode(errors="surrogatepass") for text in texts)


def _raising(error: Exception) -> Iterator[bytes]:
    yield from ()
    raise error


class _Joined(io.RawIOBase):
    """Chunks as a file."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._left = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._left = self._left or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._left))
        buffer[:size], self._left = self._left[:size], self._left[size:]
        return size
