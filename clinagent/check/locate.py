"""Choosing the lines that a claim may rest on. Nothing here judges a claim."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from itertools import accumulate

from clinagent.check.claims import Claim
from clinagent.check.index import Index, terms
from clinagent.check.plain import uncited
from clinagent.facts import Fact
from clinagent.records.synonyms import with_synonyms

BEST_MATCHES = 4
# A line that scores under this share of the best is left out, unless a figure needs it.
FAR_BEHIND = 0.5
FAR_BEHIND_IF_NOT_SHOWN = 0.8
# A word that at most this many lines have may name a thing of its own, such as one event.
FEW = 5
CONTEXT_WEIGHT = 0.3
SHOWN_WEIGHT = 0.4
# For each figure and record cited, this many shown lines that hold it always go.
MOST_SOURCES = 2
# An outcome with more lines than this is not given whole.
MOST_BESIDE = 6
# Past these many lines for a claim, long notes on method are cut as the tools cut them.
MOST_IN_FULL = 3
# Past these many characters of lines, the reader gets no more key lines, or other lines.
ROOM_FOR_KEY_LINES = 24_000
ROOM_FOR_KEY_LINES_UNREAD = 6_000
ROOM = 4_000
ROOM_WHEN_UNSURE = 16_000
# What whole tables of counts and of code's output may add to that.
ROOM_FOR_TABLES = 4_000
LAST_LATIN = "\u024f"
_READ = ("outcome", "analysis", "harm total", "harm", "flow", "passage")

Ranked = tuple[float, Fact, Index]


@dataclass(frozen=True)
class Located:
    lines: list[Fact]
    """The nearest first."""
    is_unsure: bool
    """Few of its words are in any line, as when it is in another language."""


def locate(
    claim: Claim, indexes: Sequence[Index], shown: Collection[Fact], question: str
) -> Located:
    own = terms(with_synonyms(uncited(claim.text)))
    weights = dict.fromkeys(terms(f"{question} {claim.context}"), CONTEXT_WEIGHT)
    weights |= dict.fromkeys(own, 1.0)
    ranked: list[Ranked] = []
    by_words_alone: set[Fact] = set()
    sources: list[Fact] = []
    was_shown = {
        figure: any(index.facts[at] in shown for index in indexes for at in index.holding(figure))
        for figure in claim.figures
    }
    for index in indexes:
        scores = index.by_words(weights)
        # A figure that the model was shown is in many other lines by chance.
        with_words = set[int]().union(*map(index.having, own))
        holders = [
            {at for at in index.holding(figure) if at in with_words or index.facts[at] in shown}
            if was_shown[figure]
            else index.holding(figure)
            for figure in claim.figures
        ]
        by_words = _best(scores, index, shown, 2)
        by_words_alone.update(index.facts[line] for line in by_words)
        for lines in holders:
            worth = index.rarity(len(lines))
            for line in sorted(lines):
                scores[line] += worth
        best = _not_far_behind(scores, index, shown)
        # A sentence may list several things, and a figure's line may have none of its words.
        named = [lines for lines in map(index.having, sorted(own)) if len(lines) <= FEW]
        seen = [{at for at in lines if not shown or index.facts[at] in shown} for lines in named]
        for lines in [*holders, *seen]:
            if lines and lines.isdisjoint(best):
                best += _best({line: scores[line] for line in sorted(lines)}, index, shown, 1)
        ranked += [(scores[line], index.facts[line], index) for line in {*best, *by_words}]
        for lines in holders:
            held = {at: index.facts[at] for at in sorted(lines) if index.facts[at] in shown}
            cited = {at: scores[at] for at, fact in held.items() if fact.record in claim.cited}
            sources += [held[at] for at in _best(cited, index, shown, MOST_SOURCES)]
    ranked.sort(key=lambda each: (-each[0], each[1].text))
    if claim.cited or all(was_shown.values()):
        ranked = _in_reach(claim, ranked, shown)
    worth_reading = ranked[: 2 * (BEST_MATCHES + len(claim.figures))]
    lines_found = [
        line
        for rank, (_, fact, index) in enumerate(worth_reading)
        for line in (
            _with_its_outcome(fact, index) if rank < 2 or fact in by_words_alone else [fact]
        )
    ]
    known = sum(any(index.having(term) for index in indexes) for term in own)
    # Some scripts put no spaces between words, so their words cannot be counted.
    is_in_another_script = (
        sum(c.isalpha() and c > LAST_LATIN for c in claim.text) > len(claim.text) / 5
    )
    is_unsure = is_in_another_script or (len(own) > 2 and known < len(own) / 3)
    return Located(list(dict.fromkeys([*lines_found, *sources])), is_unsure)


def for_the_reader(
    located: Iterable[Located], indexes: Sequence[Index], shown: Sequence[Fact]
) -> list[Fact]:
    """Each claim's lines, those that always go, and as many as fit of what the model was shown."""
    located, everything = list(located), [fact for index in indexes for fact in index.facts]
    nearest = {fact for each in located for fact in each.lines}
    chosen = nearest | {fact for fact in everything if fact.kind == "identity"}
    in_full = {fact for each in located for fact in each.lines[:MOST_IN_FULL]}

    def as_given(fact: Fact) -> Fact:
        return replace(fact, words=fact.brief) if fact.brief and fact not in in_full else fact

    size = sum(len(as_given(fact).body) for fact in chosen)
    tables = _whole_tables(nearest, shown)
    chosen.update(tables)
    size += _size(tables)
    # Of a trial that was only listed or counted, an answer seldom needs the results.
    read = {fact.record for fact in shown if fact.is_key or fact.kind in _READ}
    key_lines = [fact for fact in everything if fact.is_key]
    is_unsure = sum(each.is_unsure for each in located) > len(located) / 3
    for room, facts in [
        (ROOM_FOR_KEY_LINES, [fact for fact in key_lines if fact.record in read or not shown]),
        (ROOM_FOR_KEY_LINES_UNREAD, key_lines),
        (ROOM_WHEN_UNSURE, [*shown, *everything]) if is_unsure else (ROOM, shown),
    ]:
        for fact in facts:
            if fact not in chosen and size + (length := len(as_given(fact).body)) <= room:
                chosen.add(fact)
                size += length
    return list(dict.fromkeys(as_given(fact) for fact in everything if fact in chosen))


