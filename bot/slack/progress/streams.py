"""A streamed message: it opens with the steps, and ends as the reply or not at all."""

import logging
from contextlib import suppress
from typing import Any, TypedDict

from slack_sdk import WebClient

from bot.chat import wording
from bot.chat.question import Question
from bot.slack import blocks
from bot.slack import posting as reply
from bot.slack.blocks.steps import Chunk
from bot.slack.workspace import Abilities

# Steps and answer share one budget, which others have measured at about 10,600 bytes.
STREAM_BYTES = 9_000
UPDATE_BYTES = 4_000

log = logging.getLogger(__name__)


class Stream(TypedDict):
    """A stream as a job stores it."""

    ts: str
    closing: list[Chunk]
    """What ends each step. Empty when that isn't known, and the whole message must be replaced."""
    used: int
    """Bytes of the budget that the steps take."""


def start(slack: WebClient, question: Question, chunks: list[Chunk]) -> str:
    response = reply.call(
        slack.chat_startStream,
        channel=question.place.channel,
        thread_ts=question.place.thread,
        recipient_user_id=question.place.user,
        recipient_team_id=question.place.team,
        task_display_mode="plan",
        chunks=chunks,
        # Slack documents this only for the end of a stream, so task ids name the question too.
        metadata=reply.tag(question),
    )
    return str(response["ts"])


def append(slack: WebClient, question: Question, ts: str, chunks: list[Chunk]) -> None:
    reply.call(slack.chat_appendStream, channel=question.place.channel, ts=ts, chunks=chunks)


def retire(slack: WebClient, question: Question, ts: str) -> None:
    """Leave a line of text where an expired stream would show a spinner or an error."""
    _halt(slack, question, ts, session_status="processing")
    (note,) = blocks.note(wording.STILL_WORKING)
    _update(slack, question, ts, note.forms[0])


def fits(used: int, message: blocks.Message) -> bool:
    return used + len(message.plain.encode()) <= STREAM_BYTES


def finish(
    slack: WebClient,
    abilities: Abilities,
    question: Question,
    stream: Stream,
    message: blocks.Message,
    part: str,
) -> bool:
    """Turn the stream into the reply. If that fails, post the reply and `discard` the stream."""
    ts = stream["ts"]
    try:
        if stream["closing"] and fits(stream["used"], message):
            with suppress(reply.Refused):
                ending = {"chunks": stream["closing"], "blocks": message.after_steps}
                _stop(slack, question, ts, part, **ending)
                return True
        _halt(slack, question, ts)
        reply.step_down(abilities, message, lambda form: _update(slack, question, ts, form, part))
    except (reply.Refused, reply.Unavailable) as error:
        if isinstance(error, reply.Unavailable) and not error.is_rate_limit:
            # The reply may be on show already, so a post could be a second one.
            raise
        log.info("The stream of question %s gives way to a post (%s).", question.id, error)
        return False
    return True


def is_progress(message: dict[str, Any], question: Question) -> bool:
    """Whether a message in the thread is a stream of this question's that holds no reply."""
    if tag := reply.tag_of(message):
        return tag.get("question") == question.id and "part" not in tag
    tasks = (task for block in message.get("blocks") or [] for task in block.get("tasks", []))
    return any(task.get("task_id", "").startswith(f"{question.id}:") for task in tasks)


def discard(slack: WebClient, question: Question, ts: str) -> None:
    _halt(slack, question, ts)
    with suppress(reply.Refused):
        reply.call(slack.chat_delete, channel=question.place.channel, ts=ts)


def _stop(slack: WebClient, question: Question, ts: str, part: str = "", **ending: Any) -> None:
    channel, tag = question.place.channel, reply.tag(question, part)
    reply.call(slack.chat_stopStream, channel=channel, ts=ts, metadata=tag, **ending)


def _halt(slack: WebClient, question: Question, ts: str, **ending: Any) -> None:
    """Slack won't edit an open stream, and refuses to stop one that has already ended."""
    with suppress(reply.Refused):
        _stop(slack, question, ts, **ending)


def _update(
    slack: WebClient, question: Question, ts: str, form: dict[str, Any], part: str = ""
) -> None:
    if len(form["text"].encode()) > UPDATE_BYTES:
        raise reply.Refused("too long for an edit")
    reply.call(
        slack.chat_update,
        channel=question.place.channel,
        ts=ts,
        text=form["text"],
        # Left out, the steps would stay on show in place of the text.
        blocks=form.get("blocks", []),
        metadata=reply.tag(question, part),
        parse="none",
    )
