"""A streamed message, which opens with the steps and ends as the reply, and the thread's status."""

import logging
from contextlib import suppress
from functools import partial
from typing import Any, Literal, TypedDict

from bot.chat import platform
from bot.chat.delivery import Attempt, Refused, Unavailable
from bot.chat.question import Question
from bot.slack import posting, wording
from bot.slack.api import Lacking
from bot.slack.blocks import replies
from bot.slack.blocks.messages import Form, Message
from bot.slack.blocks.steps import Chunk, thread_title
from bot.slack.payloads import Payload
from bot.slack.progress.runs import Run
from bot.slack.workspace import Workspace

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


def set_status(slack: Workspace, question: Question, to: Literal["processing", "active"]) -> None:
    """While "processing", a thread shows a spinner and Stop."""
    if not slack.has("sessions"):
        return
    try:
        slack.api.agents_sessions_setStatus(
            channel_id=question.place.channel,
            thread_ts=question.place.thread,
            status=to,
            # Slack takes the title only from the call that creates the session, which may be any.
            title=thread_title(question.text) or None,
            initiator_user_id=question.place.user,
        )
    except Lacking:
        slack.note_lack_of("sessions")
    except Refused as error:
        log.info("Question %s has no status (%s).", question.id, error)


def start(slack: Workspace, question: Question, chunks: list[Chunk]) -> str:
    response = slack.api.chat_startStream(
        channel=question.place.channel,
        thread_ts=question.place.thread or "",
        recipient_user_id=question.place.user,
        recipient_team_id=question.place.team,
        task_display_mode="plan",
        chunks=chunks,
        # Slack documents this only for the end of a stream, so task ids name the question too.
        metadata=posting.metadata("", question),
    )
    return str(response["ts"])


def retire(slack: Workspace, question: Question, ts: str) -> None:
    """Leave a line of text where an expired stream would show a spinner or an error."""
    _halt(slack, question, ts, session_status="processing")
    (_, form), *_ = replies.note(wording.STILL_WORKING).forms()
    _update(slack, question, ts, "", form)


def fits(used: int, message: Message) -> bool:
    return used + len(message.plain.encode()) <= STREAM_BYTES


def finish(
    slack: Workspace, question: Question, stream: Stream, stored: platform.Message, attempt: Attempt
) -> bool:
    if posting.find(slack, question, attempt):
        return True
    ts, message = stream["ts"], Message(**stored)
    try:
        if stream["closing"] and fits(stream["used"], message):
            with suppress(Refused):
                ending = {"chunks": stream["closing"], "blocks": message.after_steps}
                _stop(slack, question, ts, attempt.tag, **ending)
                return True
        _halt(slack, question, ts)
        posting.step_down(slack, message, partial(_update, slack, question, ts, attempt.tag))
    except (Refused, Unavailable) as error:
        if isinstance(error, Unavailable) and not error.is_rate_limit:
            # The reply may be on show already, so a post could be a second one.
            raise
        log.info("The stream of question %s gives way to a post (%s).", question.id, error)
        return False
    return True


def settle(
    slack: Workspace, question: Question, shown: platform.Shown, is_kept: bool, attempt: Attempt
) -> None:
    known = {shown["stream"]["ts"]} if shown["stream"] else set()
    strays = set()
    if shown["may_have_strays"] or attempt.is_repeat:
        messages = posting.messages_since(slack, question, attempt.since)
        strays = {message["ts"] for message in messages if _is_progress(message, question)}
    for ts in strays - known if is_kept else strays | known:
        discard(slack, question, ts)
    set_status(slack, question, "active")
    Run(slack.store, question).end()


def discard(slack: Workspace, question: Question, ts: str) -> None:
    _halt(slack, question, ts)
    with suppress(Refused):
        slack.api.chat_delete(channel=question.place.channel, ts=ts)


def _is_progress(message: Payload, question: Question) -> bool:
    """Whether a message in the thread is a stream of this question's that holds no reply."""
    if metadata := posting.metadata_of(message):
        return metadata.get("question") == question.id and not posting.tag_of(message)
    tasks = (task for block in message.get("blocks") or [] for task in block.get("tasks", []))
    return any(task.get("task_id", "").startswith(f"{question.id}:") for task in tasks)


def _stop(slack: Workspace, question: Question, ts: str, tag: str = "", **ending: Any) -> None:
    metadata = posting.metadata(tag, question)
    slack.api.chat_stopStream(channel=question.place.channel, ts=ts, metadata=metadata, **ending)


def _halt(slack: Workspace, question: Question, ts: str, **ending: Any) -> None:
    """Slack won't edit an open stream, and refuses to stop one that has already ended."""
    with suppress(Refused):
        _stop(slack, question, ts, **ending)


def _update(slack: Workspace, question: Question, ts: str, tag: str, form: Form) -> str:
    if len(form["text"].encode()) > UPDATE_BYTES:
        raise Refused("too long for an edit")
    slack.api.chat_update(
        channel=question.place.channel,
        ts=ts,
        text=form["text"],
        # Left out, the steps would stay on show in place of the text.
        blocks=form.get("blocks", []),
        metadata=posting.metadata(tag, question),
        parse="none",
    )
    return ts
