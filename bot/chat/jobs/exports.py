"""Sharing an answer's trials or papers as a file."""

from functools import partial

from dbos import DBOS

from bot.chat.jobs import files, queue
from bot.chat.question import Job, Question
from bot.slack import uploads as sharing
from clinagent.exports import Format


def export(click: Question, answer_id: str, kind: Format) -> None:
    """Queue an export, unless the same one is under way or was asked for a moment ago."""
    if job_id := queue.id_for_click(click.id):
        # Its own line, so that a long export holds up none of the thread's questions.
        line = f"{click.place.conversation}:exports"
        queue.enqueue(_export, click.to_job(), answer_id, kind, job_id=job_id, line=line)


@queue.workflow("export")
def _export(job: Job, answer_id: str, kind: Format) -> None:
    if problem := files.show(job, _stage_export(job, answer_id, kind)):
        for message in queue.note(f"I couldn't share the {kind.upper()} file. {problem}"):
            queue.post(job, message)


@DBOS.step(name="stage_export")
def _stage_export(job: Job, answer_id: str, kind: Format) -> files.Outcome:
    click = Question.from_job(job)
    stage = partial(sharing.export, queue.slack, queue.agent, click.place, answer_id, kind)
    return files.staged(click, stage)
