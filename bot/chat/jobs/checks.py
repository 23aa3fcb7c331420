"""Checking the figures in someone's message."""

from bot.chat import wording
from bot.chat.bot import Job
from bot.chat.layout.findings import finding_parts
from bot.chat.platform import Message
from bot.chat.queue import step, workflow
from clinagent.records import ids


@workflow("check")
def check(job: Job) -> None:
    job.post(_compose(job))
    job.tell_of_redaction()


@step("compose_check")
def _compose(job: Job) -> list[Message]:
    if not ids.find_ids(job.question.text):
        return job.note(wording.NOTHING_NAMED)
    try:
        with job.crash_limit():
            findings = job.bot.agent.check(job.question.text)
        return job.render(finding_parts(findings, fictional=job.bot.settings.sample))
    except Exception as error:
        return job.note(f"I couldn't check that message. {job.reason(error)}")
