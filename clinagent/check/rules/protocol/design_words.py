"""Words for a study's phase and design: "Phase IIb/III", "double-blind", "no control group"."""

import re
from collections.abc import Iterator
from typing import Literal

from clinagent.check.rules.phrases import cue, first_matches
from clinagent.check.rules.protocol.stance import is_aside, is_denied
from clinagent.records.numbers import in_digits
from clinagent.records.vocabulary import phases_in

Trait = Literal[
    "randomized",
    "blinded",  # in any way; open-label is its denial
    "single-blind",
    "double-blind",
    "single-arm",  # or uncontrolled; having a control group is its denial
    "crossover",
    "parallel",
    "factorial",
    "placebo-controlled",
    "observational",  # interventional is its denial
    "multicenter",  # single-center is its denial
]

_BLIND = r"(?:blind(?:ed|ing)?|mask(?:ed|ing))"
_STUDY = r"(?=,?(?: [\w\-/]+,?){0,5}? (?:trial|study|design|comparison|RCT|cohort|analysis)\b)"
_NOT_A_STAGE = r"(?! (?:extension|run-in|lead-in|phase(?! [1-4I])|period|follow-up|rescue))"
# A hyphen stands for a space too. Each row is a trait, whether the words affirm it, and the words.
# Of two rows that overlap, the earlier wins.
_PHRASES: list[tuple[Trait, bool, str]] = [
    ("single-blind", True, rf"single-{_BLIND}{_NOT_A_STAGE}|masking(?::| is| was) single"),
    ("double-blind", True, rf"double-(?:{_BLIND}|dummy)|masking(?::| is| was) double"),
    ("blinded", False, rf"open-label(?:l?ed)?{_NOT_A_STAGE}|un(?:blinded|masked)(?! early| after)"),
    (
        "blinded",
        True,
        r"(?<!-)(?:blinded|masked)(?!:| independent| central| review| outcome| end| assess)",
    ),
    ("randomized", True, r"(?<!after )(?<!from )(?<!of )(?<!at )randomi[sz](?:ed|es|ing|ation|e)"),
    (
        "randomized",
        True,
        r"(?-i:RCT)|randomly (?:assign|allocat)\w+|at random|by chance(?<=ed by chance)",
    ),
    ("randomized", False, r"(?:non|un)randomi[sz]ed"),
    ("single-arm", True, r"(?:single|one)-(?:arm(?:ed)?|group)" + _STUDY),
    ("single-arm", True, rf"single-(?:arm|group)|uncontrolled(?=,| (?:trial|study|phase)){_STUDY}"),
    ("single-arm", True, r"no (?:control|comparator|comparison)(?: (?:group|arm))?(?! of)"),
    ("crossover", True, rf"cross-over{_STUDY}|(?<=, )cross-over(?=[,.]|$)"),
    ("parallel", True, r"parallel-(?:group|arm|design|assignment)s?|parallel(?= trial| study|,)"),
    ("factorial", True, r"factorial"),
    ("placebo-controlled", True, r"placebo-(?:and active-)?control(?:led)?"),
    ("placebo-controlled", False, r"(?:no|without (?:a|any)) placebo"),
    ("observational", True, r"observational"),
    ("observational", False, rf"interventional(?! cardio| radio)(?:{_STUDY}|(?= ?(?:[,.;]|$)))"),
    ("multicenter", True, r"multi-(?:cent(?:er|re|ric)|site|institution(?:al)?)"),
    ("multicenter", False, r"(?:single|mono)-(?:cent(?:er|re|ric)|site|institution|hospital)"),
]
_PATTERNS = [
    (cue(rf"\b(?:{source})\b"), (trait, affirms))
    for trait, affirms, words in _PHRASES
    for source in [re.sub(r"(?<=[a-z)?])(?<!\(\?)-(?=[a-z(])", r"[ \\-‑–]?", words)]
]
_NUMERAL = "[0-4]|iv|i{1,3}|one"
_PHASE = cue(
    rf"\b(?P<early>early[ _])?(?:phases?:?|(?-i:Ph)\.?)[ \-‑]?"
    rf"(?P<first>{_NUMERAL})[abc]?(?:/[abc])?"
    rf"(?:(?: ?[/\-–] ?| to |,? ?(?=phase))(?:phase[ \-]?)?(?P<second>{_NUMERAL})[abc]?"
    r"(?![.,]?\d|-(?:arm|week|year|month)))?\b(?![.,]\d)"
)


def designs(text: str) -> Iterator[tuple[re.Match[str], Trait, bool]]:
    """Each trait that the text gives a study, and whether it affirms or denies it."""
    for match, (trait, affirms) in first_matches(text, _PATTERNS):
        if not is_aside(match):
            yield match, trait, affirms != is_denied(match)


def phases(text: str) -> Iterator[tuple[re.Match[str], set[int]]]:
    """Each phase that the text gives a study: {2, 3} for "phase IIb/III", and 0 for an early 1."""
    for match in _PHASE.finditer(text):
        if not is_aside(match):
            numerals = in_digits(f"{match['first']} / {match['second'] or ''}")
            yield match, {0} if match["early"] else set(phases_in(numerals))
