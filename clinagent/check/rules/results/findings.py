"""Judging claims made in words: "significant", "superior", "met its endpoint", "fewer than"."""

import re
from collections.abc import Iterator

from clinagent.answer import Verdict
from clinagent.check.rules.claim import Judgement
from clinagent.check.rules.figure import Figure
from clinagent.check.rules.fractions import find_multiples
from clinagent.check.rules.results import cues
from clinagent.check.rules.results.facts import Topic
from clinagent.check.rules.results.hearing import Hearing
from clinagent.check.rules.results.reasons import describe
from clinagent.check.rules.results.trying import Attempt
from clinagent.check.rules.results.values import comparisons_for, pairs_in
from clinagent.check.rules.results.vocabulary import BAD, GOOD
from clinagent.check.rules.units import TIME_UNITS

_SIGNS = {"down": -1, "less": -1, "up": 1, "more": 1}


def judge_findings(hearing: Hearing) -> Iterator[Judgement]:
    statement, chosen = hearing.statement, hearing.chosen
    if not chosen or cues.UNASSERTED.search(statement.words):
        return
    text, span = statement.text, (statement.start, statement.end)
    # Figures single out a topic. Without them, every fair reading must give the same verdict.
    attempts = [chosen] if chosen.held else _closest(hearing)
    is_hinted = hearing.ledger.known(statement.subject.terms) - hearing.ledger.arm_words
    is_hinted = is_hinted if is_hinted <= chosen.topic.terms else frozenset()
    is_sure = hearing.is_named or bool(chosen.held or is_hinted) or not _names_anything(hearing)
    has_test = False
    for kind, cue in cues.FINDINGS.items():
        for match in cue.finditer(text, *span):
            has_test = True
            is_denied = bool(cues.NEGATIVE.match(match[0]) or _is_negated(match))
            is_headline = kind in ("met", "non-inferior") and chosen.topic.rank == "primary"
            shown = [_shows(kind, each) for each in attempts] if is_sure or is_headline else []
            if kind == "superior" and shown and cues.FINDINGS["non-inferior"].search(text):
                shown = [_shows(kind, each, beside_margin=True) for each in attempts]
            if kind == "favoured" and not set(shown) - {None}:
                continue
            if kind == "no difference" and not any(each.topic.comparisons for each in attempts):
                continue
            yield _judgement(
                match, [None if s is None else s != is_denied for s in shown], attempts
            )
    if hearing.is_named or chosen.held:
        yield from _judge_multiples(hearing, attempts)
    word = cues.COMPARATIVE.search(text, *span) or cues.EFFECT_VERB.search(text, *span)
    if word and (hearing.is_named or chosen.held or is_hinted - hearing.ledger.conditions):
        yield from _judge_direction(word, hearing, attempts, has_test)
    change = cues.CHANGE.search(text, *span)
    if change and hearing.is_named and not (statement.figures or has_test or _is_negated(change)):
        agreed = [_change_agrees(change, each) for each in attempts]
        if None not in agreed and not cues.COMPARATIVE.search(text, *span):
            yield _judgement(change, agreed, attempts)


def _judge_multiples(hearing: Hearing, attempts: list[Attempt]) -> Iterator[Judgement]:
    """ "Doubled" and "halved" are too loose to be called wrong, but can be borne out."""
    statement = hearing.statement
    for multiple in find_multiples(statement.text):
        is_here = statement.start <= multiple.start < statement.end
        if is_here and all(_is_multiple(multiple, each) for each in attempts):
            yield Judgement(multiple.start, multiple.end, "supported", describe(attempts[0]))


def _is_multiple(multiple: Figure, attempt: Attempt) -> bool:
    topic = attempt.topic
    # "Halved their attacks" names an outcome that counts a 50% fall.
    if multiple.value < 1 and "50" in topic.terms and attempt.held:
        return True
    pairs = pairs_in(topic, attempt.reading) if attempt.reading.sides else []
    return bool(pairs) and all(
        other.value and multiple.equals(topic.share(one) / topic.share(other))
        for one, other in pairs
    )


def _change_agrees(match: re.Match[str], attempt: Attempt) -> bool | None:
    """Whether one arm moved from its baseline the way that "weight rose on the drug" says."""
    topic, mentions = attempt.topic, attempt.reading.mentions
    sign = _SIGNS.get(match.lastgroup or "")
    is_signed = "change" in topic.terms and "decrease" not in topic.terms
    if not (sign and is_signed and len(mentions) == 1) or topic.unit in ("people", "fold"):
        return None
    moved = {fact.value * sign > 0 for fact in topic.facts if fact.group in mentions[0].groups}
    if len(moved) != 1 or mentions[0].is_comparator:
        return None
    # It may be meant against the other arm.
    return moved.pop() or (None if _lead(attempt) == sign else False)


