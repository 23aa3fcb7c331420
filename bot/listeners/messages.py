"""Mentions, direct messages, and follow-ups in the threads that the bot has joined."""

from slack_bolt import App, BoltContext

from bot import jobs, listening, threads
from clinagent import ClinAgent


def register(app: App, agent: ClinAgent) -> None:
    @app.event("app_mention")
    def on_mention(event: threads.Payload, context: BoltContext) -> None:
        if question := threads.question_in(event, context):
            listening.join(agent.store, question)
            jobs.answer(question)

    @app.event("message")
    def on_message(event: threads.Payload, context: BoltContext) -> None:
        is_direct = event.get("channel_type") == "im"
        if not (is_direct or threads.is_reply_without_mention(event, context)):
            return
        if not (message := threads.question_in(event, context)):
            return
        under_our_post = event.get("parent_user_id") == context.bot_user_id
        if is_direct:
            jobs.answer(message)
        elif listening.is_follow_up(agent.store, message, under_our_post=under_our_post):
            listening.join(agent.store, message)
            jobs.answer(message)
