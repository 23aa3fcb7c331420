"""Sharing a chart or an export, in two steps so that a resumed job knows which file to look for."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from bot.chat import wording
from bot.chat.bot import Job
from bot.chat.delivery import Unavailable
from bot.chat.platform import File, Message
from bot.chat.queue import step, workflow
from clinagent import Chart, ClinAgentError
from clinagent.exports import CHOICES

# Few, because the thread's next question waits behind a chart.
UPLOAD_TRIES = 3

Outcome = dict[str, Any]
"""A "file" that is ready to be shown, or the "problem" that there was."""


@workflow("export")
def export(job: Job, answer_id: str, kind: str) -> None:
    make = partial(exported, job, answer_id, kind)
    if problem := _show(job, step("stage_export")(_upload)(job, make)):
        job.post(apology(job, kind, problem))


def exported(job: Job, answer_id: str, kind: str) -> File:
    format, all_matches = CHOICES[kind]
    made = job.bot.agent.export(job.recall(answer_id), format, all_matches=all_matches)
    return File(made.filename, made.data, comment=made.note)


def apology(job: Job, kind: str, problem: str) -> list[Message]:
    return job.note(f"I couldn't share the {CHOICES[kind][0].upper()} file. {problem}")


def share_chart(job: Job, chart: Chart) -> None:
    """Post the picture, or else its figures in words."""

    def make() -> File:
        stem = re.sub(r"\W+", "-", chart.name)[:80]
        return File(f"{stem}.png", job.bot.agent.draw(chart), chart.title, chart.alt_text)

    if problem := _show(job, step("stage_chart")(_upload)(job, make)):
        sorry = f"I couldn't show the chart “{chart.title}”. {problem}"
        job.post(job.note(f"{sorry}\n\n{chart.alt_text}"))


def _upload(job: Job, make: Callable[[], File]) -> Outcome:
    try:
        with job.crash_limit():
            file = make()
            # Without a thread, the whole channel would see it.
            if job.place.is_private:
                raise ClinAgentError(wording.NEEDS_THREAD)
            upload = partial(job.platform.upload, file)
            return {"file": job.bot.delivery.persist(upload, UPLOAD_TRIES)}
    except Exception as error:
        is_busy = isinstance(error, Unavailable)
        return {"problem": job.reason(error, wording.FILES_BUSY if is_busy else wording.OUR_FAULT)}


def _show(job: Job, outcome: Outcome) -> str | None:
    """None, or why there is no file."""
    return outcome.get("problem") or _share(job, outcome["file"])


@step("show_file")
def _share(job: Job, uploaded: Any) -> str | None:
    try:
        job.once(partial(job.platform.share_file, job.question, uploaded))
    except Exception as error:
        return job.reason(error)
    return None
