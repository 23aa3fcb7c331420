"""Exports, which a person must first allow into their OneDrive.

The file is made for the offer and again when it is accepted, so that no copy waits in the queue.
"""

from functools import partial

from bot.chat import wording
from bot.chat.bot import Job
from bot.chat.delivery import Refused, Unavailable
from bot.chat.jobs import files
from bot.chat.queue import step, workflow
from bot.teams import api, posting
from bot.teams.cards import buttons
from bot.teams.files import is_a_drive
from bot.teams.tenant import Tenant
from clinagent import ClinAgentError

UPLOAD_SECONDS = 60

NOT_A_DRIVE = "The address for it leads outside OneDrive and SharePoint."
NOT_TAKEN = "OneDrive refused it ({}). Please export it again."


@workflow("teams_offer_file")
def offer(job: Job, answer_id: str, kind: str) -> None:
    _conclude(job, kind, _describe(job, answer_id, kind))


@workflow("teams_send_file")
def send(job: Job, answer_id: str, kind: str, slot: dict[str, str]) -> None:
    """`slot` is the place that Teams has made for the file."""
    _conclude(job, kind, _upload(job, answer_id, kind, slot))


@step("describe_file")
def _describe(job: Job, answer_id: str, kind: str) -> files.Outcome:
    try:
        with job.crash_limit():
            file = files.exported(job, answer_id, kind)
    except Exception as error:
        return {"problem": job.reason(error)}
    context = buttons.Press(verb=kind, answer=answer_id, thread=job.place.thread).data
    content = {"description": file.comment, "sizeInBytes": len(file.data)}
    content |= {"acceptContext": context, "declineContext": {}}
    return {"file": _attachment("consent", file.name, content)}


@step("upload_file")
def _upload(job: Job, answer_id: str, kind: str, slot: dict[str, str]) -> files.Outcome:
    try:
        if not is_a_drive(slot["uploadUrl"], job.question):
            raise ClinAgentError(NOT_A_DRIVE)
        with job.crash_limit():
            data = files.exported(job, answer_id, kind).data
        job.bot.delivery.persist(partial(_put, slot["uploadUrl"], data), files.UPLOAD_TRIES)
    except Refused as error:
        return {"problem": NOT_TAKEN.format(error)}
    except Unavailable:
        return {"problem": wording.FILES_BUSY}
    except Exception as error:
        return {"problem": job.reason(error)}
    content = {"uniqueId": slot["uniqueId"], "fileType": slot["fileType"]}
    return {"file": _attachment("info", slot["name"], content) | {"contentUrl": slot["contentUrl"]}}


def _put(url: str, data: bytes) -> None:
    whole = {"Content-Range": f"bytes 0-{len(data) - 1}/{len(data)}"}
    api.accepted(api.send("PUT", url, UPLOAD_SECONDS, data=data, headers=whole))


def _attachment(kind: str, name: str, content: api.Json) -> api.Json:
    content_type = f"application/vnd.microsoft.teams.card.file.{kind}"
    return {"contentType": content_type, "name": name, "content": content}


def _conclude(job: Job, kind: str, outcome: files.Outcome) -> None:
    if problem := outcome.get("problem"):
        job.post(files.apology(job, kind, problem))
    else:
        _post(job, outcome["file"])


@step("post_file_card")
def _post(job: Job, attachment: api.Json) -> None:
    """With no placeholder, since an update is not known to turn one into a file's card."""
    activity = {"type": "message", "attachments": [attachment]}
    post = partial(Tenant.of(job).connector.post, posting.address(job.question), activity)
    job.bot.delivery.persist(post)
