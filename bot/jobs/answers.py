"""Answering a question, in its thread or in a new one."""

from dataclasses import asdict
from typing import Any

from dbos import DBOS

from bot import blocks, discussion, downloads, reply, sharing, wording
from bot.abilities import Abilities
from bot.jobs import queue
from bot.live import session, streams
from bot.live.reporter import Reporter
from bot.live.runs import Run
from bot.question import Job, Question
from clinagent import Chart


def answer(question: Question) -> None:
    """Queue the question behind the others in its conversation. A repeat changes nothing."""
    queue.enqueue(_answer, question.to_job(), job_id=question.id, line=question.place.conversation)


def answer_in_new_thread(question: Question) -> None:
    """Queue a slash command's question, which has no message yet to reply under."""
    queue.enqueue(_start_thread, question.to_job(), job_id=f"{question.id}:thread")


@DBOS.workflow(name="start_thread")
def _start_thread(job: Job) -> None:
    question = Question.from_job(job)
    thread = _post_root(job)
    answer(question.in_thread(thread) if thread else question)


@DBOS.workflow(name="answer")
def _answer(job: Job) -> None:
    composed = _compose(job)
    parts, stream = composed["parts"], composed["stream"]
    try:
        if stream and _finish_stream(job, stream, parts[0]):
            parts, stream = parts[1:], None
        for part in parts:
            for message in _share_chart(job, part["chart"]) if "chart" in part else [part]:
                queue.post(job, message)
    finally:
        if Question.from_job(job).place.thread:
            _settle(job, stream)


@DBOS.step(name="post_root")
def _post_root(job: Job) -> str | None:
    return reply.start_thread(queue.slack, Question.from_job(job))


@DBOS.step(name="compose")
def _compose(job: Job) -> dict[str, Any]:
    question = Question.from_job(job)
    with Reporter(queue.slack, queue.agent.store, question) as reporter:
        parts = _parts(question, reporter)
    return {"parts": parts, "stream": reporter.stream}


def _parts(question: Question, reporter: Reporter) -> list[dict[str, Any]]:
    """The reply's messages, and then its charts."""
    if not question.text and not question.files:
        return queue.note(wording.HELP)
    place = question.place
    try:
        result = queue.agent.ask(
            question.text,
            place.conversation,
            files=[downloads.fetch(queue.slack, file) for file in question.files],
            context=discussion.before(question, queue.slack, queue.agent),
            question_id=question.id,
            asker=place.user,
            on_step=reporter.on_step,
            cancelled=reporter.run.is_stopped,
        )
        messages = blocks.answer_messages(result, private=place.thread is None)
    except Exception as error:
        return queue.note(queue.reason(question, error) or wording.FAILED)
    charts = result.charts if place.thread else []
    return [*map(asdict, messages), *({"chart": c.model_dump(mode="json")} for c in charts)]


@DBOS.step(name="finish_stream")
def _finish_stream(job: Job, stream: streams.Stream, message: dict[str, Any]) -> bool:
    question = Question.from_job(job)
    slack, abilities = reply.hasty(queue.slack), Abilities(queue.agent.store, question.place.team)
    return streams.finish(slack, abilities, question, stream, blocks.Message(**message))


@DBOS.step(
    name="settle",
    retries_allowed=True,
    max_attempts=6,
    interval_seconds=0.5,
    should_retry=reply.may_pass,
)
def _settle(job: Job, unused: streams.Stream | None) -> None:
    """Leave nothing in the thread that looks busy."""
    question, store = Question.from_job(job), queue.agent.store
    try:
        if unused:
            streams.discard(queue.slack, question, unused["ts"])
    finally:
        session.set_status(queue.slack, Abilities(store, question.place.team), question, "active")
    Run(store, question).end()


@DBOS.step(name="share_chart")
def _share_chart(job: Job, stored: dict[str, Any]) -> list[dict[str, Any]]:
    """Nothing, or the messages that take the picture's place."""
    question, chart = Question.from_job(job), Chart.model_validate(stored)
    try:
        sharing.chart(queue.slack, queue.agent, question.place, chart)
    except Exception as error:
        reason = queue.reason(question, error) or wording.FILE_FAILED
        return queue.note(
            f"I couldn't show the chart “{chart.title}”. {reason}\n\n{chart.alt_text}"
        )
    return []
