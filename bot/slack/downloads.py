"""Fetching the files that came with a question, without showing the bot's token to anyone else."""

import re
from urllib.parse import urljoin

import requests

from bot.chat.delivery import Refused, Unavailable
from bot.slack.payloads import Attachment
from bot.slack.workspace import Workspace
from clinagent import Upload, waiting
from clinagent.errors import ClinAgentError
from clinagent.sources.uploads import MAX_BYTES

# Addresses are matched as text, up to the slash that ends the host, so no parser can disagree.
FILE_HOSTS = ("https://files.slack.com/", "https://files-origin.slack.com/")
SLACK_HOSTS = re.compile(r"https://([a-z0-9-]+\.)*slack(-edge|-files)?\.com/")
MAX_HOPS = 5
SILENCE_SECONDS = 20
TOTAL_SECONDS = 120

NO_SCOPE = (
    "Slack wouldn't let me sign in to fetch it. Whoever runs ClinAgent should give the app the "
    "files:read scope and reinstall it."
)
ELSEWHERE = (
    "it is a canvas, a list or a link to another service, not an uploaded file. "
    "Save it as CSV, XLSX or text, and drop that here."
)
WITHHELD = (
    "Slack doesn't show it to me, as can happen to a file from another organisation in Slack "
    "Connect. Send it to me in a direct message, or paste its NCT IDs."
)
GONE = "Slack no longer has it. Please upload it again."
NOT_SLACK = "its address leads outside Slack, and I fetch files only from Slack."
INTERRUPTED = "Slack didn't send all of it. Please upload it again in a moment."
TOO_LARGE = (
    f"it is over the limit of {MAX_BYTES / 1e6:.0f} MB. A column of NCT IDs is all I need of a "
    "list, and a patient's record needs no documents or images."
)


class Unreadable(ClinAgentError):
    """Answering without the file would pass off other trials as the team's list."""

    def __init__(self, file: Attachment, reason: str) -> None:
        name = f"“{file.redacted().name}”" if file.name else "the file"
        super().__init__(f"I couldn't read {name}, so I haven't answered: {reason}")


def fetch(slack: Workspace, file: Attachment) -> Upload:
    file = described(slack, file)
    if reason := _obstacle(file):
        raise Unreadable(file, reason)

    def download() -> bytes:
        with _open(slack, file) as response:
            return _read(response, file)

    try:
        return Upload(file.name or file.id, waiting.call(download, TOTAL_SECONDS))
    except (OSError, ValueError):
        raise Unreadable(file, INTERRUPTED) from None


def may_see_token(url: str, api_url: str) -> bool:
    return url.startswith((*FILE_HOSTS, urljoin(api_url, "/")))


def described(slack: Workspace, stub: Attachment) -> Attachment:
    """In Slack Connect, an event carries little more than a file's id."""
    if stub.file_access != "check_file_info":
        return stub
    try:
        about = slack.bot.delivery.persist(lambda: slack.api.files_info(file=stub.id), tries=3)
        return Attachment.model_validate(about["file"])
    except Refused as code:
        reasons = {"missing_scope": NO_SCOPE, "file_deleted": GONE}
        raise Unreadable(stub, reasons.get(str(code), WITHHELD)) from None
    except Unavailable:
        raise Unreadable(stub, INTERRUPTED) from None


def _obstacle(file: Attachment) -> str | None:
    if file.is_elsewhere:
        return ELSEWHERE
    if file.mode in ("tombstone", "hidden_by_limit"):
        return GONE
    if not file.url:
        return WITHHELD
    return TOO_LARGE if (file.size or 0) > MAX_BYTES else None


def _open(slack: Workspace, file: Attachment) -> requests.Response:
    """Follow redirects by hand, to decide at each one whether to go, and with the token or not."""

    # As `auth`, because requests lets a .netrc file overrule a plain header.
    def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
        if may_see_token(url, slack.api.base_url):
            request.headers["Authorization"] = f"Bearer {slack.api.token}"
        return request

    url = file.url
    for _ in range(MAX_HOPS):
        if not (may_see_token(url, slack.api.base_url) or SLACK_HOSTS.match(url)):
            raise Unreadable(file, NOT_SLACK)
        response = requests.get(
            url, auth=sign, allow_redirects=False, stream=True, timeout=SILENCE_SECONDS
        )
        if not response.is_redirect:
            return response
        response.close()
        url = urljoin(url, response.headers["Location"])
    raise Unreadable(file, INTERRUPTED)


def _read(response: requests.Response, file: Attachment) -> bytes:
    if response.status_code != 200:
        reasons = {401: NO_SCOPE, 403: NO_SCOPE, 404: GONE, 410: GONE}
        raise Unreadable(file, reasons.get(response.status_code, INTERRUPTED))
    data = bytearray()
    for chunk in response.iter_content(65_536):
        data += chunk
        if len(data) > MAX_BYTES:
            raise Unreadable(file, TOO_LARGE)
        waiting.stop_if_cancelled()
    # Slack answers a token that may not read files with its sign-in page, and the status 200.
    if response.headers.get("Content-Type", "").startswith("text/html") and len(data) != file.size:
        raise Unreadable(file, NO_SCOPE)
    return bytes(data)
