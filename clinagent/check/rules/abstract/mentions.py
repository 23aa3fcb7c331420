"""Sharing out a sentence's words among its figures. Claims and abstracts are read alike.

A sentence is cut into parts at the joints between its figures. A figure owns the words of its
part, takes over those that its part leaves unsaid, and is loosely tied to the rest.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from clinagent.check.rules.abstract.sentence import Sentence, Span, axis
from clinagent.check.rules.abstract.terms import FILLER, OPPOSITES, VAGUE, WORD, term
from clinagent.check.rules.figure import Figure

COUNTED, OWN, IMPLIED, LOOSE = 1.5, 1.0, 0.45, 0.25
_DEEPEST = 8
Weights = dict[str, float]

_VERSUS = r"\b(?:vs?\b\.?|versus|compared (?:with|to)|against|than)"
_JUST_BEFORE = r"(?= (?:(?:in|by|only|just|about|an?|of) )*[+<>]?$)"
# The surest joint first.
_CLAUSE_JOINTS = [
    r";",
    r"\b(?:whereas|while|but|although)\b",
    r", and\b",
    r"\band\b",
    r",",
    r"\bor\b",
    r": ",
]
_JOINTS = [
    *_CLAUSE_JOINTS[:2],
    rf"(?:{_VERSUS}|\band|\bor|\bto){_JUST_BEFORE}",
    r", and\b",
    r"\b(?:vs?\b\.?|versus|compared (?:with|to))",
    *_CLAUSE_JOINTS[3:],
    r"\b(?:with|including) $",
]
_VERB = re.compile(r"\b(?:had|were|was|experienced|developed|achieved|reported|died|showed)\b")
_PARALLEL = re.compile(rf",? ?(?:as )?(?:{_VERSUS}|and|or|to|but)")
_OWN_CLAUSE = re.compile(rf"{_VERB.pattern}|\wed\b|;|\bwh(?:ereas|ile)\b")
_GROUP_SIZE = re.compile(r"\b[nN] ?= ?$")
_NOUN = re.compile(
    r"(?: ?[(\[][^()\[\]]*[)\]])?"
    r"((?:[ \-](?!(?:in|of|on|with|and|or|to|for|at|from|vs?|versus|was|were|ha[ds]|who|among)\b)"
    r"[^\W\d]\w*){1,3})"
)
_SHORT_NAME = re.compile(r"\b[A-Z]{2}[\w\-]*(?= (?:was|were|in) )")
_PAST_TENSE = re.compile(r"(?<=s) \w+ed\b")
_POPULATION = re.compile(r"(?:^Of |\b[Aa]mong |\b(?:[Oo]f|[Aa]mong) (?:the|all) )$")


@dataclass(eq=False)
class Mention:
    figure: Figure
    sentence: Sentence
    weights: Weights
    """How closely each term of the sentence is tied to the figure."""
    part: Span
    is_unplaced: bool = False
    """It is one of "a vs b", and nothing says which group is which."""
    counted: frozenset[str] = field(default_factory=frozenset)
    peers: "list[Mention]" = field(default_factory=list, repr=False)
    """All the mentions of its sentence."""

    @property
    def own(self) -> frozenset[str]:
        return frozenset(word for word, weight in self.weights.items() if weight >= OWN)

    @property
    def groups(self) -> frozenset[str]:
        return self.sentence.groups(self.own)


def find_mentions(sentence: Sentence) -> list[Mention]:
    found = _read(sentence, (0, len(sentence.text)), dict.fromkeys(sentence.all_terms, LOOSE))
    by_start = {mention.figure.start: mention for mention in found}
    ratios = [mention for mention in found if mention.figure.role == "ratio"]
    if len(ratios) == 1:
        # A sentence's only ratio belongs to both of the groups that it compares.
        ratios[0].weights |= dict.fromkeys(sentence.groups(sentence.all_terms), OWN)
    for mention in found:
        figure, mention.peers = mention.figure, found
        if figure.of and figure.of.start in by_start:
            mention.weights = by_start[figure.of.start].weights
        elif figure.role == "value" and not figure.unit and figure.step >= 1:
            _count(mention)
    return sorted(found, key=lambda mention: mention.figure.start)


def _count(mention: Mention) -> None:
    """Ties a whole number to the thing that it counts."""
    sentence, figure = mention.sentence, mention.figure
    if noun := _NOUN.match(sentence.text, figure.end):
        verb = _PAST_TENSE.search(sentence.text, *noun.span(1))
        mention.counted = sentence.terms(noun.start(1), verb.start() if verb else noun.end(1))
    if _GROUP_SIZE.search(sentence.text, 0, figure.start):
        mention.counted = frozenset({term("patient")})
    # In "a fifth of the 174 patients died", it was not 174 who died.
    if mention.counted and _POPULATION.search(sentence.text, 0, figure.start):
        verb = _VERB.search(sentence.text, figure.end, mention.part[1])
        phrase = sentence.terms(figure.end, verb.start() if verb else mention.part[1])
        mention.weights |= dict.fromkeys(mention.own - mention.groups - phrase, IMPLIED)
    mention.weights |= dict.fromkeys(mention.counted - mention.groups, COUNTED)


def _read(sentence: Sentence, span: Span, outer: Weights) -> list[Mention]:
    """The mentions in the whole sentence or in one bracket, given the words outside it."""
    heads = [f for f in sentence.figures if f.start not in sentence.labels and not f.of]
    brackets = [
        (start, end)
        for start, end in _brackets(sentence.text, span)
        if any(start <= figure.start < end for figure in heads)
    ]

    def is_here(figure: Figure) -> bool:
        inside = any(start <= figure.start < end for start, end in brackets)
        return span[0] <= figure.start < span[1] and not inside

    def terms(start: int, end: int) -> frozenset[str]:
        edges = [start]
        for skipped in sorted(brackets + sentence.asides):
            if skipped[0] < end and skipped[1] > start:
                edges += [max(skipped[0], edges[-1]), max(skipped[1], edges[-1])]
        edges.append(end)
        return frozenset().union(*map(sentence.terms, edges[::2], edges[1::2]))

    anchors = sorted(brackets + [(f.start, sentence.end_of(f)) for f in heads if is_here(f)])
    cuts = [_joint(sentence, a, b, brackets) for a, b in pairwise(anchors)]
    parts = list(pairwise([span[0], *(cut for cut in cuts if cut is not None), span[1]]))
    mentions: list[Mention] = []
    lead = tail = stem = implied = frozenset[str]()
    for start, end in parts:
        first = next((a for a, _ in anchors if start <= a < end), end)
        # What a sentence goes on to say is not about the figure in a passing bracket.
        is_passing = any(first == left for left, _ in brackets)
        turn = _VERB.search(sentence.text, first, end) if is_passing else None
        is_last = turn and not any(turn.start() < left < end for left, _ in anchors)
        before, after = terms(start, first), terms(first, turn.start() if turn and is_last else end)
        # "40% of men and 20% of women had nausea"
        verb = _VERB.search(sentence.text, max(end, parts[-1][0]), span[1])
        is_subject = not (lead | before or _VERB.search(sentence.text, start, end))
        shares_ending = is_subject and _PARALLEL.match(sentence.text, end)
        ending = terms(verb.start(), span[1]) if verb and shares_ending else frozenset()
        weights = dict(outer)
        for word in implied | terms(max(end, anchors[-1][1]) if anchors else end, span[1]):
            weights[word] = max(weights.get(word, 0), IMPLIED)
        unsaid = frozenset(word for word in lead if axis(word, sentence.vocabulary))
        if not measured(sentence, before):
            is_echo = _PARALLEL.match(sentence.text, start) and not measured(sentence, after)
            unsaid = lead | measured(sentence, tail) if is_echo else lead
        elif start > span[0] and not _OWN_CLAUSE.search(sentence.text, start, first):
            unsaid = stem | {word for word in unsaid if word not in sentence.vocabulary.groups}
            # In "ER was found in 11 and PR in 3", one short name stands in for the other.
            if short := _SHORT_NAME.search(sentence.text, start, first):
                for name in _SHORT_NAME.finditer(sentence.text, span[0], start):
                    unsaid -= sentence.terms(*name.span()) - sentence.terms(*short.span())
        else:
            stem = terms(start, _last_phrase(sentence, start, first))
        for tier in (ending, unsaid, before, after):
            weights = _owning(sentence, weights, tier)
        lead, tail = before | {word for word in unsaid if weights[word] >= OWN}, after
        implied |= before | after
        here = [f for f in sentence.figures if start <= f.start < end and is_here(f)]
        mentions += [Mention(figure, sentence, dict(weights), (start, end)) for figure in here]
        for left, right in brackets:
            if start <= left < end:
                mentions += _read(sentence, (left + 1, right - 1), weights)
    return mentions


def measured(sentence: Sentence, terms: frozenset[str]) -> frozenset[str]:
    """The terms that say what was measured, rather than in whom or when."""
    return frozenset(word for word in terms - VAGUE if not axis(word, sentence.vocabulary))


def _last_phrase(sentence: Sentence, start: int, end: int) -> int:
    """Where the phrase begins that the next item of a list would stand in for."""
    breaks = [m.start() for m in WORD.finditer(sentence.text, start, end) if m[0] in FILLER]
    return next((at for at in breaks[::-1] if measured(sentence, sentence.terms(at, end))), start)


def _owning(sentence: Sentence, weights: Weights, terms: frozenset[str]) -> Weights:
    """The weights with these terms as a figure's own. A nearer group or time displaces another."""
    axes = {axis(word, sentence.vocabulary) for word in terms} - {""}
    displaced = [word for word in weights if axis(word, sentence.vocabulary) in axes]
    displaced += [other for word, other in OPPOSITES if word in terms and other in weights]
    return weights | dict.fromkeys(displaced, LOOSE) | dict.fromkeys(terms, OWN)


