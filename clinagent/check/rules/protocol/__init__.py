"""Judging what a sentence says of how a trial is set up and where it stands."""

from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.protocol import ages, dates, design, enrollment, posting, sponsor, status
from clinagent.records.trial import Trial

# Where two could speak to one figure, the earlier does.
_TOPICS = (status, design, sponsor, posting, dates, ages, enrollment)


def judge(clause: Clause, trial: Trial) -> list[Judgement]:
    """A judgement on each claim that the protocol speaks to, in reading order."""
    found: dict[tuple[int, int], Judgement] = {}
    for topic in _TOPICS:
        for judgement in topic.judge(clause, trial):
            found.setdefault((judgement.start, judgement.end), judgement)
    return [found[span] for span in sorted(found)]
