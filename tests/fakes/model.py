"""A scripted model on loopback that speaks the OpenAI, DeepSeek and Gemini wire formats.

    model.script(calls(("search_trials", {"condition": "asthma"})), "The answer.")

Outside pytest, or for many conversations at once, give it a function of the request:

    with FakeModel(respond=lambda request: request.question.upper(), delay=0.1) as model:
        os.environ.update(model.environment())
"""

import json
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.fakes.model_wire import Gemini, OpenAI, Refused, Reply

KEY = "fake-model-key-5f1c"
TRICKLE = object()


def calls(*pairs, ids=None, text=""):
    """Tool calls, each (name, arguments). Arguments given as a string are sent as they are."""
    return Reply(text, calls=pairs, ids=ids)


def empty(reason="stop"):
    """Neither text nor calls, because of: stop, malformed, safety, recitation, length, blocked."""
    return Reply(finish=reason)


def truncated(text, reason="length"):
    """Or DeepSeek's insufficient_system_resource or aborted, or Gemini's other."""
    return Reply(text, finish=reason)


@dataclass
class Failure:
    status: int
    message: str = ""
    details: list = field(default_factory=list)
    headers: dict = field(default_factory=dict)


def error(status, message="scripted failure", *, details=(), headers=None):
    return Failure(status, message, list(details), headers or {})


def hang():
    """No reply at all, until the client gives up."""
    return Failure(0)


def trickle():
    """A 200 and then blank lines until the client hangs up, as from DeepSeek under load."""
    return TRICKLE


class FakeModel:
    """Replies from the script, then from `respond`, and refuses what the real services refuse."""

    def __init__(self, respond=None, delay=0.0, port=0):
        self.respond = respond
        self.delay = delay
        self.requests = []
        self.refusals = []
        self.hung_up = threading.Event()
        self._script = deque()
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._openai, self._gemini = OpenAI(), Gemini()
        self._server = _Server(("127.0.0.1", port), _Handler)
        self._server.model = self
        self.gemini_url = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.gemini_url}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def script(self, *items):
        """Queue replies: text, `calls`, `empty`, `error`, `hang`, `trickle` or a function."""
        self._script.extend(items)

    def environment(self, spec="openai:scripted"):
        """The variables that point ClinAgent here."""
        keys = {"gemini": "GOOGLE_API_KEY", "deepseek": "DEEPSEEK_API_KEY"}
        backend = spec.partition(":")[0]
        return {
            "CLINAGENT_MODEL": spec,
            "CLINAGENT_READER": "none",
            "CLINAGENT_MODEL_URL": self.gemini_url if backend == "gemini" else self.url,
            **({keys[backend]: KEY} if backend in keys else {}),
        }

    def close(self):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _serve(self, path, headers, body):
        wire = self._gemini if path.startswith("/v1beta/") else self._openai
        try:
            request = wire.read(path, headers, body)
        except Refused as refusal:
            self.refusals.append(str(refusal))
            return 400, {}, wire.error(400, str(refusal), [])
        with self._lock:
            self.requests.append(request)
            item = self._script.popleft() if self._script else self.respond
        item = item(request) if callable(item) else item
        self._closing.wait(self.delay)
        if item is None:
            item = error(400, "The script has run out.")
        if item is TRICKLE:
            return 200, {}, item
        if not isinstance(item, Failure):
            return 200, {}, wire.write(Reply(item) if isinstance(item, str) else item, request)
        if not item.status:
            self._closing.wait()
        return item.status or 503, item.headers, wire.error(item.status, item.message, item.details)


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, headers, reply = self.server.model._serve(self.path, self.headers, body)
        try:
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", **headers}.items():
                self.send_header(name, value)
            if reply is TRICKLE:
                return self._trickle()
            data = json.dumps(reply).encode()
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)
        except ConnectionError:
            self.close_connection = True
            self.server.model.hung_up.set()

    def _trickle(self):
        self.end_headers()
        while not self.server.model._closing.wait(0.02):
            self.wfile.write(b"\n")

    def log_message(self, *_):
        pass


@pytest.fixture
def model(monkeypatch):
    """A `FakeModel` that ClinAgent is pointed at. A request that it refuses fails the test."""
    with FakeModel() as fake:
        for name, value in fake.environment().items():
            monkeypatch.setenv(name, value)
        yield fake
    assert not fake.refusals
