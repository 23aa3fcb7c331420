"""Whether the words at some place in a sentence are asserted, denied, or merely mentioned."""

import re

from clinagent.check.rules.phrases import cue

_REACH = 90
# Words that may stand between a "not" and what it denies.
_BETWEEN = (
    r"(?:an?|the|any|been|be|being|yet|currently|now|still|actually|really|ever|fully|formally"
    r"|truly|actively|officially|as|in|at|to|have|had|has|was|were|is|are|use[ds]?|include[ds]?"
    r"|involve[ds]?|listed|registered|marked|run|designed|considered|longer|more|its|true)"
)
_DENIAL = cue(
    r"(?:\b(?:not|no|never|neither|nor|without|cannot|rather than|instead of|lack(?:s|ed|ing)?"
    rf"|yet to)|n['’]t)(?: {_BETWEEN}){{0,4}} $|\bnon[ \-]?$"
    rf"|\b(?:neither|nor|none of)(?: [\w\-]+){{1,4}} (?:has|have|is|was)(?: {_BETWEEN})* $"
)
_SUPPOSED = cue(
    r"\b(?:if|whether|unless|until|once|should|would|could|might|unlike|warrant\w*"
    r"|await\w*|call(?:s|ed)? for|need for|ahead of|pav\w+ the way|led to|prompt\w+"
    r"|buil(?:ds?|t|ding) on|follows? on from)\b(?: [\w'’\-]+){0,4} $"
    r"|\b(?:earlier|previous|prior|preceding|another|other|future|further|subsequent|later|parent"
    r"|separate|sister|companion)(?: [\w\-]+)? $"
)
_WISHED = cue(
    r"(?: [\w\-]+){0,3} (?:(?:is|are|will be) (?:still )?(?:needed|warranted|required)|would)\b"
    r"| (?:trial|study),? (?:not|rather than) (?:its|the) (?:[\w\-]+ )?(?:extension|sub-?study)"
)


def is_denied(words: re.Match[str]) -> bool:
    """As in "was not a phase 3 trial" and "rather than blinded"."""
    return _follows(_DENIAL, words)


def is_aside(words: re.Match[str]) -> bool:
    """Whether the words suppose something, or are about another study: "an earlier phase 2"."""
    return _follows(_SUPPOSED, words) or bool(_WISHED.match(words.string, words.end()))


def _follows(lead: re.Pattern[str], words: re.Match[str]) -> bool:
    return bool(lead.search(words.string, max(0, words.start() - _REACH), words.start()))
