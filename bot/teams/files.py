"""Files in a personal chat, which are in the person's OneDrive. Our token never goes there."""

import re
from functools import partial
from urllib.parse import urljoin

from bot.chat import attachments
from bot.chat.attachments import Attached, Unreadable
from bot.chat.question import Question
from bot.teams import api, places, posting, wording
from bot.teams.activity import Activity
from bot.teams.tenant import Tenant
from clinagent import Upload, privacy
from clinagent.answer import Data

# Addresses are matched as text, up to the slash that ends the host, so no parser can disagree.
DRIVE_HOSTS = re.compile(r"https://([a-z0-9-]+\.)+sharepoint(\.com|\.us|-mil\.us)/")

WITHHELD = "Teams gave me no way to fetch it. Upload it from your device, or paste its NCT IDs."
NOT_A_DRIVE = "its address leads outside OneDrive and SharePoint, and I fetch files only from them."
INTERRUPTED = "OneDrive didn't send all of it. Please upload it again in a moment."

_FILES = ("application/vnd.microsoft.teams.file.download.info", "reference")


class Attachment(Data):
    """Never any of a file's content."""

    name: str | None
    url: str = ""
    is_picture: bool = False


def described(activity: Activity) -> list[api.Json]:
    """Teams also attaches the message as HTML, quotations and links' previews."""
    files = []
    for each in activity.attachments or []:
        is_picture = each.content_type.startswith("image/")
        if is_picture or each.content_type in _FILES:
            name = privacy.redact_file_name(each.name or "picture" * is_picture).text
            url = each.content.get("downloadUrl") if isinstance(each.content, dict) else None
            files.append(Attachment(name=name, url=url or "", is_picture=is_picture).model_dump())
    return files


def read(_teams: Tenant, question: Question) -> tuple[list[Upload], list[str]]:
    files = map(Attachment.model_validate, question.files)
    attached = (Attached(f.name, partial(_fetch, question, f), f.is_picture) for f in files)
    return attachments.read(attached, has_question=bool(question.text))


def is_a_drive(url: str, question: Question) -> bool:
    """Whether Teams would give this address: OneDrive's, or one at the verified service's host."""
    return bool(DRIVE_HOSTS.match(url)) or url.startswith(urljoin(posting.address(question), "/"))


def _fetch(question: Question, file: Attachment) -> Upload:
    def headers_for(url: str) -> dict[str, str]:
        if not is_a_drive(url, question):
            raise Unreadable(file.name, NOT_A_DRIVE)
        return {}

    if file.is_picture:
        raise Unreadable(file.name, "I read only lists of NCT IDs, as CSV, XLSX or text.")
    if not places.is_personal(question.place.thread):
        raise Unreadable(file.name, wording.FILES_IN_PRIVATE)
    if not file.url:
        raise Unreadable(file.name, WITHHELD)
    try:
        status, _, data = attachments.download(file.name, file.url, headers_for)
    except (OSError, ValueError):
        raise Unreadable(file.name, INTERRUPTED) from None
    if status != 200:
        raise Unreadable(file.name, INTERRUPTED)
    return Upload(file.name or "The file", data)
