"""A loopback HTTP service that logs its requests and fails on demand."""

import json
import socket
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

TRICKLE_SECONDS = 10


@dataclass
class Request:
    method: str
    path: str
    params: dict[str, str]
    headers: dict[str, str]
    time: float = field(default_factory=time.monotonic)
    status: int | None = None
    bytes: int = 0
    hung_up: threading.Event = field(default_factory=threading.Event)
    """Set if the client left during a trickle."""


@dataclass
class Reply:
    body: str
    status: int = 200
    content_type: str = "text/plain"
    headers: dict[str, str] = field(default_factory=dict)


class Refusal(Exception):
    """A request that the real service answers with a 400."""


def json_reply(value, status=200, headers=None):
    return Reply(json.dumps(value), status, "application/json", headers or {})


def html_reply(status, title):
    return Reply(f"<!DOCTYPE html><html><body><h1>{title}</h1></body></html>", status, "text/html")


class FakeService:
    """Serves from construction until `close()`. A subclass gives `base_path` and `respond`."""

    base_path = ""

    def __init__(self, port=0):
        self.requests = []
        self.latency = 0.0
        self.canned = {
            "403": html_reply(403, "Forbidden"),
            "429": html_reply(429, "Too Many Requests"),
            "500": html_reply(500, "Internal Server Error"),
            "html200": html_reply(200, "Back soon"),
        }
        self._faults = deque()
        self._lock = threading.Lock()
        self._released = threading.Event()
        self._closed = False
        self._server = _Server(("127.0.0.1", port), _Handler)
        self._server.service = self
        self.url = f"http://127.0.0.1:{self._server.server_port}{self.base_path}"
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def fail(self, kind, count=None, *, after=0):
        """Let `after` requests pass, then fail `count`: by default one, or all for "down".

        The kinds are those of `canned`, and "hang" (no reply until `recover`), "truncated" (half
        the promised body), "trickle" (blank lines until `recover`, or for `TRICKLE_SECONDS`, and
        then the reply) and "down" (a closed connection). Faults queue in order.
        """
        kind = str(kind)
        if kind not in {*self.canned, "hang", "truncated", "trickle", "down"}:
            raise ValueError(f"{kind!r} is not a fault that this service has")
        if count is None:
            count = float("inf") if kind == "down" else 1
        with self._lock:
            self._faults.extend([name, n] for name, n in ((None, after), (kind, count)) if n)

    def recover(self):
        """Drop the queued faults and end every hang."""
        with self._lock:
            self._faults.clear()
            self._released.set()
            self._released = threading.Event()

    def close(self):
        if self._closed:
            return
        self._closed = True
        self.recover()
        # A connection wakes the loop at once; `serve_forever` would notice only at its next poll.
        with socket.create_connection(self._server.server_address):
            self._thread.join()
        self._server.server_close()

    def respond(self, request):
        raise NotImplementedError

    def _serve(self):
        while not self._closed:
            self._server.handle_request()

    def _next_fault(self):
        with self._lock:
            if not self._faults:
                return None, self._released
            fault = self._faults[0]
            fault[1] -= 1
            if not fault[1]:
                self._faults.popleft()
            return fault[0], self._released

    def _reply_to(self, request):
        """The reply, or None to hang up, its fault, and the event that ends the fault."""
        self.requests.append(request)
        fault, released = self._next_fault()
        if fault == "hang":
            released.wait()
        if fault in ("hang", "down") or self._closed:
            return None, fault, released
        time.sleep(self.latency)
        try:
            return self.canned.get(fault) or self.respond(request), fault, released
        except Refusal as refusal:
            return Reply(str(refusal), 400), None, released


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def server_bind(self):
        # The parent's version looks up the host's name, which can take seconds.
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()
        self.server_port = self.server_address[1]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        url = urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        params = dict(parse_qsl(f"{url.query}&{form}", keep_blank_values=True))
        request = Request(self.command, url.path, params, dict(self.headers))
        reply, fault, released = self.server.service._reply_to(request)
        truncated = fault == "truncated"
        if truncated or reply is None:
            self.close_connection = True
        if reply is None:
            return
        body = reply.body.encode()
        request.status, request.bytes = reply.status, len(body)
        self.send_response(reply.status)
        self.send_header("Content-Type", f"{reply.content_type}; charset=utf-8")
        if fault == "trickle":
            self._trickle(request, body, released)
            return
        self.send_header("Content-Length", str(len(body)))
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if truncated else body)

    do_POST = do_GET

    def _trickle(self, request, body, released):
        self.send_header("Connection", "close")
        self.end_headers()
        try:
            while not released.wait(0.02) and time.monotonic() < request.time + TRICKLE_SECONDS:
                self.wfile.write(b"\n")
        except ConnectionError:
            request.hung_up.set()
            raise
        self.wfile.write(body)

    def log_message(self, *_):
        pass
