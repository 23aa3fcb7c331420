"""The registry's sort orders, for matches that came in several replies."""

from collections.abc import Callable

from clinagent.records.trial import Trial, TrialDate
from clinagent.sources.query import Sort


def _day(given: TrialDate | None) -> int | None:
    return given.first_day.toordinal() if given else None


_KEYS: dict[Sort, Callable[[Trial], int | None]] = {
    "newest": lambda trial: _day(trial.start),
    "oldest": lambda trial: _day(trial.start),
    "largest": lambda trial: trial.enrollment,
    "smallest": lambda trial: trial.enrollment,
    "updated": lambda trial: _day(trial.last_updated),
    "finishing_soonest": lambda trial: _day(trial.primary_completion),
}
_DESCENDING = ("newest", "largest", "updated")


def in_order(trials: list[Trial], sort: Sort) -> list[Trial]:
    """Trials without the value come last. Relevance cannot be compared between replies."""
    if sort == "relevance":
        return trials
    key, sign = _KEYS[sort], -1 if sort in _DESCENDING else 1
    return sorted(trials, key=lambda trial: (key(trial) is None, sign * (key(trial) or 0)))