def _in_reach(claim: Claim, ranked: list[Ranked], shown: Collection[Fact]) -> list[Ranked]:
    """Less the lines of records that it does not cite, or that it may only by chance be like."""
    if claim.cited:
        return [each for each in ranked if each[1].record in ("", *claim.nearby, *claim.cited)]
    if claim.nearby:
        return ranked
    to_beat = max((score for score, fact, _ in ranked if fact in shown), default=0)
    return [each for each in ranked if each[1] in shown or each[0] >= to_beat]


def _whole_tables(nearest: Collection[Fact], shown: Sequence[Fact]) -> list[Fact]:
    """The other rows of code's output and of counts in use: "the commonest" rests on them all."""
    tables: dict[tuple[str, str], list[Fact]] = defaultdict(list)
    for fact in shown:
        if fact.kind == "computed" or (fact.kind == "count" and fact.heading and not fact.record):
            tables[fact.kind, fact.heading].append(fact)
    wanted = [
        [row for row in rows if row not in nearest]
        for (kind, _), rows in tables.items()
        if kind == "computed" or any(row in nearest for row in rows)
    ]
    wanted.sort(key=_size)
    totals = accumulate(map(_size, wanted))
    fitting = (rows for rows, total in zip(wanted, totals, strict=True) if total <= ROOM_FOR_TABLES)
    return [row for rows in fitting for row in rows]


def _size(lines: Iterable[Fact]) -> int:
    return sum(len(line.body) for line in lines)


def _best(
    scores: Mapping[int, float], index: Index, shown: Collection[Fact], most: int
) -> list[int]:
    """Of lines that match about as well, those that the model was shown, and then the earliest."""

    def worth(line: int) -> tuple[float, int]:
        return scores[line] + SHOWN_WEIGHT * (index.facts[line] in shown), -line

    return nlargest(most, nlargest(40, scores, key=scores.__getitem__), key=worth)


def _not_far_behind(
    scores: Mapping[int, float], index: Index, shown: Collection[Fact]
) -> list[int]:
    top = max(scores.values(), default=0)

    def least(line: int) -> float:
        is_unseen = shown and index.facts[line] not in shown
        return top * (FAR_BEHIND_IF_NOT_SHOWN if is_unseen else FAR_BEHIND)

    return [at for at in _best(scores, index, shown, BEST_MATCHES) if scores[at] >= least(at)]


def _with_its_outcome(fact: Fact, index: Index) -> list[Fact]:
    """An outcome's values mean little without its analysis, and the other way round."""
    if fact.kind not in ("outcome", "analysis", "note"):
        return [fact]
    beside = [each for each in index.under[fact.heading] if each.kind in ("outcome", "analysis")]
    if len(beside) > MOST_BESIDE:
        beside = [each for each in beside if each.kind == "analysis"][: MOST_BESIDE // 2]
    return [fact, *beside]