def _joint(sentence: Sentence, one: Span, following: Span, brackets: list[Span]) -> int | None:
    start, end, before_bracket = one[1], following[0], following in brackets
    gap = sentence.text[start:end]
    for figure in sentence.figures:
        # The punctuation of an interval joins nothing.
        if figure.of and start <= figure.start < end:
            passed = figure.end - start
            gap = " " * passed + gap[passed:]
    for left, right in _brackets(gap, (0, len(gap))):
        gap = gap[:left] + " " * (right - left) + gap[right:]
    for joint in [rf"^[ ,]*{_VERSUS}", *_CLAUSE_JOINTS] if before_bracket else _JOINTS:
        if match := re.search(joint, gap):
            return start + match.start()
    # In "less pain (2% vs 4%) with equal healing (9% vs 8%)", each bracket ends its own finding.
    is_pair = all(re.search(_VERSUS, sentence.text[slice(*span)]) for span in (one, following))
    return start if is_pair else None


def _brackets(text: str, span: Span) -> list[Span]:
    """The outermost brackets in the span."""
    found, opened = [], []
    for mark in re.compile(r"[()\[\]]").finditer(text, *span):
        if mark[0] in "([":
            opened.append(mark.start())
            if len(opened) > _DEEPEST:
                return []
        elif opened:
            start = opened.pop()
            if not opened:
                found.append((start, mark.end()))
    return found
