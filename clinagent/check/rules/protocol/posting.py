"""Whether a trial has posted its results."""

from collections.abc import Iterator

from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.phrases import cue, first_matches, ruling
from clinagent.check.rules.protocol.stance import is_aside, is_denied
from clinagent.records.trial import Trial

_RESULTS = (
    r"(?:(?:study|trial|summary|outcome|registry|posted|any|its|their|the|full) )*"
    r"(?:results|outcome data|findings)"
)
_POSTED = (
    r"(?:posted|available|reported|submitted|uploaded|released|listed|up|out|appear(?:ed)?"
    r"|on (?:the registry|file|record|ClinicalTrials))"
)
_OF_TRIAL = r"(?: (?:for|of|from) (?:[\w\-]+ ){0,6}?[\w\-]+)?"
_BE = (
    r"(?: (?:are|is|were|was|have|has|had|been|being|now|already|first|yet|still|since|ever"
    r"|also|currently|publicly|so far))*"
)
_NOT = r"(?: not|n['’]t| never| yet to be)"
_REGISTRY = r"(?:registry|record|ClinicalTrials\.gov|entry)"
# Whether the words say that there are results. Of two rows that overlap, the earlier wins.
_PHRASES = [
    (cue(rf"\b(?:{pattern})\b"), affirms)
    for pattern, affirms in (
        (r"results(?: posted| available)?\??: (?:no|none|not \w+)", False),
        (r"results(?: posted| available)?\??: (?:yes|posted|available)", True),
        (rf"{_RESULTS}{_OF_TRIAL}{_BE}{_NOT}{_BE} {_POSTED}", False),
        (
            rf"(?:no|without|lacks?) {_RESULTS}(?={_OF_TRIAL}{_BE} {_POSTED}| ?(?:[,.;|)]|$)"
            r"| (?:yet|section|on|for|in the|to date|so far))",
            False,
        ),
        (
            r"(?:no|without|lacks?) (?:posted|reported|registry) results|nothing "
            r"(?:has been |is )?posted",
            False,
        ),
        (rf"results{_BE} (?:pending|awaited|unposted|unavailable)", False),
        (rf"{_RESULTS}{_OF_TRIAL}{_BE} {_POSTED}", True),
        (rf"(?:post(?:ed|s)?|report(?:ed)?|submitted|uploaded|shows|lists) {_RESULTS}", True),
        (
            rf"(?:has|have|with|includes?|contains?|carries) {_RESULTS}(?= ?(?:[,.;|)]|$)"
            r"| (?:section|on|in the|yet))",
            True,
        ),
    )
]
_DENIED_VERB = cue(
    r"(?:\b(?:not|cannot|never|yet to)|n['’]t) (?:yet )?(?:report|post|submit|find|see|show"
    r"|list|put|upload)\w* (?:\S+ ){0,2}$"
)
_ON_REGISTRY = cue(rf"post|upload|{_REGISTRY}")
# "No results were posted for nausea" is about one outcome.
_OF_A_PART = cue(
    r" (?:for|on|by) (?!the (?:trial|study|registry|record)|this|it\b|(?-i:[A-Z\d]))"
    r"| (?:as|in a|at a)\b"
)


def judge(clause: Clause, trial: Trial) -> Iterator[Judgement]:
    text = clause.text
    posted = f", first on {trial.results_posted.text}" if trial.results_posted else ""
    reason = f"Results are posted{posted}." if trial.has_results else "No results are posted."
    for match, affirms in first_matches(text, _PHRASES):
        if is_aside(match):
            continue
        is_negated = is_denied(match) or _DENIED_VERB.search(text[: match.start()])
        says_posted = affirms and not is_negated
        holds: bool | None = says_posted == trial.has_results
        has_papers = any(not paper.is_background for paper in trial.references)
        is_in_print = has_papers and not _ON_REGISTRY.search(text)
        if not holds and (is_in_print if says_posted else _OF_A_PART.match(text, match.end())):
            holds = None
        yield ruling(match, holds, reason)
