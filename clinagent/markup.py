"""Markdown in which text stays text, and the only links are the ones that code builds."""

import re
from collections.abc import Mapping, Sequence

CITATION = re.compile(r"\[(NCT\d{8}|PMID \d+)\]")

_MARKS = re.compile(r"[\\`*~|\[\]]|(?<!\w)_|_(?!\w)|<(?=[A-Za-z/!?@#])|&(?=#?\w+;)")
_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\((?:[^()\n]|\([^()\n]*\))*\)")
_ADDRESS = re.compile(r"`?((?:\b[a-z][a-z0-9+]{1,15}://|\bwww\.)[^\s<>`]*[^\s<>`.,;:)\]])`?", re.I)
# An escaped character is matched first and kept, so that "\\<b>" cannot pass as escaped.
_STILL_LIVE = re.compile(r"(\\.)|<(?=[A-Za-z/!?@#])|\](?=[(:])")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text without the control characters that steer a terminal or reorder a line."""
    return _CONTROLS.sub("", text)


def escape(text: str) -> str:
    """Plain text as one line of Markdown that reads the same."""
    return _MARKS.sub(r"\\\g<0>", " ".join(printable(text).split()))


def without_links(markdown: str) -> str:
    """Each link reduced to its label. A linked citation stays a citation."""
    return _LINK.sub(lambda link: f"[{link[1]}]" if _is_id(link[1]) else link[1], markdown)


def with_citation_links(markdown: str, urls: Mapping[str, str]) -> str:
    """The Markdown with citations linked by `urls`, and no other link or HTML left live."""
    pieces = CITATION.split(without_links(printable(markdown)))
    for index, piece in enumerate(pieces):
        if index % 2 == 0:
            # "!" before a link would make it an image, and a backslash would undo it.
            inert = _inert(piece)
            is_last = index == len(pieces) - 1
            pieces[index] = inert + " " if inert.endswith(("!", "\\")) and not is_last else inert
        else:
            pieces[index] = f"[{piece}]({urls[piece]})" if urls.get(piece) else piece
    return "".join(pieces).replace(")[", ") [")


def table(columns: Sequence[str], rows: Sequence[Sequence[str]], right: Sequence[bool]) -> str:
    """A Markdown table of cells that are Markdown already."""
    rule = ["---:" if is_right else "---" for is_right in right]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (columns, rule, *rows))


def _is_id(label: str) -> bool:
    return bool(CITATION.fullmatch(f"[{label}]"))


def _inert(markdown: str) -> str:
    quoted = _ADDRESS.sub(r"`\1`", markdown)
    return _STILL_LIVE.sub(lambda match: match[1] or f"\\{match[0]}", quoted)
