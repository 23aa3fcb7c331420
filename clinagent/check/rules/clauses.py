"""Sharing out a sentence among the studies that it speaks of."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from clinagent.check.plain import cited, uncited
from clinagent.check.rules.claim import Clause
from clinagent.check.rules.figure import Figure, When
from clinagent.check.rules.lists import in_turn
from clinagent.check.rules.studies import Mention, Study, named_in, studies_of
from clinagent.check.rules.units import unit_after
from clinagent.markup import CITATION

_CITATIONS = re.compile(rf"{CITATION.pattern}(?:[ ,;/]*{CITATION.pattern})*")
# Where one clause may end and the next begin, the surest first.
_JOINTS = [
    re.compile(pattern)
    for pattern in (
        r";|\. (?=[A-Z])",
        r"\b(?:while|whereas|whilst)\b",
        r",? but\b|, (?:and|compared|versus|vs|against)\b| [—–] |—",
        r"\b(?:and|versus|vs|compared (?:with|to)|against|than)\b",
        r",(?!\d)",
    )
]
_OPENS_CLAUSE = re.compile(r"[ ,)]*(?:;|(?:and|but|while|whereas|versus|vs|compared|against)\b)")
_BARE_OPENING = re.compile(
    r"(?:\W|\b(?:and|but|while|whereas|versus|vs|against|compared|than|with|to|in|for|the|only|well"
    r"|far|above|below)\b)*"
)
_BARE_ENDING = re.compile(
    r"(?: (?:patients|participants|people))?(?:\W*$| \(| (?:in|for|with|on) )"
)
_LINKING = re.compile(r"and|or|nor|the|in|for|with|of|trials?|study|[A-Z].*|\d\d?")
_ALL = re.compile(
    r"\b(?:(?:both|neither)(?! (?:arm|group|dose|sex|end|outcome))|each (?:trial|study)"
    r"|all (?:\w+ )?(?:trials|studies|are|were))\b"
    r"|^(?:they|(?:these|the) (?:\w+ )?(?:trials|studies)) (?:are|were)\b(?!.*(?:,| and | or ))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Credited:
    """A clause, and the studies that have to bear it out."""

    clause: Clause
    studies: Sequence[Study]
    needs_all: bool = False
    """It is said of each of the studies. Otherwise, one is enough."""
    borrowed: Sequence[range] = ()
    """Stretches of its text that only say what it is about, such as a table's headers."""


def credit(
    text: str, context: str, studies: Sequence[Study], cited_as: Callable[[list[str]], list[Study]]
) -> list[Credited]:
    """The clauses of a plain sentence. `studies` are those it cites, or else those it leans on."""
    citations = [
        Mention(group.start(), group.end(), tuple(cited_as(cited(group[0]))))
        for group in _CITATIONS.finditer(text)
    ]
    credited = []
    parts = _divide(text, [mention for mention in citations if mention.studies])
    for part, owners, are_listed in parts or [(text, studies, False)]:
        around = f"{uncited(text)} {context}" if len(parts) > 1 else context
        credited += _by_name(uncited(part), around.strip(), owners, are_listed)
    return [*credited[:1], *(_completed(later, credited[0]) for later in credited[1:])]


def _completed(later: Credited, first: Credited) -> Credited:
    """Gives "and 0.87 in B" the words that it leaves out: "The hazard ratio was 0.99 in A"."""
    text = later.clause.text
    if not (counterparts := _counterparts(first.clause, later.clause)):
        return later
    model, own = counterparts
    opening = _unnamed(text[: own.start], later.studies, by_drug=False)
    rest = text[unit_after(text, own.end)[1] :]
    if not _BARE_OPENING.fullmatch(opening) or not _BARE_ENDING.match(rest):
        return later
    lead = _unnamed(first.clause.text[: model.start], first.studies, by_drug=True)
    clause = Clause(lead + text[own.start :], later.clause.context)
    return replace(later, clause=clause, borrowed=[range(len(lead))])


def _counterparts(first: Clause, later: Clause) -> tuple[Figure, Figure] | tuple[When, When] | None:
    model, own = _first_result(first), _first_result(later)
    if model and own:
        return None if model.hedge or own.hedge or model.unit != own.unit else (model, own)
    return (first.dates[0], later.dates[0]) if len(first.dates) == len(later.dates) == 1 else None


