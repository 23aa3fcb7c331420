"""Waiting for a platform that is busy or down, and knowing when a post may be there already."""

import itertools
import logging
import random
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

FIRST_WAIT = 0.5
LONGEST_WAIT = 30.0
PATIENCE_SECONDS = 3 * 24 * 60 * 60
# How a process exits when it can no longer deliver, and a restart may cure that.
RESTART_STATUS = 75

T = TypeVar("T")

log = logging.getLogger(__name__)


class Refused(Exception):
    """The platform would refuse the same call again. The message is its code for why."""


class Unavailable(Exception):
    """The platform is busy or down, and the same call may get through later."""

    def __init__(self, cause: str, retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.retry_after = retry_after

    @property
    def is_rate_limit(self) -> bool:
        """Only then is it certain that the call had no effect."""
        return self.retry_after is not None


class Abandoned(BaseException):
    """Leaves a job to be resumed. Not an `Exception`, which would be recorded as its outcome."""


@dataclass(frozen=True)
class Attempt:
    """One try at a post."""

    tag: str
    """The same on every try, and for no other post."""
    since: float
    """No try was made before this time."""
    is_repeat: bool = True
    """Whether an earlier try may have posted."""
    job: str = ""
    """A tag that all of one job's posts have in common."""


class Delivery:
    def __init__(self, require_lease: Callable[[], None]) -> None:
        """`require_lease` raises `Unavailable` while this worker may not post."""
        self._require_lease = require_lease
        self.closed = threading.Event()

    def persist(self, act: Callable[[], T], tries: int | None = None) -> T:
        """Repeat something that is safe to repeat, while the platform is busy or down."""
        wait, deadline = FIRST_WAIT, time.monotonic() + PATIENCE_SECONDS
        tried = itertools.count(1)
        while True:
            try:
                self._require_lease()
                return act()
            except Unavailable as error:
                if next(tried) == tries or time.monotonic() > deadline:
                    raise
                # Spread out, so that a backlog doesn't meet the end of an outage all at once.
                pause = max(error.retry_after or 0, wait) + random.uniform(0, wait / 2)
                log.info("The platform is unavailable (%s). Trying again in %.1f s.", error, pause)
            if self.closed.wait(pause):
                raise Abandoned
            wait = min(2 * wait, LONGEST_WAIT)

    def once(self, post: Callable[[Attempt], T], attempt: Attempt) -> T:
        """Persist with a post, and tell each try whether the last may have got through."""

        def act() -> T:
            nonlocal attempt
            try:
                return post(attempt)
            except Unavailable as error:
                attempt = replace(attempt, is_repeat=attempt.is_repeat or not error.is_rate_limit)
                raise

        return self.persist(act)