def _judge_direction(
    match: re.Match[str], hearing: Hearing, attempts: list[Attempt], has_test: bool
) -> Iterator[Judgement]:
    if _is_negated(match):
        if not has_test and match.re is cues.EFFECT_VERB:
            yield _judgement(match, [_denial(match, hearing, each) for each in attempts], attempts)
        return
    agreed = [_direction_agrees(match, hearing, each) for each in attempts]
    if all(each is None for each in agreed):
        return
    is_bare = match.re is cues.EFFECT_VERB and not hearing.statement.figures and not has_test
    if is_bare and all(agreed) and any(_shows("significant", each) is False for each in attempts):
        yield Judgement(
            *match.span(),
            "unchecked",
            f"The difference was not significant. {describe(attempts[0])}",
        )
    elif all(agreed) or not any(agreed):
        yield _judgement(match, agreed, attempts)


def _closest(hearing: Hearing) -> list[Attempt]:
    best = hearing.fits[0].score
    close = [
        each
        for each, fit in zip(hearing.fair, hearing.fits, strict=False)
        if fit.score >= 0.9 * best
    ]
    if close[0].topic.rank == "primary":
        close = [each for each in close if each.topic.rank == "primary"]
    tested = [each for each in hearing.fair if each.comparisons]
    return [each for each in close if each.comparisons] or tested or close


def _names_anything(hearing: Hearing) -> bool:
    """Whether it may be about something other than the trial's main result."""
    terms = hearing.statement.subject.terms - hearing.ledger.arm_words - hearing.ledger.conditions
    return bool(terms - cues.OF_FINDINGS)


def _is_negated(match: re.Match[str]) -> bool:
    text = match.string
    is_noun = match[0].lower().endswith(("iority", "significance"))
    return bool(
        cues.NEGATED.search(text[: match.start()])
        or (is_noun and cues.NEGATED_AFTER.match(text, match.end()))
    )


def _judgement(
    match: re.Match[str], agreed: list[bool | None], attempts: list[Attempt]
) -> Judgement:
    known = {each for each in agreed if each is not None}
    if len(known) != 1:
        return Judgement(*match.span(), "unchecked", "No one posted analysis settles this.")
    verdict: Verdict = "supported" if True in known else "unsupported"
    return Judgement(*match.span(), verdict, describe(attempts[agreed.index(known.pop())]))


def _shows(kind: str, attempt: Attempt, beside_margin: bool = False) -> bool | None:
    """Whether the posted analyses show a finding; None if they are silent or disagree."""
    topic, mentions = attempt.topic, attempt.reading.mentions
    subjects = {mention.groups for mention in mentions if not mention.is_comparator}
    # An arm that seems to be compared with itself has been misread.
    if any(mention.is_comparator and mention.groups in subjects for mention in mentions):
        return None
    posted = comparisons_for(topic, attempt.reading)
    if kind == "favoured":
        return _is_better(attempt) if len(attempt.reading.mentions) == 1 else None
    margins = [each for each in posted if each.tests_margin]
    if kind == "non-inferior" or (kind == "met" and margins):
        met = {each.is_within_margin for each in margins} - {None}
        if not met and any(each.is_significant for each in posted) and _is_better(attempt):
            return True
        return met.pop() if len(met) == 1 else None
    tests = [each for each in attempt.comparisons if not each.tests_margin]
    tests = tests or [each for each in posted if not each.tests_margin] or margins
    if beside_margin and margins and not any(mention.is_comparator for mention in mentions):
        # "Non-inferior, but not superior" is said of one comparator, and that is not the placebo.
        pairs = {frozenset(each.posted.groups) for each in margins}
        tests = [each for each in tests if frozenset(each.posted.groups) in pairs] or margins
    found = {each.is_significant for each in tests} - {None}
    if len(found) != 1:
        return None
    if kind in ("superior", "met") and True in found:
        sides = attempt.reading.sides
        is_control = sides is not None and sides[0] <= attempt.reading.cast.controls
        better = _is_better(attempt)
        return better if better is not None else None if is_control else True
    return found.pop()


