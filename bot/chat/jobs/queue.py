"""What every kind of job shares: the queue, the agent, Slack and the step that posts."""

import itertools
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from functools import wraps
from typing import Any

from dbos import DBOS, SetEnqueueOptions, SetWorkflowID
from slack_sdk import WebClient

from bot.chat import delivery
from bot.chat import priority as right_of_way
from bot.chat.jobs import attempts, workers
from bot.chat.jobs.recovery import Recovery
from bot.chat.jobs.slots import Slots
from bot.chat.question import Job, Question
from bot.slack import blocks
from bot.slack import posting as reply
from clinagent import ClinAgent, faults, privacy
from clinagent.settings import Settings
from clinagent.state.collection import Collection
from clinagent.state.formats import Format, digest

QUEUE = "questions"
# Far more than there are slots, so that a newcomer's job is seen past one person's backlog.
CLAIMED_AT_ONCE = 1024
DOUBLE_CLICK_SECONDS = 5
_ERASED = Collection(("erased_jobs",), Format("An erased job"))

Workflow = Callable[..., None]

log = logging.getLogger(__name__)

# DBOS is one per process and finds workflows by name, so what they work with is too.
agent: ClinAgent
slack: WebClient
slots: Slots
recovery: Recovery


@contextmanager
def running(settings: Settings, answerer: ClinAgent, client: WebClient) -> Iterator[None]:
    """Work through the queue, beginning with whatever an earlier process left unfinished."""
    global agent, slack, slots, recovery
    slots, recovery = Slots(), Recovery(settings.state_dir)
    agent, slack = answerer, reply.patient(client)
    advice = "Stop it, or give this one another CLINAGENT_WORKER_ID."
    with workers.claim(agent.lock, settings.worker_id, advice):
        DBOS(config=workers.configuration(settings, settings.worker_id))
        try:
            DBOS.launch()
            DBOS.register_queue(
                QUEUE,
                partition_concurrency=1,
                worker_concurrency=CLAIMED_AT_ONCE,
                polling_interval_sec=0.1,
            )
            with nullcontext() if settings.postgres_url else recovery.sweeping():
                yield
        finally:
            slots.close()
            DBOS.destroy()


def workflow(name: str, *, needs_slot: bool = True) -> Callable[[Workflow], Workflow]:
    """Declares a kind of job. Its first argument is a `Job`, unless it runs on a schedule."""

    def register(work: Workflow) -> Workflow:
        @DBOS.workflow(name=name)
        @wraps(work)
        def run(job: Any, *arguments: Any) -> None:
            asker = job["asker"] if isinstance(job, dict) else ""
            slot = slots.held_by(asker) if needs_slot else nullcontext()
            with slot, recovery.watching(str(DBOS.workflow_id)):
                work(job, *arguments)

        return run

    return register


def enqueue(workflow: Callable[..., None], *arguments: Any, job_id: str, line: str = "") -> None:
    """Jobs in one line run in turn, and a job whose id has been seen before is not run again."""
    if _was_erased(job_id):
        return
    with SetWorkflowID(job_id), SetEnqueueOptions(queue_partition_key=line or job_id):
        DBOS.enqueue_workflow(QUEUE, workflow, *arguments)
    # In a burst, the regular poll takes many jobs for the cost of one.
    if not right_of_way.is_crowded():
        DBOS.wake_queue(QUEUE)


def erase(job_ids: list[str]) -> None:
    """Delete jobs, and keep only a digest of each id so that a redelivery is not run again."""
    for job_id in job_ids:
        _ERASED.put(agent.store, digest(job_id), {})
        DBOS.delete_workflow(job_id)


def has_seen(job_id: str) -> bool:
    return bool(DBOS.list_workflows(workflow_ids=[job_id], load_input=False)) or _was_erased(job_id)


def _was_erased(job_id: str) -> bool:
    return _ERASED.has(agent.store, digest(job_id))


def id_for_click(button: str) -> str | None:
    """A new job id, or None if the button's last job is under way or began a moment ago."""
    # Numbered, so that two clicks at once choose the same id and become one job.
    for number in itertools.count():
        if _was_erased(f"{button}:{number}"):
            continue
        earlier = DBOS.get_workflow_status(f"{button}:{number}")
        if earlier is None:
            break
        age = time.time() - (earlier.created_at or 0) / 1000
        if earlier.status in ("ENQUEUED", "PENDING") or age < DOUBLE_CLICK_SECONDS:
            return None
    return f"{button}:{number}"


@DBOS.step(name="post")
def post(job: Job, message: dict[str, Any]) -> None:
    question, attempt = Question.from_job(job), attempts.current()
    delivery.send(slack, agent.store, question, attempt, blocks.Message(**message))


def tell_of_redaction(job: Job) -> None:
    """For jobs whose reply is not an answer, which would say so itself."""
    for sentence in privacy.notice(job["text"]):
        post(job, note(sentence)[0])


def note(text: str) -> list[dict[str, Any]]:
    return [asdict(message) for message in blocks.note(text)]


def reason(question: Question, error: Exception) -> str | None:
    """Log the error, and return its message if that was written for the asker."""
    faults.record(log, f"Question {question.id}", error)
    return faults.explain(error)
