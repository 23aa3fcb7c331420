"""Reading Slack's payloads: which are questions for us, and which conversation each is in."""

import re
from pathlib import PurePosixPath
from typing import Any

from slack_bolt import BoltContext

from bot.chat import commands
from bot.chat.question import Place, Question
from clinagent import privacy
from clinagent.answer import Data

Payload = dict[str, Any]

_QUESTION_SUBTYPES = (None, "file_share", "thread_broadcast")
_SLACKBOT = "USLACKBOT"
_TOKEN = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")


class Attachment(Data):
    """What Slack says about a file, under Slack's names. Never any of its content."""

    id: str
    name: str | None = None
    size: int | None = None
    mode: str | None = None
    is_external: bool | None = None
    file_access: str | None = None
    url_private: str | None = None
    url_private_download: str | None = None

    @property
    def url(self) -> str:
        return self.url_private_download or self.url_private or ""

    @property
    def is_elsewhere(self) -> bool:
        """A canvas, one of Slack's lists or a link to another service: nothing to download."""
        return bool(self.is_external) or self.mode in ("external", "quip", "canvas", "list")

    @property
    def may_be_a_record(self) -> bool:
        return (self.name or "").lower().endswith((".json", ".ndjson", ".jsonl", ".xml"))

    def redacted(self) -> "Attachment":
        """A file's address repeats its name, so it is dropped too, and asked for when needed."""
        if self.may_be_a_record:
            # Systems name such a file after its patient, with nothing to mark that as a name.
            ending = PurePosixPath(self.name or "").suffix
            return Attachment(id=self.id, name=f"file{ending}", file_access="check_file_info")
        name = privacy.redact_file_name(self.name or "")
        if not name.kinds:
            return self
        return Attachment(id=self.id, name=name.text, file_access="check_file_info")


def question_in(event: Payload, context: BoltContext) -> Question | None:
    """What a person has just said. Not an app's post, an unfurl or Slack's housekeeping."""
    if not is_from_a_person(event) or event.get("subtype") not in _QUESTION_SUBTYPES:
        return None
    place = _place_of_event(event, context)
    return Question(
        id=place.id_of(event["ts"]),
        text=plain_text(event.get("text") or "", context.bot_user_id),
        place=place,
        ts=event["ts"],
        files=[Attachment(**file).redacted().model_dump() for file in event.get("files") or []],
    )


def is_from_a_person(event: Payload) -> bool:
    return event.get("user") not in (None, _SLACKBOT) and not event.get("bot_id")


def mentions_us(event: Payload, context: BoltContext) -> bool:
    return f"<@{context.bot_user_id}" in (event.get("text") or "")


def question_in_command(command: Payload, context: BoltContext) -> Question:
    place = Place(team=team_of(context), channel=command["channel_id"], user=command["user_id"])
    return Question(
        id=place.id_of(command["trigger_id"]),
        text=plain_text(command.get("text") or "", context.bot_user_id),
        place=place,
        response_url=command["response_url"],
    )


def question_in_click(body: Payload, context: BoltContext) -> Question:
    """A button's request. Its id is the same for every press of that button."""
    place, action = _place_of_click(body, context), body["actions"][0]
    return Question(
        id=f"{place.conversation}:{action['action_id']}:{action['value']}",
        text="",
        place=place,
        response_url=body.get("response_url"),
    )


def question_in_shortcut(shortcut: Payload, context: BoltContext) -> Question:
    """A message to check. Its place has no thread, so that the reply is private."""
    place = Place(
        team=team_of(context), channel=shortcut["channel"]["id"], user=shortcut["user"]["id"]
    )
    text = plain_text(shortcut["message"].get("text") or "", context.bot_user_id)
    return Question(
        id=place.id_of(shortcut["trigger_id"]),
        text=commands.as_sentences(text),
        place=place,
        response_url=shortcut["response_url"],
    )


def question_in_stop(event: Payload, context: BoltContext) -> Question:
    """A press of Stop. Its id is the same when Slack sends the event again."""
    place = _place_of_event(event, context)
    return Question(id=f"{place.conversation}:stop:{event['event_ts']}", text="", place=place)


def _place_of_event(event: Payload, context: BoltContext) -> Place:
    thread = event.get("thread_ts") or event["ts"]
    return Place(team=team_of(context), channel=event["channel"], user=event["user"], thread=thread)


def _place_of_click(body: Payload, context: BoltContext) -> Place:
    """Where Slack says the button was. A private reply comes with no message, so no thread."""
    message = body.get("message", {})
    return Place(
        team=team_of(context),
        channel=body["container"]["channel_id"],
        user=body["user"]["id"],
        # A shared answer is its thread's root, and has no `thread_ts` until someone replies.
        thread=message.get("thread_ts") or message.get("ts") or body["container"].get("thread_ts"),
    )


def plain_text(text: str, bot_user_id: str | None) -> str:
    """What the person typed, without Slack's markup or the mention of the bot."""
    text = re.sub(rf"<@{bot_user_id}(?:\|[^<>]*)?>[,:]? ?", "", text)
    text = _TOKEN.sub(lambda token: _words_for(token[1], token[2]), text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()


def _words_for(target: str, label: str | None) -> str:
    if target.startswith("@"):
        return f"@{label or 'someone'}"
    if target.startswith("#"):
        return f"#{label or 'channel'}"
    if target.startswith("!"):
        return label or f"@{target[1:].partition('^')[0]}"
    if not label:
        return target
    is_repeated = target.endswith(label) and not label.isdecimal()
    is_automatic = is_repeated or target.startswith(("mailto:", "tel:"))
    # The address behind a label may hold the only NCT ID or PMID in the question.
    return label if is_automatic else f"{label} ({target})"


def team_of(context: BoltContext) -> str:
    # The token's own workspace: in shared channels, payloads disagree about the team.
    installed = context.authorize_result or context
    return installed.team_id or installed.enterprise_id or ""
