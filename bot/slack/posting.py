"""Getting a message to the person who asked, by the best way that Slack allows."""

import logging
import re
from collections.abc import Callable, Iterator
from functools import partial
from http.client import HTTPException
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.web import SlackResponse

from bot.chat.question import Question
from bot.slack import api as clients
from bot.slack import blocks
from bot.slack.workspace import Abilities
from clinagent.slack_tokens import refusal_code

log = logging.getLogger(__name__)

# Only these speak of the whole workspace. Any other refusal may be of one message or channel.
_LACKING = {"feature_disabled", "missing_scope", "not_agent_app", "unknown_method"}
_EVENT = "clinagent_reply"
_UNKNOWN_BLOCK = re.compile(r"json-pointer:/blocks/\d+/type\]")


class Refused(Exception):
    """Slack would refuse the same message again."""


class Lacking(Refused):
    """The workspace does not have the method or the kind of block."""


class Unavailable(Exception):
    """Slack is busy or down, and the same message may get through later."""

    def __init__(self, cause: str, retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.retry_after = retry_after

    @property
    def is_rate_limit(self) -> bool:
        """Only then is it certain that the call had no effect."""
        return self.retry_after is not None


def patient(slack: WebClient) -> WebClient:
    """A client that waits out rate limits, which a listener has no time for."""
    return clients.like(slack, waits=3)


def hasty(slack: WebClient) -> WebClient:
    """A client that tries once, for calls that are better skipped than waited for."""
    return clients.like(slack)


def call(method: Callable[..., SlackResponse], **arguments: Any) -> SlackResponse:
    """Call Slack's API, with every failure as `Refused` or `Unavailable`."""
    try:
        return method(**arguments)
    except SlackApiError as error:
        if not (code := refusal_code(error)):
            is_limit = error.response.get("error") in ("ratelimited", "rate_limited")
            status = 429 if is_limit else error.response.status_code
            raise _busy(status, error.response.headers) from None
        details = str(error.response.get("response_metadata"))
        is_lacking = code in _LACKING or _UNKNOWN_BLOCK.search(details)
        raise (Lacking if is_lacking else Refused)(code) from None
    except (OSError, HTTPException) as error:
        raise Unavailable(type(error).__name__) from None


def tag(question: Question, part: str = "") -> dict[str, Any]:
    """The metadata by which a reply can be found again. Progress has no `part`."""
    payload = {"question": question.id, **({"part": part} if part else {})}
    return {"event_type": _EVENT, "event_payload": payload}


def tag_of(message: dict[str, Any]) -> dict[str, str]:
    metadata = message.get("metadata") or {}
    return metadata["event_payload"] if metadata.get("event_type") == _EVENT else {}


def read(
    slack: WebClient, channel: str, thread: str | None, oldest: str
) -> Iterator[dict[str, Any]]:
    """The messages of a thread, or of a channel outside its threads, with their tags."""
    method = (
        partial(slack.conversations_replies, ts=thread) if thread else slack.conversations_history
    )
    cursor = None
    while True:
        page = call(
            method,
            channel=channel,
            oldest=oldest,
            include_all_metadata=True,
            limit=200,
            cursor=cursor,
        )
        yield from page["messages"]
        if not (cursor := (page["response_metadata"] or {}).get("next_cursor")):
            return


def start_thread(slack: WebClient, question: Question, part: str) -> str | None:
    """Post the question as a thread's root. None if the bot can't post there."""
    try:
        return _post(slack, question, part, blocks.asked(question.place.user, question.text))
    except Refused as error:
        log.info("Question %s gets a private reply (%s).", question.id, error)
        return None


def post(
    slack: WebClient, abilities: Abilities, question: Question, message: blocks.Message, part: str
) -> str:
    """Post the best form of the message that Slack takes, and return its timestamp."""
    posted = []
    step_down(abilities, message, lambda form: posted.append(_post(slack, question, part, form)))
    return posted[0]


def send(
    slack: WebClient, abilities: Abilities, question: Question, message: blocks.Message, part: str
) -> None:
    """Try each form of the message: in the thread, and then through the response URL."""
    code = "nowhere to reply"
    if question.place.thread:
        try:
            post(slack, abilities, question, message, part)
            return None
        except Refused as error:
            code = str(error)
    if question.response_url:
        return _respond_stepping_down(abilities, question.response_url, question, message)
    raise Refused(code)


def _respond_stepping_down(
    abilities: Abilities, url: str, question: Question, message: blocks.Message
) -> None:
    """The URL takes five tries in all and never says why it refuses, so a refusal is remembered."""
    refused, code = [], ""
    for needs, content in message.rungs(abilities.has):
        if needs == "newer blocks" and not abilities.has("newer blocks in private"):
            continue
        try:
            _respond(url, question.place.thread, content)
        except Refused as error:
            log.warning("Slack refused a reply to question %s (%s).", question.id, error)
            refused.append(needs)
            code = str(error)
        else:
            if "newer blocks" in refused:
                abilities.lacks("newer blocks in private")
            return
    raise Refused(code)


def step_down(
    abilities: Abilities, message: blocks.Message, deliver: Callable[[dict[str, Any]], object]
) -> None:
    """Deliver the best form that Slack takes. A lack is believed once a lesser form works."""
    lacking, code = [], ""
    for needs, content in message.rungs(abilities.has):
        try:
            deliver(content)
        except Refused as error:
            log.warning("Slack refused a reply in %s (%s).", needs or "plain text", error)
            code = str(error)
            if needs and isinstance(error, Lacking):
                lacking.append(needs)
        else:
            for feature in lacking:
                abilities.lacks(feature)
            return
    raise Refused(code)


def _post(slack: WebClient, question: Question, part: str, content: dict[str, Any]) -> str:
    response = call(
        slack.chat_postMessage,
        channel=question.place.channel,
        thread_ts=question.place.thread,
        metadata=tag(question, part),
        parse="none",
        unfurl_links=False,
        unfurl_media=False,
        **content,
    )
    return str(response["ts"])


def _respond(url: str, thread: str | None, content: dict[str, Any]) -> None:
    body = {
        "response_type": "ephemeral",
        # At a button's URL, Slack would otherwise overwrite the answer that holds the button.
        "replace_original": False,
        "unfurl_links": False,
        "unfurl_media": False,
        **({"thread_ts": thread} if thread else {}),
        **content,
    }
    try:
        response = clients.respond(url, body)
    except (OSError, HTTPException) as error:
        raise Unavailable(type(error).__name__) from None
    status = response.status_code
    # Slack answers 500, not 400, to blocks that it won't take at this URL.
    if status == 429 or (status >= 500 and "blocks" not in content):
        raise _busy(status, response.headers)
    if status != 200:
        raise Refused(f"HTTP {status}")


def _busy(status: int, headers: dict[str, Any]) -> Unavailable:
    if status != 429:
        return Unavailable("busy or down")
    return Unavailable("rate limit", clients.retry_after(headers))
