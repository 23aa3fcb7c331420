"""A text as statements, each with the records that it cites or leans on."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from clinagent.check import sentences
from clinagent.check.plain import cited, plain, uncited
from clinagent.check.rules import tables, talk
from clinagent.check.rules.evidence import Evidence
from clinagent.check.rules.numbers import find_figures
from clinagent.check.sentences import Unit
from clinagent.check.spelling import normalised

_ARM_SIZE = re.compile(r"(?P<arm>[^()]+?)[ ,(]+n ?= ?(?P<size>[\d,]+)\)?(?:, .*)?", re.IGNORECASE)
_DOSES = ("mg", "mcg", "g", "mg/kg", "IU")


@dataclass(frozen=True)
class Statement:
    """A sentence, or a table's cell with its headers."""

    text: str
    """Plain, with its citations."""
    context: str
    ids: list[str]
    is_cited: bool
    """Whether the ids are its own, and not those of the text around it."""
    is_near: bool = False
    """Whether the ids are at least those of its paragraph or its lead-in."""
    is_cell: bool = False
    borrowed: Sequence[range] = ()


def statements_of(markdown: str, evidence: Evidence) -> dict[Unit, list[Statement]]:
    units = sentences.split(markdown)
    texts = {unit: _plain(unit) for unit in units}
    retrieved = list(dict.fromkeys(evidence.retrieved))
    everything = cited(" ".join(texts.values())) or (retrieved if len(retrieved) == 1 else [])
    question = evidence.asked.strip().rpartition("\n")[2][-300:]
    found: dict[Unit, list[Statement]] = {}
    inherited: dict[Unit, list[str]] = {}
    for paragraph in _paragraphs(units, markdown):
        parent = paragraph[0].parent
        own = cited(" ".join(texts[unit] for unit in paragraph))
        ids = own or (inherited[parent] if parent else [])
        around = Statement("", _lead_in(paragraph[0], texts), ids or everything, False, bool(ids))
        last = None
        for unit in paragraph:
            inherited[unit] = cited(texts[unit]) or ids
            if unit.kind == "header":
                found[unit] = list(_header(unit, around))
            elif unit.kind == "row":
                found[unit] = list(_row(unit, around))
            else:
                found[unit] = []
                for text in _sentences(unit, texts[unit]):
                    last = _prose(text, around, last, question)
                    found[unit].append(last)
    return found


def _plain(unit: Unit) -> str:
    if unit.kind == "row" and unit.parent:
        # Only its header says that a bare number is a PMID.
        return plain(_with_header(unit, unit.parent))
    return plain(unit.text)


def _with_header(row: Unit, header: Unit) -> str:
    if not re.search("PMID|PubMed", header.text, re.IGNORECASE):
        return row.text
    return normalised(f"{header.text}\n{row.text}").rpartition("\n")[2]


def _paragraphs(units: list[Unit], markdown: str) -> Iterator[list[Unit]]:
    """Sentences that run on from each other stay together. Any other unit stands alone."""
    starts: dict[Unit, int] = {}
    last = None
    for unit in units:
        runs_on = last and last.kind == unit.kind == "sentence"
        if last and runs_on and markdown.count("\n", last.end, unit.start) < 2:
            starts[unit] = starts[last]
        else:
            starts[unit] = unit.start
        last = unit
    return (list(paragraph) for _, paragraph in groupby(units, starts.get))


def _lead_in(unit: Unit, texts: dict[Unit, str]) -> str:
    parent = unit.parent.parent if unit.parent and unit.kind == "row" else unit.parent
    return f"{_lead_in(parent, texts)} {uncited(texts[parent])}".strip() if parent else ""


def _sentences(unit: Unit, text: str) -> list[str]:
    if unit.kind == "code":
        return [plain(line) for line in unit.text.splitlines()]
    # A copied row is one statement, whatever stops its name holds.
    if unit.kind != "item" or " → " in text:
        return [text]
    # The prefix keeps a leading "12." or "-" from being read as a list's marker.
    parts = sentences.split(f"A {text}")
    return [parts[0].text[2:], *(part.text for part in parts[1:])] if parts else [text]


def _prose(text: str, around: Statement, last: Statement | None, question: str) -> Statement:
    own = cited(text)
    ids = own or (last.ids if last and talk.carries_on(text) else around.ids)
    is_same_subject = last and set(last.ids) & set(ids)
    context = uncited(last.text) if last and is_same_subject else around.context or question
    return replace(around, text=text, context=context, ids=ids, is_cited=bool(own))


def _row(row: Unit, around: Statement) -> Iterator[Statement]:
    header = row.parent or row
    for cell in tables.read_row(_with_header(row, header), header.text):
        yield _of_cell(cell, around)


def _header(header: Unit, around: Statement) -> Iterator[Statement]:
    """A header claims what it counts, as in "Placebo (n=1,198)". The rest picks out its cells."""
    titles = tables.cells_of(header.text)
    for title in titles:
        text, own = uncited(title), cited(title)
        if size := _ARM_SIZE.fullmatch(text):
            worded = f"{size['size']} participants were analysed in the {size['arm']} arm"
            yield _of_cell(tables.Cell(worded, own), around)
            continue
        claimed = [f for f in find_figures(text) if f.role == "value" and f.unit not in _DOSES]
        if claimed or own:
            cell = tables.Cell(text, own, [range(claimed[0].start if claimed else len(text))])
            yield _of_cell(cell, replace(around, context=uncited(" ".join(titles))))


def _of_cell(cell: tables.Cell, around: Statement) -> Statement:
    ids, is_cited = cell.ids or around.ids, bool(cell.ids)
    return Statement(cell.text, around.context, ids, is_cited, around.is_near, True, cell.borrowed)
