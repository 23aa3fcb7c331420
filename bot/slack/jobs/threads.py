"""A slash command's question, which has no message yet to reply under."""

import logging
from functools import partial
from typing import Any

from bot.chat.bot import Job
from bot.chat.delivery import Refused
from bot.chat.jobs import answers
from bot.chat.question import Place
from bot.chat.queue import step, workflow
from bot.slack import posting, wording
from bot.slack.blocks import replies
from bot.slack.workspace import Workspace

log = logging.getLogger(__name__)


@workflow("start_thread")
def start(job: Job) -> None:
    thread = _post_root(job)
    question = job.question.in_thread(thread) if thread else job.question
    job.bot.queue.add(answers.answer, question, line=question.place.conversation)


@workflow("start_private_thread")
def start_in_private(job: Job) -> None:
    """A form's worksheet goes in a direct message's thread, which has progress, Stop and files."""
    question = job.question
    if opened := _open_direct_thread(job):
        question = question.model_copy(update={"place": Place.model_validate(opened)})
    job.bot.queue.add(answers.answer, question, line=question.place.conversation)


@step("open_direct_thread")
def _open_direct_thread(job: Job) -> dict[str, Any] | None:
    """Its place, or None if the bot can't post there."""
    slack, root = Workspace.of(job), replies.note(wording.FORM_THREAD)
    try:
        opened = job.bot.delivery.persist(
            lambda: slack.api.conversations_open(users=job.place.user)
        )
        place = job.place.model_copy(update={"channel": opened["channel"]["id"]})
        there = job.question.model_copy(update={"place": place})
        return there.in_thread(
            job.once(partial(posting.post, slack, there, root))
        ).place.model_dump()
    except Refused as error:
        log.info("Question %s gets a private reply (%s).", job.question.id, error)
        return None


@step("post_root")
def _post_root(job: Job) -> str | None:
    """None if the bot can't post there."""
    root = replies.asked(job.place.user, job.question.text)
    try:
        return job.once(partial(posting.post, Workspace.of(job), job.question, root))
    except Refused as error:
        log.info("Question %s gets a private reply (%s).", job.question.id, error)
        return None
