"""Signs that a claim means a fact, though a neighbouring figure shares more of its words."""

import re

from clinagent.check.rules.abstract.mentions import Mention, measured
from clinagent.check.rules.abstract.paper import Paper
from clinagent.check.rules.abstract.terms import term, terms
from clinagent.check.rules.abstract.values import has_value

_TOOK_IN = re.compile(
    r"\b(?:enroll?ed|randomi[sz]ed|recruited|included|covered|studied|(?:trial|study|analysis) of)"
    r"(?: (?:a total of|about|some|nearly|almost|over|more than|roughly))? $",
    re.IGNORECASE,
)
_NARROWED = re.compile(r"(?: [\w\-]+){0,2}? (?:(?:in)?to|in|on|with|who)(?: the| receive)? (\S+)")
_DIFFERENCE = re.compile(r"\bdifference(?: of| was|[,:])? $", re.IGNORECASE)
_BEFORE_ENTRY = terms("screened eligible eligibility assessed invited approached")
_PATIENT, _INCLUDED = term("patient"), term("included")


def is_settled_by_interval(claim: Mention, rival: Mention, fact: Mention) -> bool:
    """The estimate and both limits match as a set, for the measure and the groups named."""
    named = claim.groups | {word for word in claim.sentence.all_terms if word[0] == "#"}
    only_the_rivals = rival.sentence.all_terms - fact.sentence.all_terms
    if rival.sentence is fact.sentence or named & only_the_rivals:
        return False
    said, stated = _with_limits(claim), _with_limits(fact)
    is_same_set = len(said) == len(stated) == 3 and all(map(has_value, said, stated))
    return is_same_set and bool(measured(claim.sentence, claim.own & fact.own))


def is_part_of_study(claim: Mention, rival: Mention, fact: Mention, paper: Paper) -> bool:
    """The claim and the fact give the size of the study, and the rival that of an arm or event."""
    sentence, figure = claim.sentence, claim.figure
    if _PATIENT not in fact.counted or not _TOOK_IN.search(sentence.text, 0, figure.start):
        return False
    narrowed = _NARROWED.match(sentence.text, figure.end)
    if narrowed and sentence.terms(*narrowed.span(1)) & rival.own:
        return False
    heads = [other.figure.value for other in paper.facts if _PATIENT in other.counted]
    is_everyone = fact.figure.value == max(heads, default=0) and not fact.own & _BEFORE_ENTRY
    is_a_part = bool(rival.groups - fact.groups) or _INCLUDED not in rival.own
    return is_everyone and is_a_part and claim.counted & rival.counted <= fact.counted


def is_quoted_apart(claim: Mention, rival: Mention, fact: Mention) -> bool:
    """The claim gives the rival too, and like the paper has one as a total or a difference."""
    quoted = [peer for peer in claim.peers if peer is not claim and not peer.figure.of]
    partner = next((peer for peer in quoted if has_value(peer, rival)), None)
    if not partner or rival.sentence is not fact.sentence or claim.figure.of:
        return False
    if _is_difference(fact) != _is_difference(rival):
        said = _is_difference(claim), _is_difference(partner)
        return said == (_is_difference(fact), _is_difference(rival))
    parts = [peer.figure.value for peer in quoted if _PATIENT in peer.counted]
    is_first = all(claim.figure.start < peer.figure.start for peer in quoted if peer.counted)
    is_entry = _TOOK_IN.search(claim.sentence.text, 0, claim.figure.start)
    return bool(is_entry) and is_first and len(parts) > 1 and sum(parts) == fact.figure.value


def _is_difference(mention: Mention) -> bool:
    return bool(_DIFFERENCE.search(mention.sentence.text, 0, mention.figure.start))


def _with_limits(mention: Mention) -> list[Mention]:
    start = (mention.figure.of or mention.figure).start
    return [
        peer
        for peer in mention.peers
        if (peer.figure.of or peer.figure).start == start
        if peer.figure.role in ("lower", "upper") or not peer.figure.of
    ]
