"""The closed list of sums that a careful writer may do with an abstract's figures."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, pairwise

from clinagent.check.rules.abstract import tables
from clinagent.check.rules.abstract.mentions import Mention, measured
from clinagent.check.rules.abstract.series import kind_of
from clinagent.check.rules.abstract.terms import term

_CHANGE = re.compile(
    rf"\b(?:{tables.MORE}|{tables.LESS}|{tables.RISE}|{tables.FALL}|{tables.BETTER}"
    r"|differ\w+|gap|points?|extra|add(?:s|ed|itional)|by)\b",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"\b(?:total\w*|(?:over)?all|(?:al)?together|combined|both|either|or)\b", re.I)


def derivations(claim: Mention, facts: list[Mention]) -> Iterator[list[Mention]]:
    """The facts worked out in each way that the claim's wording allows."""
    figure = claim.figure
    is_change = bool(_CHANGE.search(claim.sentence.text, *claim.part))
    stated = [
        fact
        for fact in facts
        if fact.figure.role == "value" and not fact.figure.of
        if fact.figure.start not in fact.sentence.labels
    ]
    if figure.unit == "%":
        yield list(_shares(stated, facts))
    if figure.unit == "%" and is_change:
        yield list(_relative_changes(facts))
    if figure.unit == "fold":
        yield list(_multiples(stated))
    if is_change:
        yield [gap for gap in _differences(stated) if figure.unit or claim.own & gap.own]
    if kind_of(claim)[2]:
        yield list(_sums(claim, stated))


def possible_working(claim: Mention, facts: list[Mention]) -> str:
    """A sum or remainder of counts that would give the claim, though nothing shows it was meant."""
    counts = [fact for fact in facts if kind_of(fact)[2]] if kind_of(claim)[2] else []
    size = next((count for count in counts if term("patient") in count.counted), None)
    pairs = [(a, b) for a, b in pairwise(counts) if a.sentence is b.sentence]
    for a, b in pairs:
        x, y = a.figure.value, b.figure.value
        if x + y == claim.figure.value and measured(claim.sentence, claim.own & b.own):
            return f"{x:g} plus {y:g}"
    for (a, b), (other, c) in pairwise(pairs):
        if b is other and sum(m.figure.value for m in (a, b, c)) == claim.figure.value:
            return " plus ".join(m.figure.text for m in (a, b, c))
    for count in counts if size else []:
        is_rest = size and size.figure.value - count.figure.value == claim.figure.value
        if is_rest and measured(claim.sentence, claim.own & count.own):
            return f"all but {count.figure.text}"
    return ""


def _worked(fact: Mention, value: float, unit: str, working: str) -> Mention:
    text = f"{value:.3g}{unit if unit == '%' else ''} ({working})"
    figure = replace(fact.figure, text=text, value=value, unit=unit, role="value", hedge="")
    return replace(fact, figure=figure)


def _shares(stated: list[Mention], facts: list[Mention]) -> Iterator[Mention]:
    counts = [fact for fact in stated if kind_of(fact)[2]]
    people = [c for c in counts if term("patient") in c.counted] or counts
    for count in counts:
        wholes = [f for f in facts if f.figure.role == "denominator" and _of(f, count)]
        if not wholes:
            sizes = [
                c for c in counts if c.groups & count.groups and c.sentence is not count.sentence
            ]
            nearby = [c for c in counts if c.sentence is count.sentence and c.part == count.part]
            wholes = nearby + (sizes[:2] or people[:2])
        for whole in wholes:
            part, size = count.figure, whole.figure
            if 0 < part.value < size.value:
                yield _worked(
                    count, 100 * part.value / size.value, "%", f"{part.text} of {size.text}"
                )


def _of(denominator: Mention, count: Mention) -> bool:
    part = denominator.figure.of
    return denominator.sentence is count.sentence and bool(
        part and part.start == count.figure.start
    )


def _relative_changes(facts: list[Mention]) -> Iterator[Mention]:
    for fact in facts:
        if fact.figure.role == "ratio":
            change = (fact.figure.value - 1) * 100
            yield _worked(fact, change, "%", f"a ratio of {fact.figure.text}")


def _comparisons(stated: list[Mention]) -> Iterator[tuple[Mention, Mention]]:
    """Pairs of figures that measure one thing in different groups."""
    for a, b in combinations(stated, 2):
        if a.sentence is b.sentence and a.part != b.part and kind_of(a) == kind_of(b):
            first, second = (measured(m.sentence, m.own) for m in (a, b))
            alike = [m for m in stated if m.sentence is a.sentence and kind_of(m) == kind_of(a)]
            is_next = alike.index(b) == alike.index(a) + 1
            is_grouped = a.groups != b.groups or a.is_unplaced or bool(a.counted & b.counted)
            is_linked = is_grouped or first & second or kind_of(a)[2]
            if (first == second and is_grouped) or (is_next and is_linked):
                yield a, b


def _joined(a: Mention, b: Mention) -> Mention:
    weights = {
        word: max(a.weights.get(word, 0), b.weights.get(word, 0)) for word in a.weights | b.weights
    }
    return replace(a, weights=weights, is_unplaced=False)


def _differences(stated: list[Mention]) -> Iterator[Mention]:
    for a, b in _comparisons(stated):
        gap = abs(a.figure.value - b.figure.value)
        unit = "percentage points" if a.figure.unit == "%" else a.figure.unit
        yield _worked(_joined(a, b), gap, unit, f"{a.figure.text} against {b.figure.text}")


def _multiples(stated: list[Mention]) -> Iterator[Mention]:
    for a, b in _comparisons(stated):
        for one, other in ((a, b), (b, a)) if a.figure.value > 0 < b.figure.value else ():
            times = one.figure.value / other.figure.value
            yield _worked(one, times, "fold", f"{one.figure.text} against {other.figure.text}")


def _sums(claim: Mention, stated: list[Mention]) -> Iterator[Mention]:
    pairs = list(_comparisons([fact for fact in stated if kind_of(fact)[2]]))
    sets = [[a, b] for a, b in pairs]
    sets += [[a, b, d] for a, b in pairs for c, d in pairs if b is c]
    for members in sets:
        # A total cannot be one group's figure.
        named = [
            bool(claim.groups & m.groups - members[i - 1].groups) for i, m in enumerate(members)
        ]
        is_alike = claim.counted <= {term("patient")} or any(
            m.counted & claim.counted for m in members
        )
        is_counted = is_alike and (
            all(m.groups for m in members) or _TOTAL.search(claim.sentence.text)
        )
        if is_counted and (sum(named) != 1 or claim.sentence.comparators):
            total = sum(member.figure.value for member in members)
            working = " plus ".join(member.figure.text for member in members)
            yield _worked(_joined(members[0], members[-1]), total, "", working)