def _first_result(clause: Clause) -> Figure | None:
    return next((figure for figure in clause.figures if figure.role in ("value", "ratio")), None)


def _unnamed(text: str, studies: Sequence[Study], by_drug: bool) -> str:
    names = [
        name for study in studies for name in (*study.titles, *(study.drugs if by_drug else ()))
    ]
    for name in sorted(names, key=len, reverse=True):
        text = re.sub(rf"\b{re.escape(name)}\b ?", "", text, flags=re.IGNORECASE)
    return text


def _by_name(text: str, context: str, studies: Sequence[Study], are_listed: bool) -> list[Credited]:
    """Citations that stand together leave it to names and order to say which is meant."""
    if len(studies) < 2:
        return [Credited(Clause(text, context), studies)]
    parts = _divide(text, named_in(text, studies))
    if len(parts) > 1:
        around = f"{text} {context}".strip()
        return [c for part, owners, _ in parts for c in _shared(part, around, owners, True)]
    named = parts[0][1] if parts else []
    # With one of two trials named, the rest of the sentence may well be about the other.
    if len(named) > 1 or (named and not are_listed and not _ALL.search(text) and _is_simple(text)):
        return _shared(text, context, named, True)
    return _shared(text, context, studies, are_listed)


def _shared(text: str, context: str, studies: Sequence[Study], are_listed: bool) -> list[Credited]:
    versions = in_turn(text, len(studies)) if len(studies) > 1 else []
    if versions and (are_listed or "respectively" in text):
        return [
            Credited(Clause(version, context), [study])
            for version, study in zip(versions, studies, strict=True)
        ]
    is_of_each = are_listed or bool(_ALL.search(text))
    needs_all = is_of_each and not versions and "respectively" not in text
    return [Credited(Clause(text, context), studies, needs_all)]


def _divide(text: str, mentions: list[Mention]) -> list[tuple[str, Sequence[Study], bool]]:
    """Each part of the text, its studies, and whether it lists them as in "A and B"."""
    if not mentions:
        return []
    parts: list[tuple[str, Sequence[Study], bool]] = []
    start, owners, are_listed = 0, list(mentions[0].studies), False
    for last, mention in pairwise(mentions):
        if _records(mention.studies) == _records(owners):
            continue
        cut = None if _only_names(text, last, mention) else _cut(text, start, last, mention)
        if cut is None:
            owners = studies_of(r for study in (*owners, *mention.studies) for r in study.records)
            are_listed = _only_names(text, last, mention)
        else:
            parts.append((text[start:cut], owners, are_listed))
            start, owners, are_listed = cut, list(mention.studies), False
    return [*parts, (text[start:], owners, are_listed)]


def _records(studies: Sequence[Study]) -> set[str]:
    return {record.id for study in studies for record in study.records}


def _only_names(text: str, last: Mention, mention: Mention) -> bool:
    gap = text[last.end : mention.start]
    drugs = {drug for study in mention.studies for drug in study.drugs}
    words = re.findall(r"[\w\-]+", gap)
    is_named = all(_LINKING.fullmatch(word) or word in drugs for word in words)
    return is_named and bool(re.search(r"[,&]|\b(?:and|nor)\b", gap)) and not _has_figure(gap)


def _cut(text: str, start: int, last: Mention, mention: Mention) -> int | None:
    """Where the clause of one mention gives way to that of the next."""
    if _OPENS_CLAUSE.match(text, last.end):
        return last.end
    trails = _has_figure(text[start : last.start])
    names = [m.start for m in named_in(text, mention.studies) if last.end < m.start < mention.start]
    for joint in _JOINTS:
        found = joint.finditer(text, last.end, min([*names, mention.start]))
        cuts = [m.start() for m in found if _depth(text[last.end : m.start()]) <= 0]
        if cuts:
            return cuts[0] if trails and not names else cuts[-1]
    return last.end if trails and _has_figure(text[last.end : mention.start]) else None


def _depth(text: str) -> int:
    return text.count("(") - text.count(")")


def _has_figure(text: str) -> bool:
    clause = Clause(uncited(text))
    return bool(clause.figures or clause.dates)


def _is_simple(text: str) -> bool:
    return not any(joint.search(re.sub(r"\(.*?\)", "", text)) for joint in _JOINTS[:4])
