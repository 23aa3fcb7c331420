"""Delivering exactly once: waiting for Slack, and looking for a post before repeating it."""

import logging
import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from langgraph.store.base import BaseStore
from slack_sdk import WebClient

from bot.chat import wording
from bot.chat.question import Question
from bot.slack import blocks, destinations
from bot.slack import posting as reply
from bot.slack.workspace import Abilities

FIRST_WAIT = 0.5
LONGEST_WAIT = 30.0
PATIENCE_SECONDS = 3 * 24 * 60 * 60

T = TypeVar("T")

log = logging.getLogger(__name__)
_closed = threading.Event()


class Abandoned(BaseException):
    """The bot has shut down. Not an `Exception`, which a job would record as its outcome."""


@dataclass(frozen=True)
class Attempt:
    """One try at a step of a job."""

    job: str
    part: str
    """What the step's post is tagged with. The same on every try, and for no other step."""
    queued_at: float
    is_repeat: bool
    """Whether a process has died during the job, perhaps after posting."""


@contextmanager
def waiting_allowed() -> Iterator[None]:
    _closed.clear()
    try:
        yield
    finally:
        _closed.set()


def persist(act: Callable[[], T]) -> T:
    """Repeat something that is safe to repeat, for as long as Slack is busy or down."""
    wait, deadline = FIRST_WAIT, time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return act()
        except reply.Unavailable as error:
            if time.monotonic() > deadline:
                raise
            # Spread out, so that a backlog doesn't meet the end of an outage all at once.
            pause = max(error.retry_after or 0, wait) + random.uniform(0, wait / 2)
            log.info("Slack is unavailable (%s). Trying again in %.1f s.", error, pause)
        if _closed.wait(pause):
            raise Abandoned
        wait = min(2 * wait, LONGEST_WAIT)


def once(
    slack: WebClient,
    question: Question,
    attempt: Attempt,
    post: Callable[[], T],
    is_it: Callable[[dict[str, Any]], bool] | None = None,
) -> T | str:
    """What `post` returns, or the timestamp of what an earlier try turns out to have posted.

    That is known by its tag, or by `is_it` for a message that can carry none.
    """
    is_in_doubt = attempt.is_repeat

    def look_then_post() -> T | str:
        nonlocal is_in_doubt
        if is_in_doubt:
            for message in messages_since(slack, question, attempt.queued_at):
                if reply.tag_of(message).get("part") == attempt.part or (is_it and is_it(message)):
                    return str(message["ts"])
            is_in_doubt = False
        try:
            return post()
        except reply.Unavailable as error:
            is_in_doubt = not error.is_rate_limit
            raise

    return persist(look_then_post)


def send(
    slack: WebClient,
    store: BaseStore,
    question: Question,
    attempt: Attempt,
    message: blocks.Message,
) -> None:
    """Reply where the question was asked, or failing that in private."""
    abilities = Abilities(store, question.place.team)
    post = partial(reply.send, slack, abilities, question, message, attempt.part)
    try:
        if question.place.thread:
            once(slack, question, attempt, post)
        else:
            persist(post)
    except reply.Refused as error:
        log.warning("Question %s is answered in private (%s).", question.id, error)
        (word,) = blocks.note(wording.REPLY_REFUSED.format(error))
        try:
            # The word has the job's tag, so that it comes once however many parts follow it.
            _send_direct(slack, store, question, word, attempt.job, attempt.queued_at)
        except reply.Refused:
            persist(partial(_whisper, slack, question, wording.REPLY_LOST.format(error)))
            # Ends the job's posts, or each further part would bring another whisper.
            raise
        else:
            # Plain, since its buttons would look for the answer in the wrong conversation.
            plain = blocks.Message(message.preview, [], message.plain)
            _send_direct(slack, store, question, plain, attempt.part, attempt.queued_at)


def messages_since(slack: WebClient, question: Question, queued_at: float) -> list[dict[str, Any]]:
    """What has appeared in the question's thread, or else its channel. Empty if it is closed."""
    place = question.place
    oldest = question.ts or f"{queued_at - destinations.CLOCK_SKEW_SECONDS:.6f}"
    # Where the bot may not read, a second reply is a lesser harm than none.
    with suppress(reply.Refused):
        return list(reply.read(slack, place.channel, place.thread, oldest))
    return []


def _send_direct(
    slack: WebClient,
    store: BaseStore,
    question: Question,
    message: blocks.Message,
    tag: str,
    since: float,
) -> None:
    asker = destinations.Destination(question.place.team, question.place.user, is_person=True)
    persist(partial(destinations.send_once, slack, store, asker, [message], tag, since))


def _whisper(slack: WebClient, question: Question, text: str) -> None:
    place = question.place
    reply.call(slack.chat_postEphemeral, channel=place.channel, user=place.user, text=text)
