"""People using Teams, with a bot in this process or another.

with FakeTeams() as teams, bot_process(teams):
    (reply,) = teams.replies_to(teams.mention("NCT99000001"))

To choose the worker, or to deliver again: `teams.deliver(teams.message("…"), port)`.
"""

import itertools
import json
import time
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.client import HTTPConnection

import pytest

from tests.fakes.slack import Bot
from tests.fakes.slack_server import wait_for
from tests.fakes.slack_transport import SignedHttp
from tests.fakes.teams_server import APP_ID, FRAMEWORK, SECRET, TENANT, Microsoft, private_key

CHANNEL, GROUP, PERSONAL = "19:trials@thread.tacv2", "19:friends@thread.v2", "a:1ada"
ASKER, BOT = "ada", {"id": f"28:{APP_ID}", "name": "ClinAgent"}
ACK_SECONDS = 15


@dataclass
class Sent:
    """An activity for the bot, and the response to its last delivery."""

    activity: dict
    status: int | None = None
    response: dict = field(default_factory=dict)
    at: float = field(default_factory=time.monotonic)

    @property
    def conversation(self):
        return self.activity["conversation"]["id"]


class FakeTeams(Microsoft):
    def __init__(self, rate_limits=False, transport=None):
        """Beside a `FakeSlack` over HTTP, pass its `transport`, so that they share a port."""
        super().__init__(rate_limits)
        self.transport = transport or SignedHttp("")
        self.is_idle = lambda: True
        """Whether the bot has nothing left to do; lets `replies_to` rule out a late reply."""
        self._ids = itertools.count(int(time.time() * 1000))

    def environment(self):
        return {
            "TEAMS_APP_ID": APP_ID,
            "TEAMS_APP_SECRET": SECRET,
            "TEAMS_TENANT_ID": TENANT,
            "CLINAGENT_TEAMS_LOGIN_URL": self.url,
            "CLINAGENT_TEAMS_KEYS_URL": f"{self.url}/keys",
            "PORT": str(self.transport.port),
        }

    def mention(self, text, where=CHANNEL, **fields):
        return self.deliver(self.message(text, where, **fields))

    def message(self, text, where=CHANNEL, **fields):
        """Not yet delivered. `where` is a chat, a channel (for a new thread) or a conversation."""
        if not where.startswith("a:"):
            name = "<at>ClinAgent</at>"
            text, mention = f"{name} {text}", {"type": "mention", "mentioned": BOT, "text": name}
            fields = {"entities": [mention], **fields}
        return self.activity("message", where, text=text, **fields)

    def activity(self, kind, where, user=ASKER, **fields):
        id_ = str(next(self._ids))
        scope = "personal" if where[:2] == "a:" else "channel" if "tacv2" in where else "groupChat"
        where += f";messageid={id_}" if where.endswith("tacv2") else ""
        return Sent(
            {
                "type": kind,
                "id": id_,
                "timestamp": datetime.now(UTC).isoformat(),
                "channelId": "msteams",
                "serviceUrl": self.service_url,
                "from": {"id": f"29:{user}", "name": user.title(), "aadObjectId": user},
                "recipient": BOT,
                "conversation": {"id": where, "conversationType": scope, "tenantId": TENANT},
                "channelData": {"tenant": {"id": TENANT}},
                **fields,
            }
        )

    def press(self, post, title, user=ASKER, inputs=(), where=None):
        button = post.buttons[title]
        action = {
            "type": button["type"],
            "verb": button["verb"],
            "data": button["data"] | dict(inputs),
        }
        fields = {"name": "adaptiveCard/action", "value": {"action": action}, "replyToId": post.id}
        return self.deliver(self.activity("invoke", where or post.conversation, user, **fields))

    def file(self, name, data):
        """An attachment for a personal chat."""
        self.drive[path := f"/drive/{len(self.drive)}"] = data
        kind = "application/vnd.microsoft.teams.file.download.info"
        return {"contentType": kind, "name": name, "content": {"downloadUrl": self.url + path}}

    def allow(self, offer, url=None):
        """Accept a file. It then arrives in `drive`, under "/drive/upload"."""
        slot = {"name": offer.attachment["name"], "uniqueId": "1", "fileType": "file"}
        slot |= {
            "uploadUrl": url or f"{self.url}/drive/upload",
            "contentUrl": f"{self.url}/drive/1",
        }
        context = offer.attachment["content"]["acceptContext"]
        value = {"type": "fileUpload", "action": "accept", "context": context, "uploadInfo": slot}
        fields = {"name": "fileConsent/invoke", "value": value}
        return self.deliver(self.activity("invoke", offer.conversation, **fields))

    def answer(self, text, where=PERSONAL, **fields):
        """The one reply to a message."""
        (reply,) = self.replies_to(self.mention(text, where, **fields))
        return reply

    def signed(self, key="ours", kid=None, **claims):
        """An Authorization header. A claim that is given as None is left out."""
        import jwt

        now = int(time.time())
        usual = {"iss": FRAMEWORK, "aud": APP_ID, "nbf": now, "exp": now + 3600}
        claims = usual | {"serviceurl": self.service_url} | claims
        given = {name: value for name, value in claims.items() if value is not None}
        return f"Bearer {jwt.encode(given, private_key(key), 'RS256', {'kid': kid or key})}"

    def deliver(self, sent, port=None, authorization=None):
        """Raises `OSError` or `HTTPException` if the bot is not there, or dies meanwhile."""
        self.member_of.add(sent.conversation.partition(";")[0])
        headers = {"Authorization": self.signed() if authorization is None else authorization}
        port = port or self.transport.port
        with closing(HTTPConnection("127.0.0.1", port, timeout=ACK_SECONDS)) as bot:
            bot.request("POST", "/api/messages", json.dumps(sent.activity), headers)
            response = bot.getresponse()
            body = response.read()
        sent.status, sent.response = response.status, json.loads(body) if body[:1] == b"{" else {}
        return sent

    def replies_to(self, sent, at_least=1, timeout=30):
        """What the bot has put in that conversation since, but for placeholders."""

        def replies():
            there = [post for post in self.posts if post.conversation == sent.conversation]
            return [post for post in there if post.at > sent.at and not post.is_placeholder]

        wait_for(lambda: len(replies()) >= at_least and self.is_idle(), "a reply", timeout)
        return replies()

    @property
    def placeholders(self):
        return [post for post in self.posts if post.is_placeholder]


@pytest.fixture
def tenant(request, monkeypatch):
    """A `FakeTeams` that the environment points at, with no bot yet."""
    with FakeTeams(**getattr(request, "param", {})) as fake:
        for name, value in fake.environment().items():
            monkeypatch.setenv(name, value)
        yield fake


@pytest.fixture
def teams(request, tenant, tmp_path_factory, monkeypatch):
    """A `FakeTeams` with the bot running, as its `bot`. With no rate limits, the bot keeps none."""
    for service in ("model", "reader", "registry", "pubmed", "fda", "standin"):
        if service in request.fixturenames:
            request.getfixturevalue(service)
    if not tenant.has_rate_limits:
        monkeypatch.setattr("bot.teams.pace.Pace.take", lambda *_: None)
    with Bot(tenant, tmp_path_factory.getbasetemp() / "empty-queue.sqlite") as tenant.bot:
        tenant.bot.start()
        yield tenant
