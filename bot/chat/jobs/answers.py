"""Answering a question, in its thread or in a new one."""

from dataclasses import asdict
from functools import partial
from typing import Any

from dbos import DBOS

from bot.chat import commands as verbs
from bot.chat import delivery, wording
from bot.chat import priority as right_of_way
from bot.chat.jobs import attempts, files, queue, recovery, turns
from bot.chat.question import Job, Question
from bot.slack import attachments, blocks, discussion
from bot.slack import posting as reply
from bot.slack import uploads as sharing
from bot.slack.progress import session, streams
from bot.slack.progress.reporter import Reporter
from bot.slack.progress.runs import Run
from bot.slack.workspace import Abilities
from clinagent import Chart, waiting
from clinagent.tools.lists import FOR_THE_MODEL


def answer(question: Question) -> None:
    """Queue the question behind the others in its conversation. A repeat changes nothing."""
    queue.enqueue(_answer, question.to_job(), job_id=question.id, line=question.place.conversation)


def answer_in_new_thread(question: Question) -> None:
    """Queue a slash command's question, which has no message yet to reply under."""
    queue.enqueue(_start_thread, question.to_job(), job_id=f"{question.id}:thread")


@queue.workflow("start_thread")
def _start_thread(job: Job) -> None:
    question = Question.from_job(job)
    thread = _post_root(job)
    answer(question.in_thread(thread) if thread else question)


@queue.workflow("answer")
def _answer(job: Job) -> None:
    right_of_way.give()
    question = Question.from_job(job)
    if turns.is_follow_up(question) and turns.is_early(job):
        queue.enqueue(_answer, job, job_id=f"{DBOS.workflow_id}+", line=job["conversation"])
        return
    composed = _compose(job)
    parts, stream, kept = composed["parts"], composed["stream"], None
    # Not `finally`: a job that a shutdown abandons must record no further step.
    try:
        if stream and _finish_stream(job, stream, parts[0]):
            parts, kept = parts[1:], stream["ts"]
        for part in parts:
            for message in _share_chart(job, part["chart"]) if "chart" in part else [part]:
                queue.post(job, message)
    except Exception as error:
        if recovery.is_unrecorded(error):
            raise
        queue.reason(question, error)
    if question.place.thread:
        _settle(job, stream["ts"] if stream else None, kept, composed["may_have_strays"])


@DBOS.step(name="post_root")
def _post_root(job: Job) -> str | None:
    question, attempt = Question.from_job(job), attempts.current()
    post = partial(reply.start_thread, queue.slack, question, attempt.part)
    return delivery.once(queue.slack, question, attempt, post)


@DBOS.step(name="compose")
def _compose(job: Job) -> dict[str, Any]:
    question = Question.from_job(job)
    with Reporter(queue.slack, queue.agent.store, question) as reporter:
        parts = _parts(question, reporter)
    return {"parts": parts, "stream": reporter.stream, "may_have_strays": reporter.may_have_strays}


def _parts(question: Question, reporter: Reporter) -> list[dict[str, Any]]:
    """The reply's messages, and then its charts."""
    if not question.text and not question.files:
        return queue.note(wording.HELP)
    if verbs.FORGET.fullmatch(question.text):
        return queue.note(wording.HOW_TO_FORGET)
    place = question.place
    try:
        with attempts.limited(queue.agent.store, question):
            with waiting.on_behalf_of(waiting.Waiter(place.user, reporter.run.is_stopped)):
                lists, unread = attachments.read(queue.slack, question)
            context = discussion.before(question, queue.slack, queue.agent)
            result = queue.agent.ask(
                question.text,
                place.conversation,
                files=lists,
                context=f"{context}\n\n{FOR_THE_MODEL}" if unread else context,
                question_id=question.id,
                asker=place.user,
                on_step=reporter.on_step,
                cancelled=reporter.run.is_stopped,
            )
            result = result.model_copy(update={"notices": [*unread, *result.notices]})
            messages = blocks.answer_messages(result, private=place.thread is None)
    except Exception as error:
        return queue.note(queue.reason(question, error) or wording.FAILED)
    charts = result.charts if place.thread else []
    return [*map(asdict, messages), *({"chart": c.model_dump(mode="json")} for c in charts)]


@DBOS.step(name="finish_stream")
def _finish_stream(job: Job, stream: streams.Stream, message: dict[str, Any]) -> bool:
    question = Question.from_job(job)
    slack, abilities = reply.hasty(queue.slack), Abilities(queue.agent.store, question.place.team)
    attempt, ending = attempts.current(), blocks.Message(**message)
    finish = partial(streams.finish, slack, abilities, question, stream, ending, attempt.part)
    return bool(delivery.once(slack, question, attempt, finish))


@DBOS.step(name="settle")
def _settle(job: Job, stream: str | None, kept: str | None, may_have_strays: bool) -> None:
    """Leave nothing in the thread that looks busy. `kept` is a stream that became the reply."""
    question, store, attempt = Question.from_job(job), queue.agent.store, attempts.current()
    opened = {stream} if stream else set()
    if may_have_strays or attempt.is_repeat:
        read = partial(delivery.messages_since, queue.slack, question, attempt.queued_at)
        opened |= {m["ts"] for m in delivery.persist(read) if streams.is_progress(m, question)}
    for ts in opened - {kept}:
        delivery.persist(partial(streams.discard, queue.slack, question, ts))
    abilities = Abilities(store, question.place.team)
    delivery.persist(partial(session.set_status, queue.slack, abilities, question, "active"))
    Run(store, question).end()


def _share_chart(job: Job, stored: dict[str, Any]) -> list[dict[str, Any]]:
    """Nothing, or the messages that take the picture's place."""
    if problem := files.show(job, _stage_chart(job, stored)):
        chart = Chart.model_validate(stored)
        apology = f"I couldn't show the chart “{chart.title}”. {problem}"
        return queue.note(f"{apology}\n\n{chart.alt_text}")
    return []


@DBOS.step(name="stage_chart")
def _stage_chart(job: Job, stored: dict[str, Any]) -> files.Outcome:
    question, chart = Question.from_job(job), Chart.model_validate(stored)
    stage = partial(sharing.chart, queue.slack, queue.agent, question.place, chart)
    return files.staged(question, stage)
