"""A label as text and tables, one section at a time."""

from collections.abc import Iterator
from dataclasses import replace

from clinagent.answer import Table
from clinagent.facts import Fact, counts, labels
from clinagent.facts.labels import SHORT, Passage
from clinagent.records import ids
from clinagent.records.grid import Grid
from clinagent.records.label import LAYOUTS, NAMING_TRIALS, QUOTED, Label, SectionName
from clinagent.records.text import clip, count_of
from clinagent.records.words import tokens
from clinagent.tools.paging import Block, Section
from clinagent.tools.sections.focus import Focus

MOST_TRIALS_NAMED = 12
NAMING_CHARACTERS = 260
# A section this short is given whole, whatever is looked for.
BRIEF = 1_500


def section(label: Label, name: SectionName, focus: Focus, nct_id: str = "") -> Section:
    """With `nct_id`, only what it says of that trial."""
    title, every = LAYOUTS[name].title, labels.passages(label, name)
    if not every:
        absent = f"openFDA's copy of this label has no {title.lower()} section."
        facts = [labels.boxed(label)] if name == "boxed_warning" else counts.said(absent)
        return Section(f"\n## {title}\n{facts[0].text}", facts=facts)
    lead, on_trial = f"\n## {title}", _on_trial(every, nct_id)
    shown = on_trial or every
    lead += "\nCode quotes this below your answer: do not retype it." * (name in QUOTED)
    if on_trial:
        lead += f"\nFrom where it names {nct_id}; later lines may turn to other trials."
    elif nct_id and name in NAMING_TRIALS:
        lead += f"\nThis section does not name {nct_id}, and may be about other trials."
    size = sum(len(fact.body) for each in shown for fact in each.facts)
    is_whole = name == "boxed_warning" or size <= (SHORT if name == "indications" else BRIEF)
    if focus.find and not is_whole:
        found = _matching(shown, focus, whole_subsections=name == "indications")
        shown = found or shown
        lead += "" if found else f"\nNo line has the words “{focus.find}”; others may be used."
    if shown != every:
        lead += "\nOnly the parts that match; the section has more."
    tables = [each.grid for each in every if each.grid]
    blocks = [
        _table_block(label, name, each, tables.index(each.grid) + 1)
        if each.grid
        else _prose_block(title, each, above)
        for above, each in zip([None, *shown], shown, strict=False)
    ]
    return Section(lead, blocks)


def trials(label: Label) -> Section:
    """Each trial that it names, with the sentence that does so."""
    naming: dict[str, Fact] = {}
    for name in NAMING_TRIALS if label.nct_ids else ():
        for fact in (fact for each in labels.passages(label, name) for fact in each.facts):
            for nct_id in ids.find_nct_ids(fact.body):
                naming.setdefault(nct_id, fact)
    if not naming:
        none = "The label gives no NCT ID. Its clinical_studies section may name trials otherwise."
        return Section(f"\n{none}")
    first = dict(list(naming.items())[:MOST_TRIALS_NAMED])
    by_line = {fact: [i for i in first if first[i] is fact] for fact in first.values()}
    lines = [
        f"- {' '.join(f'[{i}]' for i in named)} {clip(fact.body, NAMING_CHARACTERS)}"
        for fact, named in by_line.items()
    ]
    lead = (
        f"\n## Trials\nThe label names {count_of(len(naming), 'trial')}"
        f"{f'; these are the first {len(first)}' if len(naming) > len(first) else ''}. For its "
        "account of one, call again with that `nct_id`."
    )
    return Section("\n".join([lead, *lines]), facts=list(by_line))


def _on_trial(passages: list[Passage], nct_id: str) -> list[Passage]:
    """From where a subsection names the trial to its end."""
    found: list[Passage] = []
    for each in passages if nct_id else ():
        named = [at for at, f in enumerate(each.facts) if nct_id in ids.find_nct_ids(f.body)]
        if found and found[-1].subsection is each.subsection:
            found.append(each)
        elif named:
            found.append(each if each.grid else replace(each, facts=each.facts[named[0] :]))
    return found


def _matching(passages: list[Passage], focus: Focus, whole_subsections: bool) -> list[Passage]:
    """First the subsections and tables that are titled so, and then single lines."""
    titled, others = [], []
    for each in passages:
        words = [each.heading, *(each.subsection.sentences if whole_subsections else [])]
        is_headed = each.grid or each.subsection.number or whole_subsections
        if is_headed and any(map(focus.matches, words)):
            titled.append(each)
        elif lines := list(_lines_matching(each, focus)):
            others.append(replace(each, facts=lines))
    return [*titled, *others]


def _lines_matching(passage: Passage, focus: Focus) -> Iterator[Fact]:
    """A row comes with its table's notes; a sentence, with the next and with its trial's name."""
    facts = passage.facts
    hits = {at for at, fact in enumerate(facts) if focus.matches(fact.body)}
    if passage.grid:
        beside = {at for at, fact in enumerate(facts) if hits and fact.kind == "note"}
    else:
        naming = [at for at, fact in enumerate(facts) if hits and ids.find_nct_ids(fact.body)]
        beside = {max((n for n in naming if n < at), default=at) for at in hits}
        beside |= {at + 1 for at in hits}
    return (fact for at, fact in enumerate(facts) if at in hits | beside)


def _prose_block(title: str, passage: Passage, above: Passage | None) -> Block:
    """It has a heading unless its lines cannot be taken for part of the passage above."""
    short, subsection = passage.heading.removeprefix(title).strip(), passage.subsection
    block = Block.of(short or title, passage.facts, clip(short, 40) or "the opening")
    # Its first line says the same, unless the block runs on to another page.
    if short and passage.facts[0].words == subsection.parts[0] and block.size <= BRIEF:
        return replace(block, heading=f"### {subsection.number}" if above and above.grid else "")
    is_of_the_opening = not short and (above is None or above.heading == title)
    return replace(block, heading="") if is_of_the_opening else block


def _table_block(label: Label, name: SectionName, passage: Passage, number: int) -> Block:
    assert passage.grid
    short = passage.heading.removeprefix(LAYOUTS[name].title).strip(" ,")
    table = _table(label, passage.grid, "-".join([*tokens(label.name)[:2], name, str(number)]))
    offer = f" [table: {table.name}]" if table else ""
    named = clip(passage.grid.caption, 40) or "a table"
    return Block.of(short + offer, passage.facts, named, table)


def _table(label: Label, grid: Grid, name: str) -> Table | None:
    """None for a frame around text, or where a second head would put figures under the first."""
    rows, headings = grid.rows, grid.headings
    if not rows or len(headings) < 2 or grid.later_heads:
        return None
    return Table(
        name=name,
        title=f"{label.name} label: {grid.caption or 'table'}",
        columns=list(headings),
        rows=[[row.label, *row.cells[1:]] for row in rows],
        note=" ".join(grid.notes),
        sources=[label.id],
    )
