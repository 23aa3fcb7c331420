"""Fetching a message's files, and telling lists and records from the rest."""

import mimetypes
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import urljoin

import requests

from clinagent import Upload, waiting
from clinagent.errors import ClinAgentError
from clinagent.sources.uploads import MAX_BYTES, is_fhir, name_of
from clinagent.sources.uploads.cells import may_hold_ids

MAX_HOPS = 5
SILENCE_SECONDS = 20
TOTAL_SECONDS = 120

TOO_LARGE = (
    f"it is over the limit of {MAX_BYTES / 1e6:.0f} MB. A column of NCT IDs is all I need of a "
    "list, and a patient's record needs no documents or images."
)

_MEDIA = ("image/", "video/", "audio/")
_DOCUMENTS = {".pdf", ".doc", ".docx", ".odt", ".ppt", ".pptx", ".key", ".zip", ".heic", ".webp"}


class Unreadable(ClinAgentError):
    """Answering without the file would pass off other trials as the team's list."""

    def __init__(self, name: str | None, reason: str) -> None:
        file = f"“{name_of(Upload(name, b''))}”" if name else "the file"
        super().__init__(f"I couldn't read {file}, so I haven't answered: {reason}")


class Attached(NamedTuple):
    name: str | None
    fetch: Callable[[], Upload]
    """Raises `Unreadable`."""
    is_elsewhere: bool = False
    """It is no uploaded file, so there is nothing to download."""


class Download(NamedTuple):
    status: int
    content_type: str
    data: bytes


def read(files: Iterable[Attached], *, has_question: bool) -> tuple[list[Upload], list[str]]:
    """The lists, and the notice that names any other files, which must not cost it its answer.

    A list that can't be fetched raises `Unreadable`. So may any file that comes with no question.
    """
    if not has_question:
        return [file.fetch() for file in files], []
    lists, others = [], []
    for file in files:
        upload = None if _is_no_list(file) else file.fetch()
        if upload and (is_fhir(upload.data) or may_hold_ids(upload.data)):
            lists.append(upload)
        else:
            others.append(f"“{name_of(Upload(file.name or 'the file', b''))}”")
    notice = (
        f"I answered without {', '.join(others)}. "
        "I read only lists of NCT IDs, uploaded as CSV, XLSX or text."
    )
    return lists, [notice] if others else []


def download(name: str | None, url: str, headers_for: Callable[[str], dict[str, str]]) -> Download:
    """Raises `OSError` or `ValueError` if it is cut short.

    Redirects are followed by hand, so that `headers_for` sees each address. It raises `Unreadable`
    for one that may not be visited.
    """

    def fetch() -> Download:
        with _open(url, headers_for) as response:
            data = bytearray()
            for chunk in response.iter_content(65_536):
                data += chunk
                if len(data) > MAX_BYTES:
                    raise Unreadable(name, TOO_LARGE)
                waiting.stop_if_cancelled()
            kind = response.headers.get("Content-Type", "")
            return Download(response.status_code, kind, bytes(data))

    return waiting.call(fetch, TOTAL_SECONDS)


def _open(url: str, headers_for: Callable[[str], dict[str, str]]) -> requests.Response:
    # As `auth`, because requests lets a .netrc file overrule a plain header.
    def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers.update(headers)
        return request

    for _ in range(MAX_HOPS):
        headers = headers_for(url)
        response = requests.get(
            url, auth=sign, allow_redirects=False, stream=True, timeout=SILENCE_SECONDS
        )
        if not response.is_redirect:
            return response
        response.close()
        url = urljoin(url, response.headers["Location"])
    raise requests.TooManyRedirects


def _is_no_list(file: Attached) -> bool:
    """Told without a download, since a screenshot or a letter may show a patient."""
    ending = PurePosixPath(file.name or "").suffix.lower()
    is_media = mimetypes.types_map.get(ending, "").startswith(_MEDIA)
    return is_media or ending in _DOCUMENTS or file.is_elsewhere
