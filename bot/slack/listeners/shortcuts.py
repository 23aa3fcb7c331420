"""The shortcut that checks a colleague's message."""

from slack_bolt import Ack, App, BoltContext

from bot.chat import jobs
from bot.slack import payloads as threads


def register(app: App) -> None:
    app.message_shortcut("check_message")(on_check_message)


def on_check_message(ack: Ack, shortcut: threads.Payload, context: BoltContext) -> None:
    jobs.check(threads.question_in_shortcut(shortcut, context))
    ack()
