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

from bot.chat import limits
from bot.chat.jobs import queue
from bot.slack.socket_mode import Watchdog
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

    def __init__(self, socket: Watchdog | None = None) -> None:
        self._socket = socket
        self._lock = threading.Lock()
        self._probes: dict[str, Future[str]] = {}
        self._oldest = 0

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"] != "/healthz":
            start_response("404 Not Found", [("Content-Type", "text/plain")])
            return [b"Not Found"]
        parts = self._parts()
        is_well = all(state == OK for state in parts.values())
        status = "200 OK" if is_well else "503 Service Unavailable"
        start_response(status, [("Content-Type", "application/json")])
        report = {"status": OK if is_well else "unwell", **parts}
        return [json.dumps(report | {"oldest_job_seconds": self._oldest}).encode() + b"\n"]

    def _parts(self) -> dict[str, str]:
        with self._lock:
            for name, look in {"database": _database, "queue": self._queue}.items():
                # A driver may wait for a lost server for ever, so one stuck look is not repeated.
                if name not in self._probes or self._probes[name].done():
                    self._probes[name] = _in_a_thread(look)
            probes = dict(self._probes)
        wait(probes.values(), PATIENCE_SECONDS)
        parts = {name: p.result() if p.done() else "not answering" for name, p in probes.items()}
        if self._socket:
            parts["socket"] = OK if self._socket.is_healthy else "disconnected"
        return parts

    def _queue(self) -> str:
        oldest = DBOS.list_workflows(status=["ENQUEUED", "PENDING"], limit=1, load_input=False)
        now = time.time()
        self._oldest = max((round(now - (job.created_at or 0) / 1000) for job in oldest), default=0)
        return _queue()


def _in_a_thread(look: Callable[[], str]) -> Future[str]:
    outcome: Future[str] = Future()

    def run() -> None:
        try:
            outcome.set_result(look())
        except Exception as error:
            faults.record(log, "The health check", error)
            outcome.set_result("disk full" if faults.is_disk_full(error) else "failing")

    threading.Thread(target=run, name="health", daemon=True).start()
    return outcome


def _database() -> str:
    # A write, because a full disk can still be read.
    _CHECKS.put(queue.agent.store, "checked", {"at": time.time()})
    return OK


def _queue() -> str:
    if queue.recovery.stranded:
        return "stranded"
    if limits.is_queue_full():
        return "full"
    lately = datetime.fromtimestamp(time.time() - STALLED_SECONDS, UTC).isoformat()
    is_overdue = DBOS.list_workflows(status="ENQUEUED", end_time=lately, limit=1, load_input=False)
    if is_overdue and not DBOS.list_workflows(dequeued_after=lately, limit=1, load_input=False):
        return "stalled"
    return OK
