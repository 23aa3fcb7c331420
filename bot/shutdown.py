"""Stopping when told to, within the 30 seconds that platforms allow before they kill."""

import logging
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from dbos import DBOS

from bot.chat.bot import Bot

DRAIN_SECONDS = 24
STOPPED = "Stopped. Unanswered questions resume at the next start."

log = logging.getLogger(__name__)


@contextmanager
def on_signal() -> Iterator[threading.Event]:
    """An event that SIGTERM or Ctrl-C sets. From then on the process has `DRAIN_SECONDS` left."""
    told = threading.Event()

    def begin(number: int, _frame: object) -> None:
        if told.is_set() and number == signal.SIGINT:
            _leave()
        told.set()
        deadline = threading.Timer(DRAIN_SECONDS, _leave)
        deadline.daemon = True
        deadline.start()

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, begin)
    yield told
    log.info(STOPPED)


def drain(bot: Bot) -> None:
    """Start no more jobs, and wait for those under way."""
    bot.queue.slots.close()
    bot.queue.crashes.excuse_running_jobs()
    log.info("Finishing what is under way, for up to %d s. Ctrl-C stops at once.", DRAIN_SECONDS)
    # Longer than the process has, so that nothing is closed under a job that still runs.
    DBOS.destroy(workflow_completion_timeout_sec=2 * DRAIN_SECONDS)


def _leave() -> None:
    # An orderly exit would wait for the unfinished jobs, which are on disk and resume.
    log.info(STOPPED)
    os._exit(0)
