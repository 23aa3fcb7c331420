"""Markdown in which text stays text, and the only links are the ones that code builds."""

import re
from collections.abc import Mapping, Sequence

from clinagent.records.kinds import ID, as_shown

CITATION = re.compile(rf"\[({ID.pattern})\]")
LINK = re.compile(r"""!?\[([^\[\]\n]*)\]\((?:[^()\s]|\([^()\s]*\))*(?: "[^"\n]*")?\)""")

_TAG = r"<(?=[A-Za-z/!?@#]|[^\s<>]*@)"
_MARKS = re.compile(rf"[\\`*~|\[\]]|(?<!\w)_|_(?!\w)|{_TAG}|&(?=#?\w+;)")
_ADDRESS = (
    r"(?:[a-z][a-z0-9+]{1,15}://|www\.|mailto:|[a-z0-9][\w.+\-]{0,63}@(?=[\w\-]+\.\w))"
    r"(?:[^\s<>`|\[\]]*[^\s<>`|\[\].,;:)*\\])?"
)
# One pass from left to right, as a parser reads: what is escaped already must not be so twice.
_SYNTAX = re.compile(
    r"(?P<escaped>\\[!-/:-@\[-`{-~])"
    r"|`(?P<code>[^`\n|<\[\]\\]+)`"
    rf"|(?P<address>{_ADDRESS})"
    rf"|[\\`]|~(?=~~)|{_TAG}|\](?=[(:])",
    re.IGNORECASE,
)
# An open fence would swallow the sources and the small print.
_FENCE = re.compile(r"^ *(?:`{3,}|~{3,})\w* *$", re.MULTILINE)
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text without the control characters that steer a terminal or reorder a line."""
    return _CONTROLS.sub("", text)


def encodable(text: str) -> str:
    """The text with "?" for each lone surrogate, which neither UTF-8 nor JSON can hold."""
    return text.encode(errors="replace").decode()


def for_xml(text: str) -> str:
    """The text without the characters that would make a document unreadable."""
    return re.sub("[\ufffe\uffff]", "", printable(encodable(text)))


def escape(text: str) -> str:
    """Plain text as one line of Markdown that reads the same."""
    return _MARKS.sub(r"\\\g<0>", " ".join(printable(text).split()))


def without_links(markdown: str) -> str:
    """Each link reduced to its label. A linked citation stays a citation."""
    return LINK.sub(lambda link: f"[{link[1]}]" if ID.fullmatch(link[1]) else link[1], markdown)


def with_citation_links(markdown: str, urls: Mapping[str, str]) -> str:
    """The Markdown with citations linked by `urls`, and no other link or HTML left live.

    A citation whose URL is empty keeps its brackets, and leads nowhere.
    """
    text = _FENCE.sub("", without_links(printable(markdown)))
    text = CITATION.sub(lambda cited: cited[0] if cited[1] in urls else cited[1], text)
    first, *rest = CITATION.split(text)
    result = _inert(first)
    for record_id, after in zip(rest[::2], rest[1::2], strict=True):
        # "!" before a link would make it an image.
        gap = " " if result.endswith(("!", ")")) else ""
        name = as_shown(record_id)
        link = f"[{name}]({urls[record_id]})" if urls.get(record_id) else f" {name} "
        if urls.get(record_id) == "":
            # "[id](" would start a link, and "[id]:" with no word before it would define one.
            is_first = not re.search(r"[^\W\d]", result.rpartition("\n")[2])
            is_risky = after.startswith("(") or (is_first and after.startswith(":"))
            link = f"[{name}]" + (" " if is_risky else "")
        result += gap + link + _inert(after)
    return result


def table(columns: Sequence[str], rows: Sequence[Sequence[str]], right: Sequence[bool]) -> str:
    """A Markdown table of cells that are Markdown already."""
    rule = ["---:" if is_right else "---" for is_right in right]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (columns, rule, *rows))


def paragraphs(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)


def _inert(markdown: str) -> str:
    # Two code spans side by side would read as one with a longer delimiter.
    return _SYNTAX.sub(_defused, markdown).replace("``", "` `")


def _defused(match: re.Match[str]) -> str:
    if match["address"]:
        return "`" + match["address"].replace("\\", "") + "`"
    return match[0] if match["escaped"] or match["code"] else f"\\{match[0]}"