def _lead(attempt: Attempt) -> int | None:
    """The sign of the statement's arm minus its comparator, if all such pairs agree."""
    topic, sides = attempt.topic, attempt.reading.sides
    if not sides:
        return None
    gaps = [
        topic.share(one) - topic.share(other)
        for one in topic.facts
        for other in topic.facts
        if one.group in sides[0] and other.group in sides[1] - sides[0]
    ]
    signs = {(gap > 0) - (gap < 0) for gap in gaps}
    return signs.pop() if len(signs) == 1 else None


def _good_direction(topic: Topic) -> int:
    if topic.unit in TIME_UNITS:
        return (
            1 if topic.terms & {"survival", "death", "progression"} and _is_duration(topic) else 0
        )
    if "survival" in topic.terms and topic.unit == "people":  # These often count the deaths.
        return 0
    is_good, is_bad = topic.terms & GOOD, topic.terms & BAD
    if is_good:
        return 1
    is_reversed = topic.terms & {"decrease", "improvement", "relief", "without"} or any(
        map(str.isdecimal, topic.terms)
    )
    is_target = "hba1c" in topic.terms and "change" not in topic.terms
    return -1 if is_bad and not is_reversed and not is_target and "score" not in topic.terms else 0


def _is_duration(topic: Topic) -> bool:
    return topic.statistic in ("median", "mean")


def _is_better(attempt: Attempt) -> bool | None:
    lead, good = _lead(attempt), _good_direction(attempt.topic)
    return lead == good if lead and good else None


def _denial(match: re.Match[str], hearing: Hearing, attempt: Attempt) -> bool | None:
    """Whether "did not reduce" is fair: it is, unless a significant difference went that way."""
    significant = _shows("significant", attempt)
    if not significant:
        return None if significant is None else True
    agrees = _direction_agrees(match, hearing, attempt)
    return None if agrees is None else not agrees


def _direction_agrees(match: re.Match[str], hearing: Hearing, attempt: Attempt) -> bool | None:
    statement, topic, lead = hearing.statement, attempt.topic, _lead(attempt)
    mentions = attempt.reading.mentions
    is_compared = any(mention.is_comparator for mention in mentions)
    if lead is None:
        return None
    sign = _SIGNS.get(match.lastgroup or "", 0)
    if match.re is cues.EFFECT_VERB:
        is_subject = any(m.end <= match.start() and not m.is_comparator for m in mentions)
        # "The drug lowered weight by 5 kg" compares with baseline, not with the other arm.
        is_from_baseline = "change" in topic.terms and (
            not is_compared or len(attempt.reading.bindings) > 1
        )
        is_in_name = (
            bool(cues.PASSIVE.search(statement.text[: match.start()]))
            or match[0].lower() in topic.name.lower()
        )
        if not is_subject or is_in_name or (is_from_baseline and statement.figures):
            return None
        if not sign:
            return _is_better(attempt)
    elif not is_compared and not _implies_the_other_arm(hearing, attempt):
        return None
    elif "change" in topic.terms or "slope" in topic.terms:
        if change := cues.CHANGE.search(statement.words):
            sign *= _SIGNS.get(change.lastgroup or "") or _common_sign(topic)
    elif cues.SPEED.match(match[0]):
        sign *= -1 if topic.unit in TIME_UNITS else 0
    if "decrease" in topic.terms and topic.table == "outcome" and "change" in topic.terms:
        return None  # Records post a reduction with either sign.
    if (
        match.re is cues.EFFECT_VERB
        and topic.terms & {"decrease", "free", "response"}
        and sign < 0
        and topic.unit not in TIME_UNITS
    ):
        return None
    if topic.unit in TIME_UNITS or "survival" in topic.terms:
        if topic.unit == "people":
            return None
        # A lower risk of death is a longer survival.
        is_event_time = topic.terms & {"survival", "time"} and "change" not in topic.terms
        is_risk = cues.RELATIVE.search(statement.words) or not cues.OF_DURATION.search(
            statement.words
        )
        if (
            is_event_time
            and is_risk
            and not cues.SPEED.match(match[0])
            and not match[0].startswith("short")
        ):
            sign = -sign
    return lead == sign if sign and lead else None


def _implies_the_other_arm(hearing: Hearing, attempt: Attempt) -> bool:
    """Whether "lower with the drug" is against the other arm, and not against baseline."""
    statement, topic = hearing.statement, attempt.topic
    if len(attempt.reading.mentions) != 1 or "than at baseline" in statement.words:
        return False
    return bool(statement.figures) or (len(topic.facts) == 2 and "change" not in topic.terms)


def _common_sign(topic: Topic) -> int:
    signs = {1 if fact.value > 0 else -1 for fact in topic.facts}
    return signs.pop() if len(signs) == 1 else 0
