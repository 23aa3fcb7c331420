"""Putting charts and exports into a thread, and saying why when Slack won't have them."""

import re
from http.client import HTTPException

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError, SlackRequestError
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from bot import blocks, wording
from bot.question import Place
from clinagent import Chart, ClinAgent
from clinagent.errors import ClinAgentError
from clinagent.exports import Format
from clinagent.slack_tokens import refusal_code

# Few, because the thread's next question waits behind a chart.
ATTEMPTS = 3
FIRST_WAIT = 1.0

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


def chart(slack: WebClient, agent: ClinAgent, place: Place, chart: Chart) -> None:
    stem = re.sub(r"\W+", "-", chart.name)[:80]
    _upload(slack, place, f"{stem}.png", agent.draw(chart), blocks.chart_labels(chart))


def export(slack: WebClient, agent: ClinAgent, place: Place, answer_id: str, kind: Format) -> None:
    answer = agent.recall(answer_id, place.conversation)
    if answer is None:
        raise ClinAgentError(wording.NO_ANSWER)
    file = agent.export(answer, kind)
    _upload(slack, place, file.filename, file.data, blocks.export_labels(file.note))


def _upload(slack: WebClient, place: Place, name: str, data: bytes, labels: blocks.Labels) -> None:
    # Without a thread, Slack would show the file to the whole channel.
    if place.thread is None:
        raise ClinAgentError(wording.NEEDS_THREAD)
    for attempt in Retrying(
        retry=retry_if_exception_type(Busy),
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait_exponential(FIRST_WAIT),
        reraise=True,
    ):
        with attempt:
            try:
                slack.files_upload_v2(
                    channel=place.channel,
                    thread_ts=place.thread,
                    filename=name,
                    file=data,
                    **labels,
                )
            except SlackApiError as error:
                if code := refusal_code(error):
                    raise ClinAgentError(REASONS.get(code, f"Slack refused it ({code}).")) from None
                raise Busy from None
            except (SlackRequestError, HTTPException, OSError):
                raise Busy from None
