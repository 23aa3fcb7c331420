"""Judging claims made in words: "significant", "superior", "met its endpoint", "fewer than"."""

import re
from collections.abc import Iterator
from typing import TypeVar

from clinagent.check.rules.claim import Judgement
from clinagent.check.rules.results import cues
from clinagent.check.rules.results.candidates import Candidates
from clinagent.check.rules.results.matching import Match
from clinagent.check.rules.results.topics import Topic
from clinagent.check.rules.results.values import comparisons_for, pairs_in
from clinagent.check.rules.results.vocabulary import BAD, GOOD
from clinagent.records.units import TIME_UNITS

T = TypeVar("T")

_SIGNS = {"down": -1, "less": -1, "up": 1, "more": 1}


def judge_findings(candidates: Candidates) -> Iterator[Judgement]:
    statement, chosen = candidates.statement, candidates.chosen
    if not chosen or cues.UNASSERTED.search(statement.words):
        return
    text, span = statement.text, (statement.start, statement.end)
    # Figures single out a topic. Without them, every fair reading must give the same verdict.
    matches = [chosen] if chosen.held else _closest(candidates)
    is_hinted = candidates.index.known(statement.subject.terms) - candidates.index.arm_words
    is_hinted = is_hinted if is_hinted <= chosen.topic.terms else frozenset()
    is_sure = (
        candidates.is_named or bool(chosen.held or is_hinted) or not _names_anything(candidates)
    )
    has_test = False
    for kind, cue in cues.FINDINGS.items():
        for word in cue.finditer(text, *span):
            has_test = True
            is_denied = bool(cues.NEGATIVE.match(word[0]) or _is_negated(word))
            is_headline = kind in ("met", "non-inferior") and chosen.topic.rank == "primary"
            shown = [_shows(kind, each) for each in matches] if is_sure or is_headline else []
            yield _judgement(word, [None if s is None else s != is_denied for s in shown], matches)
    way = cues.COMPARATIVE.search(text, *span) or cues.EFFECT_VERB.search(text, *span)
    # A word in capitals is part of a trial's name.
    if not way or way[0].isupper():
        return
    if candidates.is_named or chosen.held or is_hinted - candidates.index.conditions:
        yield from _judge_direction(way, candidates, matches, has_test)


def _judge_direction(
    word: re.Match[str], candidates: Candidates, matches: list[Match], has_test: bool
) -> Iterator[Judgement]:
    if _is_negated(word):
        if not has_test and word.re is cues.EFFECT_VERB:
            # "Did not reduce" is fair where no difference was significant.
            shown = (_shows("significant", each) for each in matches)
            yield _judgement(word, [each is False or None for each in shown], matches)
        return
    agreed = [_direction_agrees(word, candidates, each) for each in matches]
    if all(each is None for each in agreed):
        return
    is_bare = word.re is cues.EFFECT_VERB and not candidates.statement.figures and not has_test
    if is_bare and all(agreed) and any(_shows("significant", each) is False for each in matches):
        yield Judgement(
            *word.span(), "unchecked", f"The difference was not significant. {matches[0].reason}"
        )
    elif all(agreed) or not any(agreed):
        yield _judgement(word, agreed, matches)


def _closest(candidates: Candidates) -> list[Match]:
    best = candidates.fits[0].score
    close = [
        each
        for each, fit in zip(candidates.fair, candidates.fits, strict=False)
        if fit.score >= 0.9 * best
    ]
    if close[0].topic.rank == "primary":
        close = [each for each in close if each.topic.rank == "primary"]
    tested = [each for each in candidates.fair if each.comparisons]
    return [each for each in close if each.comparisons] or tested or close


def _names_anything(candidates: Candidates) -> bool:
    """Whether it may be about something other than the trial's main result."""
    index, terms = candidates.index, candidates.statement.subject.terms
    return bool(terms - index.arm_words - index.conditions - cues.OF_FINDINGS)


def _is_negated(word: re.Match[str]) -> bool:
    text = word.string
    is_noun = word[0].lower().endswith(("iority", "significance"))
    return bool(
        cues.NEGATED.search(text[: word.start()])
        or (is_noun and cues.NEGATED_AFTER.match(text, word.end()))
    )


def _judgement(word: re.Match[str], agreed: list[bool | None], matches: list[Match]) -> Judgement:
    if (holds := _only(set(agreed))) is None:
        return Judgement(*word.span(), "unchecked", "No one posted analysis settles this.")
    match = matches[agreed.index(holds)]
    topic = match.topic
    read = ["not no than", topic.name, topic.rank, *topic.terms]
    if _is_negated(word):  # "Did not significantly reduce" claims no direction.
        read += [
            verb[0] for verb in cues.EFFECT_VERB.finditer(word.string, word.end(), word.end() + 12)
        ]
    return Judgement(
        *word.span(), "supported" if holds else "unsupported", match.reason, " ".join(read)
    )


