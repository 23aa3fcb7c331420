"""Styled text. It is plain, never markup, so a platform must show it literally."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Span:
    text: str
    styles: frozenset[str] = frozenset()
    url: str = ""
    """Only ever a citation's address."""


@dataclass(frozen=True)
class Line:
    spans: Sequence[Span]
    kind: Literal["paragraph", "bullet", "quote", "code", "small"] = "paragraph"
    indent: int = 0


@dataclass(frozen=True)
class Grid:
    """A table whose first row is its header."""

    rows: Sequence[Sequence[Sequence[Span]]]
    right_aligned: Sequence[bool]


Part = Line | Grid


def bold(text: str) -> Span:
    return Span(text, frozenset({"bold"}))


def clip(text: str, limit: int) -> str:
    """The text in at most `limit` bytes, ending in an ellipsis if it was cut."""
    encoded = text.encode(errors="replace")
    if len(encoded) <= limit:
        return encoded.decode()
    return encoded[: limit - 3].decode(errors="ignore").rstrip() + "…"


def unstyled(spans: Iterable[Span]) -> str:
    return "".join(span.text for span in spans)
