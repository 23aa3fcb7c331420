"""`/healthz`: whether this process can take a question and answer it."""

import json
import logging
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from datetime import UTC, datetime
from wsgiref.types import StartResponse, WSGIEnvironment

from dbos import DBOS

from bot.chat.bot import Bot
from bot.chat.queue import UNFINISHED
from clinagent import faults
from clinagent.state.collection import Collection
from clinagent.state.formats import Format

OK = "ok"
PATIENCE_SECONDS = 3.0
STALLED_SECONDS = 15 * 60.0

_CHECKS = Collection(("health",), Format("A health check"))

log = logging.getLogger(__name__)


class Health:
    """A WSGI application."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._lock = threading.Lock()
        self._probes: dict[str, Future[str]] = {}
        self._oldest_job_seconds = 0

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        parts = self._parts()
        is_well = all(state == OK for state in parts.values())
        status = "200 OK" if is_well else "503 Service Unavailable"
        start_response(status, [("Content-Type", "application/json")])
        report = {"status": OK if is_well else "unwell", **parts}
        return [
            f"{json.dumps(report | {'oldest_job_seconds': self._oldest_job_seconds})}\n".encode()
        ]

    def _parts(self) -> dict[str, str]:
        with self._lock:
            for name, probe in {"database": self._database, "queue": self._queue}.items():
                # A driver may wait for a lost server for ever, so a stuck probe is not repeated.
                if name not in self._probes or self._probes[name].done():
                    self._probes[name] = _in_a_thread(probe)
            probes = dict(self._probes)
        wait(probes.values(), PATIENCE_SECONDS)
        parts = {name: p.result() if p.done() else "not answering" for name, p in probes.items()}
        for platform in self._bot.platforms.values():
            parts |= platform.health()
        return parts

    def _database(self) -> str:
        # A write, because a full disk can still be read.
        _CHECKS.put(self._bot.store, "checked", {"at": time.time()})
        return OK

    def _queue(self) -> str:
        now, oldest = time.time(), DBOS.list_workflows(status=UNFINISHED, limit=1, load_input=False)
        self._oldest_job_seconds = round(now - (oldest[0].created_at or 0) / 1000) if oldest else 0
        if self._bot.queue.recovery.stranded:
            return "stranded"
        if self._bot.queue.is_full():
            return "full"
        lately = datetime.fromtimestamp(now - STALLED_SECONDS, UTC).isoformat()
        has_started = DBOS.list_workflows(dequeued_after=lately, limit=1, load_input=False)
        overdue = DBOS.list_workflows(status="ENQUEUED", end_time=lately, limit=1, load_input=False)
        return "stalled" if overdue and not has_started else OK


def _in_a_thread(probe: Callable[[], str]) -> Future[str]:
    outcome: Future[str] = Future()

    def run() -> None:
        try:
            outcome.set_result(probe())
        except Exception as error:
            faults.record(log, "The health check", error)
            outcome.set_result("disk full" if faults.is_disk_full(error) else "failing")

    threading.Thread(target=run, name="health", daemon=True).start()
    return outcome
