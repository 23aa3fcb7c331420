"""Judging what a sentence says of how a trial is set up and where it stands."""

from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.protocol import (
    ages,
    criteria,
    dates,
    design,
    doses,
    durations,
    enrollment,
    entrants,
    extent,
    posting,
    sponsor,
    status,
    stopping,
)
from clinagent.records.trial import Trial

# Where two could speak to one figure, the earlier does.
_TOPICS = (
    status,
    stopping,
    design,
    sponsor,
    posting,
    dates,
    entrants,
    ages,
    extent,
    enrollment,
    criteria,
    doses,
    durations,
)


def judge(clause: Clause, trial: Trial) -> list[Judgement]:
    """A judgement on each claim that the protocol speaks to, in reading order."""
    found: dict[tuple[int, int], Judgement] = {}
    for topic in _TOPICS:
        for judgement in topic.judge(clause, trial):
            found.setdefault((judgement.start, judgement.end), judgement)
    return [found[span] for span in sorted(found)]
