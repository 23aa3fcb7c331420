"""Progress on one question, sent from a thread of its own so that the work never waits for it."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Self

from bot.chat.delivery import Abandoned, Refused, Unavailable
from bot.chat.platform import Shown
from bot.chat.question import Question
from bot.slack.api import Lacking
from bot.slack.blocks.steps import Plan
from bot.slack.progress import streams
from bot.slack.progress.runs import Run
from bot.slack.workspace import Workspace
from clinagent import faults
from clinagent.answer import Progress

# Slack allows about 20 streams and 100 additions a minute, so a quick answer gets neither.
PAUSE_SECONDS = 0.75
# Slack ends a stream after about five minutes.
STREAM_SECONDS = 240
# The most that a finished answer waits for a call that is under way.
GRACE_SECONDS = 1.0

log = logging.getLogger(__name__)


class Reporter:
    """Wraps the work on a question."""

    def __init__(self, slack: Workspace, question: Question) -> None:
        self.shown = Shown(stream=None, may_have_strays=False)
        self._slack, self._question, self._run = slack, question, Run(slack.store, question)
        self._plan = Plan(question.id)
        self._ts: str | None = None
        self._is_open = False
        self._finished = threading.Event()
        # Taken once: by the reporting thread as it ends, or by the answer if it gives up waiting.
        self._first_to_end = threading.Lock()
        self._thread = threading.Thread(target=self._report, daemon=True)

    def on_step(self, news: Progress) -> None:
        self._plan.note(news)

    def is_stopped(self) -> bool:
        return self._run.is_stopped()

    def __enter__(self) -> Self:
        if self._question.place.thread:
            with self._best_effort():
                self._ts = self._run.begin()
                self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._finished.set()
        if self._thread.is_alive():
            self._thread.join(GRACE_SECONDS)
        is_too_slow = self._thread.is_alive() and self._first_to_end.acquire(blocking=False)
        if is_too_slow:
            self.shown["may_have_strays"] = True
        elif self._ts:
            closing = self._plan.closing() if self._is_open else []
            self.shown["stream"] = streams.Stream(
                ts=self._ts, closing=closing, used=self._plan.size
            )

    def _report(self) -> None:
        with self._best_effort():
            if not self._finished.wait(PAUSE_SECONDS / 3):
                streams.set_status(self._slack, self._question, "processing")
                if self._ts:
                    streams.retire(self._slack, self._question, self._ts)
                elif self._slack.has("streams") and self._slack.has("newer blocks"):
                    self._stream()
        if not self._first_to_end.acquire(blocking=False):
            self._clear_up()

    def _stream(self) -> None:
        while not self._finished.wait(PAUSE_SECONDS):
            if self.is_stopped():
                return
            if self._plan.has_news():
                break
        else:
            return
        try:
            with self._plan.sending() as chunks:
                self._ts = streams.start(self._slack, self._question, chunks)
        except Unavailable as error:
            self.shown["may_have_strays"] = not error.is_rate_limit
            raise
        except Lacking:
            self._slack.note_lack_of("streams")
            return
        self._is_open = True
        self._run.save(self._ts)
        self._follow(self._ts)

    def _follow(self, ts: str) -> None:
        expiry, is_wanted = time.monotonic() + STREAM_SECONDS, True
        channel = self._question.place.channel
        with suppress(Refused):
            while time.monotonic() < expiry:
                if self._finished.wait(PAUSE_SECONDS) or self.is_stopped():
                    return
                if is_wanted and self._plan.has_news():
                    try:
                        with self._plan.sending() as chunks:
                            self._slack.api.chat_appendStream(channel=channel, ts=ts, chunks=chunks)
                    except Unavailable:
                        is_wanted = False
        self._is_open = False
        if not self.is_stopped():
            streams.retire(self._slack, self._question, ts)

    def _clear_up(self) -> None:
        """The reply went ahead without this thread, whose last call may have landed after it."""
        slack, question = self._slack, self._question
        with suppress(Abandoned), self._best_effort():
            if self._ts:
                slack.bot.delivery.persist(partial(streams.discard, slack, question, self._ts))
            slack.bot.delivery.persist(partial(streams.set_status, slack, question, "active"))

    @contextmanager
    def _best_effort(self) -> Iterator[None]:
        try:
            yield
        except (Refused, Unavailable) as error:
            log.info("Question %s goes without progress (%s).", self._question.id, error)
        except Exception as error:
            faults.record(log, f"Progress on question {self._question.id}", error)
