"""Events over a WebSocket, with a watchdog that ends the process if the socket stalls.

Slack's client reconnects by itself. When that fails or hangs, the supervisor starts a sound one.
"""

import json
import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_sdk import WebClient
from slack_sdk.socket_mode.builtin import SocketModeClient

from bot.chat.delivery import RESTART_STATUS
from bot.slack import api, setup
from clinagent.errors import ClinAgentError

LISTENER_THREADS = 16
CONNECT_SECONDS = 120
PING_SECONDS = 10.0
# Long enough for the client to notice four missed pongs and to reconnect several times.
PATIENCE_SECONDS = 120.0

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
                # An orderly exit would wait for the very threads that are stuck.
                os._exit(RESTART_STATUS)
                return

    def _on_message(self, _client: object, _message: dict[str, Any], _raw: str | None) -> None:
        self._handled_at = time.monotonic()


@contextmanager
def connected(app: App, app_token: str) -> Iterator[Watchdog]:
    client = SocketModeHandler(
        app,
        app_token,
        # The SDK's own kind, whose errors it expects when it reconnects.
        web_client=WebClient(base_url=app.client.base_url, ssl=app.client.ssl),
        concurrency=LISTENER_THREADS,
        ping_interval=PING_SECONDS,
        # The client recurses for each read, and hands over no event until a read ends with one.
        receive_buffer_size=65_536,
    ).client
    stopped = threading.Event()
    try:
        with setup.first_use_of("SLACK_APP_TOKEN"):
            api.call(client.connect, CONNECT_SECONDS)
        if not client.is_connected():
            raise ClinAgentError(
                "Slack took the tokens, but its WebSocket can't be opened. Allow outgoing "
                "WebSocket connections, or receive events over HTTP with SLACK_SIGNING_SECRET."
            )
        log.info("Connected to Slack in Socket Mode.")
        watchdog = Watchdog(client)
        threading.Thread(
            target=watchdog.watch, args=[stopped], name="watchdog", daemon=True
        ).start()
        yield watchdog
    finally:
        stopped.set()
        client.close()
