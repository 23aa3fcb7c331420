"""Markdown as units that can be checked one by one, and taken out without leaving a mess."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from markdown_it import MarkdownIt

from clinagent.markup import CITATION

Kind = Literal["sentence", "item", "header", "row", "heading", "code"]

_BLOCKS = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["reference", "inline"])
_MARKER = re.compile(r"(?:[ \t>]|[-+*](?=\s)|\d{1,9}[.)](?=\s))*")
_CITED = rf"(?:\s*{CITATION.pattern})"
# A citation after the full stop belongs to the sentence before it, unless it is the next subject.
_STOP = re.compile(rf"[.!?।؟۔][\"'”’)*_]*(?:{_CITED}+\.?[*_]*(?=\s+[^\sa-z(]|\s*$))?(?=\s|$)")
# Chinese and Japanese put no space after theirs.
_STOP = re.compile(rf"{_STOP.pattern}|[。！？][」）]*{_CITED}*")
_SPACED_POINT = re.compile(r"(?<=\d)\.(?= \d)")
_NEVER_LAST = re.compile(
    r"\b(?:vs?|e\.g|i\.e|cf|approx|ca|incl|excl|resp|bzw|ggü|figs?|drs?|prof|mrs?|st)\.$", re.I
)
# As after a copied title: "Change in Weight. [kg, mean]" or "Change in Weight. [NCT…]:".
_UNIT_TAG = re.compile(r"\[(?!NCT|PMID|PMC|table|chart)[^\W\d][^\]]*\](?![(\[])|\[[^\]]*\]:", re.I)
_SELDOM_LAST = re.compile(
    r"\b(?:al|etc|inc|ltd|co|corp|jan|feb|aug|sept?|oct|nov|dec|(?:[a-z]\.)+[a-z]|[a-z])\.$", re.I
)


@dataclass(frozen=True)
class Unit:
    kind: Kind
    text: str
    start: int
    end: int
    parent: "Unit | None" = None
    """What introduces it: a heading, a sentence ending in a colon, an outer item, a header row."""

    @property
    def leads(self) -> list["Unit"]:
        return [*self.parent.leads, self.parent] if self.parent else []


def split(markdown: str, *, within_items: bool = False) -> list[Unit]:
    """The units in reading order, each with `markdown[unit.start : unit.end] == unit.text`."""
    units: list[Unit] = []
    # Whatever could introduce the next unit, outermost first, with its rank.
    open_units: list[tuple[int, Unit]] = []
    for kind, rank, start, end in _blocks(markdown):
        is_prose = kind == "sentence" or (kind == "item" and within_items)
        spans = _sentences(markdown, start, end) if is_prose else [(start, end)]
        for first, last in spans:
            while open_units and open_units[-1][0] >= rank:
                open_units.pop()
            parent = open_units[-1][1] if open_units else None
            units.append(unit := Unit(kind, markdown[first:last], first, last, parent))
            if kind != "sentence" or unit.text.rstrip("*_").endswith(":"):
                open_units.append((rank, unit))
    return units


def of_plain_text(text: str) -> list[str]:
    """The sentences of each line. A stop between digits, as in "pH 7. 39", ends none."""
    lines = filter(None, map(str.strip, text.splitlines()))
    return [
        line[start:end]
        for line in lines
        for start, end in _sentences(_SPACED_POINT.sub(",", line), 0, len(line))
    ]


def paragraphs(markdown: str, units: Sequence[Unit]) -> list[list[Unit]]:
    """Sentences that run on from each other stay together. Any other unit stands alone."""
    paragraphs: list[list[Unit]] = []
    for last, unit in zip([None, *units], units, strict=False):
        breaks = markdown.count("\n", last.end, unit.start) if last else 0
        if last and last.kind == unit.kind and breaks < (2 if unit.kind == "sentence" else 1):
            paragraphs[-1].append(unit)
        else:
            paragraphs.append([unit])
    return paragraphs


def edit(markdown: str, edits: Mapping[Unit, str]) -> str:
    """The Markdown with new words for these units of it, split within items.

    A unit that is left with none goes, with any heading or lead-in that it leaves stranded.
    """
    units = split(markdown, within_items=True)
    gone = {unit.start for unit, words in edits.items() if not words}
    gone |= {u.start for u in units if u.kind == "row" and u.parent and u.parent.start in gone}
    children: dict[int, list[int]] = {}
    for unit in reversed(units):
        stranded = unit.start in children and gone.issuperset(children[unit.start])
        if stranded and _only_introduces(unit):
            gone.add(unit.start)
        if unit.parent:
            children.setdefault(unit.parent.start, []).append(unit.start)
        if unit.start in gone:
            markdown = _cut(markdown, unit)
        elif unit in edits:
            markdown = markdown[: unit.start] + edits[unit] + markdown[unit.end :]
    return re.sub(r"\n\s*\n", "\n\n", markdown).strip()


def _blocks(markdown: str) -> Iterator[tuple[Kind, int, int, int]]:
    """Each block's kind, rank and offsets. A block introduces those after it of a higher rank."""
    lines = [0, *(match.end() for match in re.finditer(r"\r\n?|\n", markdown)), len(markdown)]
    depth, in_header = 0, False
    for token in _BLOCKS.parse(markdown):
        depth += token.nesting if token.tag == "li" else 0
        in_header = token.type == "thead_open" if token.tag == "thead" else in_header
        if not token.map:
            continue
        first, last = token.map
        kind: Kind
        if token.type == "heading_open":
            kind, rank = "heading", int(token.tag[1])
        elif token.type == "paragraph_open":
            kind, rank = "item" if depth else "sentence", 10 + depth
        elif token.type == "tr_open" and in_header:
            kind, rank, last = "header", 100, last + 1
        elif token.type == "tr_open":
            kind, rank = "row", 101
        elif token.type in ("fence", "code_block"):
            kind, rank = "code", 100
        else:
            continue
        start = lines[first]
        block = markdown[start : lines[last]].rstrip()
        marker = _MARKER.match(block)
        yield kind, rank, start + (marker.end() if marker else 0), start + len(block)


