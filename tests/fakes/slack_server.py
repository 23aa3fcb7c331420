"""A Slack workspace on loopback, which refuses what Slack refuses.

Of posts it enforces size, structure and membership; rate limits are injected with `fail`.
"""

import itertools
import json
import threading
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field

from tests.fakes import slack_blocks as rules
from tests.fakes import slack_channels, slack_history
from tests.fakes.slack_blocks import SlackError, require
from tests.fakes.slack_files import FileHost
from tests.fakes.slack_streams import Streams
from tests.fakes.slack_surfaces import Surfaces
from tests.fakes.slack_transport import ACK_SECONDS, TRICKLE, Ack, ApiServer, SignedHttp, SocketMode

TEAM, APP, BOT_USER, BOT_ID = "T0TEAM", "A0APP", "U0BOT", "B0BOT"
CHANNEL, DM, GROUP, ASKER = "C0TRIALS", "D0ADA", "C0GROUP", "U0ADA"
BOT_TOKEN, APP_TOKEN, SIGNING_SECRET = "xoxb-fake", "xapp-fake", "fake-signing-secret"
JSON = {"Content-Type": "application/json; charset=utf-8"}


@dataclass
class Post:
    """A message or a modal. One that was sent to the bot also has its `event` and `ack`."""

    content: dict
    channel: str = ""
    ts: str = ""
    thread_ts: str | None = None
    response_url: str | None = None
    event: dict | None = None
    ack: Ack | None = None
    at: float = field(default_factory=time.monotonic)

    @property
    def thread(self):
        return self.thread_ts or self.ts

    @property
    def text(self):
        return rules.visible_text(self.content)

    @property
    def links(self):
        return rules.live_parts(self.content)


def wait_for(probe, what, timeout=30):
    deadline = time.monotonic() + timeout
    while not (found := probe()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.01)
    return found


