"""Whether a trial, or one of its sites, is recruiting, running, finished or stopped."""

import re
from collections.abc import Iterator

from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.protocol.places import sites_named
from clinagent.check.rules.protocol.reading import PEOPLE, first_matches, ruling, words
from clinagent.check.rules.protocol.status_words import MEANINGS, Meaning
from clinagent.check.rules.wording import is_aside, is_denied
from clinagent.records.trial import Trial
from clinagent.records.vocabulary import label

_HELPING = (
    r"(?: (?:who|that|is|are|was|were|did|has|have|had|been|being|not|all|also|then|still|later"
    r"|already))*"
)
# People complete trials, drugs are withdrawn and analyses are ongoing.
_OTHER_SUBJECT = words(
    rf"(?:\b(?:{PEOPLE}|treatment|therapy|drug|dosing|doses?|medication|infusions?|consent"
    r"|arm|group"
    r"|cohort|visits?|follow-up|analys[ie]s|data|questionnaires?|extension|part \w+|placebo"
    r"|who|of them|hierarchy|testing|procedure|sequence|gatekeeping)"
    rf"|%\)?|(?<!(?-i:[A-Z\-]) )(?<![\w\-])(?<!phase )\d[\d,]*\)?){_HELPING} $"
)
# "The trial in 300 patients was stopped" is still about the trial.
_TRIAL_SUBJECT = words(
    r"(?:\b(?:trial|study)|(?-i:[A-Z]{3,}))\b(?:(?!\b(?:and|but|while)\b)[^,;:])*? (?:of|in"
    r"|with|versus|against) "
    r"[^;:]*\b(?:is|was|has)(?: been| not| still| later)* $"
)
_FUTURE = words(
    r"\b(?:will|to|before|after|when|by the time|expected|estimated|planned)"
    r"(?: (?:be|been|have|it|was|is|the (?:trial|study)|fully|being))* $"
)
# "Not completed: 12 on placebo" is a row of the participant flow.
_COUNT_FOLLOWS = words(
    r" →|: (?:[^\W\d][\w\-]*:? ){0,3}(?!(?:19|20)\d\d)\d[\d,]*(?:$|[.;,] | \| | (?:on|vs|and) )"
)
_PAST = words(r"\b(?:was|were|had been)(?: \w+)? $")
_LAST_KNOWN = words(r"\blast[ \-](?:known|reported|listed|verified|recorded)|\bwas last\b")
_SITE = words(r"\b(?:site|cent(?:er|re)|location|hospital|clinic)s?\b")
_PLACE_FOLLOWS = words(r"(?: \w+){0,2} (?:in|at|near) ")
_SOME_SITES = words(
    r"\b(?:some|several|many|most|few|other|\d+)(?: of its| of the)? (?:sites|cent)"
)


def judge(clause: Clause, trial: Trial) -> Iterator[Judgement]:
    text = clause.text
    for match, meaning in first_matches(text, MEANINGS):
        lead = text[: match.start()][-160:]
        if lead.endswith(("did not ", "didn't ")) and match[0].lower() == "complete":
            continue
        if trial.has_results and _COUNT_FOLLOWS.match(text, match.end()):
            continue
        if is_aside(text, *match.span()) or _FUTURE.search(lead):
            continue
        is_invitation = match[0].lower().startswith(("can ", "may ", "no longer"))
        if _OTHER_SUBJECT.search(lead) and not (is_invitation or _TRIAL_SUBJECT.search(lead)):
            continue
        denied = is_denied(text, match.start())
        if meaning.of_sites and (ruled := _at_sites(match, meaning, denied, trial)):
            yield ruled
            continue
        is_last_known = trial.last_known_status and _LAST_KNOWN.search(text)
        status = trial.last_known_status if is_last_known and meaning.known else trial.status
        holds = meaning.holds(status, denied)
        if holds is False and meaning.passing and _PAST.search(lead):
            holds = None
        if holds is False and meaning.of_sites and _SOME_SITES.search(lead):
            holds = None
        yield ruling(match, holds, f"The trial's status is: {trial.status_text.lower()}.")


def _at_sites(
    match: re.Match[str], meaning: Meaning, denied: bool, trial: Trial
) -> Judgement | None:
    """ "The Boston site is recruiting" goes by that site's own status, where it has one."""
    text = match.string
    if place := _PLACE_FOLLOWS.match(text, match.end()):
        sites = sites_named(text[place.end() :], trial)
    else:
        lead = text[: match.start()]
        sites = sites_named(lead, trial) if _SITE.search(lead) else []
    if not (sites := [site for site in sites if site.status]):
        return None
    verdicts = {meaning.holds(site.status, denied) for site in sites}
    # One open site makes a trial open in a city, but it takes them all to close it.
    is_opening = meaning.holds("RECRUITING", denied)
    holds = True if verdicts == {True} or (is_opening and True in verdicts) else None
    shown = "; ".join(
        f"{site.facility or site.place}: {label(site.status).lower()}" for site in sites[:4]
    )
    return ruling(match, False if verdicts == {False} else holds, f"Site status: {shown}.")
