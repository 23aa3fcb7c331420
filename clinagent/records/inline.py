"""The text of an element of JATS or of a label's markup, on one line.

Nothing raised or lowered joins the figure before it: an exponent is written 10^9, a footnote's mark
[a], and a numbered reference to another paper is left out.
"""

import re
from xml.etree.ElementTree import Element

_BLOCKS = {"p", "paragraph", "br", "break", "hr", "item", "list-item", "li", "title"}
_BLOCKS |= {"caption", "td", "th", "term", "def", "disp-formula", "license_ref"}
# These float: a paragraph may hold one, and its text is no part of the sentence.
_APART = {"table-wrap", "fig", "supplementary-material", "tex-math", "annotation", "object-id"}
_JOINED_BY = {"msup": "^", "mfrac": "/"}
_NOTES = {"table-fn", "fn", "author-notes"}
_UNMARKED = {"", "®", "™", "©", "+", "-", "st", "nd", "rd", "th"}
_DROPPED, _BREAK = "\0", "\1"
_NUMBERED = re.compile(r"[\[(]?\d{1,3}(?:[\s,;–-]+\d{1,3})*[\])]?")
_POWER = re.compile(r"[-–+]?\d+(?:\.\d+)?")
_ENDS_IN_A_FIGURE = re.compile(r"[\d%]\s?$")
_ENDS_IN_TEN = re.compile(r"(?<![\d.,])10\s?$")
_RUN = rf"{_DROPPED}(?:[\s,;–-]*{_DROPPED})*"
_REFERENCES = re.compile(rf" ?\[ ?{_RUN} ?\]| ?\( ?{_RUN} ?\)|{_RUN}")
# Figures on two lines of a cell would read as one: "12 345".
_FIGURES_PARTED = re.compile(rf"(?<=[\d%)\]]) ?{_BREAK}[ {_BREAK}]*(?=[-<>]?\d)")
_DIGITS_PARTED = re.compile(rf"(?<=\d){_RUN}(?=\d)")


def tag_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    text = _DIGITS_PARTED.sub(" ", " ".join(_inner(element).split()))
    text = _FIGURES_PARTED.sub("; ", _REFERENCES.sub("", text))
    return " ".join(text.replace(_BREAK, " ").split())


def _inner(element: Element) -> str:
    if joint := _JOINED_BY.get(tag_of(element)):
        return joint.join(_inner(child).strip() for child in element)
    parts = [element.text or ""]
    before = parts[0][-8:]
    for child in element:
        parts.append(_written(child, before) + (child.tail or ""))
        before = (before + parts[-1])[-8:]
    return "".join(parts).replace("−", "-").replace("\u200b", "")


def _written(element: Element, before: str) -> str:
    tag = tag_of(element)
    if tag in _APART:
        return " "
    text = _inner(element)
    bare = text.strip()
    if tag == "xref":
        if element.get("ref-type") == "bibr" and _NUMBERED.fullmatch(bare.lstrip("^")):
            return _DROPPED
        if element.get("ref-type") in _NOTES:
            return _mark(bare.lstrip("^"))
        return f" {text}" if bare[:1].isdigit() and before[-1:].isdigit() else text
    if tag == "sup":
        return _raised(element, text, before)
    if tag == "sub" and before[-1:].isdigit():
        return f"_{text}"
    if tag in ("footnote", "fn"):
        return f" (note: {bare}) "
    if tag == "label":
        return f" {text} "
    return f"{_BREAK}{text}{_BREAK}" if tag in _BLOCKS else text


def _raised(element: Element, text: str, before: str) -> str:
    bare = text.strip()
    if bare in _UNMARKED or any(tag_of(child) == "xref" for child in element):
        return text
    is_on_a_figure = _ENDS_IN_A_FIGURE.search(before) and not _ENDS_IN_TEN.search(before)
    if _POWER.fullmatch(bare) and not is_on_a_figure:
        gap = " " if (element.tail or "")[:1].isdigit() else ""
        return f"^{text.lstrip().replace('–', '-')}{gap}"
    return _mark(bare) + (" " if text[-1].isspace() or (element.tail or "")[:1].isalnum() else "")


def _mark(mark: str) -> str:
    return f" [{mark.strip('[] ')}]" if mark else ""
