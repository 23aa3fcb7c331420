"""What code adds to any answer that rests on FDA's records, whatever its writer said."""

import re
from collections.abc import Iterator, Sequence

from clinagent import markup
from clinagent.answer import Draft, Finding
from clinagent.facts import labels
from clinagent.records.kinds import APPLICATION, LABEL
from clinagent.records.label import LAYOUTS, QUOTED, Label, SectionName
from clinagent.records.label_text import Subsection
from clinagent.sources import Sources
from clinagent.tools.result import ToolResult

CAVEAT = (
    "FDA's records cover the United States only, and a label is no proof of approval. openFDA "
    "says that its data are unvalidated, and not for decisions on medical care."
)
MORE = "The label's indications say more than is quoted here."

_BULLET = re.compile(r" (?=[•●▪])")


def completed(
    draft: Draft, results: Sequence[ToolResult], findings: Sequence[Finding], sources: Sources
) -> Draft:
    """With the label's own words for the indications and boxed warning that were read or used."""
    cited = markup.CITATION.findall(draft.text)
    was_asked = any(look.source == LABEL.source for each in results for look in each.coverage)
    if not (was_asked or LABEL.keys_among(cited) or APPLICATION.keys_among(cited)):
        return draft
    if draft.status != "answered":
        return draft.model_copy(update={"notices": [*draft.notices, CAVEAT]})
    shown = [(fact.record, fact.text) for each in results for fact in each.facts]
    used = [pair for each in findings for pair in zip(each.sources, each.evidence, strict=False)]
    # A label that was read and then passed over for another is no part of the answer.
    keys = LABEL.keys_among(cited) or LABEL.keys_among(record for record, _ in shown)
    quotes = [
        paragraph
        for label in sources.fda.labels.known(list(dict.fromkeys(keys))).values()
        for name in QUOTED
        for paragraph in _quoted(label, name, [_of(label, used), _of(label, shown)])
    ]
    changes = {"text": markup.paragraphs(draft.text, *quotes), "notices": [*draft.notices, CAVEAT]}
    return draft.model_copy(update=changes)


def _of(label: Label, lines: Sequence[tuple[str, str]]) -> list[str]:
    return [text for record, text in lines if record == label.id]


def _quoted(label: Label, name: SectionName, lines: list[list[str]]) -> Iterator[str]:
    """`lines` holds those that the answer rests on, and then those that its writer saw."""
    section, title = label.section(name), LAYOUTS[name].title
    drawn_on = [
        subsection
        for group in lines
        for subsection in section
        if any(line.startswith(f"{labels.heading_of(name, subsection)}: ") for line in group)
    ]
    if not drawn_on:
        return
    is_whole = name == "boxed_warning" or labels.size_of(section) <= labels.SHORT
    kept = section if is_whole else _within_limit(drawn_on)
    yield f"**{title}, quoted from the label for {markup.escape(label.name)}** [{label.id}]"
    yield from map(_paragraph, kept)
    if labels.size_of(kept) < labels.size_of(section):
        yield MORE


def _within_limit(subsections: list[Subsection]) -> list[Subsection]:
    """Whole subsections while they fit. Only the first may be cut, between sentences."""
    first = Subsection(subsections[0].number)
    for sentence in subsections[0].sentences:
        if labels.size_of([first]) + len(sentence) > labels.SHORT:
            return [first]
        first.parts.append(sentence)
    kept = [first]
    for each in subsections[1:]:
        if each not in kept and labels.size_of([*kept, each]) <= labels.SHORT:
            kept.append(each)
    return kept


def _paragraph(subsection: Subsection) -> str:
    """A line for each sentence or bullet. A line that began otherwise could be read as Markdown."""
    pieces = (piece for sentence in subsection.sentences for piece in _BULLET.split(sentence))
    text = "".join(
        ("\n" if piece[0].isupper() or _BULLET.match(f" {piece}") else " ") + markup.escape(piece)
        for piece in pieces
    )
    return f"“{text.strip()}”"
