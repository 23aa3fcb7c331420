"""The slash commands."""

from slack_bolt import Ack, App, BoltContext

from bot.chat import commands as verbs
from bot.chat import forgetting, jobs, limits, wording
from bot.chat import intake as watches
from bot.slack import payloads as threads
from bot.slack.blocks import dialogs


def register(app: App) -> None:
    app.command("/clinagent")(on_clinagent)
    app.command("/trial")(on_lookup)
    app.command("/pubmed")(on_lookup)
    app.action(dialogs.FORGET)(on_forget_confirmed)


def on_clinagent(ack: Ack, command: threads.Payload, context: BoltContext) -> None:
    question = threads.question_in_command(command, context)
    if verbs.HELP.fullmatch(question.text):
        ack(wording.COMMAND_HELP)
    elif verbs.FORGET.fullmatch(question.text):
        ack(**dialogs.forget_prompt(question.id))
    elif order := verbs.about_watches(question.text):
        watches.command(*order, question)
        ack()
    elif refusal := limits.refusal(question):
        ack(refusal)
    else:
        jobs.answer_in_new_thread(question)
        ack()


def on_lookup(ack: Ack, command: threads.Payload, context: BoltContext) -> None:
    question = threads.question_in_command(command, context)
    kind = command["command"].removeprefix("/")
    if verbs.HELP.fullmatch(question.text):
        ack(wording.USAGE[kind])
    elif refusal := limits.refusal(question):
        ack(refusal)
    else:
        jobs.look_up(question, kind)
        ack()


def on_forget_confirmed(ack: Ack, body: threads.Payload, context: BoltContext) -> None:
    forgetting.forget(threads.question_in_click(body, context))
    ack()
