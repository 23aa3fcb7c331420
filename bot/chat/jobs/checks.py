"""Checking the figures in someone's message."""

from dataclasses import asdict
from typing import Any

from dbos import DBOS

from bot.chat import wording
from bot.chat.jobs import attempts, queue
from bot.chat.question import Job, Question
from bot.slack import blocks
from clinagent.records import ids


def check(message: Question) -> None:
    """Queue the check of a message, in a line of its own: its reply can't wait half an hour."""
    line = f"{message.place.conversation}:checks"
    queue.enqueue(_check, message.to_job(), job_id=message.id, line=line)


@queue.workflow("check")
def _check(job: Job) -> None:
    for message in _compose_check(job):
        queue.post(job, message)
    queue.tell_of_redaction(job)


@DBOS.step(name="compose_check")
def _compose_check(job: Job) -> list[dict[str, Any]]:
    message = Question.from_job(job)
    if not ids.find_ids(message.text):
        return queue.note(wording.NOTHING_NAMED)
    try:
        with attempts.limited(queue.agent.store, message):
            findings = queue.agent.check(message.text)
        replies = blocks.finding_messages(findings, fictional=queue.agent.settings.sample)
        return [asdict(reply) for reply in replies]
    except Exception as error:
        reason = queue.reason(message, error) or wording.OUR_FAULT
        return queue.note(f"I couldn't check that message. {reason}")
