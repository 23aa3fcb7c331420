"""What a trial's record says that bears on bias."""

from dataclasses import dataclass

from clinagent.analysis.evidence.comparison import Comparison
from clinagent.analysis.evidence.wording import arm_words

_MASKING = {"NONE": "open-label", "SINGLE": "single-blind", "": "blinding not stated"}
_ALLOCATION = {"RANDOMIZED": "randomised", "": "allocation not stated"}


@dataclass(frozen=True)
class Design:
    allocation: str
    masking: str
    is_stopped_early: bool
    not_analysed: float | None
    """Per cent of those who started, where the participant flow says."""

    def __str__(self) -> str:
        parts = [self.allocation, self.masking, "stopped early" * self.is_stopped_early]
        if self.not_analysed is not None:
            share = "<1" if 0 < self.not_analysed < 1 else f"{self.not_analysed:.0f}"
            parts.append(f"{share}% not analysed" if self.not_analysed else "all analysed")
        return ", ".join(filter(None, parts)).capitalize()


def design_of(found: Comparison) -> Design:
    trial = found.trial
    return Design(
        allocation=_ALLOCATION.get(trial.design.allocation, "not randomised"),
        masking=_MASKING.get(trial.design.masking, "blinded"),
        is_stopped_early=trial.status in ("TERMINATED", "SUSPENDED"),
        not_analysed=_not_analysed(found),
    )


def _not_analysed(found: Comparison) -> float | None:
    sizes, starts = found.option.sizes, [row for row in found.trial.flow if row.step == "Started"]
    for row in starts:
        by_words = {arm_words(group): count or 0 for group, count in row.counts.items()}
        started = [by_words.get(arm_words(group), 0) for group in found.groups]
        if all(started) and sum(started) >= sum(found.sizes):
            return 100 * (1 - sum(found.sizes) / sum(started))
    # Groups named otherwise in the flow can be compared only as a whole.
    if len(starts) == 1 and len(starts[0].counts) == len(sizes):
        total = sum(filter(None, starts[0].counts.values()))
        if total >= sum(sizes.values()):
            return 100 * (1 - sum(sizes.values()) / total)
    return None
