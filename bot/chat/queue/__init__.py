"""Durable work, on DBOS: once a job is queued it is done, even if the process dies first.

DBOS stores the name of each workflow, and the names and order of its steps. Jobs that an earlier
release queued depend on all three, so a change to any needs a workflow with a new name.
"""

import itertools
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from dbos import DBOS, SetEnqueueOptions, SetWorkflowID

from bot.chat.delivery import Attempt
from bot.chat.question import Question
from bot.chat.queue import workers
from bot.chat.queue.crashes import Crashes
from bot.chat.queue.priority import Priority
from bot.chat.queue.recovery import RESUMED, Recovery
from bot.chat.queue.slots import Slots
from clinagent.settings import Settings
from clinagent.state.databases import Databases
from clinagent.state.formats import digest
from clinagent.state.jobs import ERASED

if TYPE_CHECKING:
    from bot.chat.queue.healing import Lease

QUEUE = "questions"
# Far more than there are slots, so that a newcomer's job is seen past one person's backlog.
CLAIMED_AT_ONCE = 1024
DOUBLE_CLICK_SECONDS = 5
UNFINISHED = ["ENQUEUED", "PENDING"]

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Workflow:
    """A kind of job. `run` is handed a `Job`, or on a schedule the `Bot` and the time it is due."""

    name: str
    run: Callable[..., None]
    needs_slot: bool = True


def workflow(name: str, *, needs_slot: bool = True) -> Callable[[Callable[..., None]], Workflow]:
    return partial(Workflow, name, needs_slot=needs_slot)


def step(name: str, *, tries: int = 1) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """A part of a workflow whose result is stored, as JSON, so that a resumed job skips it."""
    options: Any = {"name": name, "retries_allowed": tries > 1, "max_attempts": tries}
    return lambda work: partial(DBOS.run_step, options, work)


def current_attempt() -> Attempt:
    """Call this inside a step."""
    job_id = str(DBOS.workflow_id)
    (job,) = DBOS.list_workflows(workflow_ids=[job_id], load_input=False, load_output=False)
    return Attempt(
        tag=digest(f"{job_id}:{DBOS.step_id}"),
        since=(job.created_at or 0) / 1000,
        # The count includes the first run.
        is_repeat=(job.recovery_attempts or 0) > 1 or RESUMED in (job.attributes or {}),
        job=digest(job_id),
    )


def remember(key: str, value: str) -> None:
    """Store this with the job at once, for a step that may be repeated. Call this inside one."""
    DBOS.set_event(key, value)


def remembered(key: str) -> str | None:
    return DBOS.get_all_events(str(DBOS.workflow_id)).get(key)


