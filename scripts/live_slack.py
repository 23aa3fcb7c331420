"""What only a real workspace can tell: its private replies, and the metadata of its streams."""

import queue
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Any

import waitress
from slack_bolt import Ack, App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_bolt.adapter.wsgi import SlackRequestHandler
from slack_sdk import WebClient, WebhookClient
from slack_sdk.errors import SlackApiError

from bot.slack import setup
from clinagent import Settings
from clinagent.cli.checkup import Result, attempt

Payload = dict[str, Any]

PATIENCE_SECONDS = 120
OFFER = (
    "Try Slack's streams and private replies? Stop the bot first. You get two private messages, "
    "and two direct ones that are then deleted. [y/N] "
)
TEXT = "A test by `make live`."
_WORDS = {"type": "rich_text_section", "elements": [{"type": "text", "text": TEXT}]}
_LINE = {"type": "plain_text", "text": TEXT}
NEWER_BLOCKS: list[Payload] = [
    {"type": "table", "rows": [[{"type": "rich_text", "elements": [_WORDS]}]] * 2},
    {
        "type": "container",
        "title": _LINE,
        "is_collapsible": True,
        "default_collapsed": True,
        "child_blocks": [{"type": "context", "elements": [_LINE]}],
    },
]


def checks(settings: Settings) -> Iterator[tuple[str, Result]]:
    if not (sys.stdin.isatty() and input(OFFER).lower().startswith("y")):
        fix = "Run this in a terminal, and answer yes."
        yield "Slack's streams and private replies", Result("off", "not tried.", fix)
        return
    credentials = setup.credentials(settings)
    client = WebClient(credentials.bot_token, f"{settings.slack_url}/")
    # Slack gives out a response URL only when a person does something.
    with _listening(client, credentials, settings) as commands:
        print("In Slack, type: /clinagent live", file=sys.stderr, flush=True)
        try:
            command = commands.get(timeout=PATIENCE_SECONDS)
        except queue.Empty:
            fix = "A running bot may have taken it."
            yield "A command from Slack", Result("FAIL", "none arrived.", fix)
            return
        yield "Newer blocks at a response URL", attempt(lambda _: _newer_blocks(command), settings)
        yield "Metadata on a stream", attempt(lambda _: _stream(client, command), settings)


@contextmanager
def _listening(
    client: WebClient, credentials: setup.Credentials, settings: Settings
) -> Iterator[queue.SimpleQueue[Payload]]:
    """Everything else goes unacknowledged, so that Slack delivers it again."""
    commands: queue.SimpleQueue[Payload] = queue.SimpleQueue()
    app = App(
        client=client,
        signing_secret=credentials.signing_secret,
        request_verification_enabled=not credentials.app_token,
    )

    @app.command("/clinagent")
    def on_command(ack: Ack, command: Payload) -> None:
        if command["text"].strip() == "live":
            ack()
            commands.put(command)

    if credentials.app_token:
        with closing(SocketModeHandler(app, credentials.app_token)) as socket:
            socket.connect()
            yield commands
    else:
        handler = SlackRequestHandler(app, path="/slack/events")
        server = waitress.create_server(handler, host=settings.host, port=settings.port)
        # It ends with the process.
        threading.Thread(target=server.run, daemon=True).start()
        yield commands


def _newer_blocks(command: Payload) -> Result:
    url = WebhookClient(command["response_url"])
    statuses = {b["type"]: url.send(text=TEXT, blocks=[b]).status_code for b in NEWER_BLOCKS}
    found = ", ".join(
        f"{name} {'taken' if status == 200 else f'refused (HTTP {status})'}"
        for name, status in statuses.items()
    )
    if set(statuses.values()) == {200}:
        return Result("ok", found)
    return Result("warn", f"{found}.", "Private replies will use classic blocks.")


def _stream(client: WebClient, command: Payload) -> Result:
    """The bot finds its own reply by its metadata, so as not to post a second after a crash."""
    try:
        kept_at_start, kept_at_end = _kept_metadata(client, command)
    except SlackApiError as error:
        code = error.response.get("error")
        found = f"Slack refused {error.response.api_url.rpartition('/')[2]} ({code})."
        return Result("warn", found, "Without streams, replies are posted whole.")
    found = f"{'kept' if kept_at_start else 'dropped'} at the start"
    if kept_at_end:
        return Result("ok", f"{found}, kept at the end")
    return Result("FAIL", f"{found}, dropped at the end.", "A crash could repeat a reply.")


def _kept_metadata(client: WebClient, command: Payload) -> tuple[bool, bool]:
    channel = client.conversations_open(users=command["user_id"])["channel"]["id"]

    def delete(ts: str) -> None:
        with suppress(SlackApiError):
            client.chat_stopStream(channel=channel, ts=ts)
        client.chat_delete(channel=channel, ts=ts)

    def is_kept(part: str) -> bool:
        thread = client.conversations_replies(channel=channel, ts=root, include_all_metadata=True)
        return any(message.get("metadata") == _metadata(part) for message in thread["messages"])

    with ExitStack() as posts:
        root = client.chat_postMessage(channel=channel, text=TEXT)["ts"]
        posts.callback(delete, root)
        stream = client.chat_startStream(
            channel=channel,
            thread_ts=root,
            recipient_user_id=command["user_id"],
            recipient_team_id=command["team_id"],
            task_display_mode="plan",
            chunks=[{"type": "task_update", "id": "live", "title": TEXT, "status": "complete"}],
            metadata=_metadata("start"),
        )["ts"]
        posts.callback(delete, stream)
        kept_at_start = is_kept("start")
        client.chat_stopStream(channel=channel, ts=stream, metadata=_metadata("end"))
        return kept_at_start, is_kept("end")


def _metadata(part: str) -> Payload:
    return {"event_type": "clinagent_reply", "event_payload": {"part": part}}
