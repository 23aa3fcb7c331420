"""The words of a clause that no judge has accounted for, so that no claim passes unseen."""

import re

from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.figure import Figure, When
from clinagent.check.rules.results import cues
from clinagent.check.rules.results.conflicts import MOST_STRANGE
from clinagent.check.rules.results.index import index_of
from clinagent.check.rules.results.terms import plain_terms
from clinagent.check.rules.results.vocabulary import CLAIMING, FAINT, NEUTRAL, NOT_A_TREATMENT
from clinagent.records.trial import Trial
from clinagent.records.units import unit_after
from clinagent.records.words import root, tokens

# 0,82 and 6.263 are read one way in English and another elsewhere.
_DECIMAL_COMMA = re.compile(r"(?<![\d,.])(?:0,\d|\d+,\d\d?(?!\d))")
_HARMLESS = " ; ".join(sorted(FAINT | NEUTRAL | NOT_A_TREATMENT))
_ENGLISH = frozenset(
    tokens("the and with of to for by at from than was were is are had has have it this")
)
# An English sentence has at most this many words that the record lacks for each of those.
_STRANGE_PER_ENGLISH = 4


def is_readable(clause: Clause, judgements: list[Judgement], trial: Trial) -> bool:
    """Whether it is English: few of its words are unknown to both the rules and the record."""
    if _DECIMAL_COMMA.search(clause.text):
        return False
    words = re.findall(r"\b[^\W\dA-Z]+\b", _without(clause.text, judgements))
    strange = _strange(" ".join(words), judgements, trial)
    english = sum(word in _ENGLISH for word in tokens(clause.text))
    allowed = MOST_STRANGE + _STRANGE_PER_ENGLISH * english
    return sum(not index_of(trial).has_root(term) for term in strange) <= allowed


def passed_over(clause: Clause, judgements: list[Judgement], trial: Trial) -> frozenset[str]:
    """The words that are neither in a judged claim nor in what the record says of it."""
    reasons = _roots(" ".join(each.reason for each in judgements))
    return _strange(_without(clause.text, judgements), judgements, trial) - reasons


def unread(clause: Clause, matched: list[Judgement], trial: Trial) -> list[str]:
    """The words that are in no matched claim, and are not the names of the trial or its parts."""
    text = _without(clause.text, matched)
    read = " ".join(each.read for each in matched)
    claims: list[Figure | When] = [*clause.figures, *clause.dates]
    left = [f.text for f in claims if text[f.start : f.end].strip()]
    left += sorted(CLAIMING.intersection(tokens(text)) - set(tokens(read)))
    for cue in (*cues.FINDINGS.values(), cues.CHANGE):
        left += [word[0] for word in cue.finditer(text) if word[0].lower() not in read.lower()]
    strange = _strange(text, matched, trial)
    left += [
        word for word in re.findall(r"\w+(?:[.,\-]\w+)*", text) if _roots(word) & strange
    ] or sorted(strange)
    return list(dict.fromkeys(left))


def _without(text: str, judgements: list[Judgement]) -> str:
    for each in judgements:
        end = unit_after(text, each.end)[1]
        text = text[: each.start] + " " * (end - each.start) + text[end:]
    return text


def _strange(text: str, judgements: list[Judgement], trial: Trial) -> frozenset[str]:
    own = [trial.acronym, trial.title, trial.sponsor, *trial.conditions, *trial.intervention_names]
    names = " ; ".join([*own, *(arm.title for arm in trial.arms)])
    read = " ; ".join(each.read for each in judgements)
    return _roots(text) - _roots(names) - _roots(read) - _roots(_HARMLESS)


def _roots(text: str) -> frozenset[str]:
    return frozenset(map(root, plain_terms(text)))
