"""Calls to Slack from inside a listener, which has three seconds in all. Each is tried once."""

from http.client import HTTPException

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.webhook import WebhookClient

TIMEOUT_SECONDS = 1
VIEW_SECONDS = 2
FAILURES = (SlackApiError, HTTPException, OSError)


def client(slack: WebClient, seconds: int = TIMEOUT_SECONDS) -> WebClient:
    return WebClient(slack.token, slack.base_url, seconds, ssl=slack.ssl, retry_handlers=[])


def whisper(response_url: str, text: str, thread: str | None = None) -> None:
    """Tell only the person who pressed a button, and leave the button's message as it is."""
    message = {"text": text, "response_type": "ephemeral", "replace_original": False}
    webhook = WebhookClient(response_url, timeout=TIMEOUT_SECONDS, retry_handlers=[])
    webhook.send_dict(message | ({"thread_ts": thread} if thread else {}))
