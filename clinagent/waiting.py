"""Internal: whose work this thread is doing, and ways to wait that their Stop ends."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, replace
from typing import TypeVar

from clinagent.errors import ClinAgentError

T = TypeVar("T")
Announce = Callable[[str], AbstractContextManager[object]]

# Seconds between looks at `cancelled`, each of which may read a database.
POLL = 0.2


class Stopped(ClinAgentError):
    """The asker cancelled the question."""


@dataclass(frozen=True)
class Waiter:
    asker: str | None = None
    cancelled: Callable[[], bool] | None = None
    is_background: bool = False
    """Work that gives way to questions, such as a watch's check."""
    deadline: float = math.inf
    """When the question's time is up, by the monotonic clock."""
    announce: Announce = nullcontext
    """Shows the asker, while its block runs, why nothing is happening."""


_waiter: ContextVar[Waiter] = ContextVar("waiter")


def current() -> Waiter:
    return _waiter.get(Waiter())


@contextmanager
def on_behalf_of(waiter: Waiter) -> Iterator[None]:
    token = _waiter.set(waiter)
    try:
        yield
    finally:
        _waiter.reset(token)


@contextmanager
def in_background() -> Iterator[None]:
    with on_behalf_of(replace(current(), is_background=True)):
        yield


def within(seconds: float, announce: Announce = nullcontext) -> AbstractContextManager[None]:
    return on_behalf_of(replace(current(), deadline=time.monotonic() + seconds, announce=announce))


def stop_if_cancelled() -> None:
    if (cancelled := current().cancelled) and cancelled():
        raise Stopped("Stopped.")


def wait_for(event: threading.Event, seconds: float) -> bool:
    """Whether the event was set within that time. Raises `Stopped`."""
    deadline = time.monotonic() + seconds
    while not event.wait(min(POLL, deadline - time.monotonic())):
        stop_if_cancelled()
        if time.monotonic() >= deadline:
            return False
    return True


def sleep(seconds: float) -> None:
    """Raises `Stopped`."""
    wait_for(threading.Event(), seconds)


def call(work: Callable[[], T], seconds: float) -> T:
    """What `work` returns or raises, or else `TimeoutError` after that time, or `Stopped`.

    An HTTP library's time-out bounds silence only, so a server that trickles never meets it.
    The work runs in a thread, which cannot be killed: once nobody waits for it,
    `stop_if_cancelled` raises there, so it should call that between the pieces of a reply.
    """
    outcome: Future[T] = Future()
    finished, abandoned = threading.Event(), threading.Event()
    waiter = replace(current(), cancelled=abandoned.is_set)

    def run() -> None:
        try:
            with on_behalf_of(waiter):
                outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)
        finished.set()

    threading.Thread(target=copy_context().run, args=[run], name="call", daemon=True).start()
    try:
        if not wait_for(finished, seconds):
            raise TimeoutError
    finally:
        abandoned.set()
    return outcome.result()
