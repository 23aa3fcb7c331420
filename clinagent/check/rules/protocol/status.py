"""Whether a trial is recruiting, running, finished or stopped."""

from collections.abc import Iterator

from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.phrases import PEOPLE, cue, first_matches, ruling
from clinagent.check.rules.protocol.stance import is_aside, is_denied
from clinagent.check.rules.protocol.status_words import MEANINGS
from clinagent.records.trial import Trial

_HELPING = (
    r"(?: (?:who|that|is|are|was|were|did|has|have|had|been|being|not|all|also|then|still|later"
    r"|already))*"
)
# People complete trials, drugs are withdrawn and analyses are ongoing.
_OTHER_SUBJECT = cue(
    rf"(?:\b(?:{PEOPLE}|treatment|therapy|drug|dosing|doses?|medication|infusions?|consent"
    r"|arm|group"
    r"|cohort|visits?|follow-up|analys[ie]s|data|questionnaires?|extension|part \w+|placebo"
    r"|who|of them|hierarchy|testing|procedure|sequence|gatekeeping)"
    rf"|%\)?|(?<!(?-i:[A-Z\-]) )(?<![\w\-])(?<!phase )\d[\d,]*\)?){_HELPING} $"
)
# "The trial in 300 patients was stopped" is still about the trial.
_TRIAL_SUBJECT = cue(
    r"(?:\b(?:trial|study)|(?-i:[A-Z]{3,}))\b(?:(?!\b(?:and|but|while)\b)[^,;:])*? (?:of|in"
    r"|with|versus|against) "
    r"[^;:]*\b(?:is|was|has)(?: been| not| still| later)* $"
)
_FUTURE = cue(
    r"\b(?:will|to|before|after|when|by the time|expected|estimated|planned)"
    r"(?: (?:be|been|have|it|was|is|the (?:trial|study)|fully|being))* $"
)
# "Not completed: 12 on placebo" is a row of the participant flow.
_COUNT_FOLLOWS = cue(
    r" →|: (?:[^\W\d][\w\-]*:? ){0,3}(?!(?:19|20)\d\d)\d[\d,]*(?:$|[.;,] | \| | (?:on|vs|and) )"
)
_PAST = cue(r"\b(?:was|were|had been)(?: \w+)? $")
_SITE = cue(r"\b(?:site|cent(?:er|re)|location|hospital|clinic)s?\b")
_PLACE_FOLLOWS = cue(r"(?: \w+){0,2} (?:in|at|near) ")


def judge(clause: Clause, trial: Trial) -> Iterator[Judgement]:
    text = clause.text
    for match, meaning in first_matches(text, MEANINGS):
        lead = text[: match.start()][-160:]
        if trial.has_results and _COUNT_FOLLOWS.match(text, match.end()):
            continue
        if is_aside(match) or _FUTURE.search(lead):
            continue
        is_invitation = match[0].lower().startswith(("can ", "may ", "no longer"))
        if _OTHER_SUBJECT.search(lead) and not (is_invitation or _TRIAL_SUBJECT.search(lead)):
            continue
        # One site may be open while the trial's others are not.
        if _SITE.search(lead) or (meaning.passing and _PLACE_FOLLOWS.match(text, match.end())):
            continue
        holds = meaning.holds(trial.status, is_denied(match))
        if holds is False and meaning.passing and _PAST.search(lead):
            holds = None
        yield ruling(match, holds, f"The trial's status is: {trial.status_text.lower()}.")
