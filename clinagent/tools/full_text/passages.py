"""The sentences and table rows of a paper that bear on some words."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import zip_longest

from clinagent.facts import Fact, counts, full_text, papers
from clinagent.records.article import Article
from clinagent.records.full_text import PaperTable
from clinagent.records.text import count_of, first_few
from clinagent.records.words import tokens
from clinagent.tools.full_text import sections
from clinagent.tools.full_text.ranking import Ranking, has_together
from clinagent.tools.full_text.sections import Name
from clinagent.tools.paging import Block, Section
from clinagent.tools.sections.focus import Focus

ROOM = 2_400
ROOM_FOR_ANOTHER_PHRASE = 1_000
MOST_PHRASES = 8
# A line that scores under this share of the best is no match.
FAR_BEHIND = 0.6
# These parts mostly tell of other studies.
_OF_OTHERS = 0.85
_ELSEWHERE = "It may use other words, or give it in a figure or a supplement."


def found(article: Article, wanted: Collection[Name], find: str, most: int) -> Section:
    text = sections.text_of(article)
    phrases = Focus(find).phrases[:MOST_PHRASES]
    tables = sections.tables_in(text, wanted)
    if named := [each for each in tables if tokens(each.label) in map(tokens, phrases)]:
        return Section(
            "", [_rows(article, each, full_text.table(article.id, each)) for each in named]
        )
    abstract = [] if wanted else papers.abstract(article)
    weights = dict.fromkeys(abstract, 1.0) | {
        line: _OF_OTHERS if paragraph.part in ("introduction", "discussion") else 1
        for paragraph in sections.paragraphs_in(text, wanted)
        for line in full_text.paragraph(article.id, paragraph)
    }
    rows = [line for table in tables for line in full_text.table(article.id, table)]
    ranking = Ranking([*weights, *rows])
    ranked = []
    for phrase in phrases:
        scores = {line: s * weights.get(line, 1) for line, s in ranking.scores(phrase).items()}
        least = FAR_BEHIND * max(scores.values(), default=0)
        best = sorted((line for line in scores if scores[line] >= least), key=lambda x: -scores[x])
        close = [line for line in best if has_together(line, phrase)]
        # Sentences and rows take turns, so that neither crowds the other out.
        ranked.append(
            [
                line
                for lines in (close, best)
                for line in _in_turn(
                    [x for x in lines if x not in weights], [x for x in lines if x in weights]
                )
            ]
        )
    matches = _in_turn(*map(dict.fromkeys, ranked))
    chosen = set(
        _fitting(matches, min(ROOM + ROOM_FOR_ANOTHER_PHRASE * len(phrases[1:]), most // 2))
    )
    summed_up = [line for line in abstract if line in chosen]
    blocks = [Block.of("## Abstract", summed_up, "the abstract")] if summed_up else []
    blocks += sections.prose([x for x in weights if x in chosen and x not in summed_up])
    blocks += [
        _rows(article, table, chosen, find)
        for table in tables
        if not chosen.isdisjoint(full_text.table(article.id, table))
    ]
    lead = [f"{count_of(len(matches), 'line')} matched."]
    if len(chosen) < len(matches):
        lead.append(f"These are the best {len(chosen)}. For more, narrow `find`, or name a table.")
    absent = first_few((word for phrase in phrases for word in ranking.absent(phrase)), 8)
    searched = (
        f"the sections read ({', '.join(wanted)})" if wanted else "the abstract, text or tables"
    )
    lacking = absent and f"Not in {searched} of {article.id}: {absent}."
    if lacking or not matches:
        lead += [lacking, _ELSEWHERE, sections.outline(text)]
    return Section(" ".join(filter(None, lead)), blocks, facts=counts.said(lacking))


def _in_turn(*lists: Iterable[Fact]) -> list[Fact]:
    return list(dict.fromkeys(line for turn in zip_longest(*lists) for line in turn if line))


def _fitting(lines: Sequence[Fact], room: int) -> Iterator[Fact]:
    """The first always comes."""
    headings: set[str] = set()
    for line in lines:
        size = len(line.words) + len(line.heading) * (line.heading not in headings)
        if headings and size > room:
            continue
        room -= size
        headings.add(line.heading)
        yield line


def _rows(article: Article, table: PaperTable, chosen: Collection[Fact], part: str = "") -> Block:
    """With the footnotes that they need: those that they bear the mark of, and the unmarked."""
    every = [row for grid in table.grids for row in grid.rows]
    rows = [row for row in every if full_text.row(article.id, table, row) in chosen]
    shown = " ".join([full_text.title(table), *map(str, rows)])
    marks = {mark for group in re.findall(r"\[(.{1,12}?)\]", shown) for mark in group.split(",")}

    def is_needed(note: Fact) -> bool:
        own = set(re.findall(r"\[(.{1,3}?)\]", note.words))
        return bool(rows) and (not note.words.startswith("Note: [") or not own.isdisjoint(marks))

    notes = [n for n in full_text.notes(article.id, table) if n in chosen or is_needed(n)]
    return sections.tabulated(article, table, rows, notes, part)
