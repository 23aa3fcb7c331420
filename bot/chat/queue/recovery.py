"""Resuming the jobs that a full disk cut short.

When DBOS can't record a step in SQLite, the job stays marked as running and blocks its thread.
On PostgreSQL, DBOS itself waits for room.
"""

import logging
import shutil
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dbos import DBOS

from bot.chat.delivery import Abandoned
from clinagent import faults

SWEEP_SECONDS = 2.0
# With less, a job could work out its answer over and over and never save it.
ROOM_BYTES = 1_000_000
RESUMED = "resumed"

log = logging.getLogger(__name__)


def is_unrecorded(error: Exception) -> bool:
    """Whether it is DBOS's failure to write, which wraps SQLite's own."""
    return isinstance(getattr(error, "orig", None), sqlite3.OperationalError)


class Recovery:
    def __init__(self, folder: Path) -> None:
        self.stranded: set[str] = set()
        self._folder = folder
        self._ended: dict[str, float] = {}
        """When each job here ended, until the queue is seen to hold its outcome."""

    @contextmanager
    def watching(self, job_id: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if not is_unrecorded(error):
                raise
            faults.record(log, "Recording a job", error)
            raise Abandoned from None
        finally:
            self._ended[job_id] = time.monotonic()

    @contextmanager
    def sweeping(self) -> Iterator[None]:
        stopped = threading.Event()

        def sweep_until_stopped() -> None:
            while not stopped.wait(SWEEP_SECONDS):
                try:
                    self._sweep()
                except Exception as error:
                    log.warning("Stranded jobs must wait (%s).", type(error).__name__)

        threading.Thread(target=sweep_until_stopped, name="recovery", daemon=True).start()
        try:
            yield
        finally:
            stopped.set()

    def _sweep(self) -> None:
        # DBOS records an outcome just after the job ends, so each is given a moment.
        before = time.monotonic() - SWEEP_SECONDS
        if not (due := {job: at for job, at in self._ended.copy().items() if at < before}):
            return
        jobs = DBOS.list_workflows(workflow_ids=list(due), status="PENDING", load_input=False)
        self.stranded = {job.workflow_id for job in jobs}
        for job_id, ended_at in due.items():
            if job_id in self.stranded:
                if shutil.disk_usage(self._folder).free < ROOM_BYTES:
                    continue
                # Resuming clears the count of tries, by which a job knows to look before it posts.
                DBOS.update_workflow_attributes(job_id, {RESUMED: True})
                DBOS.resume_workflow(job_id)
                self.stranded.remove(job_id)
                log.info("A stranded job is resumed.", extra={"question": job_id})
            if self._ended[job_id] == ended_at:
                del self._ended[job_id]
