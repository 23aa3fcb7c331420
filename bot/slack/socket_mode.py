"""Ends the process when its socket has stalled, so that its supervisor starts a sound one.

Slack's client reconnects by itself. This is for when that fails, or hangs without a word.
"""

import json
import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from slack_sdk.socket_mode.builtin import SocketModeClient

PING_SECONDS = 10.0
# Long enough for the client to notice four missed pongs and to reconnect several times.
PATIENCE_SECONDS = 120.0
EXIT_STATUS = 75

_PROBE = "clinagent_probe"

log = logging.getLogger(__name__)


class Watchdog:
    """A sound socket hears Slack's pongs, and gets a message through to a listener's thread."""

    def __init__(self, client: SocketModeClient) -> None:
        self._client = client
        self._last_pong: float | None = None
        self._heard_at = self._handled_at = time.monotonic()
        client.message_listeners.append(self._on_message)

    @property
    def silent_seconds(self) -> float:
        return time.monotonic() - min(self._heard_at, self._handled_at)

    @property
    def is_healthy(self) -> bool:
        """For a health check, which should fail well before the process is ended."""
        return self._client.is_connected() and self.silent_seconds < PATIENCE_SECONDS / 2

    def watch(self, stopped: threading.Event) -> None:
        while not stopped.wait(PING_SECONDS):
            session = self._client.current_session
            pong = session.last_ping_pong_time if session else None
            if pong not in (None, self._last_pong):
                self._last_pong, self._heard_at = pong, time.monotonic()
            self._client.enqueue_message(json.dumps({"type": _PROBE}))
            if self.silent_seconds > PATIENCE_SECONDS:
                log.critical(
                    "The connection to Slack has been silent for %d seconds. Exiting, to be "
                    "restarted; unanswered questions resume then.",
                    self.silent_seconds,
                )
                _end_the_process()
                return

    def _on_message(self, _client: object, _message: dict[str, Any], _raw: str | None) -> None:
        self._handled_at = time.monotonic()


@contextmanager
def watching(client: SocketModeClient) -> Iterator[Watchdog]:
    watchdog, stopped = Watchdog(client), threading.Event()
    threading.Thread(target=watchdog.watch, args=[stopped], name="watchdog", daemon=True).start()
    try:
        yield watchdog
    finally:
        stopped.set()


def _end_the_process() -> None:
    # An orderly exit would wait for the very threads that are stuck. The queue is on disk.
    os._exit(EXIT_STATUS)
