"""Whether a claim's words fit one fact clearly better than another."""

from clinagent.grounding.abstract.mentions import IMPLIED, LOOSE, OWN, Mention
from clinagent.grounding.abstract.paper import Paper
from clinagent.grounding.abstract.tables import EXCLUSIVE
from clinagent.grounding.abstract.terms import VAGUE, term

_EXCLUSIVE = [(term(a), term(b)) for pair in EXCLUSIVE for a, b in (pair, pair[::-1])]
# A word that a claim takes over from another part of its sentence still counts for something.
_CLAIMED = {LOOSE: 0.1, IMPLIED: 0.3}


def score(claim: Mention, fact: Mention, paper: Paper) -> float:
    return sum(_worth(claim, t, paper) * fact.weights.get(t, 0) for t in claim.weights)


def lead(claim: Mention, rival: Mention, fact: Mention, paper: Paper) -> tuple[float, float]:
    """The evidence that the claim is about the rival, and that it is about the fact."""
    together = rival.sentence is fact.sentence
    for_rival = for_fact = 0.0
    for word in claim.weights:
        gap = rival.weights.get(word, 0) - fact.weights.get(word, 0)
        if not gap or (together and claim.weights[word] < OWN):
            continue
        worth = _worth(claim, word, None if together else paper)
        if together and word in claim.groups:
            worth *= 2
        for_rival += worth * max(gap, 0)
        for_fact += worth * max(-gap, 0)
    return for_rival, for_fact


def is_about_another_thing(claim: Mention, fact: Mention) -> bool:
    """The claim says "mean" of a median, or "at 6 months" of a figure at 12."""
    if any(
        said in claim.own and other in fact.own and said not in fact.weights
        for said, other in _EXCLUSIVE
        if other not in claim.weights
    ):
        return True
    claimed, stated = ({t for t in m.own if t.startswith("@")} for m in (claim, fact))
    return bool(claimed and stated) and claimed.isdisjoint(fact.sentence.all_terms)


def is_unrelated(claim: Mention, fact: Mention, paper: Paper) -> bool:
    """Each says what it measures, and they have no word for it in common."""
    if claim.counted & fact.weights.keys():
        return False
    said, stated = (m.own - m.groups - VAGUE for m in (claim, fact))
    said = frozenset(word for word in said if not word.startswith("@"))
    shared = (said | claim.own & paper.topic - claim.groups) & fact.weights.keys()
    return bool(said - paper.topic and stated - paper.topic) and not shared


def is_reversed(claim: Mention, fact: Mention) -> bool:
    """The claim compares B with A, and the fact A with B."""
    said, stated = (_comparator(mention) for mention in (claim, fact))
    return bool((said - stated) & fact.own and (stated - said) & claim.own)


def _comparator(mention: Mention) -> frozenset[str]:
    sentence = mention.sentence
    return frozenset().union(*(sentence.terms(*span) for span in sentence.comparators)) - VAGUE


def _worth(claim: Mention, word: str, paper: Paper | None) -> float:
    weight = _CLAIMED.get(claim.weights[word], claim.weights[word])
    if word in VAGUE:
        return weight * 0.35
    return weight * 0.5 if paper and word in paper.topic and word not in claim.groups else weight
