"""Styled text, and its two forms in Slack: `rich_text` elements and escaped plain text."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from clinagent.markup import encodable, printable
from clinagent.styled.text import Line, Span

Block = dict[str, Any]

MAX_INDENT = 6

# Slack links these unasked in a message's `text`: schemes, bare domains, @here and #channels.
_SELF_LINKING = re.compile(r":(?=//)|(?<=\w)\.(?=[^\W\d_]{2})|[@#](?=[^\W\d])")
_WORD_JOINER = "\u2060"
# What would begin an entity, or the address of a Markdown link.
_MARKUP = re.compile(r"&(?=[\w#]+;)|\](?=\()")
_WIDE_SIGNS = str.maketrans("<>", "\uff1c\uff1e")


def escape(text: str) -> str:
    """Text that stays text in a message's top-level `text`."""
    inert = _SELF_LINKING.sub(rf"\g<0>{_WORD_JOINER}", _shown(text))
    return inert.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def inert(text: str) -> str:
    """One line for a title or a chunk, which reads the same whether or not Slack parses it."""
    line = " ".join(_shown(text).split()).translate(_WIDE_SIGNS)
    return _SELF_LINKING.sub(rf"\g<0>{_WORD_JOINER}", _MARKUP.sub(rf"\g<0>{_WORD_JOINER}", line))


def plain(line: Line) -> str:
    marker = "  " * line.indent + "• " if line.kind == "bullet" else ""
    return marker + "".join(
        f"<{span.url}|{escape(span.text)}>" if span.url else escape(span.text)
        for span in line.spans
    )


def plain_text(text: str) -> Block:
    return {"type": "plain_text", "text": _shown(text), "emoji": False}


def modal(title: str, blocks: Sequence[Block]) -> Block:
    frame = {"type": "modal", "title": plain_text(title), "close": plain_text("Close")}
    return {**frame, "blocks": list(blocks)}


def is_blank(spans: Iterable[Span]) -> bool:
    return not any(_shown(span.text).strip() for span in spans)


def rich_text(lines: Iterable[Line]) -> Block:
    parts: list[Block] = []
    for line in lines:
        if is_blank(line.spans):
            continue
        section: Block = {"type": "rich_text_section", "elements": _elements(line.spans)}
        last = parts[-1] if parts else {}
        indent = min(line.indent, MAX_INDENT)
        if line.kind == "bullet" and last.get("indent") == indent:
            last["elements"].append(section)
        elif line.kind == "bullet":
            bullets = {"type": "rich_text_list", "style": "bullet", "indent": indent}
            parts.append({**bullets, "elements": [section]})
        elif line.kind == "quote":
            parts.append({**section, "type": "rich_text_quote"})
        elif line.kind == "code":
            parts.append({**section, "type": "rich_text_preformatted"})
        elif last.get("type") == "rich_text_section":
            last["elements"] += [{"type": "text", "text": "\n\n"}, *section["elements"]]
        else:
            if last.get("type") == "rich_text_list":
                section["elements"].insert(0, {"type": "text", "text": "\n"})
            parts.append(section)
    return {"type": "rich_text", "elements": parts}


def _elements(spans: Iterable[Span]) -> list[Block]:
    elements = []
    for span in spans:
        if text := _shown(span.text):
            element: Block = {"type": "link", "url": span.url} if span.url else {"type": "text"}
            style = {"style": dict.fromkeys(sorted(span.styles), True)} if span.styles else {}
            elements.append({**element, "text": text, **style})
    return elements


def _shown(text: str) -> str:
    return encodable(printable(text))