def _shows(kind: str, match: Match) -> bool | None:
    """Whether the posted analyses show a finding; None if they are silent or disagree."""
    topic, mentions = match.topic, match.attribution.mentions
    subjects = {mention.groups for mention in mentions if not mention.is_comparator}
    # An arm that seems to be compared with itself has been misread.
    if any(mention.is_comparator and mention.groups in subjects for mention in mentions):
        return None
    posted = comparisons_for(topic, match.attribution)
    if kind == "favoured":
        return _is_better(match) if len(match.attribution.mentions) == 1 else None
    margins = [each for each in posted if each.tests_margin]
    if kind == "non-inferior" or (kind == "met" and margins):
        return _only({each.is_within_margin for each in margins})
    tests = [each for each in match.comparisons if not each.tests_margin]
    tests = tests or [each for each in posted if not each.tests_margin] or margins
    is_significant = _only({each.is_significant for each in tests})
    if kind in ("superior", "met") and is_significant:
        sides = match.attribution.sides
        is_control = sides is not None and sides[0] <= match.attribution.names.controls
        better = _is_better(match)
        return better if better is not None else None if is_control else True
    return is_significant


def _lead(match: Match) -> int | None:
    """The sign of the statement's arm minus its comparator, if all such pairs agree."""
    topic, sides = match.topic, match.attribution.sides
    if not sides:
        return None
    pairs = ((a, b) for a, b in pairs_in(topic, match.attribution) if b.group not in sides[0])
    gaps = [topic.share(one) - topic.share(other) for one, other in pairs]
    return _only({(gap > 0) - (gap < 0) for gap in gaps})


def _good_direction(topic: Topic) -> int:
    if topic.unit in TIME_UNITS or "survival" in topic.terms:
        return 0
    is_good, is_bad = topic.terms & GOOD, topic.terms & BAD
    if is_good:
        return 1
    is_reversed = topic.terms & {"decrease", "improvement", "relief", "without"} or any(
        map(str.isdecimal, topic.terms)
    )
    is_target = "hba1c" in topic.terms and "change" not in topic.terms
    return -1 if is_bad and not is_reversed and not is_target and "score" not in topic.terms else 0


def _is_better(match: Match) -> bool | None:
    lead, good = _lead(match), _good_direction(match.topic)
    return lead == good if lead and good else None


def _direction_agrees(word: re.Match[str], candidates: Candidates, match: Match) -> bool | None:
    statement, topic, lead = candidates.statement, match.topic, _lead(match)
    mentions = match.attribution.mentions
    is_compared = any(mention.is_comparator for mention in mentions)
    # A longer time may be a lower risk, and records post a reduction with either sign.
    is_two_way = topic.unit in TIME_UNITS or topic.terms & {"survival", "free"}
    if lead is None or is_two_way or ("decrease" in topic.terms and topic.table == "outcome"):
        return None
    sign = _SIGNS.get(word.lastgroup or "", 0)
    if word.re is cues.EFFECT_VERB:
        is_subject = any(m.end <= word.start() and not m.is_comparator for m in mentions)
        # "The drug lowered weight by 5 kg" compares with baseline, not with the other arm.
        is_from_baseline = "change" in topic.terms and (
            not is_compared or len(match.attribution.bindings) > 1
        )
        is_in_name = (
            bool(cues.PASSIVE.search(statement.text[: word.start()]))
            or word[0].lower() in topic.name.lower()
        )
        if not is_subject or is_in_name or (is_from_baseline and statement.figures):
            return None
        if not sign:
            return _is_better(match)
    elif not is_compared and not _implies_the_other_arm(candidates, match):
        return None
    elif "change" in topic.terms or "slope" in topic.terms:
        if change := cues.CHANGE.search(statement.words):
            common = _only({1 if arm.number > 0 else -1 for arm in topic.values})
            sign *= _SIGNS.get(change.lastgroup or "") or common or 0
    elif cues.SPEED.match(word[0]):
        return None
    return lead == sign if sign and lead else None


def _implies_the_other_arm(candidates: Candidates, match: Match) -> bool:
    """Whether "lower with the drug" is against the other arm, and not against baseline."""
    statement, topic = candidates.statement, match.topic
    if len(match.attribution.mentions) != 1 or "than at baseline" in statement.words:
        return False
    return bool(statement.figures) or (len(topic.values) == 2 and "change" not in topic.terms)


def _only(answers: set[T | None]) -> T | None:
    """The answer, if all that have one agree."""
    given = answers - {None}
    return given.pop() if len(given) == 1 else None
