"""A message's files, and where a patient's record is taken."""

from functools import partial

from bot.chat import attachments
from bot.chat.question import Place, Question
from bot.slack import downloads, wording
from bot.slack.channels import is_direct
from bot.slack.payloads import Attachment
from bot.slack.workspace import Workspace
from clinagent import Upload


def read(slack: Workspace, question: Question) -> tuple[list[Upload], list[str]]:
    files = (downloads.described(slack, Attachment.model_validate(f)) for f in question.files)
    attached = (
        attachments.Attached(file.name, partial(downloads.fetch, slack, file), file.is_elsewhere)
        for file in files
    )
    return attachments.read(attached, has_question=bool(question.text))


def why_no_records(_slack: Workspace, place: Place) -> str | None:
    return None if is_direct(place.channel) else wording.RECORDS_IN_PRIVATE
