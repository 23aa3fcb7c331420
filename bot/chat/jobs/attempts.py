"""Which try at a step this is, and giving up on work that keeps killing the process.

A death does not say which of the running jobs caused it. So a job that has met two waits to run
apart from other such jobs, and its last try runs wholly alone. Waiting counts against nobody.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

from dbos import DBOS
from langgraph.store.base import BaseStore

from bot.chat import wording
from bot.chat.delivery import Attempt
from bot.chat.jobs.recovery import RESUMED
from bot.chat.question import Question
from clinagent.errors import ClinAgentError
from clinagent.state.collection import Collection
from clinagent.state.formats import Format, digest

TRIES_IN_COMPANY = 2
MOST_TRIES = 5

_DEATHS = Collection(("deaths",), Format("A count of crashes"), is_disposable=True)

log = logging.getLogger(__name__)


class _Room:
    """Holds any number of jobs, or one that must be alone."""

    def __init__(self) -> None:
        self._change = threading.Condition()
        self._inside, self._is_reserved = 0, False

    @contextmanager
    def enter(self, *, alone: bool) -> Iterator[None]:
        with self._change:
            self._change.wait_for(lambda: not self._is_reserved)
            self._is_reserved = alone
            self._change.wait_for(lambda: not (alone and self._inside))
            self._inside += 1
        try:
            yield
        finally:
            with self._change:
                self._inside -= 1
                if alone:
                    self._is_reserved = False
                self._change.notify_all()


_room, _one_suspect = _Room(), threading.Lock()
_stopping = threading.Event()
_refunds: dict[str, Callable[[], None]] = {}


def current() -> Attempt:
    """Call this inside a step."""
    job_id = str(DBOS.workflow_id)
    (job,) = DBOS.list_workflows(workflow_ids=[job_id], load_input=False, load_output=False)
    return Attempt(
        job=digest(job_id),
        part=digest(f"{job_id}:{DBOS.step_id}"),
        queued_at=(job.created_at or 0) / 1000,
        # The count includes the first run.
        is_repeat=(job.recovery_attempts or 0) > 1 or RESUMED in (job.attributes or {}),
    )


@contextmanager
def limited(store: BaseStore, question: Question) -> Iterator[None]:
    """Wraps a step's risky work, and raises an apology in its place after too many deaths."""
    attempt = current()
    if not attempt.is_repeat:
        with _room.enter(alone=False):
            yield
        return
    counted = _DEATHS.get(store, attempt.part)
    deaths = counted["deaths"] if counted else 1
    if deaths >= MOST_TRIES:
        log.error("Question %s was running at %d crashes, and is given up.", question.id, deaths)
        raise ClinAgentError(wording.KEEPS_CRASHING)
    record = {"asker": question.place.user}
    with ExitStack() as held:
        if deaths >= TRIES_IN_COMPANY:
            held.enter_context(_one_suspect)
        held.enter_context(_room.enter(alone=deaths == MOST_TRIES - 1))
        if not _stopping.is_set():
            # Counted beforehand, since the dead write nothing.
            _DEATHS.put(store, attempt.part, {**record, "deaths": deaths + 1})
            _refunds[attempt.part] = partial(
                _DEATHS.put, store, attempt.part, {**record, "deaths": deaths}
            )
        try:
            yield
        finally:
            _refunds.pop(attempt.part, None)
            # A stale count is harmless, and must not cost a finished answer.
            with suppress(Exception):
                _DEATHS.delete(store, attempt.part)


def excuse_running_jobs() -> None:
    """The process has been told to stop, so its end is no job's fault."""
    _stopping.set()
    for refund in list(_refunds.values()):
        refund()
