"""Getting a message to the person who asked, by the best way that Slack allows."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry.builtin_handlers import RateLimitErrorRetryHandler
from slack_sdk.webhook import WebhookClient

from bot import blocks
from bot.question import Question
from clinagent.slack_tokens import refusal_code

log = logging.getLogger(__name__)


class Refused(Exception):
    """Slack would refuse the same message again."""


class Unavailable(Exception):
    """Slack is busy or down, and the same message may get through later."""


def may_pass(error: BaseException) -> bool:
    return not isinstance(error, Refused)


def patient(slack: WebClient) -> WebClient:
    """A client that waits out rate limits, which a listener has no time for."""
    handler = RateLimitErrorRetryHandler(max_retry_count=3)
    return WebClient(slack.token, base_url=slack.base_url, retry_handlers=[handler])


def start_thread(slack: WebClient, question: Question) -> str | None:
    """Post the question as a thread's root. None if the bot can't post there."""
    try:
        return _post(slack, question, blocks.asked(question.place.user, question.text))
    except (Refused, Unavailable) as error:
        log.info("Question %s gets a private reply (%s).", question.id, error)
        return None


def send(slack: WebClient, question: Question, message: blocks.Message) -> None:
    """Try blocks and then plain text: in the thread, and then through the response URL."""
    ways: list[Callable[[dict[str, Any]], object]] = []
    if question.place.thread:
        ways.append(partial(_post, slack, question))
    if question.response_url:
        ways.append(partial(_respond, question.response_url, question.place.thread))
    for deliver in ways:
        for content in message.forms:
            try:
                deliver(content)
            except Refused as error:
                log.warning("Slack refused a reply to question %s (%s).", question.id, error)
            else:
                return
    raise Refused(f"Slack refused every form of the reply to question {question.id}.")


def _post(slack: WebClient, question: Question, content: dict[str, Any]) -> str:
    try:
        response = slack.chat_postMessage(
            channel=question.place.channel,
            thread_ts=question.place.thread,
            metadata={"event_type": "clinagent_reply", "event_payload": {"question": question.id}},
            parse="none",
            unfurl_links=False,
            unfurl_media=False,
            **content,
        )
    except SlackApiError as error:
        code = refusal_code(error)
        raise (Refused(code) if code else Unavailable("busy or down")) from None
    except OSError as error:
        raise Unavailable(str(error)) from None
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
