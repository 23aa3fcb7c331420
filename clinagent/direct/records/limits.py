"""Questions whose words are all known, but which no part of a record answers."""

import re

from clinagent.direct.grammar import words
from clinagent.direct.records import grammar
from clinagent.direct.records.matching import beyond_treatments
from clinagent.direct.records.reading import Ask, listed, read
from clinagent.records.trial import Trial
from clinagent.records.vocabulary import STOPPED

_SUBGROUP = (
    r"\b(?:(?:wo)?men|(?:fe)?males|children|kids|adults|elderly|(?:old|young)e(?:r|st)|those on|"
    rf"(?:in|among|for) (?:the )?(?:{words.PEOPLE}|those) (?:with|without|who|aged|over|under))\b"
)
_TWO_THINGS = r"\b(?:and|or|also|plus)\b|[,;:?&+/]|[.-] "


def is_beyond_the_record(ask: Ask, trials: list[Trial]) -> bool:
    wants_others = ask.has("compare") or ask.says(grammar.SEVERAL)
    return (
        ask.has("reasoning")
        or _has_a_stray_cue(ask, trials[0])
        or _nests_topics(ask)
        or _is_of_a_subgroup(ask, beyond_treatments(trials[0], ask))
        or (wants_others and ask.is_open and not ask.phrases and len(trials) == 1)
        or (len(trials) > 1 and ask.has("average") and ask.has("effect"))
        or _wants_yes_or_no(ask)
        or _wants_a_verdict(ask, trials)
        or any(_is_of_a_replaced_target(ask, trial) for trial in trials)
    )


def serves(ask: Ask, topics: list[str]) -> bool:
    """Whether each cue in the question goes with one of these topics."""
    rows = (listed(row) for cue, row in grammar.GOES_WITH.items() if ask.has(cue))
    return all(set(topics) & set(row) for row in rows)


def _has_a_stray_cue(ask: Ask, trial: Trial) -> bool:
    if not ask.topics and beyond_treatments(trial, ask):
        # Those words were looked for only in the parts of the record that serve the cues.
        return False
    usual = ["stopped" if trial.status in STOPPED else "overview"]
    return not serves(ask, ask.topics or ask.implied or usual)


def _nests_topics(ask: Ask) -> bool:
    clauses = map(read, re.split(_TWO_THINGS, ask.text, flags=re.IGNORECASE))
    rows = [set(listed(row)) for row in grammar.ASKED_TOGETHER]
    asked = (set(clause.topics) - {"overview"} for clause in clauses)
    return any(len(topics) > 1 and not any(topics <= row for row in rows) for topics in asked)


def _is_of_a_subgroup(ask: Ask, own_words: list[str]) -> bool:
    is_of_entry = ask.has("join", "enrol", "can", "eligibility", "inclusion", "exclusion")
    is_of_some = any(ask.says(rf"{re.escape(own)} {words.PEOPLE}") for own in own_words)
    return (is_of_some or ask.says(_SUBGROUP)) and not (is_of_entry or ask.topics == ["baseline"])


def _wants_yes_or_no(ask: Ask) -> bool:
    is_a_list = bool(ask.topics) and set(ask.topics) <= grammar.NOT_YES_OR_NO
    is_narrowed = ask.phrases or ask.has("effect", "judgement")
    return ask.says(grammar.YES_OR_NO) and (ask.has("compare") or (is_a_list and not is_narrowed))


def _wants_a_verdict(ask: Ask, trials: list[Trial]) -> bool:
    """A trial's primary results show whether it worked, but not how, for whom, or which is best."""
    is_of_a_part = beyond_treatments(trials[0], ask) or ask.has("secondary")
    is_plain = not (trials[1:] or is_of_a_part or ask.says(r"\b(?:how|which|who|than)\b"))
    return ask.has("judgement") and not is_plain


def _is_of_a_replaced_target(ask: Ask, trial: Trial) -> bool:
    """The registry overwrites the planned enrolment with the actual one."""
    is_of_size = ask.has("enrolment") or (ask.has("how many", "enrol") and not ask.topics)
    says_planned = ask.says(r"\b(?:plan|target|goal|aim|expect|suppos)")
    return is_of_size and says_planned and trial.enrollment_basis == "actual"
