"""A verdict on each trial: one model call a trial, side by side, and then the order of merit."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent import futures
from dataclasses import dataclass

from clinagent import waiting
from clinagent.answer import Criterion, Screening
from clinagent.check.reader import Reader, ReaderError
from clinagent.records.trial import Trial
from clinagent.screening import confirm, gates, judge
from clinagent.screening.profile import Profile
from clinagent.sources.query import TrialQuery

AT_ONCE = 10
# A reply that skips more of the criteria than this has not read the trial.
MOST_SKIPPED = 0.2
USUAL_FIT = 1.5

NO_CRITERIA = "The record gives no criteria."
OUT_OF_TIME = "The time for reading ran out."
BROKE_OFF = "The model's reply left out many criteria."

_ORDER = ("candidate", "not read", "ruled out")


@dataclass(frozen=True)
class Judged:
    trial: Trial
    criteria: list[Criterion]
    was_read: bool = False
    problem: str = ""
    """Why a model did not read it, if one was to."""
    fit: float = USUAL_FIT

    @property
    def barred_by(self) -> Criterion | None:
        return next((c for c in self.criteria if c.verdict == "fails" and not c.presumed), None)

    @property
    def doubts(self) -> list[Criterion]:
        """Failures that rest on silence, which a person should confirm."""
        return [c for c in self.criteria if c.verdict == "fails" and c.presumed]

    @property
    def unknown(self) -> list[Criterion]:
        return [c for c in self.criteria if c.verdict == "unknown"]

    @property
    def screening(self) -> Screening:
        return Screening(
            trial=self.trial.id,
            verdict="ruled out" if self.barred_by else "candidate" if self.was_read else "not read",
            criteria=self.criteria,
        )

    @property
    def merit(self) -> float:
        """The model's fit, plus the share of inclusions shown to be met, less any doubts."""
        wanted = [
            c for c in self.criteria if c.kind != "exclusion" and c.verdict != "not applicable"
        ]
        met = sum(c.verdict == "passes" and not c.presumed for c in wanted)
        return self.fit + met / max(len(wanted), 1) - 1.5 * min(len(self.doubts), 2)


def in_order(judged: Sequence[Judged]) -> list[Judged]:
    """Best first. Equals keep the order that they were found in."""
    return sorted(judged, key=lambda each: (_ORDER.index(each.screening.verdict), -each.merit))


def by_code(profile: Profile, trial: Trial, query: TrialQuery, problem: str = "") -> Judged:
    failed = [*gates.person(profile, trial), *gates.place(trial, query)]
    criteria = [confirm.unread(item, profile) for item in trial.criteria]
    return Judged(trial, [*failed, *criteria], problem=problem)


def by_model(
    model: Reader,
    profile: Profile,
    trials: Sequence[Trial],
    query: TrialQuery,
    report: Callable[[str], None],
) -> list[Judged]:
    """No call starts after the waiter's deadline. Raises `Stopped`."""
    abandoned = threading.Event()
    # Only this thread asks whether to stop and reports progress, since either may use a database.
    waiter = waiting.Waiter(cancelled=abandoned.is_set, deadline=waiting.current().deadline)

    def read(trial: Trial) -> Judged:
        with waiting.on_behalf_of(waiter):
            return _read(model, profile, trial, query)

    pool = futures.ThreadPoolExecutor(AT_ONCE, thread_name_prefix="screening")
    try:
        calls = [pool.submit(read, trial) for trial in trials]
        pending, reported = set(calls), None
        while pending:
            if len(pending) != reported:
                reported = len(pending)
                report(f"{len(calls) - reported} of {len(calls)}")
            pending = futures.wait(pending, waiting.POLL, futures.FIRST_COMPLETED).not_done
            waiting.stop_if_cancelled()
        return [call.result() for call in calls]
    finally:
        abandoned.set()
        pool.shutdown(wait=False, cancel_futures=True)


def _read(model: Reader, profile: Profile, trial: Trial, query: TrialQuery) -> Judged:
    if gates.person(profile, trial):
        return by_code(profile, trial, query)
    if not trial.criteria:
        return by_code(profile, trial, query, NO_CRITERIA)
    if time.monotonic() >= waiting.current().deadline:
        return by_code(profile, trial, query, OUT_OF_TIME)
    try:
        opinions = judge.ask(model, profile, trial)
    except ReaderError as error:
        return by_code(profile, trial, query, str(error))
    criteria = [
        confirm.verdict(item, opinions.by_number.get(number), profile)
        for number, item in confirm.joined(trial.criteria, opinions.by_number).items()
    ]
    is_whole = len(opinions.by_number) >= (1 - MOST_SKIPPED) * len(trial.criteria)
    return Judged(
        trial,
        [*gates.place(trial, query), *criteria],
        was_read=is_whole,
        problem="" if is_whole else BROKE_OFF,
        fit=USUAL_FIT if opinions.fit is None else opinions.fit,
    )
