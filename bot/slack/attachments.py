"""Which of a message's files are lists or records. The rest must not cost it its answer."""

import mimetypes
from pathlib import PurePosixPath

from bot.chat.question import Place, Question
from bot.slack import downloads, wording
from bot.slack.channels import is_direct
from bot.slack.payloads import Attachment
from bot.slack.workspace import Workspace
from clinagent import Upload
from clinagent.sources.uploads import is_fhir, name_of
from clinagent.sources.uploads.cells import may_hold_ids

_MEDIA = ("image/", "video/", "audio/")
_DOCUMENTS = {".pdf", ".doc", ".docx", ".odt", ".ppt", ".pptx", ".key", ".zip", ".heic", ".webp"}


def read(slack: Workspace, question: Question) -> tuple[list[Upload], list[str]]:
    """The lists, and the notice that names any other files.

    A list that can't be fetched raises `Unreadable`. So may any file that comes with no question.
    """
    files = [Attachment.model_validate(file) for file in question.files]
    if not question.text:
        return [downloads.fetch(slack, file) for file in files], []
    lists, others = [], []
    for file in (downloads.described(slack, file) for file in files):
        upload = None if _is_no_list(file) else downloads.fetch(slack, file)
        if upload and (is_fhir(upload.data) or may_hold_ids(upload.data)):
            lists.append(upload)
        else:
            others.append(f"“{name_of(Upload(file.name or 'the file', b''))}”")
    notice = (
        f"I answered without {', '.join(others)}. "
        "I read only lists of NCT IDs, uploaded as CSV, XLSX or text."
    )
    return lists, [notice] if others else []


def why_no_records(_slack: Workspace, place: Place) -> str | None:
    return None if is_direct(place.channel) else wording.RECORDS_IN_PRIVATE


def _is_no_list(file: Attachment) -> bool:
    """Told without a download, since a screenshot or a letter may show a patient."""
    ending = PurePosixPath(file.name or "").suffix.lower()
    is_media = mimetypes.types_map.get(ending, "").startswith(_MEDIA)
    return is_media or ending in _DOCUMENTS or file.is_elsewhere
