"""A thread's agent session: its title, and the status that shows a spinner and Stop."""

import logging
from typing import Literal

from slack_sdk import WebClient

from bot.chat.question import Question
from bot.slack import posting as reply
from bot.slack.blocks import steps
from bot.slack.workspace import Abilities

log = logging.getLogger(__name__)


def set_status(
    slack: WebClient,
    abilities: Abilities,
    question: Question,
    status: Literal["processing", "active"],
) -> None:
    """Slack takes the title only from the call that creates the session, which may be any."""
    if not abilities.has("sessions"):
        return
    try:
        reply.call(
            slack.agents_sessions_setStatus,
            channel_id=question.place.channel,
            thread_ts=question.place.thread,
            status=status,
            title=steps.thread_title(question.text) or None,
            initiator_user_id=question.place.user,
        )
    except reply.Lacking:
        abilities.lacks("sessions")
    except reply.Refused as error:
        log.info("Question %s has no status (%s).", question.id, error)
