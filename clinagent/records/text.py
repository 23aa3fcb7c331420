"""The registry's Markdown, stray HTML and entities, reduced to plain text."""

import html
import re
from collections.abc import Iterable

_ENTITY = re.compile(r"&#?\w+;")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_SUPERSCRIPT = re.compile(r"<sup>(.*?)</sup>", re.IGNORECASE)
_LIST_ITEM = re.compile(r"<li>", re.IGNORECASE)
_BREAK = re.compile(r"</?(?:p|ul|ol|li|br|div) ?/?>", re.IGNORECASE)
# Paired only: authors number their criteria "<i>", "<ii>".
_INLINE = re.compile(r"<(b|i|u|em|strong|sub|span)>(.*?)</\1>", re.IGNORECASE | re.DOTALL)


def plain(raw: str | None) -> str:
    """The text as its author meant it, with its line breaks."""
    text = raw or ""
    if "\\" in text:
        text = _ESCAPE.sub(r"\1", text)
    # Some records were escaped more than once on their way in.
    while "&" in text and (decoded := _ENTITY.sub(_decode, text)) != text:
        text = decoded
    if "<" in text:
        text = _INLINE.sub(r"\2", _SUPERSCRIPT.sub(r"^\1", text))
        text = _BREAK.sub("\n", _LIST_ITEM.sub("\n* ", text))
    return text.strip()


def line(raw: str | None) -> str:
    """The same, on one line."""
    return " ".join(plain(raw).split()) if raw else ""


def clip(text: str, limit: int) -> str:
    """The text cut to `limit` characters between words, so that no number is cut in two."""
    if len(text) <= limit:
        return text
    return (text[:limit].rpartition(" ")[0] or text[: limit - 1]).rstrip(" ,;:") + "…"


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _decode(entity: re.Match[str]) -> str:
    return html.unescape(entity[0].replace("&Amp;", "&amp;"))


def some(items: Iterable[str], limit: int) -> str:
    """As many of the items as fit in `limit` characters, and how many did not."""
    every = list(dict.fromkeys(items))
    shown = every[:1]
    while len(shown) < len(every) and len("; ".join(every[: len(shown) + 1])) <= limit:
        shown = every[: len(shown) + 1]
    more = f" (+{len(every) - len(shown)} more)" if len(every) > len(shown) else ""
    return clip("; ".join(shown), limit) + more


def first_few(items: Iterable[object], most: int = 20, separator: str = ", ") -> str:
    """The first `most` of the items, and how many more there are."""
    every = list(dict.fromkeys(map(str, items)))
    more = f" and {len(every) - most:,} more" if len(every) > most else ""
    return separator.join(every[:most]) + more
