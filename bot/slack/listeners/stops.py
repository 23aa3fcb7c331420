"""The Stop button, which Slack shows while a thread's status is "processing"."""

from slack_bolt import App, BoltContext

from bot.chat import jobs
from bot.slack import payloads as threads


def register(app: App) -> None:
    app.event("agent_session_stopped")(on_stop)


def on_stop(event: threads.Payload, context: BoltContext) -> None:
    jobs.stop(threads.question_in_stop(event, context))
