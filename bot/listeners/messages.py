"""Mentions and direct messages."""

from slack_bolt import App, BoltContext

from bot import jobs, threads


def register(app: App) -> None:
    app.event("app_mention")(on_message)
    app.event("message")(on_message)


def on_message(event: threads.Payload, context: BoltContext) -> None:
    if question := threads.question_in(event, context):
        jobs.answer(question)
