"""Phase 2: what each tool call was worth. docs/evaluation.md states the choices made here."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from clinagent.answer import Step

# A subset of these fetches nothing new. A subset of any other argument is another search.
_PARTS = ("nct_ids", "pmids", "sections")


@dataclass(frozen=True)
class Action:
    step: Step
    counts: bool
    is_redundant: bool
    is_retry: bool

    @property
    def worked_at_once(self) -> bool:
        return self.step.ok and not self.is_retry

    @property
    def label(self) -> str:
        if not self.step.ok:
            return "failed, corrected" if self.counts else "failed, not corrected"
        if self.is_redundant:
            return "redundant"
        return "worked as a correction" if self.is_retry else "worked"


def judge(steps: Sequence[Step], earlier: Sequence[Step] = ()) -> list[Action]:
    """One turn's calls. `earlier` are those of the turns before it, which the context holds."""
    corrections = {at: _correction(steps, at) for at, step in enumerate(steps) if not step.ok}
    redundant = [
        step.ok and any(_covers(before, step) for before in [*earlier, *steps[:at]])
        for at, step in enumerate(steps)
    ]

    def counts(at: int | None) -> bool:
        if at is None:
            return False
        return not redundant[at] if steps[at].ok else counts(corrections[at])

    return [
        Action(step, counts(at), redundant[at], is_retry=at in corrections.values())
        for at, step in enumerate(steps)
    ]


def plan_quality(actions: Sequence[Action]) -> float:
    return fmean(action.counts for action in actions)


def efficiency(actions: Sequence[Action]) -> float:
    return fmean(action.worked_at_once for action in actions)


def _correction(steps: Sequence[Step], failed: int) -> int | None:
    """The next call to the same tool, or else the next call of any."""
    later = range(failed + 1, len(steps))
    same_tool = [at for at in later if steps[at].tool == steps[failed].tool]
    return next(iter(same_tool or later), None)


def _covers(before: Step, step: Step) -> bool:
    """Whether `before` had already fetched all that `step` asks for."""
    if not before.ok or before.tool != step.tool:
        return False
    held, asked = _given(before), _given(step)
    if held.keys() != asked.keys():
        return False
    # These work on the latest result set, and only the result shows whether that has changed.
    if step.tool == "analyze_trials" or "page" in asked:
        return held == asked and before.result == step.result
    return all(
        _as_set(value) <= _as_set(held[name])
        if name in _PARTS
        else _as_set(value) == _as_set(held[name])
        for name, value in asked.items()
    )


def _given(step: Step) -> dict[str, Any]:
    return {name: value for name, value in step.arguments.items() if value not in (None, "", [])}


def _as_set(value: Any) -> set[str]:
    values = value if isinstance(value, list) else [value]
    return {" ".join(str(each).casefold().split()) for each in values}
