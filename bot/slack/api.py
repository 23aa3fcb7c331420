"""Clients for Slack whose time-out bounds the whole call, and not only its silences."""

import ssl
import time
from functools import partial
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.web import SlackResponse
from slack_sdk.webhook import WebhookClient, WebhookResponse

from clinagent import waiting

CALL_SECONDS = 30


class Client(WebClient):
    """Tries once, but for `waits` rate limits: after any other failure a post may be on show."""

    def __init__(
        self,
        token: str | None,
        url: str,
        trust: ssl.SSLContext | None,
        seconds: int,
        waits: int = 0,
    ) -> None:
        super().__init__(token, url, seconds, trust, retry_handlers=[])
        self._waits = waits

    def api_call(self, api_method: str, **arguments: Any) -> SlackResponse:
        call = partial(super().api_call, api_method, **arguments)
        for _ in range(self._waits):
            try:
                return waiting.call(call, self.timeout)
            except SlackApiError as error:
                if error.response.status_code != 429:
                    raise
                time.sleep(retry_after(error.response.headers))
        return waiting.call(call, self.timeout)


def like(slack: WebClient, seconds: int | None = None, waits: int = 0) -> Client:
    return Client(slack.token, slack.base_url, slack.ssl, seconds or CALL_SECONDS, waits)


def respond(url: str, body: dict[str, Any], seconds: int | None = None) -> WebhookResponse:
    webhook = WebhookClient(url, timeout=seconds or CALL_SECONDS, retry_handlers=[])
    return waiting.call(partial(webhook.send_dict, body), webhook.timeout)


def retry_after(headers: dict[str, Any]) -> int:
    asked = next((str(v) for name, v in headers.items() if name.lower() == "retry-after"), "")
    return int(asked) if asked.isdecimal() else 0
