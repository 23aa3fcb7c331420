"""Slack as a `Platform`: which module does each thing that the jobs ask for."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from wsgiref.types import WSGIApplication

from slack_bolt import App
from slack_bolt.adapter.wsgi import SlackRequestHandler

from bot.chat.platform import Message, Subject
from bot.chat.question import Question
from bot.chat.queue import Workflow
from bot.slack import attachments, discussion, listeners, posting, setup, socket_mode, uploads
from bot.slack.blocks import replies
from bot.slack.channels import Channels
from bot.slack.jobs import shares, stops, threads, unfurls
from bot.slack.progress import reporter, streams
from bot.slack.workspace import Workspace
from clinagent.styled.text import Part


class Slack(Workspace):
    name = "slack"
    command = "/clinagent "
    workflows: Sequence[Workflow] = (
        shares.share,
        stops.stop,
        threads.start,
        threads.start_in_private,
        unfurls.unfurl,
    )

    read_files = attachments.read
    why_no_records = attachments.why_no_records
    read_thread = discussion.before
    post = posting.reply
    upload = uploads.upload
    share_file = uploads.share
    finish = streams.finish
    settle = streams.settle
    can_announce = posting.can_announce
    announce = posting.announce

    _socket: socket_mode.Watchdog | None = None

    def render(self, parts: Sequence[Part], private: bool, under: Subject) -> list[Message]:
        return [asdict(message) for message in replies.render(parts, private, under)]

    def progress(self, question: Question) -> reporter.Reporter:
        return reporter.Reporter(self, question)

    @contextmanager
    def listening(self) -> Iterator[dict[str, WSGIApplication]]:
        credentials = setup.credentials(self.bot.settings)
        app = App(
            # Bolt logs under this name, and its lines must not pass for our own.
            name="slack_bolt",
            client=self.api,
            signing_secret=credentials.signing_secret,
            request_verification_enabled=not credentials.app_token,
            # Otherwise Bolt acknowledges first, and a crash loses the question.
            process_before_response=True,
        )
        app.use(Channels(self).guard)
        listeners.register(app, self)
        if credentials.app_token:
            with socket_mode.connected(app, credentials.app_token) as self._socket:
                yield {}
        else:
            yield {"/slack/events": SlackRequestHandler(app, path="/slack/events")}

    def health(self) -> dict[str, str]:
        if self._socket is None:
            return {}
        return {"socket": "ok" if self._socket.is_healthy else "disconnected"}
