"""Sharing a file in two steps, so that a recovered job knows which file to look for."""

from collections.abc import Callable
from typing import Any

from dbos import DBOS

from bot.chat import wording
from bot.chat.jobs import attempts, queue
from bot.chat.question import Job, Question
from bot.slack import uploads as sharing

Outcome = dict[str, Any]
"""A "file" that is ready to be shown, or the "problem" that there was."""


def staged(question: Question, stage: Callable[[], sharing.Staged]) -> Outcome:
    """Call this inside a step."""
    try:
        with attempts.limited(queue.agent.store, question):
            return {"file": stage()}
    except Exception as error:
        return {"problem": queue.reason(question, error) or wording.OUR_FAULT}


def show(job: Job, outcome: Outcome) -> str | None:
    """None, or why there is no file."""
    return outcome.get("problem") or _show(job, outcome["file"])


@DBOS.step(name="show_file")
def _show(job: Job, file: sharing.Staged) -> str | None:
    question = Question.from_job(job)
    try:
        sharing.show(queue.slack, question, attempts.current(), file)
    except Exception as error:
        return queue.reason(question, error) or wording.OUR_FAULT
    return None
