"""Fetching the files that came with a question, without showing the bot's token to anyone else."""

import re
from urllib.parse import urljoin

from bot.chat.attachments import TOO_LARGE, Unreadable, download
from bot.chat.delivery import Refused, Unavailable
from bot.slack.payloads import Attachment
from bot.slack.workspace import Workspace
from clinagent import Upload
from clinagent.sources.uploads import MAX_BYTES

# Addresses are matched as text, up to the slash that ends the host, so no parser can disagree.
FILE_HOSTS = ("https://files.slack.com/", "https://files-origin.slack.com/")
SLACK_HOSTS = re.compile(r"https://([a-z0-9-]+\.)*slack(-edge|-files)?\.com/")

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


def fetch(slack: Workspace, file: Attachment) -> Upload:
    def headers_for(url: str) -> dict[str, str]:
        if may_see_token(url, slack.api.base_url):
            return {"Authorization": f"Bearer {slack.api.token}"}
        if SLACK_HOSTS.match(url):
            return {}
        raise Unreadable(file.name, NOT_SLACK)

    if reason := _obstacle(file):
        raise Unreadable(file.name, reason)
    try:
        status, content_type, data = download(file.name, file.url, headers_for)
    except (OSError, ValueError):
        raise Unreadable(file.name, INTERRUPTED) from None
    if status != 200:
        reasons = {401: NO_SCOPE, 403: NO_SCOPE, 404: GONE, 410: GONE}
        raise Unreadable(file.name, reasons.get(status, INTERRUPTED))
    # Slack answers a token that may not read files with its sign-in page, and the status 200.
    if content_type.startswith("text/html") and len(data) != file.size:
        raise Unreadable(file.name, NO_SCOPE)
    return Upload(file.name or file.id, data)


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
        raise Unreadable(stub.name, reasons.get(str(code), WITHHELD)) from None
    except Unavailable:
        raise Unreadable(stub.name, INTERRUPTED) from None


def _obstacle(file: Attachment) -> str | None:
    if file.is_elsewhere:
        return ELSEWHERE
    if file.mode in ("tombstone", "hidden_by_limit"):
        return GONE
    if not file.url:
        return WITHHELD
    return TOO_LARGE if (file.size or 0) > MAX_BYTES else None
