"""Workers on PostgreSQL take over the jobs of one that is gone, by the lock that it held.

A worker that is only cut off looks gone. So it posts only while it holds its lock, and ends its own
process after `LEASE_SECONDS` without it, which is before any other takes its jobs.
"""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from dbos import DBOS

from bot.chat.delivery import RESTART_STATUS, Unavailable
from bot.chat.queue.workers import lock_of
from clinagent.records.text import count_of
from clinagent.state.databases.advisory import AdvisoryLocks

POLL_SECONDS = 2.0
LEASE_SECONDS = 24.0
# Longer than the lease, by enough for a post that was under way to show.
GRACE_SECONDS = 30.0

log = logging.getLogger(__name__)


class Lease:
    """This worker's right to the jobs that it is running."""

    def __init__(self, locks: AdvisoryLocks, worker_id: str) -> None:
        self._locks, self._worker_id = locks, worker_id
        self._jobs: set[object] = set()
        self._renewed = _now()

    @contextmanager
    def working(self) -> Iterator[None]:
        # A worker with no jobs has none to lose, so it outlasts an outage and starts afresh.
        if self._has_lapsed():
            self.renew()
        self._jobs.add(job := object())
        try:
            yield
        finally:
            self._jobs.remove(job)

    def require(self) -> None:
        """Before each call to a chat platform."""
        if not self.renew():
            raise Unavailable("this worker's lock is not confirmed")
        if DBOS.step_id is None:
            return
        ids = [str(DBOS.workflow_id)]
        for job in DBOS.list_workflows(workflow_ids=ids, load_input=False, load_output=False):
            if job.executor_id != self._worker_id or job.status == "ENQUEUED":
                _leave("This worker's jobs were adopted while it was away")

    def renew(self) -> bool:
        asked = _now()
        is_held = self._locks.holds(lock_of(self._worker_id))
        # First, since a lock that is regained too late says nothing of who has the jobs.
        self.leave_if_lapsed()
        if is_held:
            self._renewed = max(self._renewed, asked)
        return is_held

    def leave_if_lapsed(self) -> None:
        if self._jobs and self._has_lapsed():
            _leave(f"This worker has been without its lock for {LEASE_SECONDS:g} seconds")

    def _has_lapsed(self) -> bool:
        return any(
            now - then > LEASE_SECONDS for now, then in zip(_now(), self._renewed, strict=True)
        )


class Takeover:
    """The watch on the other workers."""

    def __init__(self, locks: AdvisoryLocks, worker_id: str) -> None:
        self._locks, self._worker_id = locks, worker_id
        self._gone_since: dict[str, float] = {}
        self._looked = time.monotonic()

    def look(self) -> None:
        jobs = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
        others = {job.executor_id or "" for job in jobs} - {self._worker_id}
        gone = [worker for worker in others if not self._locks.is_taken(lock_of(worker))]
        now = time.monotonic()
        # After a gap, such as a restart of the database, nobody was seen to be gone throughout.
        seen = self._gone_since if now - self._looked < 5 * POLL_SECONDS else {}
        self._gone_since, self._looked = {worker: seen.get(worker, now) for worker in gone}, now
        for worker, since in self._gone_since.items():
            if now - since >= GRACE_SECONDS:
                self._take_over(worker)

    def _take_over(self, worker: str) -> None:
        try:
            with self._locks.hold(lock_of(worker), timeout=0):
                jobs = DBOS.recover_workflows([worker])
        except TimeoutError:
            return
        log.warning("Worker %s is gone: %s back in the queue.", worker, count_of(len(jobs), "job"))


@contextmanager
def running(lease: Lease, takeover: Takeover) -> Iterator[None]:
    stopped = threading.Event()

    def repeat(act: Callable[[], object]) -> None:
        while not stopped.wait(POLL_SECONDS):
            try:
                act()
            except Exception as error:
                log.warning("The watch on workers must wait (%s).", type(error).__name__)

    # A thread each, since a call to a database that has vanished can block for a long time.
    for act in (lease.renew, lease.leave_if_lapsed, takeover.look):
        threading.Thread(target=repeat, args=[act], name="healing", daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


def _now() -> tuple[float, float]:
    """By two clocks: one stands still while a host sleeps, and the other can be set back."""
    return time.monotonic(), time.time()


def _leave(why: str) -> None:
    log.error("%s, so it is exiting to be restarted. Its questions are not lost.", why)
    # An orderly exit would let its jobs go on.
    os._exit(RESTART_STATUS)
