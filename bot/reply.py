"""Getting a message to the person who asked, by the best way that Slack allows."""

import logging
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http.client import HTTPException
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry.builtin_handlers import RateLimitErrorRetryHandler
from slack_sdk.web import SlackResponse
from slack_sdk.webhook import WebhookClient

from bot import blocks
from bot.abilities import Abilities
from bot.question import Question
from clinagent.slack_tokens import refusal_code

log = logging.getLogger(__name__)

# Only these speak of the whole workspace. Any other refusal may be of one message or channel.
_LACKING = {"feature_disabled", "missing_scope", "not_agent_app", "unknown_method"}
_UNKNOWN_BLOCK = re.compile(r"json-pointer:/blocks/\d+/type\]")


class Refused(Exception):
    """Slack would refuse the same message again."""


class Lacking(Refused):
    """The workspace does not have the method or the kind of block."""


class Unavailable(Exception):
    """Slack is busy or down, and the same message may get through later."""


def may_pass(error: BaseException) -> bool:
    return not isinstance(error, Refused)


def patient(slack: WebClient) -> WebClient:
    """A client that waits out rate limits, which a listener has no time for."""
    handler = RateLimitErrorRetryHandler(max_retry_count=3)
    return WebClient(slack.token, base_url=slack.base_url, retry_handlers=[handler])


def hasty(slack: WebClient) -> WebClient:
    """A client that tries once, for calls that are better skipped than waited for."""
    return WebClient(slack.token, base_url=slack.base_url, retry_handlers=[])


def call(method: Callable[..., SlackResponse], **arguments: Any) -> SlackResponse:
    """Call Slack's API, with every failure as `Refused` or `Unavailable`."""
    try:
        return method(**arguments)
    except SlackApiError as error:
        if not (code := refusal_code(error)):
            raise Unavailable("busy or down") from None
        details = str(error.response.get("response_metadata"))
        is_lacking = code in _LACKING or _UNKNOWN_BLOCK.search(details)
        raise (Lacking if is_lacking else Refused)(code) from None
    except (OSError, HTTPException) as error:
        raise Unavailable(type(error).__name__) from None


def tag(question: Question) -> dict[str, Any]:
    """The metadata by which a reply can be found again."""
    return {"event_type": "clinagent_reply", "event_payload": {"question": question.id}}


def start_thread(slack: WebClient, question: Question) -> str | None:
    """Post the question as a thread's root. None if the bot can't post there."""
    try:
        return _post(slack, question, blocks.asked(question.place.user, question.text))
    except (Refused, Unavailable) as error:
        log.info("Question %s gets a private reply (%s).", question.id, error)
        return None


def post_root(
    slack: WebClient, abilities: Abilities, question: Question, message: blocks.Message
) -> str:
    """Post the message outside any thread, and return the thread that it starts."""
    posted = []
    step_down(abilities, message, lambda content: posted.append(_post(slack, question, content)))
    return posted[0]


def send(
    slack: WebClient, abilities: Abilities, question: Question, message: blocks.Message
) -> None:
    """Try each form of the message: in the thread, and then through the response URL."""
    if question.place.thread:
        with suppress(Refused):
            return step_down(abilities, message, partial(_post, slack, question))
    if question.response_url:
        *rich, (_, plain) = message.rungs(abilities.has)
        # The URL takes five tries in all, so each message gets two.
        for content in [*(form for _, form in rich[:1]), plain]:
            try:
                return _respond(question.response_url, question.place.thread, content)
            except Refused as error:
                log.warning("Slack refused a reply to question %s (%s).", question.id, error)
    raise Refused(f"Slack refused every form of the reply to question {question.id}.")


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


def _post(slack: WebClient, question: Question, content: dict[str, Any]) -> str:
    response = call(
        slack.chat_postMessage,
        channel=question.place.channel,
        thread_ts=question.place.thread,
        metadata=tag(question),
        parse="none",
        unfurl_links=False,
        unfurl_media=False,
        **content,
    )
    return str(response["ts"])


def _respond(url: str, thread: str | None, content: dict[str, Any]) -> None:
    response = WebhookClient(url, retry_handlers=[]).send_dict(
        {
            "response_type": "ephemeral",
            # At a button's URL, Slack would otherwise overwrite the answer that holds the button.
            "replace_original": False,
            "unfurl_links": False,
            "unfurl_media": False,
            **({"thread_ts": thread} if thread else {}),
            **content,
        }
    )
    status = response.status_code
    if status != 200:
        # Slack answers 500, not 400, to blocks that it won't take at this URL.
        is_final = status != 429 and (status < 500 or "blocks" in content)
        raise (Refused if is_final else Unavailable)(f"HTTP {status}")
