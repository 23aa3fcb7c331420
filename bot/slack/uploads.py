"""Putting charts and exports into a thread, and saying why when Slack won't have them."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypedDict
from urllib.request import urlopen

from bot.chat.delivery import Attempt, Refused
from bot.chat.platform import File
from bot.chat.question import Question
from bot.slack import api, posting
from bot.slack.blocks.text import escape
from bot.slack.payloads import Payload
from bot.slack.workspace import Workspace
from clinagent.errors import ClinAgentError
from clinagent.markup import printable
from clinagent.styled.text import clip

UPLOAD_SECONDS = 60
TITLE_BYTES = 200
ALT_TEXT_BYTES = 1_000
COMMENT_BYTES = 3_000

REASONS = {
    "not_in_channel": "I'm not a member of this channel. Invite me with /invite @ClinAgent.",
    "file_uploads_disabled": "File uploads are turned off in this workspace.",
    "file_uploads_except_images_disabled": "This workspace allows only images to be uploaded.",
    "file_type_not_allowed": "This workspace doesn't allow files of that type.",
    "storage_limit_reached": "This workspace has run out of storage for files.",
    "missing_scope": "Whoever runs ClinAgent should give the app the files:write scope and "
    "reinstall it.",
}


class Uploaded(TypedDict):
    """A file that Slack holds and nobody can see yet. Its id is how a repeat finds it."""

    id: str
    title: str
    comment: str | None


def upload(slack: Workspace, file: File) -> Uploaded:
    alt_text = clip(printable(file.alt_text), ALT_TEXT_BYTES) or None
    with _explained():
        slot = slack.api.files_getUploadURLExternal(
            filename=file.name, length=len(file.data), alt_txt=alt_text
        )
    api.call(
        partial(urlopen, slot["upload_url"], file.data, UPLOAD_SECONDS), UPLOAD_SECONDS
    ).close()
    return Uploaded(
        id=slot["file_id"],
        title=clip(printable(file.title), TITLE_BYTES) or file.name,
        comment=escape(clip(file.comment, COMMENT_BYTES)) or None,
    )


def share(slack: Workspace, question: Question, uploaded: Uploaded, attempt: Attempt) -> None:
    def holds_it(message: Payload) -> bool:
        return any(shown["id"] == uploaded["id"] for shown in message.get("files") or [])

    if not posting.find(slack, question, attempt, holds_it):
        with _explained():
            slack.api.files_completeUploadExternal(
                files=[{"id": uploaded["id"], "title": uploaded["title"]}],
                channel_id=question.place.channel,
                thread_ts=question.place.thread,
                initial_comment=uploaded["comment"],
            )


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Refused as code:
        raise ClinAgentError(REASONS.get(str(code), f"Slack refused it ({code}).")) from None
