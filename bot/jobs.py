"""Durable work: once a question is queued it is answered, even if the process dies first."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from dbos import DBOS, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID
from slack_sdk import WebClient

from bot import blocks, reply, wording
from bot.question import Job, Question
from clinagent import ClinAgent
from clinagent.errors import ClinAgentError
from clinagent.settings import Settings

QUEUE = "questions"
QUESTIONS_AT_ONCE = 64
# DBOS resumes only jobs of its own version, which by default changes with every edit to the code.
# Names and order of the steps below are stored too: changing them needs a new workflow name.
APPLICATION_VERSION = "1"

log = logging.getLogger(__name__)

# DBOS is one per process and finds workflows by name, so what they work with is too.
_agent: ClinAgent
_slack: WebClient


@contextmanager
def running(settings: Settings, agent: ClinAgent, slack: WebClient) -> Iterator[None]:
    """Work through the queue, beginning with whatever an earlier process left unfinished."""
    global _agent, _slack
    _agent, _slack = agent, reply.patient(slack)
    path = settings.data_dir / "jobs.db"
    # It holds people's questions, and SQLite would make it readable by all.
    path.touch(mode=0o600)
    DBOS(
        config={
            "name": "clinagent",
            "system_database_url": f"sqlite:///{path}",
            "application_version": APPLICATION_VERSION,
            "serializer": DBOSPortableJSONSerializer(),
            # Shutdown waits for the next poll, by default up to a second.
            "notification_listener_polling_interval_sec": 0.1,
            "log_level": "WARNING",
        }
    )
    try:
        DBOS.launch()
        DBOS.register_queue(
            QUEUE,
            partition_concurrency=1,
            worker_concurrency=QUESTIONS_AT_ONCE,
            polling_interval_sec=0.1,
        )
        yield
    finally:
        DBOS.destroy()


def answer(question: Question) -> None:
    """Queue the question behind the others in its conversation. A repeat changes nothing."""
    with SetWorkflowID(question.id), _in_turn(question.place.conversation):
        DBOS.enqueue_workflow(QUEUE, _answer, question.to_job())
    DBOS.wake_queue(QUEUE)


def answer_in_new_thread(question: Question) -> None:
    """Queue a slash command's question, which has no message yet to reply under."""
    job_id = f"{question.id}:thread"
    with SetWorkflowID(job_id), _in_turn(job_id):
        DBOS.enqueue_workflow(QUEUE, _start_thread, question.to_job())
    DBOS.wake_queue(QUEUE)


def _in_turn(partition: str) -> SetEnqueueOptions:
    return SetEnqueueOptions(queue_partition_key=partition)


@DBOS.workflow(name="start_thread")
def _start_thread(job: Job) -> None:
    question = Question.from_job(job)
    thread = _post_root(job)
    answer(question.in_thread(thread) if thread else question)


@DBOS.workflow(name="answer")
def _answer(job: Job) -> None:
    for message in _compose(job):
        _post(job, message)


@DBOS.step(name="post_root")
def _post_root(job: Job) -> str | None:
    return reply.start_thread(_slack, Question.from_job(job))


@DBOS.step(name="compose")
def _compose(job: Job) -> list[dict[str, Any]]:
    question = Question.from_job(job)
    try:
        messages = _messages_for(question)
    except Exception as error:
        # Not the error's message, which can quote the question.
        place = "".join(traceback.format_tb(error.__traceback__))
        log.error("Question %s raised %s\n%s", question.id, type(error).__name__, place)
        messages = blocks.note(str(error) if isinstance(error, ClinAgentError) else wording.FAILED)
    return [asdict(message) for message in messages]


@DBOS.step(
    name="post",
    retries_allowed=True,
    max_attempts=12,
    interval_seconds=0.5,
    should_retry=reply.may_pass,
)
def _post(job: Job, message: dict[str, Any]) -> None:
    reply.send(_slack, Question.from_job(job), blocks.Message(**message))


def _messages_for(question: Question) -> list[blocks.Message]:
    if not question.text:
        return blocks.note(wording.HELP)
    place = question.place
    result = _agent.ask(
        question.text, place.conversation, question_id=question.id, asker=place.user
    )
    return blocks.answer_messages(result, private=place.thread is None)
