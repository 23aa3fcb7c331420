"""A slash command's question, which has no message yet to reply under."""

import logging
from functools import partial

from bot.chat.bot import Job
from bot.chat.delivery import Refused
from bot.chat.jobs import answers
from bot.chat.queue import step, workflow
from bot.slack import posting
from bot.slack.blocks import replies
from bot.slack.workspace import Workspace

log = logging.getLogger(__name__)


@workflow("start_thread")
def start(job: Job) -> None:
    thread = _post_root(job)
    question = job.question.in_thread(thread) if thread else job.question
    job.bot.queue.add(answers.answer, question, line=question.place.conversation)


@step("post_root")
def _post_root(job: Job) -> str | None:
    """None if the bot can't post there."""
    root = replies.asked(job.place.user, job.question.text)
    try:
        return job.once(partial(posting.post, Workspace.of(job), job.question, root))
    except Refused as error:
        log.info("Question %s gets a private reply (%s).", job.question.id, error)
        return None
