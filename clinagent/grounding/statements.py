"""A text as statements, each with the records that it cites or leans on."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from clinagent.grounding import sentences, tables
from clinagent.grounding.evidence import Evidence
from clinagent.grounding.numbers import find_figures
from clinagent.grounding.plain import cited, plain, uncited
from clinagent.grounding.sentences import Unit
from clinagent.grounding.spelling import normalised

_CARRIES_ON = re.compile(r"(?:It|Its|(?:The|This|That) (?:trial|study|paper))\b")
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
        lead_in = _lead_in(paragraph[0], texts)
        last = None
        for unit in paragraph:
            inherited[unit] = cited(texts[unit]) or ids
            if unit.kind == "header":
                found[unit] = list(_header(unit, lead_in, ids or everything))
            elif unit.kind == "row":
                found[unit] = list(_row(unit, lead_in, ids or everything))
            else:
                found[unit] = []
                for text in _sentences(unit, texts[unit]):
                    last = _prose(text, lead_in or question, ids or everything, last)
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
    # The prefix keeps a leading "12." or "-" from being read as a list's marker.
    parts = sentences.split(f"A {text}") if unit.kind == "item" else []
    return [parts[0].text[2:], *(part.text for part in parts[1:])] if parts else [text]


def _prose(text: str, lead_in: str, around: list[str], last: Statement | None) -> Statement:
    own = cited(text)
    ids = own or (last.ids if last and _CARRIES_ON.match(text) else around)
    is_same_subject = last and set(last.ids) & set(ids)
    context = uncited(last.text) if last and is_same_subject else lead_in
    return Statement(text, context, ids, is_cited=bool(own))


def _row(row: Unit, lead_in: str, around: list[str]) -> Iterator[Statement]:
    header = row.parent or row
    for cell in tables.read_row(_with_header(row, header), header.text):
        yield Statement(cell.text, lead_in, cell.ids or around, bool(cell.ids), True, cell.borrowed)


def _header(header: Unit, lead_in: str, around: list[str]) -> Iterator[Statement]:
    """A header claims what it counts, as in "Placebo (n=1,198)". The rest picks out its cells."""
    titles = tables.cells_of(header.text)
    context = f"{lead_in} {uncited(' '.join(titles))}".strip()
    for title in titles:
        text, own = uncited(title), cited(title)
        claimed = [f for f in find_figures(text) if f.role == "value" and f.unit not in _DOSES]
        if claimed or own:
            first = claimed[0].start if claimed else len(text)
            yield Statement(text, context, own or around, bool(own), True, [range(first)])
