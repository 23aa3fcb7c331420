"""Judging each figure of a claim by the facts that its words could be about."""

import re
from dataclasses import dataclass

from clinagent.answer import Verdict
from clinagent.check.rules.abstract import fit, wholes
from clinagent.check.rules.abstract.derived import derivations, possible_working
from clinagent.check.rules.abstract.mentions import Mention
from clinagent.check.rules.abstract.paper import Paper
from clinagent.check.rules.abstract.series import kind_of
from clinagent.check.rules.abstract.terms import term
from clinagent.check.rules.abstract.values import has_other_unit, has_value, is_comparable, way

_QUOTE = 260
_LEADS = re.compile(r"[;,] (?:[A-Za-z ,:=]|\([A-Za-z]+\))*")
_VERSUS = re.compile(r" ?(?:vs?\.?|versus) ?")
_RANK: dict[Verdict, int] = {"supported": 2, "unchecked": 1, "unsupported": 0}


@dataclass(frozen=True)
class Ruling:
    claim: Mention
    verdict: Verdict
    reason: str
    fact: Mention | None = None


def rule_on(claims: list[Mention], paper: Paper) -> list[Ruling]:
    rulings: list[Ruling] = []
    labels = [claim for claim in claims if claim.figure.start in claim.sentence.labels]
    for claim in claims:
        if claim not in labels:
            rulings.append(_companion(claim, rulings, paper) or _estimate(claim, paper))
    settled = [_other_half(ruling, rulings) or ruling for ruling in rulings]
    return settled + [_label(claim, paper) for claim in labels]


def _other_half(ruling: Ruling, rulings: list[Ruling]) -> Ruling | None:
    """Of a paper's "a vs b", one side that is rightly named fixes the other."""
    claim = ruling.claim
    if ruling.verdict == "supported" or claim.figure.role != "value" or claim.figure.of:
        return None
    for other in rulings:
        if other.verdict != "supported" or not other.fact or kind_of(other.claim) != kind_of(claim):
            continue
        for fact in other.fact.peers:
            first, second = sorted((fact, other.fact), key=lambda one: one.figure.start)
            gap = fact.sentence.end_of(first.figure), second.figure.start
            is_opposite = _VERSUS.fullmatch(fact.sentence.text, *gap)
            names = other.fact.groups - fact.own
            is_fixed = (
                names & other.claim.own - claim.own and not names & claim.own - other.claim.own
            )
            if is_opposite and is_fixed and has_value(claim, fact) and way(claim) * way(fact) >= 0:
                return _ruling(claim, "supported", fact)
    return None


