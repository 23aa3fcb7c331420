"""The Stop button, which Slack shows while a thread's status is "processing"."""

from functools import partial

from bot.chat.bot import Bot, Job
from bot.chat.question import Question
from bot.chat.queue import step, workflow
from bot.slack.progress import runs, streams
from bot.slack.workspace import Workspace


def pressed(bot: Bot, press: Question) -> None:
    """Flag the thread's running question at once, since the queue may be full."""
    # Slack's retry of this event must not stop the question after.
    if not bot.queue.has_seen(press.id):
        runs.stop(bot.store, press.place.conversation)
        bot.queue.add(stop, press)


@workflow("stop")
def stop(job: Job) -> None:
    _end_processing(job)


@step("rest")
def _end_processing(job: Job) -> None:
    """Slack never takes the status off by itself."""
    job.bot.delivery.persist(partial(streams.set_status, Workspace.of(job), job.question, "active"))
