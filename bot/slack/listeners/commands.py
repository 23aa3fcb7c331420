"""The slash commands, and the shortcut that checks a colleague's message."""

from slack_bolt import Ack, App, BoltContext

from bot.chat import commands, intake
from bot.slack import payloads, wording
from bot.slack.blocks import dialogs
from bot.slack.blocks.screening import is_worksheet
from bot.slack.jobs import threads
from bot.slack.listeners import screening
from bot.slack.payloads import Payload
from bot.slack.workspace import Workspace


def register(app: App, slack: Workspace) -> None:
    @app.command("/clinagent")
    def on_clinagent(ack: Ack, command: Payload, context: BoltContext) -> None:
        question = payloads.question_in_command(command, context)
        if commands.HELP.fullmatch(question.text):
            ack(wording.COMMAND_HELP)
        elif commands.FORGET.fullmatch(question.text):
            ack(**dialogs.forget_prompt(question.id))
        elif asked := commands.SCREEN.fullmatch(question.text):
            screening.open_form(slack, command["trigger_id"], question, asked["patient"] or "")
            ack()
        elif refusal := slack.bot.limits.refusal(question):
            ack(refusal)
        elif order := commands.about_watches(question.text):
            intake.manage_watches(slack.bot, question, *order)
            ack()
        else:
            slack.bot.queue.add(threads.start, question, job_id=f"{question.id}:thread")
            ack()

    def on_lookup(ack: Ack, command: Payload, context: BoltContext) -> None:
        question = payloads.question_in_command(command, context)
        kind = command["command"].removeprefix("/")
        if commands.HELP.fullmatch(question.text):
            ack(wording.USAGE[kind])
        elif refusal := slack.bot.limits.refusal(question):
            ack(refusal)
        else:
            intake.look_up(slack.bot, question, kind)
            ack()

    app.command("/trial")(on_lookup)
    app.command("/pubmed")(on_lookup)
    app.command("/drug")(on_lookup)

    @app.action(dialogs.FORGET)
    def on_forget_confirmed(ack: Ack, body: Payload, context: BoltContext) -> None:
        intake.forget(slack.bot, payloads.question_in_click(body, context))
        ack()

    @app.message_shortcut("check_message")
    def on_check_message(ack: Ack, shortcut: Payload, context: BoltContext) -> None:
        if is_worksheet(shortcut["message"]):
            slack.whisper(shortcut["response_url"], wording.WORKSHEET_NOT_CHECKED)
        else:
            intake.check(slack.bot, payloads.question_in_shortcut(shortcut, context))
        ack()
