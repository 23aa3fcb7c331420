"""Calls to Slack. Each is tried once, and has a deadline on the whole call."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from http.client import HTTPException
from typing import Any, TypeVar

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.web import SlackResponse
from slack_sdk.webhook import WebhookClient

from bot.chat.delivery import Refused, Unavailable
from clinagent import waiting

CALL_SECONDS = 30
PAGE_SIZE = 200

_RATE_LIMITS = {"rate_limited", "ratelimited"}
_PASSING = _RATE_LIMITS | {
    "fatal_error",
    "internal_error",
    "request_timeout",
    "service_unavailable",
    "team_added_to_org",
}
# Only these speak of the whole workspace. Any other refusal may be of one message or channel.
_LACKING = {"feature_disabled", "missing_scope", "not_agent_app", "unknown_method"}
_UNKNOWN_BLOCK = re.compile(r"json-pointer:/blocks/\d+/type\]")

T = TypeVar("T")


class Lacking(Refused):
    """The workspace does not have the method or the kind of block."""


class Api(WebClient):
    """Slack's Web API, with every failure as `Refused` or `Unavailable`."""

    def api_call(self, api_method: str, **arguments: Any) -> SlackResponse:
        return call(partial(super().api_call, api_method, **arguments), self.timeout)

    def within(self, seconds: int) -> "Api":
        return Api(self.token, self.base_url, seconds, self.ssl, retry_handlers=[])


def call(request: Callable[[], T], seconds: float) -> T:
    try:
        return waiting.call(request, seconds)
    except SlackApiError as error:
        response = error.response
        # For a page that is not JSON, the SDK puts a sentence where the code would be.
        code = str(response.get("error") or "")
        if code in _PASSING or not code.isidentifier():
            is_limit = code in _RATE_LIMITS or response.status_code == 429
            raise _busy(is_limit, response.headers) from None
        is_unknown = _UNKNOWN_BLOCK.search(str(response.get("response_metadata")))
        raise (Lacking if code in _LACKING or is_unknown else Refused)(code) from None
    except (OSError, HTTPException) as error:
        raise Unavailable(str(getattr(error, "reason", type(error).__name__))) from None


def pages(read: Callable[..., SlackResponse], **arguments: Any) -> Iterator[list[dict[str, Any]]]:
    """The messages of each page. The SDK's own paging would go round the deadline in `Api`."""
    cursor = None
    while True:
        page = read(**arguments, limit=PAGE_SIZE, cursor=cursor)
        yield page["messages"]
        if not (cursor := (page["response_metadata"] or {}).get("next_cursor")):
            return


def respond(url: str, thread: str | None, content: dict[str, Any], seconds: int = 0) -> None:
    """Tell only the person whose command or click gave this response URL."""
    body = {
        "response_type": "ephemeral",
        # At a button's URL, Slack would otherwise overwrite the answer that holds the button.
        "replace_original": False,
        "unfurl_links": False,
        "unfurl_media": False,
        **({"thread_ts": thread} if thread else {}),
        **content,
    }
    webhook = WebhookClient(url, timeout=seconds or CALL_SECONDS, retry_handlers=[])
    response = call(partial(webhook.send_dict, body), webhook.timeout)
    status = response.status_code
    # Slack answers 500, not 400, to blocks that it won't take at this URL.
    if status == 429 or (status >= 500 and "blocks" not in content):
        raise _busy(status == 429, response.headers)
    if status != 200:
        raise Refused(f"HTTP {status}")


def _busy(is_rate_limit: bool, headers: dict[str, Any]) -> Unavailable:
    if not is_rate_limit:
        return Unavailable("busy or down")
    asked = next((str(v) for name, v in headers.items() if name.lower() == "retry-after"), "")
    return Unavailable("rate limit", retry_after=int(asked) if asked.isdecimal() else 0)