class Queue:
    def __init__(self, settings: Settings, databases: Databases) -> None:
        self.slots, self.priority = Slots(), Priority()
        self.crashes, self.recovery = Crashes(databases.store), Recovery(settings.state_dir)
        self._settings, self._databases = settings, databases
        self._registered: dict[Workflow, Callable[..., None]] = {}
        self._lease: Lease | None = None

    @contextmanager
    def running(self, workflows: Sequence[Workflow], run: Callable[..., None]) -> Iterator[None]:
        """Work through the queue, beginning with whatever an earlier process left unfinished."""
        worker_id = self._settings.worker_id
        advice = "Stop it, or give this one another CLINAGENT_WORKER_ID."
        with workers.claim(self._databases.lock, worker_id, advice):
            mending = self._healing() if self._settings.postgres_url else self.recovery.sweeping()
            DBOS(config=workers.configuration(self._settings, worker_id))
            try:
                self._registered = {each: self._register(each, run) for each in workflows}
                DBOS.launch()
                DBOS.register_queue(
                    QUEUE,
                    partition_concurrency=1,
                    worker_concurrency=CLAIMED_AT_ONCE,
                    polling_interval_sec=0.1,
                )
                with mending:
                    yield
            finally:
                self.slots.close()
                DBOS.destroy(destroy_registry=True)

    def add(
        self, kind: Workflow, question: Question, *rest: Any, job_id: str = "", line: str = ""
    ) -> None:
        """Jobs in one line run in turn, and a job whose id has been seen is not run again."""
        job_id = job_id or question.id
        if self._was_erased(job_id):
            return
        with SetWorkflowID(job_id), SetEnqueueOptions(queue_partition_key=line or job_id):
            DBOS.enqueue_workflow(QUEUE, self._registered[kind], question.stored(), *rest)
        # In a burst, the regular poll takes many jobs for the cost of one.
        if not self.priority.is_crowded():
            DBOS.wake_queue(QUEUE)

    def start_now(self, kind: Workflow, question: Question, *rest: Any) -> None:
        with SetWorkflowID(question.id):
            DBOS.start_workflow(self._registered[kind], question.stored(), *rest)

    def schedule(self, name: str, kind: Workflow, cron: str, time_zone: str | None = None) -> None:
        """A tick's job has one id in every worker, so it runs once however many there are."""
        when: Any = {"schedule_name": name, "schedule": cron, "cron_timezone": time_zone}
        where = {"queue_name": QUEUE, "queue_partition_key": name}
        DBOS.apply_schedules([when | where | {"workflow_fn": self._registered[kind]}])

    def is_full(self) -> bool:
        room = self._settings.queue_depth - self.slots.count_waiting()
        return room <= 0 or bool(
            DBOS.list_workflows(status="ENQUEUED", offset=room - 1, limit=1, load_input=False)
        )

    def has_seen(self, job_id: str) -> bool:
        is_held = bool(DBOS.list_workflows(workflow_ids=[job_id], load_input=False))
        return is_held or self._was_erased(job_id)

    def question_of(self, kind: Workflow, job_id: str) -> Question | None:
        """What such a job was given, unless it has been erased."""
        jobs = DBOS.list_workflows(workflow_ids=[job_id], name=kind.name, load_output=False)
        return next((Question.from_stored(job.input["args"][0]) for job in jobs if job.input), None)

    def id_for_click(self, button: str) -> str | None:
        """A new job id, or None if the button's last job is under way or began a moment ago."""
        # Numbered, so that two clicks at once choose the same id and become one job.
        for number in itertools.count():
            if self._was_erased(f"{button}:{number}"):
                continue
            earlier = DBOS.get_workflow_status(f"{button}:{number}")
            if earlier is None:
                break
            age = time.time() - (earlier.created_at or 0) / 1000
            if earlier.status in UNFINISHED or age < DOUBLE_CLICK_SECONDS:
                return None
        return f"{button}:{number}"

    def erase(self, job_ids: list[str]) -> None:
        """Delete jobs, and keep only a digest of each id so that a redelivery is not run again."""
        for job_id in job_ids:
            ERASED.put(self._databases.store, digest(job_id), {})
            DBOS.delete_workflow(job_id)

    def require_lease(self) -> None:
        """On SQLite, no other worker takes a running one's jobs."""
        if self._lease:
            self._lease.require()

    def _healing(self) -> AbstractContextManager[None]:
        from bot.chat.queue import healing
        from clinagent.state.databases.postgres import Postgres

        assert isinstance(self._databases, Postgres)
        locks, worker_id = self._databases.locks, self._settings.worker_id
        self._lease = healing.Lease(locks, worker_id)
        return healing.running(self._lease, healing.Takeover(locks, worker_id))

    def _was_erased(self, job_id: str) -> bool:
        return ERASED.has(self._databases.store, digest(job_id))

    def _register(self, kind: Workflow, run: Callable[..., None]) -> Callable[..., None]:
        @DBOS.workflow(name=kind.name)
        def registered(first: Any, *rest: Any) -> None:
            asker = first["asker"] if isinstance(first, dict) else ""
            slot = self.slots.held_by(asker) if kind.needs_slot else nullcontext()
            lease = self._lease.working() if self._lease else nullcontext()
            with lease, slot, self.recovery.watching(str(DBOS.workflow_id)):
                run(kind, first, *rest)

        return registered
