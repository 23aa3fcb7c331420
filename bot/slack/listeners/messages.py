"""Mentions, direct messages, and follow-ups in the threads that the bot has joined."""

from slack_bolt import App, BoltContext

from bot.chat import commands as verbs
from bot.chat import intake as watches
from bot.chat import jobs, limits, listening
from bot.chat import priority as right_of_way
from bot.chat.question import Question
from bot.slack import payloads as threads
from clinagent import ClinAgent


def register(app: App, agent: ClinAgent) -> None:
    def on_mention(event: threads.Payload, context: BoltContext) -> None:
        if question := threads.question_in(event, context):
            with right_of_way.taken():
                listening.join(agent.store, question)
                _take(question)

    app.event("app_mention")(on_mention)

    @app.event("message")
    def on_message(event: threads.Payload, context: BoltContext) -> None:
        is_direct = event.get("channel_type") == "im"
        # Slack may send no `app_mention` from a group direct message. If it does, the ids match.
        if event.get("channel_type") == "mpim" and threads.mentions_us(event, context):
            on_mention(event, context)
        if not (is_direct or threads.is_reply_without_mention(event, context)):
            return
        if not (message := threads.question_in(event, context)):
            return
        under_our_post = event.get("parent_user_id") == context.bot_user_id
        with right_of_way.taken():
            if is_direct:
                _take(message)
            elif listening.is_follow_up(agent.store, message, under_our_post=under_our_post):
                listening.join(agent.store, message)
                _take(message)


def _take(question: Question) -> None:
    if limits.admits(question):
        _hand_over(question)


def _hand_over(message: Question) -> None:
    """Slack runs no slash command in a thread, and a model could only pretend to watch."""
    if not message.files and (order := verbs.about_watches(message.text)):
        watches.command(*order, message)
    else:
        jobs.answer(message)
