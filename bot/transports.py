"""The two ways in which Slack's events reach the Bolt app."""

import logging
import threading
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_bolt.adapter.wsgi import SlackRequestHandler
from waitress import wasyncore
from waitress.server import TcpWSGIServer

from bot.health import Health
from bot.slack import socket_mode as watchdog
from clinagent import slack_tokens
from clinagent.errors import ClinAgentError, SettingsError

LISTENER_THREADS = 16
MAX_REQUEST_BYTES = 2_000_000

log = logging.getLogger(__name__)


@contextmanager
def socket_mode(app: App, app_token: str) -> Iterator[watchdog.Watchdog]:
    handler = SocketModeHandler(
        app,
        app_token,
        concurrency=LISTENER_THREADS,
        ping_interval=watchdog.PING_SECONDS,
        # The client recurses for each read, and hands over no event until a read ends with one.
        receive_buffer_size=65_536,
    )
    try:
        with slack_tokens.first_use_of("SLACK_APP_TOKEN"):
            handler.client.connect()
        if not handler.client.is_connected():
            raise ClinAgentError(
                "Slack took the tokens, but its WebSocket can't be opened. Allow outgoing "
                "WebSocket connections, or receive events over HTTP with SLACK_SIGNING_SECRET."
            )
        log.info("Connected to Slack in Socket Mode.")
        with watchdog.watching(handler.client) as socket:
            yield socket
    finally:
        handler.client.close()


def http(app: App, host: str, port: int) -> AbstractContextManager[None]:
    return _serving(_routes(app), host, port, "/slack/events")


def health(socket: watchdog.Watchdog, host: str, port: int) -> AbstractContextManager[None]:
    return _serving(Health(socket), host, port, "/healthz")


@contextmanager
def _serving(site: WSGIApplication, host: str, port: int, path: str) -> Iterator[None]:
    connections: dict[int, Any] = {}
    try:
        # Any, because the stubs misdescribe the attributes used below.
        server: Any = TcpWSGIServer(
            site,
            map=connections,
            host=host,
            port=port,
            threads=LISTENER_THREADS,
            connection_limit=500,
            # The default, select(), stops serving once the process has over 1,024 files open.
            asyncore_use_poll=True,
            max_request_body_size=MAX_REQUEST_BYTES,
        )
    except (OSError, ValueError) as error:
        raise SettingsError(
            f"Can't listen on {host}:{port} ({error}). Change PORT or CLINAGENT_HOST."
        ) from None
    loop = threading.Thread(target=server.run, name="http", daemon=True)
    loop.start()
    log.info("Listening on http://%s:%s%s", host, server.effective_port, path)
    try:
        yield
    finally:
        server.task_dispatcher.shutdown()
        # Only the loop's own thread may close its sockets; it ends once they are gone.
        server.trigger.pull_trigger(lambda: wasyncore.close_all(connections))
        loop.join()


def _routes(app: App) -> WSGIApplication:
    slack, healthz = SlackRequestHandler(app, path="/slack/events"), Health()

    def route(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        return (healthz if environ["PATH_INFO"] == "/healthz" else slack)(environ, start_response)

    return route
