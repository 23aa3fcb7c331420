"""`forget`: erasing what one person asked, from the agent and from the queue."""

import itertools
import time
from collections.abc import Iterator

from dbos import DBOS, WorkflowStatus

from bot.chat.bot import Job
from bot.chat.jobs.retention import erase_patients_jobs
from bot.chat.platform import Message
from bot.chat.queue import step, workers, workflow

# The command's address for replies lasts half an hour.
LONGEST_WAIT = 20 * 60
POLL_SECONDS = 0.2
AT_A_TIME = 500

NOUNS = {
    "answers": ("answer with its question and trace", "answers with their questions and traces"),
    "feedback": ("piece of feedback", "pieces of feedback"),
    "watches": ("personal watch", "personal watches"),
    "jobs": ("job record", "job records"),
}
NOTHING = "I had nothing of yours stored."
WHAT_STAYS = "Messages already posted stay, and so do colleagues' questions and channels' watches."
UNFINISHED = "I couldn't finish erasing. Please run {}forget again."


@workflow("forget")
def forget(job: Job) -> None:
    job.post(_erase(job))


@step("erase")
def _erase(job: Job) -> list[Message]:
    try:
        jobs = _erase_jobs(job)
        erased = {**job.bot.agent.forget(job.place.user), "jobs": jobs}
        erase_patients_jobs(job.bot)
        workers.scrub_queue(job.bot.settings)
    except Exception as error:
        return job.note(f"{UNFINISHED.format(job.platform.command)} {job.reason(error)}")
    counts = [f"{n:,} {nouns[n > 1]}" for kind, nouns in NOUNS.items() if (n := erased.get(kind))]
    done = f"I erased {', '.join(counts)}." if counts else NOTHING
    return job.note(f"{done} {WHAT_STAYS}")


def _erase_jobs(command: Job) -> int:
    """Waiting jobs go at once. A running one finishes first, or it would store its answer late."""
    (own,) = DBOS.list_workflows(workflow_ids=[command.question.id])
    deadline = time.monotonic() + LONGEST_WAIT
    erased: set[str] = set()
    while jobs := [job for job in _jobs_of(command.place.user) if _is_due(job, own, erased)]:
        is_late = time.monotonic() > deadline
        running = {job.workflow_id for job in jobs if job.status == "PENDING" and not is_late}
        idle = [job.workflow_id for job in jobs if job.workflow_id not in running]
        command.bot.queue.erase(idle)
        erased.update(idle)
        while running and time.monotonic() <= deadline and _any_running(running):
            time.sleep(POLL_SECONDS)
    return len(erased)


def _is_due(job: WorkflowStatus, command: WorkflowStatus, erased: set[str]) -> bool:
    """What is asked after the command is kept, unless an erased job queued it."""
    is_earlier = (job.created_at or 0) <= (command.created_at or 0)
    return job.name != command.name and (is_earlier or job.parent_workflow_id in erased)


def _any_running(job_ids: set[str]) -> bool:
    return bool(DBOS.list_workflows(workflow_ids=list(job_ids), status="PENDING", limit=1))


def _jobs_of(asker: str) -> Iterator[WorkflowStatus]:
    for offset in itertools.count(0, AT_A_TIME):
        page = DBOS.list_workflows(limit=AT_A_TIME, offset=offset, load_output=False)
        for job in page:
            arguments = job.input["args"] if job.input else ()
            if any(isinstance(each, dict) and each.get("asker") == asker for each in arguments):
                yield job
        if len(page) < AT_A_TIME:
            return
