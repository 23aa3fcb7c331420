"""How the fake Slack and a bot reach each other: the Web API, a WebSocket and signed requests."""

import hashlib
import hmac
import json
import queue
import socket
import threading
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

ACK_SECONDS = 3
TRICKLE = object()
"""A body of blank lines, which goes on until the server closes."""


@dataclass
class Ack:
    body: dict
    seconds: float


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class ApiServer(ThreadingHTTPServer):
    """Calls `respond(path, token, arguments)` for a (status, headers, body).

    Under /files/, the request's own body takes the place of the arguments.
    """

    request_queue_size = 256

    def __init__(self, respond):
        super().__init__(("127.0.0.1", 0), _ApiHandler)
        self.respond, self.closed = respond, threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closed.set()
        self.shutdown()
        self.server_close()


class _ApiHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        url = urlsplit(self.path)
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        if len(body) < length:
            return  # The caller was killed while sending.
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        arguments = body
        if not url.path.startswith("/files/"):
            is_json = "json" in self.headers.get("Content-Type", "")
            sent = json.loads(body or "{}") if is_json else dict(parse_qsl(body.decode()))
            arguments = dict(parse_qsl(url.query)) | sent
        status, headers, reply = self.server.respond(url.path, token, arguments)
        if reply is TRICKLE:
            self._trickle(status)
            return
        data = json.dumps(reply) if isinstance(reply, dict) else reply
        data = data.encode() if isinstance(data, str) else data
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {"Content-Length": len(data), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

    def do_GET(self):
        self.do_POST()

    def _trickle(self, status):
        with suppress(ConnectionError):
            self.send_response(status)
            self.end_headers()
            while not self.server.closed.wait(0.05):
                self.wfile.write(b"\n")

    def log_message(self, *_):
        pass


class SocketMode:
    """Sends each payload down the newest connection."""

    def __init__(self):
        self._connections, self._acks = [], {}
        # Frequent pings wake the client's blocking read, which otherwise delays each shutdown.
        # With no timeout, the server would not await each pong, and one slow pong starts a flood.
        timing = {"ping_interval": 0.1, "ping_timeout": 3600, "close_timeout": 0.05}
        self._server = serve(self._talk, "127.0.0.1", 0, compression=None, **timing)
        self.url = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}/link"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def is_ready(self):
        return bool(self._connections)

    def deliver(self, kind, payload, retry):
        """The acknowledgement's body, or None if there is none in time."""
        envelope = {"envelope_id": str(uuid.uuid4()), "type": kind, "payload": payload}
        if kind == "events_api":
            envelope |= {"retry_attempt": retry, "retry_reason": "timeout" if retry else ""}
        acks = self._acks[envelope["envelope_id"]] = queue.SimpleQueue()
        try:
            self._connections[-1].send(json.dumps(envelope))
            return acks.get(timeout=ACK_SECONDS)
        except (queue.Empty, ConnectionClosed, IndexError):
            return None
        finally:
            del self._acks[envelope["envelope_id"]]

    def close(self):
        self._server.shutdown()

    def _talk(self, connection):
        self._connections.append(connection)
        with suppress(ConnectionClosed):
            connection.send(json.dumps({"type": "hello", "num_connections": 1}))
            for frame in connection:
                ack = json.loads(frame)
                if acks := self._acks.get(ack["envelope_id"]):
                    acks.put(ack.get("payload", {}))
        self._connections.remove(connection)


class SignedHttp:
    """Posts each payload to the bot's /slack/events."""

    def __init__(self, secret):
        self.secret, self.port = secret, free_port()

    def is_ready(self):
        return self._request("GET", "/healthz") is not None

    def deliver(self, kind, payload, retry):
        """The acknowledgement's body, or None if there is none in time."""
        body, content_type = json.dumps(payload), "application/json"
        if kind != "events_api":
            body = urlencode(payload if kind == "slash_commands" else {"payload": body})
            content_type = "application/x-www-form-urlencoded"
        now = int(time.time())
        digest = hmac.new(self.secret.encode(), f"v0:{now}:{body}".encode(), hashlib.sha256)
        headers = {
            "Content-Type": content_type,
            "X-Slack-Request-Timestamp": str(now),
            "X-Slack-Signature": f"v0={digest.hexdigest()}",
        }
        if retry:
            headers |= {"X-Slack-Retry-Num": str(retry), "X-Slack-Retry-Reason": "http_timeout"}
        text = self._request("POST", "/slack/events", body, headers)
        if text is None:
            return None
        return json.loads(text) if text.startswith("{") else {"text": text} if text else {}

    def close(self):
        pass

    def _request(self, method, path, body=None, headers=()):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=ACK_SECONDS)
        try:
            connection.request(method, path, body, dict(headers))
            response = connection.getresponse()
            return response.read().decode() if response.status == 200 else None
        except OSError:
            return None
        finally:
            connection.close()
