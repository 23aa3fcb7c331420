"""Mentions, direct messages, follow-ups in the threads that the bot has joined, and Stop."""

from slack_bolt import App, BoltContext

from bot.chat import intake
from bot.slack import payloads
from bot.slack.jobs import stops
from bot.slack.payloads import Payload
from bot.slack.workspace import Workspace


def register(app: App, slack: Workspace) -> None:
    @app.event("app_mention")
    def on_mention(event: Payload, context: BoltContext) -> None:
        if question := payloads.question_in(event, context):
            intake.mention(slack.bot, question)

    @app.event("message")
    def on_message(event: Payload, context: BoltContext) -> None:
        kind, is_mention = event.get("channel_type"), payloads.mentions_us(event, context)
        # A channel's mention comes again as `app_mention`. A group direct message's may not.
        is_wanted = kind == "im" or (kind == "mpim" if is_mention else "thread_ts" in event)
        if not (is_wanted and (message := payloads.question_in(event, context))):
            return
        if kind == "im":
            intake.direct_message(slack.bot, message)
        elif is_mention:
            intake.mention(slack.bot, message)
        else:
            under_our_post = event.get("parent_user_id") == context.bot_user_id
            intake.reply_in_thread(slack.bot, message, under_our_post=under_our_post)

    @app.event("agent_session_stopped")
    def on_stop(event: Payload, context: BoltContext) -> None:
        stops.pressed(slack.bot, payloads.question_in_stop(event, context))
