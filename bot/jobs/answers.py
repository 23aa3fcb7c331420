"""Answering a question, in its thread or in a new one."""

from dataclasses import asdict
from typing import Any

from dbos import DBOS

from bot import blocks, downloads, reply, sharing, wording
from bot.jobs import queue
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
    for part in _compose(job):
        for message in _share_chart(job, part["chart"]) if "chart" in part else [part]:
            queue.post(job, message)


@DBOS.step(name="post_root")
def _post_root(job: Job) -> str | None:
    return reply.start_thread(queue.slack, Question.from_job(job))


@DBOS.step(name="compose")
def _compose(job: Job) -> list[dict[str, Any]]:
    """The reply's messages, and then its charts."""
    question = Question.from_job(job)
    if not question.text and not question.files:
        return queue.note(wording.HELP)
    place = question.place
    try:
        result = queue.agent.ask(
            question.text,
            place.conversation,
            files=[downloads.fetch(queue.slack, file) for file in question.files],
            question_id=question.id,
            asker=place.user,
        )
        messages = blocks.answer_messages(result, private=place.thread is None)
    except Exception as error:
        return queue.note(queue.reason(question, error) or wording.FAILED)
    charts = result.charts if place.thread else []
    return [*map(asdict, messages), *({"chart": c.model_dump(mode="json")} for c in charts)]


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
