"""Sharing an answer's trials or papers as a file."""

from typing import Any

from dbos import DBOS

from bot import sharing, wording
from bot.jobs import attempts, queue
from bot.question import Job, Question
from clinagent.exports import Format


def export(click: Question, answer_id: str, kind: Format) -> None:
    """Queue an export, unless the same one is under way or was asked for a moment ago."""
    if job_id := queue.id_for_click(click.id):
        # Its own line, so that a long export holds up none of the thread's questions.
        line = f"{click.place.conversation}:exports"
        queue.enqueue(_export, click.to_job(), answer_id, kind, job_id=job_id, line=line)


@DBOS.workflow(name="export")
def _export(job: Job, answer_id: str, kind: Format) -> None:
    for message in _share_export(job, answer_id, kind):
        queue.post(job, message)


@DBOS.step(name="share_export")
def _share_export(job: Job, answer_id: str, kind: Format) -> list[dict[str, Any]]:
    """Nothing, or the messages that say why there is no file."""
    click = Question.from_job(job)
    try:
        with attempts.limited(queue.agent.store, click):
            sharing.export(queue.slack, queue.agent, click.place, answer_id, kind)
    except Exception as error:
        reason = queue.reason(click, error) or wording.FILE_FAILED
        return queue.note(f"I couldn't share the {kind.upper()} file. {reason}")
    return []
