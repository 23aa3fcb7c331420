"""Putting charts and exports into a thread, and saying why when Slack won't have them."""

import re
from functools import partial
from http.client import HTTPException
from typing import Any, TypedDict
from urllib.request import urlopen

from slack_sdk import WebClient
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from bot.chat import delivery, wording
from bot.chat.question import Place, Question
from bot.slack import blocks
from bot.slack import posting as reply
from clinagent import Chart, ClinAgent, waiting
from clinagent.errors import ClinAgentError
from clinagent.exports import Format

# Few, because the thread's next question waits behind a chart.
ATTEMPTS = 3
FIRST_WAIT = 1.0
UPLOAD_SECONDS = 60

REASONS = {
    "not_in_channel": "I'm not a member of this channel. Invite me with /invite @ClinAgent.",
    "file_uploads_disabled": "File uploads are turned off in this workspace.",
    "file_uploads_except_images_disabled": "This workspace allows only images to be uploaded.",
    "file_type_not_allowed": "This workspace doesn't allow files of that type.",
    "storage_limit_reached": "This workspace has run out of storage for files.",
    "missing_scope": "Whoever runs ClinAgent should give the app the files:write scope and "
    "reinstall it.",
}


class Busy(ClinAgentError):
    def __init__(self) -> None:
        super().__init__("Slack's file service is busy or down. Please try again later.")


class Staged(TypedDict):
    """A file that Slack holds and nobody can see yet. Its id is how a repeat finds it."""

    id: str
    title: str
    comment: str | None


def chart(slack: WebClient, agent: ClinAgent, place: Place, chart: Chart) -> Staged:
    stem = re.sub(r"\W+", "-", chart.name)[:80]
    return _stage(slack, place, f"{stem}.png", agent.draw(chart), blocks.chart_labels(chart))


def export(
    slack: WebClient, agent: ClinAgent, place: Place, answer_id: str, kind: Format
) -> Staged:
    answer = agent.recall(answer_id, place.conversation)
    if answer is None:
        raise ClinAgentError(wording.NO_ANSWER)
    file = agent.export(answer, kind)
    return _stage(slack, place, file.filename, file.data, blocks.export_labels(file.note))


def show(slack: WebClient, question: Question, attempt: delivery.Attempt, file: Staged) -> None:
    """Share the file in the question's thread, once."""
    complete = partial(
        reply.call,
        slack.files_completeUploadExternal,
        files=[{"id": file["id"], "title": file["title"]}],
        channel_id=question.place.channel,
        thread_ts=question.place.thread,
        initial_comment=file["comment"],
    )

    def holds_it(message: dict[str, Any]) -> bool:
        return any(shown["id"] == file["id"] for shown in message.get("files") or [])

    try:
        delivery.once(slack, question, attempt, complete, holds_it)
    except reply.Refused as error:
        raise _refusal(error) from None


def _stage(slack: WebClient, place: Place, name: str, data: bytes, labels: blocks.Labels) -> Staged:
    # Without a thread, Slack would show the file to the whole channel.
    if place.thread is None:
        raise ClinAgentError(wording.NEEDS_THREAD)
    retrying = Retrying(
        retry=retry_if_exception_type(Busy),
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait_exponential(FIRST_WAIT),
        reraise=True,
    )
    file_id = retrying(_upload, slack, name, data, labels.get("alt_txt"))
    return Staged(
        id=file_id, title=labels.get("title", name), comment=labels.get("initial_comment")
    )


def _upload(slack: WebClient, name: str, data: bytes, alt_text: str | None) -> str:
    try:
        slot = reply.call(
            slack.files_getUploadURLExternal, filename=name, length=len(data), alt_txt=alt_text
        )
        upload = partial(urlopen, slot["upload_url"], data, slack.timeout)
        waiting.call(upload, UPLOAD_SECONDS).close()
    except reply.Refused as error:
        raise _refusal(error) from None
    except (reply.Unavailable, HTTPException, OSError):
        raise Busy from None
    return str(slot["file_id"])


def _refusal(code: reply.Refused) -> ClinAgentError:
    return ClinAgentError(REASONS.get(str(code), f"Slack refused it ({code})."))
