"""Where the bot may work. One piece of middleware guards every way in."""

import logging
import time
from collections.abc import Callable

from slack_bolt import BoltContext, BoltRequest, BoltResponse

from bot.chat.delivery import Refused, Unavailable
from bot.slack.payloads import Payload, is_from_a_person
from bot.slack.workspace import Workspace

NOT_LISTED = (
    "I'm not switched on in this channel. Send me a direct message, or ask whoever runs "
    "ClinAgent to add the channel to CLINAGENT_SLACK_CHANNELS."
)
SHARED = (
    "This channel is shared with another organisation, so I stay out of it. "
    "Send me a direct message instead."
)
UNKNOWN = (
    "Slack didn't tell me whether this channel is shared with another organisation, so I did "
    "nothing. Please try again, or send me a direct message."
)

REMEMBER_SECONDS = 300

log = logging.getLogger(__name__)


class Channels:
    def __init__(self, slack: Workspace) -> None:
        self._listed = slack.bot.settings.slack_channels
        self._allows_shared = slack.bot.settings.slack_shared_channels
        self._slack = slack
        self._shared: dict[str, tuple[bool, float]] = {}

    def refusal(self, channel: str, is_shared: bool | None = None) -> str | None:
        """Why the bot may not work there, if it may not. Without `is_shared`, Slack is asked."""
        if self._listed and channel not in self._listed and not is_direct(channel):
            return NOT_LISTED
        if self._allows_shared:
            return None
        if is_shared is not None:
            self._shared[channel] = is_shared, time.monotonic()
        elif not is_direct(channel) and (is_shared := self._look_up(channel)) is None:
            return UNKNOWN
        return SHARED if is_shared else None

    def guard(
        self, request: BoltRequest, context: BoltContext, next_: Callable[[], None]
    ) -> BoltResponse | None:
        body, channel = request.body, context.channel_id
        # The Home tab and modals are in no channel.
        reason = channel and self.refusal(channel, body.get("is_ext_shared_channel"))
        if not reason:
            next_()
            return None
        if "command" in body:
            return BoltResponse(status=200, body={"response_type": "ephemeral", "text": reason})
        try:
            if context.response_url:
                self._slack.whisper(context.response_url, reason)
            elif _is_a_new_mention(event := body.get("event", {}), request):
                self._slack.for_listener().chat_postEphemeral(
                    channel=event["channel"],
                    user=event["user"],
                    thread_ts=event.get("thread_ts"),
                    text=reason,
                )
        except (Refused, Unavailable) as error:
            log.warning("A refusal in %s went unexplained (%s).", channel, type(error).__name__)
        return BoltResponse(status=200, body="")

    def _look_up(self, channel: str) -> bool | None:
        known, at = self._shared.get(channel, (None, 0.0))
        if known is not None and time.monotonic() - at < REMEMBER_SECONDS:
            return known
        try:
            about = self._slack.for_listener().conversations_info(channel=channel)["channel"]
        except Refused as code:
            # A private channel that the bot is not in: whatever it says there is private too.
            if str(code) == "channel_not_found":
                return False
            log.warning("Slack would not describe channel %s (%s).", channel, code)
            return known
        except Unavailable:
            return known
        is_shared = bool(about.get("is_ext_shared") or about.get("is_pending_ext_shared"))
        self._shared[channel] = is_shared, time.monotonic()
        return is_shared


def is_direct(channel: str) -> bool:
    return channel.startswith("D")


def is_redelivery(request: BoltRequest) -> bool:
    # In Socket Mode, a first delivery is retry number "0".
    return list(request.headers.get("x-slack-retry-num", ["0"])) != ["0"]


def _is_a_new_mention(event: Payload, request: BoltRequest) -> bool:
    is_repeat = is_redelivery(request) or "edited" in event
    return event.get("type") == "app_mention" and is_from_a_person(event) and not is_repeat