def quote(text: str, around: int = 0) -> str:
    start = max(0, min(around - _QUOTE // 2, len(text) - _QUOTE))
    end = start + _QUOTE
    return f"“{'…' * (start > 0)}{text[start:end]}{'…' * (end < len(text))}”"


def p_values(fact: Mention, paper: Paper) -> list[Mention]:
    """The p-values that close the comparison which the fact is part of."""
    # In "(P = 0.01; HR 3.0)", it comes first.
    for other in fact.peers:
        if other.figure.role == "p" and _LEADS.fullmatch(
            fact.sentence.text, other.figure.end, fact.figure.start
        ):
            opening = fact.sentence.text[: other.figure.start].rstrip(" Pp=<>")
            if opening.endswith(("(", "[")):
                return [other]
    found: list[Mention] = []
    for other in paper.facts:
        if other.sentence is fact.sentence and other.figure.start > fact.figure.start:
            if other.figure.role == "p":
                found.append(other)
            elif found and other.figure.role in ("value", "ratio"):
                break
    return found


def _ruling(claim: Mention, verdict: Verdict, fact: Mention, lead_in: str = "") -> Ruling:
    figure = fact.figure
    written = fact.sentence.written[figure.start : fact.sentence.end_of(figure)]
    value = written if written.startswith(figure.text) else figure.text
    words = quote(fact.sentence.written, figure.start)
    return Ruling(claim, verdict, f"{lead_in}The abstract gives {value}: {words}", fact)


def _companion(claim: Mention, earlier: list[Ruling], paper: Paper) -> Ruling | None:
    """An interval, denominator or p-value must be the one that goes with its estimate."""
    figure = claim.figure
    matched = [(r.claim.figure, r.fact) for r in earlier if r.fact and r.verdict == "supported"]
    options: list[Mention] = []
    if figure.role == "p":
        since = max(
            (r.claim.figure.start for r in earlier if r.claim.figure.role == "p"), default=-1
        )
        heads = [fact for said, fact in matched if said.start > since and not said.of]
        ratios = [fact for fact in heads if fact.figure.role == "ratio"]
        options = [p for fact in ratios[-1:] or heads for p in p_values(fact, paper)]
    elif figure.of:
        options = [
            other
            for said, fact in matched
            if said.start == figure.of.start and said.unit in (fact.figure.unit, "%", "fold")
            for other in paper.facts
            if other.sentence is fact.sentence and other.figure.role == figure.role
            if other.figure.of and other.figure.of.start == fact.figure.start
        ]
    if not options:
        return None
    if right := next((fact for fact in options if has_value(claim, fact)), None):
        return _ruling(claim, "supported", right)
    if figure.role in ("lower", "upper") and _is_restated_limit(claim, options[0], paper):
        return _ruling(claim, "supported", options[0])
    return _ruling(claim, "unsupported", options[0])


def _is_restated_limit(claim: Mention, limit: Mention, paper: Paper) -> bool:
    """A fall of 21% to 48%, for limits of -48% and -21%, or of 0.52 and 0.79."""
    estimate = limit.figure.of
    for other in paper.facts:
        stated = other.figure
        if estimate and other.sentence is limit.sentence and stated.of == estimate:
            if estimate.role == "ratio" and claim.figure.of and claim.figure.of.unit == "%":
                if claim.figure.has_size((stated.value - 1) * 100):
                    return True
            elif stated.value < 0 and claim.figure.equals(-stated.value):
                return True
    return False


def _label(claim: Mention, paper: Paper) -> Ruling:
    """A time point, dose or age band, which has already had its say in choosing the facts."""
    alike = [fact for fact in paper.facts if is_comparable(claim, fact)]
    if claim.figure.role == "value":
        return _estimate(claim, paper)
    right = [fact for fact in alike if has_value(claim, fact) and not fact.counted]
    if right:
        return _ruling(claim, "supported", max(right, key=lambda f: fit.score(claim, f, paper)))
    return _missing(claim, alike, paper)


def _estimate(claim: Mention, paper: Paper) -> Ruling:
    stated = [fact for fact in paper.facts if is_comparable(claim, fact)]
    # A paper names the level of its intervals once, for all of them.
    if claim.figure.role == "level" and (same := [f for f in stated if has_value(claim, f)]):
        return _ruling(claim, "supported", same[0])
    best = _best(claim, stated, paper)
    if claim.figure.role == "value" and not (best and best.verdict == "supported"):
        for worked in derivations(claim, paper.facts):
            other = _best(claim, [fact for fact in worked if is_comparable(claim, fact)], paper)
            # A whole number that stands for something else is likelier a slip than a sum.
            is_slip = claim.figure.step >= 1 and any(
                f.figure.value == claim.figure.value for f in stated
            )
            if other and (not best or (other.verdict == "supported" and not is_slip)):
                best = other
    return best or _missing(claim, stated, paper)


def _best(claim: Mention, facts: list[Mention], paper: Paper) -> Ruling | None:
    right = [fact for fact in facts if has_value(claim, fact)]
    right.sort(key=lambda fact: -fit.score(claim, fact, paper))
    rivals = [fact for fact in facts if not has_value(claim, fact)]
    rulings = [_contest(claim, fact, rivals, paper) for fact in right]
    return max(rulings, key=lambda ruling: _RANK[ruling.verdict], default=None)


def _contest(claim: Mention, fact: Mention, rivals: list[Mention], paper: Paper) -> Ruling:
    if way(claim) * way(fact) < 0:
        return _ruling(claim, "unsupported", fact, "The change is in the other direction. ")
    if has_other_unit(claim, fact):
        return _ruling(claim, "unsupported", fact, "The unit differs. ")
    rivals = sorted(rivals, key=lambda rival: -fit.score(claim, rival, paper))
    elsewhere = f"{claim.figure.text} is the figure for something else. "
    if fit.is_about_another_thing(claim, fact):
        fitting = [r for r in rivals if _could_be_meant(r, fact, claim)]
        meant = max([fact, *fitting], key=lambda one: fit.score(claim, one, paper))
        return _ruling(claim, "unsupported", meant, elsewhere)
    if fact.figure.role == "ratio" and fit.is_reversed(claim, fact):
        return _ruling(claim, "unsupported", fact, "The comparison is the other way round. ")
    doubt = fit.is_unrelated(claim, fact, paper) or (
        fact.is_unplaced and _picks_a_side(claim, fact)
    )
    quoted = [rival for rival in rivals if _partner(claim, rival, fact)]
    described = fit.as_one_of(fact, [one for one in quoted if kind_of(one) == kind_of(fact)])
    for rival in rivals:
        if not _could_be_meant(rival, fact, claim) or _is_lone(rival, fact, claim):
            continue
        if wholes.is_part_of_study(claim, rival, fact, paper):
            continue
        if wholes.is_quoted_apart(claim, rival, fact):
            continue
        if wholes.is_settled_by_interval(claim, rival, fact):
            doubt = doubt or fit.score(claim, rival, paper) > fit.score(claim, fact, paper)
            continue
        if partner := _partner(claim, rival, fact):
            against, in_favor = fit.lead_of_pair(claim, partner, rival, fact, paper)
            doubt = doubt or (against >= in_favor and fit.is_crossed(claim, partner, rival, fact))
        else:
            against, in_favor = fit.lead(claim, rival, described, paper)
        needed = 0.5 if fit.are_twins(rival, fact) and not partner else 0.8
        if against >= needed + 3 * in_favor or fit.counts_another_thing(claim, fact, rival):
            return _ruling(claim, "unsupported", rival, elsewhere)
        # A study's size is often given with words for its subject, which any rival may have.
        is_size = term("patient") in claim.counted and term("included") in fact.own
        doubt = doubt or against >= (1.2 if is_size else 0.45) + in_favor
    if doubt:
        return _ruling(claim, "unchecked", fact, "It is unclear that this is the same thing. ")
    return _ruling(claim, "supported", fact)


def _could_be_meant(rival: Mention, fact: Mention, claim: Mention) -> bool:
    is_alike = kind_of(rival) in (kind_of(fact), kind_of(claim))
    if not is_alike or bool(rival.figure.of) > bool(fact.figure.of):
        return False
    if claim.figure.role == "denominator" and claim.figure.of:
        return rival.figure.value > claim.figure.of.value and rival.sentence is fact.sentence
    if rival.sentence is fact.sentence:
        return rival.figure.start != fact.figure.start
    # The claim may have given the rival its due in another of its figures.
    if any(figure.value == rival.figure.value for figure in claim.sentence.figures):
        return fit.are_twins(rival, fact)
    return not claim.counted or bool(claim.counted & rival.counted)


def _partner(claim: Mention, rival: Mention, fact: Mention) -> Mention | None:
    """The claim's other figure, if it quotes the fact's neighbour."""
    if rival.sentence is not fact.sentence or claim.figure.of:
        return None
    peers = [p for p in claim.peers if not p.figure.of and p.part != claim.part]
    return next((p for p in peers if is_comparable(p, rival) and has_value(p, rival)), None)


def _picks_a_side(claim: Mention, fact: Mention) -> bool:
    is_named = bool(claim.groups) or len(_values(claim, fact) & _values(fact, fact)) < 2
    return is_named and not claim.is_unplaced


def _values(mention: Mention, like: Mention) -> set[float]:
    kind = like.figure.role, like.figure.unit
    return {f.value for f in mention.sentence.figures if (f.role, f.unit) == kind}


def _is_lone(rival: Mention, fact: Mention, claim: Mention) -> bool:
    """A claim that quotes a pair of figures from one sentence did not mean a lone one elsewhere."""
    return len(_values(claim, fact) & _values(fact, fact)) > 1 and len(_values(rival, fact)) < 2


def _missing(claim: Mention, alike: list[Mention], paper: Paper) -> Ruling:
    figure = claim.figure
    same_number = [
        f
        for f in paper.facts
        if abs(f.figure.value) == abs(figure.value) and f.figure.role != "level"
    ]
    of_a_kind = [fact for fact in paper.facts if kind_of(fact) == kind_of(claim)] or alike
    nearest = max(same_number + of_a_kind, key=lambda f: fit.score(claim, f, paper), default=None)
    is_small_count = kind_of(claim)[2] and figure.value <= 5
    is_unread = not same_number and re.search(
        rf"(?<![\w.,]){re.escape(figure.text)}(?!\w|[.,·]\d)", paper.text, re.IGNORECASE
    )
    # "Two groups" can be true of an abstract that never counts them.
    is_uncounted = is_small_count and not any(claim.counted & fact.counted for fact in alike)
    if not same_number and (working := possible_working(claim, paper.facts)):
        return Ruling(claim, "unchecked", f"The abstract does not say so, but it may be {working}.")
    if is_unread or is_uncounted or (figure.role == "level" and not alike):
        return Ruling(
            claim, "unchecked", f"The abstract does not plainly say what {figure.text} is."
        )
    if nearest and fit.score(claim, nearest, paper) >= 0.5:
        return _ruling(claim, "unsupported", nearest)
    absent = f"The abstract has no such figure as {figure.text}."
    if nearest:
        return _ruling(claim, "unsupported", nearest, f"{absent} The nearest in kind is this. ")
    return Ruling(claim, "unsupported", absent)
