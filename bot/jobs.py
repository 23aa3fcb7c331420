"""Durable work: once a question is queued it is answered, even if the process dies first."""

import itertools
import logging
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from dbos import DBOS, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID
from slack_sdk import WebClient

from bot import blocks, downloads, reply, sharing, wording
from bot.question import Job, Question
from clinagent import Chart, ClinAgent
from clinagent.errors import ClinAgentError
from clinagent.exports import Format
from clinagent.records import ids
from clinagent.settings import Settings

QUEUE = "questions"
QUESTIONS_AT_ONCE = 64
DOUBLE_CLICK_SECONDS = 5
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
    path = settings.state_dir / "jobs.db"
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


def export(click: Question, answer_id: str, kind: Format) -> None:
    """Queue an export, unless the same one is under way or was asked for a moment ago."""
    # Numbered, so that two clicks at once choose the same id and become one job.
    for number in itertools.count():
        job_id = f"{click.id}:{number}"
        earlier = DBOS.get_workflow_status(job_id)
        if earlier is None:
            break
        age = time.time() - (earlier.created_at or 0) / 1000
        if earlier.status in ("ENQUEUED", "PENDING") or age < DOUBLE_CLICK_SECONDS:
            return
    # Its own line, so that a long export holds up none of the thread's questions.
    with SetWorkflowID(job_id), _in_turn(f"{click.place.conversation}:exports"):
        DBOS.enqueue_workflow(QUEUE, _export, click.to_job(), answer_id, kind)
    DBOS.wake_queue(QUEUE)


def check(message: Question) -> None:
    """Queue the check of a message, in a line of its own: its reply can't wait half an hour."""
    with SetWorkflowID(message.id), _in_turn(f"{message.place.conversation}:checks"):
        DBOS.enqueue_workflow(QUEUE, _check, message.to_job())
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
    for part in _compose(job):
        for message in _share_chart(job, part["chart"]) if "chart" in part else [part]:
            _post(job, message)


@DBOS.workflow(name="export")
def _export(job: Job, answer_id: str, kind: Format) -> None:
    for message in _share_export(job, answer_id, kind):
        _post(job, message)


@DBOS.workflow(name="check")
def _check(job: Job) -> None:
    for message in _compose_check(job):
        _post(job, message)


@DBOS.step(name="post_root")
def _post_root(job: Job) -> str | None:
    return reply.start_thread(_slack, Question.from_job(job))


@DBOS.step(name="compose")
def _compose(job: Job) -> list[dict[str, Any]]:
    """The reply's messages, and then its charts."""
    question = Question.from_job(job)
    if not question.text and not question.files:
        return _note(wording.HELP)
    place = question.place
    try:
        result = _agent.ask(
            question.text,
            place.conversation,
            files=[downloads.fetch(_slack, file) for file in question.files],
            question_id=question.id,
            asker=place.user,
        )
        messages = blocks.answer_messages(result, private=place.thread is None)
    except Exception as error:
        return _note(_reason(question, error) or wording.FAILED)
    charts = result.charts if place.thread else []
    return [*map(asdict, messages), *({"chart": c.model_dump(mode="json")} for c in charts)]


@DBOS.step(name="compose_check")
def _compose_check(job: Job) -> list[dict[str, Any]]:
    message = Question.from_job(job)
    if not ids.find_ids(message.text):
        return _note(wording.NOTHING_NAMED)
    try:
        findings = _agent.check(message.text)
        replies = blocks.finding_messages(findings, fictional=_agent.settings.sample)
        return [asdict(reply) for reply in replies]
    except Exception as error:
        reason = _reason(message, error) or wording.FILE_FAILED
        return _note(f"I couldn't check that message. {reason}")


@DBOS.step(name="share_chart")
def _share_chart(job: Job, stored: dict[str, Any]) -> list[dict[str, Any]]:
    """Nothing, or the messages that take the picture's place."""
    question, chart = Question.from_job(job), Chart.model_validate(stored)
    try:
        sharing.chart(_slack, _agent, question.place, chart)
    except Exception as error:
        reason = _reason(question, error) or wording.FILE_FAILED
        return _note(f"I couldn't show the chart “{chart.title}”. {reason}\n\n{chart.alt_text}")
    return []


@DBOS.step(name="share_export")
def _share_export(job: Job, answer_id: str, kind: Format) -> list[dict[str, Any]]:
    """Nothing, or the messages that say why there is no file."""
    click = Question.from_job(job)
    try:
        sharing.export(_slack, _agent, click.place, answer_id, kind)
    except Exception as error:
        reason = _reason(click, error) or wording.FILE_FAILED
        return _note(f"I couldn't share the {kind.upper()} file. {reason}")
    return []


@DBOS.step(
    name="post",
    retries_allowed=True,
    max_attempts=12,
    interval_seconds=0.5,
    should_retry=reply.may_pass,
)
def _post(job: Job, message: dict[str, Any]) -> None:
    reply.send(_slack, Question.from_job(job), blocks.Message(**message))


def _note(text: str) -> list[dict[str, Any]]:
    return [asdict(message) for message in blocks.note(text)]


def _reason(question: Question, error: Exception) -> str | None:
    """Log the error, and return its message if that was written for the asker."""
    # Not the error's message, which can quote the question.
    place = "".join(traceback.format_tb(error.__traceback__))
    log.error("Question %s raised %s\n%s", question.id, type(error).__name__, place)
    return str(error) if isinstance(error, ClinAgentError) else None