def _sentences(markdown: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for stop in _STOP.finditer(markdown, start, end):
        following = re.compile(r"[\s>]*").match(markdown, stop.end(), end)
        resume = following.end() if following else end
        before = markdown[max(start, stop.start() - 12) : stop.start() + 1]
        if resume < end and _ends_sentence(before, stop[0], markdown[resume : resume + 80]):
            yield start, stop.end()
            start = resume
    yield start, end


def _ends_sentence(before: str, stop: str, after: str) -> bool:
    if _NEVER_LAST.search(before) or _UNIT_TAG.match(after):
        return False
    if before.lower().endswith(" no.") and re.match(r"\d|\[", after):
        return False
    if _SELDOM_LAST.search(before):
        # "Kim et al. [PMID 1] found" and "the U.S. FDA" go on; "in the U.S. The trial" does not.
        return bool(re.match(r"[*_]*(?:The|This|That|These|It|Its|In|A|An|However)\b", after)) or (
            "[" in stop and after[0].isupper()
        )
    # "eGFR" and "p = 0.03" can open a sentence; an ordinary word in lower case seldom does.
    word = re.match(r"[^\W\d_]{2,}\b", after)
    return not (word and word[0].islower())


def _only_introduces(unit: Unit) -> bool:
    return unit.kind != "item" or unit.text.rstrip("*_").endswith(":")


def _cut(markdown: str, unit: Unit) -> str:
    line_start = markdown.rfind("\n", 0, unit.start) + 1
    lead = markdown[line_start : unit.start]
    tail, newline, rest = markdown[unit.end :].partition("\n")
    if _MARKER.fullmatch(lead) and not tail.strip():
        return markdown[:line_start] + rest
    line = (lead + tail.lstrip()).rstrip()
    if unit.text.count("**") % 2:
        line = line.replace("**", "")
    return markdown[:line_start] + line + newline + rest
