"""Where a watch's news goes: a channel, or one person's direct messages."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from langgraph.store.base import BaseStore
from slack_sdk import WebClient

from bot.slack import blocks
from bot.slack import posting as reply
from bot.slack.workspace import Abilities

EVENT = "clinagent_digest"
CLOCK_SKEW_SECONDS = 300


@dataclass(frozen=True)
class Destination:
    team: str
    id: str
    is_person: bool

    @classmethod
    def named(cls, name: str) -> Self:
        _, team, kind, id_ = name.split(":")
        return cls(team, id_, kind == "person")

    def __str__(self) -> str:
        return f"slack:{self.team}:{'person' if self.is_person else 'channel'}:{self.id}"


def is_member(slack: WebClient, channel: str) -> bool:
    """Whether the bot can read the channel, which sending there exactly once depends on."""
    try:
        reply.call(slack.conversations_history, channel=channel, limit=1)
    except reply.Refused:
        return False
    return True


def send_once(
    slack: WebClient,
    store: BaseStore,
    to: Destination,
    messages: Sequence[blocks.Message],
    tag: str,
    since: float,
) -> None:
    """Post whichever of the messages have not been posted under this tag."""
    channel = to.id
    if to.is_person:
        channel = reply.call(slack.conversations_open, users=to.id)["channel"]["id"]
    posted, abilities = _tags_in(slack, channel, since), Abilities(store, to.team)
    for number, message in enumerate(messages):
        if (part := f"{tag}:{number}") not in posted:
            reply.step_down(abilities, message, partial(_post, slack, channel, part))


def _tags_in(slack: WebClient, channel: str, since: float) -> set[str]:
    messages = reply.read(slack, channel, None, oldest=f"{since - CLOCK_SKEW_SECONDS:.6f}")
    tags = (message.get("metadata") or {} for message in messages)
    return {tag["event_payload"]["tag"] for tag in tags if tag.get("event_type") == EVENT}


def _post(slack: WebClient, channel: str, tag: str, content: dict[str, Any]) -> None:
    reply.call(
        slack.chat_postMessage,
        channel=channel,
        metadata={"event_type": EVENT, "event_payload": {"tag": tag}},
        parse="none",
        unfurl_links=False,
        unfurl_media=False,
        **content,
    )
