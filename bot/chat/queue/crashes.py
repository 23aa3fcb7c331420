"""Giving up on work that keeps killing the process.

A crash does not say which of the running jobs caused it. So a job that has met two runs apart from
other such jobs, and its last try runs wholly alone. A crash while it waits does not count.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress

from langgraph.store.base import BaseStore

from bot.chat import wording
from bot.chat.delivery import Attempt
from bot.chat.question import Question
from clinagent.errors import ClinAgentError
from clinagent.state.collection import Collection
from clinagent.state.formats import Format, Record

TRIES_IN_COMPANY = 2
MOST_TRIES = 5

_COUNTS = Collection(("deaths",), Format("A count of crashes"), is_disposable=True)

log = logging.getLogger(__name__)


class Crashes:
    def __init__(self, store: BaseStore) -> None:
        self._store = store
        self._one_suspect, self._change = threading.Lock(), threading.Condition()
        self._running, self._is_reserved, self._is_stopping = 0, False, False
        self._counts_before: dict[str, Record] = {}

    @contextmanager
    def limited(self, question: Question, attempt: Attempt) -> Iterator[None]:
        if not attempt.is_repeat:
            with self._turn(alone=False):
                yield
            return
        count = _COUNTS.get(self._store, attempt.tag) or {"asker": question.place.user, "deaths": 1}
        if (crashes := count["deaths"]) >= MOST_TRIES:
            log.error("Question %s met %d crashes, and is given up.", question.id, crashes)
            raise ClinAgentError(wording.KEEPS_CRASHING)
        apart = self._one_suspect if crashes >= TRIES_IN_COMPANY else nullcontext()
        with apart, self._turn(alone=crashes == MOST_TRIES - 1):
            if not self._is_stopping:
                # Count the try first: a crash leaves no chance to.
                _COUNTS.put(self._store, attempt.tag, count | {"deaths": crashes + 1})
                self._counts_before[attempt.tag] = count
            try:
                yield
            finally:
                self._counts_before.pop(attempt.tag, None)
                # A stale count is harmless, and must not cost a finished answer.
                with suppress(Exception):
                    _COUNTS.delete(self._store, attempt.tag)

    def excuse_running_jobs(self) -> None:
        """The process has been told to stop, so its end is no job's fault."""
        self._is_stopping = True
        for tag, count in self._counts_before.copy().items():
            _COUNTS.put(self._store, tag, count)

    @contextmanager
    def _turn(self, *, alone: bool) -> Iterator[None]:
        """Any number of jobs run together, unless one must be alone."""
        with self._change:
            self._change.wait_for(lambda: not self._is_reserved)
            self._is_reserved = alone
            self._change.wait_for(lambda: not (alone and self._running))
            self._running += 1
        try:
            yield
        finally:
            with self._change:
                self._running -= 1
                if alone:
                    self._is_reserved = False
                self._change.notify_all()
