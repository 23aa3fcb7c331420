"""Whether a claim's words fit one fact clearly better than another."""

from dataclasses import replace

from clinagent.check.rules.abstract.mentions import IMPLIED, LOOSE, OWN, Mention, measured
from clinagent.check.rules.abstract.paper import Paper
from clinagent.check.rules.abstract.sentence import axis
from clinagent.check.rules.abstract.terms import OPPOSITES, VAGUE, term

_DEATH, _SURVIVAL, _PATIENT = map(term, ("death", "survival", "patient"))
# A word that a claim takes over from another part of its sentence still counts for something.
_CLAIMED = {LOOSE: 0.1, IMPLIED: 0.3}


def score(claim: Mention, fact: Mention, paper: Paper) -> float:
    return sum(_worth(claim, t, paper) * fact.weights.get(t, 0) for t in claim.weights)


def lead(claim: Mention, rival: Mention, fact: Mention, paper: Paper) -> tuple[float, float]:
    """The evidence that the claim is about the rival, and that it is about the fact."""
    together = are_twins(rival, fact) or is_other_group(claim, fact)
    for_rival = for_fact = 0.0
    for word in claim.weights:
        most = max(claim.weights[word], OWN)
        gap = min(rival.weights.get(word, 0), most) - min(fact.weights.get(word, 0), most)
        if claim.is_unplaced and word in claim.groups:
            continue
        if not gap or (together and claim.weights[word] < OWN):
            continue
        worth = _worth(claim, word, None if together else paper)
        if together and axis(word, claim.sentence.vocabulary):
            worth *= 2
        # What opens a sentence may be meant for its later figures too.
        if rival.weights.get(word) == IMPLIED and rival.figure.start > fact.figure.start:
            worth /= 2
        for_rival += worth * max(gap, 0)
        for_fact += worth * max(-gap, 0)
    return for_rival, for_fact


def lead_of_pair(
    claim: Mention, partner: Mention, rival: Mention, fact: Mention, paper: Paper
) -> tuple[float, float]:
    """The same, where the claim quotes the rival too: have the two been swapped?

    Only the words that set its two figures apart can say.
    """

    def apart(one: Mention, other: Mention) -> Mention:
        weights = {t: w for t, w in one.weights.items() if w > other.weights.get(t, 0)}
        return replace(one, weights=weights)

    first = lead(apart(claim, partner), rival, fact, paper)
    second = lead(apart(partner, claim), fact, rival, paper)
    against, in_favor = first[0] + second[0], first[1] + second[1]
    return (against, in_favor) if against or in_favor else lead(claim, rival, fact, paper)


def as_one_of(fact: Mention, pair: list[Mention]) -> Mention:
    """The fact with the description that a sentence gives once for the figures it compares."""
    shared = frozenset().union(*(measured(other.sentence, other.own) for other in pair))
    return replace(fact, weights=fact.weights | dict.fromkeys(shared - fact.own, OWN))


def are_twins(one: Mention, other: Mention) -> bool:
    """They share a sentence or most of their words, so any word that differs is telling."""
    shared = one.own & other.own
    is_alike = len(shared - VAGUE) >= 2 and 2 * len(shared) >= len(one.own | other.own)
    return is_alike or one.sentence is other.sentence


def is_other_group(claim: Mention, fact: Mention) -> bool:
    """Each names a group, and the fact's sentence has nothing of the claim's."""
    said, stated = ({t for t in m.groups if t[0] not in "#$"} for m in (claim, fact))
    return bool(said and stated) and said.isdisjoint(fact.weights)


def is_about_another_thing(claim: Mention, fact: Mention) -> bool:
    """The claim says "mean" of a median, or "at 6 months" of a figure at 12."""
    if any(
        said in claim.own
        and other in fact.own
        and fact.weights.get(said, 0) < (OWN if said[0] == "=" else LOOSE)
        for said, other in OPPOSITES
        if other not in claim.weights
    ):
        return True
    claimed, stated = ({t for t in m.own if t.startswith("@")} for m in (claim, fact))
    return bool(claimed and stated) and claimed.isdisjoint(fact.sentence.all_terms)


def is_unrelated(claim: Mention, fact: Mention, paper: Paper) -> bool:
    """Each says what it measures, and they have no word for it in common."""
    if claim.figure.start in claim.sentence.labels:
        return False
    if _DEATH in claim.own and fact.weights.keys().isdisjoint({_DEATH, _SURVIVAL, term("primary")}):
        return not claim.counted or _DEATH in claim.counted
    if claim.figure.role == "denominator":
        return False
    for one, other in ((claim, fact), (fact, claim)):
        if any(t[0] == "!" and t[1:] in other.own and t not in other.weights for t in one.own):
            return True
    if fact.figure.role == "age" and term("age") not in claim.weights and not claim.figure.unit:
        return True
    if claim.counted & fact.weights.keys() or score(claim, fact, paper) >= 2.5:
        return False
    said, stated = (measured(m.sentence, m.own) - paper.topic for m in (claim, fact))
    # A paraphrase of a count or a p-value often has none of the paper's words.
    if claim.figure.role == "p" or (claim.figure.role == "value" and not claim.figure.unit):
        said &= paper.vocabulary.known
    shared = measured(claim.sentence, frozenset(claim.weights.keys() & fact.weights.keys()))
    return bool(said and stated) and not shared


def counts_another_thing(claim: Mention, fact: Mention, rival: Mention) -> bool:
    """In "30 complications in 13 patients", it is the rival that counts patients."""
    if _PATIENT not in fact.counted ^ rival.counted or rival.sentence is not fact.sentence:
        return False
    is_named = bool(fact.counted & claim.own - VAGUE) and claim.counted.isdisjoint(fact.counted)
    return is_named and bool(claim.counted & rival.counted)


def is_crossed(claim: Mention, partner: Mention, rival: Mention, fact: Mention) -> bool:
    """The claim has both of a sentence's figures, in the other order."""
    return (claim.figure.start < partner.figure.start) != (fact.figure.start < rival.figure.start)


def is_reversed(claim: Mention, fact: Mention) -> bool:
    """The claim compares B with A, and the fact A with B."""
    said, stated = (_comparator(mention) for mention in (claim, fact))
    return bool((said - stated) & fact.own and (stated - said) & claim.own)


def _comparator(mention: Mention) -> frozenset[str]:
    sentence = mention.sentence
    return frozenset().union(*(sentence.terms(*span) for span in sentence.comparators)) - VAGUE


def _worth(claim: Mention, word: str, paper: Paper | None) -> float:
    weight = _CLAIMED.get(claim.weights[word], claim.weights[word])
    if word in VAGUE and (word != term("included") or claim.groups):
        return weight * 0.35
    return weight * paper.rarity(word) if paper and word != _DEATH else weight
