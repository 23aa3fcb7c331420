"""Calls to Slack from inside a listener, which has three seconds in all. Each is tried once."""

from http.client import HTTPException

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from bot.slack import api as clients

TIMEOUT_SECONDS = 1
VIEW_SECONDS = 2
FAILURES = (SlackApiError, HTTPException, OSError)


def client(slack: WebClient, seconds: int = TIMEOUT_SECONDS) -> WebClient:
    return clients.like(slack, seconds)


def whisper(response_url: str, text: str, thread: str | None = None) -> None:
    """Tell only the person who pressed a button, and leave the button's message as it is."""
    message = {"text": text, "response_type": "ephemeral", "replace_original": False}
    message |= {"thread_ts": thread} if thread else {}
    clients.respond(response_url, message, TIMEOUT_SECONDS)
