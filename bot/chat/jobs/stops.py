"""The Stop button."""

from dbos import DBOS

from bot.chat import delivery
from bot.chat.jobs import queue
from bot.chat.question import Job, Question
from bot.slack.progress import runs, session
from bot.slack.workspace import Abilities


def stop(press: Question) -> None:
    """Flag the thread's running question at once, since the queue may be full."""
    # Slack's retry of this event must not stop the question after.
    if DBOS.get_workflow_status(press.id) is None:
        runs.stop(queue.agent.store, press.place.conversation)
        queue.enqueue(_stop, press.to_job(), job_id=press.id)


@queue.workflow("stop")
def _stop(job: Job) -> None:
    _rest(job)


@DBOS.step(name="rest")
def _rest(job: Job) -> None:
    """Take the thread's status off "processing", which Slack never does by itself."""
    question = Question.from_job(job)
    abilities = Abilities(queue.agent.store, question.place.team)
    delivery.persist(lambda: session.set_status(queue.slack, abilities, question, "active"))
