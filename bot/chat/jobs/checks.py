"""Checking the figures in someone's message: by rules, and then by the reader if they ask."""

from bot.chat import wording
from bot.chat.bot import Job
from bot.chat.layout.findings import ReaderOffer, finding_parts
from bot.chat.platform import Message
from bot.chat.queue import step, workflow
from clinagent import waiting
from clinagent.records import ids


@workflow("check")
def check(job: Job) -> None:
    job.post(_compose(job))
    job.tell_of_redaction()


@workflow("check_by_reader")
def check_by_reader(job: Job, check_id: str) -> None:
    job.post(_compose_reading(job, check_id))


@step("compose_check")
def _compose(job: Job) -> list[Message]:
    if not ids.names_a_record(job.question.text):
        return job.note(wording.NOTHING_NAMED)
    return _checked(job, job.question.text, reader=False)


@step("compose_reading")
def _compose_reading(job: Job, check_id: str) -> list[Message]:
    """The button holds no text. It is read from the first check's job, unless that is erased."""
    first = job.bot.queue.question_of(check, check_id)
    if first is None or first.place.user != job.place.user:
        return job.note(wording.CHECK_GONE)
    with waiting.within(job.bot.settings.question_seconds):
        return _checked(job, first.text, reader=True)


def _checked(job: Job, text: str, *, reader: bool) -> list[Message]:
    settings = job.bot.settings
    offer = ReaderOffer(job.question.id) if settings.reader_choice and not reader else None
    try:
        with job.crash_limit():
            findings = job.bot.agent.check(text, reader=reader)
        parts = finding_parts(findings, fictional=settings.sample, was_read=reader)
        return job.render(parts, offer)
    except Exception as error:
        return job.note(f"I couldn't check that message. {job.reason(error)}")
