"""A listener that fails leaves its request unacknowledged, so that Slack delivers it again."""

import logging
from contextlib import suppress

from slack_bolt import App, BoltContext, BoltRequest

from bot.slack import deadline
from bot.slack import payloads as threads
from bot.slack import posting as reply
from bot.slack.channels import is_redelivery
from clinagent import faults

log = logging.getLogger(__name__)


def register(app: App) -> None:
    app.error(on_error)


def on_error(error: Exception, request: BoltRequest, context: BoltContext) -> None:
    faults.record(log, "Taking a request from Slack", error)
    if not faults.is_disk_full(error) or is_redelivery(request):
        return
    # Said directly, since no job can be stored.
    event = request.body.get("event")
    with suppress(reply.Refused, reply.Unavailable, OSError):
        if event is None and context.response_url:
            deadline.whisper(context.response_url, faults.DISK_FULL)
        elif event and _is_for_the_bot(event):
            reply.call(
                deadline.client(context.client).chat_postMessage,
                channel=event["channel"],
                thread_ts=event.get("thread_ts") or event["ts"],
                text=faults.DISK_FULL,
            )


def _is_for_the_bot(event: threads.Payload) -> bool:
    return event["type"] == "app_mention" or event.get("channel_type") == "im"
