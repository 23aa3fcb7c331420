"""A listener that fails leaves its request unacknowledged, so that Slack delivers it again."""

import logging
from contextlib import suppress

from slack_bolt import App, BoltContext, BoltRequest

from bot.chat.delivery import Refused, Unavailable
from bot.slack.channels import is_redelivery
from bot.slack.workspace import Workspace
from clinagent import faults

log = logging.getLogger(__name__)


def register(app: App, slack: Workspace) -> None:
    def on_error(error: Exception, request: BoltRequest, context: BoltContext) -> None:
        faults.record(log, "Taking a request from Slack", error)
        if not faults.is_disk_full(error) or is_redelivery(request):
            return
        # Said directly, since no job can be stored.
        event = request.body.get("event", {})
        if context.response_url:
            slack.whisper(context.response_url, faults.DISK_FULL)
        elif event.get("type") == "app_mention" or event.get("channel_type") == "im":
            with suppress(Refused, Unavailable):
                slack.for_listener().chat_postMessage(
                    channel=event["channel"],
                    thread_ts=event.get("thread_ts") or event["ts"],
                    text=faults.DISK_FULL,
                )

    app.error(on_error)
