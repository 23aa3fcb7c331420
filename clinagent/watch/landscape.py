"""What changed in the trials that a watched search has found. Nothing here fetches or stores."""

from collections.abc import Iterable, Iterator

from clinagent.records.text import clip
from clinagent.records.trial import Trial
from clinagent.watch.model import Change, Standing

STOPPED, RESULTS, STATUS, SLIPPED = KINDS = (
    "Stopped early",
    "Results posted",
    "Status changed",
    "Dates slipped",
)
"""The gravest first. A trial is listed once, under the first that applies."""

_STOPS = ("TERMINATED", "WITHDRAWN", "SUSPENDED")
TITLE_CHARACTERS = 80
REASON_CHARACTERS = 160


def compared(
    old: dict[str, Standing], trials: Iterable[Trial]
) -> tuple[dict[str, Standing], list[Change]]:
    """How each trial now stands, and a change for each with news, the largest trial first."""
    held, changes = dict(old), []
    for trial in largest_first(trials):
        was, now = old.get(trial.id), Standing.of(trial)
        # A lagging copy of the registry can serve an earlier version.
        if was and now.updated < was.updated:
            continue
        held[trial.id] = now
        if was and (news := dict(_news(was, now, trial))):
            what = min(news, key=KINDS.index)
            words = "; ".join(news.values())
            changes.append(Change(what=what, new=words, record=trial.id, about=_about(trial)))
    return held, changes


def largest_first(trials: Iterable[Trial]) -> list[Trial]:
    return sorted(trials, key=lambda trial: (-(trial.enrollment or 0), trial.id))


def _news(was: Standing, now: Standing, trial: Trial) -> Iterator[tuple[str, str]]:
    if was.status != now.status:
        is_stop = trial.status in _STOPS
        reason = f" ({clip(trial.why_stopped, REASON_CHARACTERS)})" if trial.why_stopped else ""
        yield STOPPED if is_stop else STATUS, f"{was.status} → {now.status}{reason * is_stop}"
    if now.has_results and not was.has_results:
        yield RESULTS, "results posted"
    if _is_later(now.primary_completion, was.primary_completion):
        yield SLIPPED, f"primary completion {was.primary_completion} → {now.primary_completion}"
    elif _is_later(now.completion, was.completion):
        yield SLIPPED, f"completion {was.completion} → {now.completion}"


def _is_later(new: str, old: str) -> bool:
    """As far as both are precise, so that 2026-03-31 is no later than 2026-03."""
    shared = min(len(new), len(old))
    return new[:shared] > old[:shared]


def _about(trial: Trial) -> str:
    size = "" if trial.enrollment is None else f", n={trial.enrollment:,}"
    return f"{clip(trial.full_title, TITLE_CHARACTERS)}{size}"