class FakeSlack:
    def __init__(self, transport="http"):
        self.posts, self.views, self.calls, self.refusals = [], [], [], []
        self.member_of = {CHANNEL, DM, GROUP}
        self.takes_blocks = True
        self.lacks = set()
        """Any of "sessions", "streams", "newer blocks" and "newer blocks in private"."""
        self.streams = Streams(self)
        self.is_idle = lambda: True
        """Whether the bot has nothing left to do; lets `replies_to` rule out a late reply."""
        self.transport = SocketMode() if transport == "socket" else SignedHttp(SIGNING_SECRET)
        self.weather = lambda method, arguments: None
        """Chooses a fault, as for `fail`, for any call that has none queued."""
        self._faults = defaultdict(deque)
        self._triggers, self._response_urls = {}, {}
        self._epoch = int(time.time())
        self._serial = itertools.count(1)
        self._lock = threading.Lock()
        self._api = ApiServer(self._respond)
        self.channels = slack_channels.Conversations(self, {"user": BOT_USER, "bot_id": BOT_ID})
        self.surfaces = Surfaces(self, TEAM, ASKER)
        self.files = FileHost(self._api.url, BOT_TOKEN)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.transport.close()
        self._api.close()

    def environment(self):
        """The variables that point a bot here."""
        shared = {"CLINAGENT_SLACK_URL": f"{self._api.url}/api", "SLACK_BOT_TOKEN": BOT_TOKEN}
        # One person asks nearly everything here.
        shared["CLINAGENT_QUESTIONS_PER_MINUTE"] = "100000"
        if isinstance(self.transport, SocketMode):
            return shared | {"SLACK_APP_TOKEN": APP_TOKEN}
        return shared | {"SLACK_SIGNING_SECRET": SIGNING_SECRET, "PORT": str(self.transport.port)}

    def fail(self, method, error, count=1):
        """Fail the next calls with one of Slack's error codes, or with "outage".

        With "unconfirmed", the call takes effect and its caller is told of an outage.
        With "trickle", it takes effect and its reply never ends.
        The file host's two methods are "upload" and "download".
        """
        self._faults[method].extend([error] * count)

    def mention(self, text, *, thread=None, channel=CHANNEL, **fields):
        """Mention the bot. The text is in Slack's wire form, with `<` as `&lt;`."""
        return self._say("app_mention", f"<@{BOT_USER}> {text}", channel, thread, fields)

    def say(self, text, *, thread=None, channel=CHANNEL, **fields):
        """Write in a channel that the bot is in, without mentioning it."""
        if thread and any(post.ts == thread.thread for post in self.posts):
            fields["parent_user_id"] = BOT_USER
        return self._say("message", text, channel, thread, {"channel_type": "channel", **fields})

    def dm(self, text, *, thread=None, **fields):
        return self._say("message", text, DM, thread, {"channel_type": "im", **fields})

    def in_group(self, text, *, thread=None, **fields):
        """Write in a group direct message, from which no `app_mention` comes."""
        return self._say("message", text, GROUP, thread, {"channel_type": "mpim", **fields})

    def retry(self, message):
        return self.send_event(message.event, retry=1)

    def edit(self, message, text):
        edited = message.event | {"edited": {"user": ASKER, "ts": self._ts()}}
        if edited["type"] == "app_mention":
            return self.send_event(edited | {"text": f"<@{BOT_USER}> {text}"})
        change = {"type": "message", "subtype": "message_changed", "channel_type": "im"}
        change |= {"channel": message.channel, "ts": self._ts(), "hidden": True}
        return self.send_event(change | {"message": edited | {"text": text}})

    def send_event(self, event, retry=0):
        payload = {"type": "event_callback", "team_id": TEAM, "api_app_id": APP, "event": event}
        payload["event_id"] = f"Ev{event.get('ts')}" if retry else f"Ev{self._ts()}"
        payload["is_ext_shared_channel"] = event.get("channel") in self.channels.shared
        payload["authorizations"] = [{"team_id": TEAM, "user_id": BOT_USER, "is_bot": True}]
        return self._deliver("events_api", payload, retry)

    def command(self, line, *, channel=CHANNEL, user=ASKER):
        name, _, text = line.partition(" ")
        payload = {"command": name, "text": text, "team_id": TEAM, "api_app_id": APP}
        payload |= {"channel_id": channel, "user_id": user, **self._interaction(channel)}
        ack = self._deliver("slash_commands", payload)
        return Post({"text": line}, channel, response_url=payload["response_url"], ack=ack)

    def click(self, post, label, *, user=ASKER, **changes):
        """Press a button, and return any modal or private message that it brings at once."""
        (button,) = (action for text, action in rules.choices(post.content) if text == label)
        is_private = post.response_url is not None
        container = {"type": "message", "channel_id": post.channel, "message_ts": post.ts}
        container |= {"thread_ts": post.thread_ts} if post.thread_ts else {}
        payload = {"type": "block_actions", "team": {"id": TEAM}, "api_app_id": APP}
        payload |= {"user": {"id": user, "team_id": TEAM}, "channel": {"id": post.channel}}
        payload |= {"container": container | {"is_ephemeral": is_private}}
        payload |= {"actions": [button | {"block_id": "b"} | changes]}
        payload |= self._interaction(post.channel, button_on=post)
        if not is_private:
            payload["message"] = post.content | {"ts": post.ts, "thread_ts": post.thread_ts}
        assert self._deliver("interactive", payload), "The click was not acknowledged."
        trigger, url = payload["trigger_id"], payload["response_url"]
        opened = [view for view in self.views if view.ts == trigger]
        return next(iter(opened or [sent for sent in self.posts if sent.response_url == url]), None)

    def shortcut(self, text, *, callback="check_message", channel=CHANNEL, user=ASKER, **fields):
        """Use a message shortcut on a colleague's message, whose text is in wire form."""
        message = {"type": "message", "user": "U0BEN", "text": text, "ts": self._ts(), **fields}
        payload = {"type": "message_action", "callback_id": callback, "team": {"id": TEAM}}
        payload |= {"user": {"id": user, "team_id": TEAM}, "channel": {"id": channel}}
        payload |= {"message": message, "message_ts": message["ts"], "action_ts": self._ts()}
        payload |= self._interaction(channel)
        ack = self._deliver("interactive", payload)
        return Post({"text": text}, channel, response_url=payload["response_url"], ack=ack)

    def files_in(self, message):
        """The files shared in a message's thread, once the bot has nothing left to do."""
        wait_for(self.is_idle, "the bot to finish")
        key = (message.channel, message.thread)
        return [file for file in self.files.shared if (file.channel, file.thread_ts) == key]

    def replies_to(self, message, at_least=1, timeout=30):
        """The bot's posts in a message's thread, or a command's private replies."""

        def replies():
            if message.response_url:
                return [post for post in self.posts if post.response_url == message.response_url]
            key = (message.channel, message.thread)
            return [post for post in self.posts if (post.channel, post.thread_ts) == key]

        wait_for(lambda: len(replies()) >= at_least and self.is_idle(), "a reply", timeout)
        return replies()

    def roots(self, at_least=1):
        """The bot's public posts outside any thread."""

        def found():
            return [post for post in self.posts if not (post.thread_ts or post.response_url)]

        wait_for(lambda: len(found()) >= at_least and self.is_idle(), "a root message")
        return found()

    def _say(self, kind, text, channel, thread, fields):
        event = {"type": kind, "user": ASKER, "text": text, "channel": channel, "ts": self._ts()}
        event |= {"thread_ts": thread.thread} if thread else {}
        event |= fields
        message = Post({"text": text}, channel, event["ts"], event.get("thread_ts"), event=event)
        self.channels.said.append(event)
        message.ack = self.send_event(event)
        return message

    def _deliver(self, kind, payload, retry=0):
        start = time.monotonic()
        body = self.transport.deliver(kind, payload, retry)
        return None if body is None else Ack(body, time.monotonic() - start)

    def _ts(self):
        return f"{self._epoch}.{next(self._serial):06}"

    def _interaction(self, channel, button_on=None):
        key = self._ts()
        self._triggers[key] = time.monotonic() + ACK_SECONDS
        self._response_urls[key] = {"channel": channel, "uses": 0, "at": time.monotonic()}
        self._response_urls[key]["original"] = button_on
        return {"trigger_id": key, "response_url": f"{self._api.url}/respond/{key}"}

    def _respond(self, path, token, arguments):
        _, area, name = path.split("/", 2)
        method = {"api": name, "files": name.partition("/")[0]}.get(area, "response_url")
        with self._lock:
            self.calls.append((method, arguments))
            queued = self._faults[method]
            fault = queued.popleft() if queued else self.weather(method, arguments)
            if fault == "unconfirmed":
                self._serve(area, name, token, arguments, None)
            if fault == "trickle":
                status, headers, _ = self._serve(area, name, token, arguments, None)
                return status, headers, TRICKLE
            if fault in ("outage", "unconfirmed"):
                return 503, {"Content-Type": "text/html"}, "<h1>Service Unavailable</h1>"
            if fault == "ratelimited":
                return 429, JSON | {"Retry-After": 0}, {"ok": False, "error": fault}
            return self._serve(area, name, token, arguments, fault)

    def _serve(self, area, name, token, arguments, fault):
        if area == "files":
            return self.files.respond(name, token, arguments)
        try:
            require(not fault, "injected", fault)
            if area == "api":
                return 200, JSON, {"ok": True, **self._call(name, token, arguments)}
            self._post_privately(name, arguments)
            return 200, {"Content-Type": "text/plain"}, "ok"
        except SlackError as error:
            self.refusals.append(error.args)
            refusal = {"ok": False, "error": error.args[0]}
            refusal["response_metadata"] = {"messages": [f"[ERROR] {error.args[-1]}"]}
            if area != "api" and error.args[0] == "invalid_blocks":
                return 500, {"Content-Type": "text/html"}, ""
            return 200 if area == "api" else 404, JSON, refusal

    def _call(self, method, token, arguments):
        expected = APP_TOKEN if method == "apps.connections.open" else BOT_TOKEN
        require(token == expected, "wrong token", "invalid_auth")
        for name in ("blocks", "view", "files"):
            if isinstance(arguments.get(name), str):
                arguments[name] = json.loads(arguments[name])
        if method in self.streams.methods:
            return self.streams.methods[method](arguments)
        match method:
            case "auth.test":
                return {"team_id": TEAM, "user_id": BOT_USER, "bot_id": BOT_ID}
            case "apps.connections.open":
                return {"url": self.transport.url}
            case "chat.postMessage":
                return self._post(arguments)
            case "conversations.info" | "conversations.replies" | "chat.postEphemeral":
                return self.channels.call(method, arguments)
            case "conversations.history" | "conversations.open":
                return slack_history.call(self, method, arguments)
            case "views.open":
                return self._open(arguments["trigger_id"], arguments["view"])
            case "views.publish" | "views.update" | "chat.unfurl":
                return self.surfaces.call(method, arguments)
            case "files.info":
                return self.files.info(arguments["file"])
            case "files.getUploadURLExternal":
                return self.files.begin_upload(arguments)
            case "files.completeUploadExternal":
                require(arguments["channel_id"] in self.member_of, "not a member", "not_in_channel")
                done = self.files.complete_upload(arguments)
                message = {"channel": arguments["channel_id"], "files": done["files"]}
                message |= {"ts": self._ts(), "thread_ts": arguments.get("thread_ts")}
                self.channels.said.append(message | {"user": BOT_USER, "bot_id": BOT_ID})
                return done
        raise SlackError("unknown_method", method)

    def _post(self, message):
        require(message["channel"] in self.member_of, "not a member", "not_in_channel")
        self._check(message)
        post = Post(message, message["channel"], self._ts(), message.get("thread_ts"))
        self.posts.append(post)
        return {"channel": post.channel, "ts": post.ts}

    def _post_privately(self, key, message):
        url = self._response_urls[key]
        url["uses"] += 1
        require(url["uses"] <= 5, "over five uses", "used_url")
        require(time.monotonic() - url["at"] < 1800, "over 30 minutes", "expired_url")
        self._check(message)
        if "newer blocks in private" in self.lacks:
            kinds = {block["type"] for block in message.get("blocks") or []}
            require(not kinds & rules.NEWER, "newer blocks at a response URL")
        if url["original"] and message.get("replace_original", True):
            url["original"].content = message
            return
        address = f"{self._api.url}/respond/{key}"
        self.posts.append(Post(message, url["channel"], self._ts(), response_url=address))

    def _check(self, message):
        for index, block in enumerate(message.get("blocks") or []):
            is_missing = block["type"] in rules.NEWER and "newer blocks" in self.lacks
            why = f"unsupported type: {block['type']} [json-pointer:/blocks/{index}/type]"
            require(self.takes_blocks and not is_missing, why)
        rules.check_message(message)

    def _open(self, trigger, view):
        require(trigger in self._triggers, "used before", "exchanged_trigger_id")
        require(time.monotonic() < self._triggers.pop(trigger), "late", "expired_trigger_id")
        rules.check_modal(view)
        self.views.append(Post(view, ts=trigger))
        return {"view": {"id": f"V{len(self.views)}"}}
