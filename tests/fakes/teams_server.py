"""Microsoft's side of Teams on loopback: the token service, the signing keys, the connector and
OneDrive. It refuses what their documents say that they refuse.
"""

import itertools
import json
import re
import threading
import time
import uuid
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote

from tests.fakes import teams_cards as rules
from tests.fakes.teams_cards import TeamsError, require

APP_ID = "11111111-2222-3333-4444-555555555555"
TENANT = "a1b2c3d4-e5f6-7890-abcd-ef1234567890"
SECRET = "fake~teams~secret"
FRAMEWORK = "https://api.botframework.com"
IN_A_CHAT, IN_THE_TENANT = {1: 7, 2: 8, 30: 60, 3600: 1800}, {1: 50}
_CODES = {403: "BotNotInConversationRoster", 413: "MessageSizeTooBig", 429: "Throttled"}


@cache
def private_key(name):
    from cryptography.hazmat.primitives.asymmetric import rsa

    return rsa.generate_private_key(65537, 2048)


@dataclass
class Post:
    """One of the bot's messages, as it now stands."""

    id: str
    conversation: str
    activity: dict
    updates: int = 0
    at: float = field(default_factory=time.monotonic)
    """When it last changed."""

    @property
    def attachment(self):
        return self.activity.get("attachments", [{}])[0]

    @property
    def card(self):
        return (
            self.attachment["content"] if self.attachment.get("contentType") == rules.CARD else {}
        )

    @property
    def is_placeholder(self):
        return not self.updates and not self.attachment

    @property
    def text(self):
        return self.activity.get("text") or rules.text_of(self.card)

    @property
    def unfolded(self):
        return rules.text_of(self.card, unfolded=True)

    @property
    def links(self):
        return [n["url"] for n in rules.nodes(self.card) if n.get("type") == "Action.OpenUrl"]

    @property
    def buttons(self):
        return {a["title"]: a for n in rules.nodes(self.card) for a in n.get("actions", [])}


class Microsoft(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, rate_limits=False):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.service_url = f"{self.url}/amer/{TENANT}/"
        self.posts, self.calls, self.refusals = [], [], []
        """`calls` holds (method, path, Authorization), and `refusals` each broken rule."""
        self.keys = {"ours": ["msteams", "webchat"], "unendorsed": ["webchat"]}
        self.secret, self.tokens, self.member_of, self.drive = SECRET, set(), set(), {}
        self.weather = lambda kind, conversation: None
        """Chooses a fault, as for `fail`, for any call that has none queued."""
        self.has_rate_limits, self._times = rate_limits, defaultdict(list)
        self._faults, self._serial = defaultdict(deque), itertools.count(1)
        self._lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def fail(self, kind, fault, count=1):
        """Fail the next calls of a kind: "post", "update", "delete", "token", "keys" or "drive".

        A fault is a status, "down" (hang up), "lost" (do it, and then hang up) or None (pass).
        """
        self._faults[kind].extend([fault] * count)

    def respond(self, method, path, authorization, body):
        """A status, a body and headers, or None to hang up."""
        talk = re.fullmatch(rf"/amer/{TENANT}/v3/conversations/([^/]+)/activities/?([^/]*)", path)
        conversation, id_ = map(unquote, talk.groups()) if talk else ("", "")
        verbs = {"POST": "post", "PUT": "update", "DELETE": "delete"}
        kind = verbs[method] if talk else "token" if path.endswith("/token") else path.split("/")[1]
        with self._lock:
            self.calls.append((method, path, authorization))
            queued = self._faults[kind]
            fault = queued.popleft() if queued else self.weather(kind, conversation)
            if fault == "down":
                return None
            if isinstance(fault, int):
                return _error(fault, _CODES.get(fault, "ServiceError"))
            try:
                if talk:
                    reply = self._converse(kind, conversation, id_, authorization, body)
                else:
                    require(not authorization, "our token went astray")
                    reply = getattr(self, f"_{kind}")(method, path, body)
            except TeamsError as error:
                self.refusals.append(str(error))
                reply = _error(error.status, error.code)
            return None if fault == "lost" else reply

    def _token(self, method, path, body):
        form = dict(parse_qsl(body.decode()))
        require(form["grant_type"] == "client_credentials", "another grant")
        require(form["scope"] == f"{FRAMEWORK}/.default", "another scope")
        wrong = {
            90002: path != f"/{TENANT}/oauth2/v2.0/token",
            700016: form["client_id"] != APP_ID,
            7000215: form["client_secret"] != self.secret,
        }
        if codes := [code for code, is_wrong in wrong.items() if is_wrong]:
            return 401, {"error": "invalid_client", "error_codes": codes[:1]}, {}
        self.tokens.add(token := f"fake-token-{uuid.uuid4().hex}")
        return 200, {"token_type": "Bearer", "expires_in": 3599, "access_token": token}, {}

    def _keys(self, method, path, body):
        from jwt.algorithms import RSAAlgorithm

        keys = [
            RSAAlgorithm.to_jwk(private_key(name).public_key(), as_dict=True)
            | {"kid": name, "use": "sig", "endorsements": endorsements}
            for name, endorsements in self.keys.items()
        ]
        return 200, {"keys": keys}, {}

    def _drive(self, method, path, body):
        """`drive` holds, by path, a file's bytes or an address to be sent on to."""
        if method == "PUT":
            self.drive[path] = body
            return 201, {}, {}
        found = self.drive.get(path)
        if isinstance(found, str):
            return 302, b"", {"Location": found}
        return (404, {}, {}) if found is None else (200, found, {})

    def _converse(self, kind, conversation, id_, authorization, body):
        chat = conversation.partition(";")[0]
        is_signed = authorization.removeprefix("Bearer ") in self.tokens
        require(is_signed, "no token of ours", 401, "BotNotRegistered")
        require(chat in self.member_of, chat, 404, "ConversationNotFound")
        self._count(chat)
        if kind != "delete":
            rules.check_message(activity := json.loads(body))
        if kind == "post":
            post = Post(f"1:{next(self._serial)}", conversation, activity)
            require(post.card or chat[:2] == "a:" or not post.attachment, "a file, not in private")
            self.posts.append(post)
            return 201, {"id": post.id}, {}
        post = next((p for p in self.posts if (p.conversation, p.id) == (conversation, id_)), None)
        require(post, id_, 404, "ActivityNotFoundInConversation")
        if kind == "delete":
            self.posts.remove(post)
            return 200, b"", {}
        post.activity, post.updates, post.at = activity, post.updates + 1, time.monotonic()
        return 200, {"id": id_}, {}

    def _count(self, chat):
        now, windows = time.monotonic(), {chat: IN_A_CHAT, TENANT: IN_THE_TENANT}
        for name, limits in windows.items() if self.has_rate_limits else ():
            for seconds, most in limits.items():
                recent = sum(now - at < seconds for at in self._times[name])
                require(recent < most, f"over {most} in {seconds} s", 429, "Throttled")
        for name in windows:
            self._times[name].append(now)


def _error(status, code):
    return status, {"error": {"code": code}}, {"Retry-After": "1"} if status == 429 else {}


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        length = int(self.headers.get("Content-Length", 0))
        # A killed bot may have sent only part of its request.
        if len(body := self.rfile.read(length)) < length:
            return
        authorization = self.headers.get("Authorization", "")
        if reply := self.server.respond(self.command, self.path, authorization, body):
            status, content, headers = reply
            data = content if isinstance(content, bytes) else json.dumps(content).encode()
            self.send_response(status)
            for name, value in {"Content-Length": str(len(data)), **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    do_GET = do_PUT = do_DELETE = do_POST

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass
