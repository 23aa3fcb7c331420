"""Why a trial was stopped."""

from collections.abc import Iterator

from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.protocol.reading import ruling, words
from clinagent.records.trial import Trial
from clinagent.records.vocabulary import STOPPED

_CAUSES = [
    words(rf"\b(?:{pattern})")
    for pattern in (
        r"fund|financ|money|budget|grant\b",
        r"recruit|enrol|accru|too few|lack of (?:eligible )?(?:patients|participants|subjects)",
        r"safety|toxic|adverse|harm|side effect",
        r"futil|(?:lack of|insufficient|no|limited) (?:\w+ )?(?:efficacy|benefit)"
        r"|ineffective|unlikely to|did not work",
        r"(?:overwhelming|clear|early|positive) (?:evidence of )?(?:efficacy|benefit)",
        r"business|commercial|strateg|portfolio|priorit",
        r"covid|pandemic",
    )
]
_BECAUSE = words(
    r"\b(?:stopped|terminated|halted|withdrawn|suspended|ended|closed|abandoned"
    r"|paused)\b[^;]{0,80}?"
    r"\b(?:for|because|due to|owing to|over|citing|on grounds of)\b(?P<cause>[^;,.]+)"
)
_RULED_OUT = words(r"\b(?:not|unrelated|nor|no(?= (?:new )?safety)|rather than)\b(?: \w+){0,6} $")


def judge(clause: Clause, trial: Trial) -> Iterator[Judgement]:
    text, given = clause.text, trial.why_stopped
    if trial.status not in STOPPED or not (because := _BECAUSE.search(text)):
        return
    recorded = [
        cause
        for cause in _CAUSES
        if any(not _RULED_OUT.search(given[: match.start()]) for match in cause.finditer(given))
    ]
    said = {
        cause: match
        for cause in _CAUSES
        if (match := cause.search(text, *because.span("cause")))
        and not _RULED_OUT.search(text[: match.start()])
    }
    reason = (
        f'The reason given for stopping is "{given}".'
        if given
        else "The record gives no reason for stopping."
    )
    for cause, match in said.items():
        if cause in recorded:
            yield ruling(match, True, reason)
        elif said.keys().isdisjoint(recorded) and (recorded or not cause.search(given)):
            yield ruling(match, False if recorded else None, reason)
