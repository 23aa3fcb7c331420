"""The slash commands."""

import re

from slack_bolt import Ack, App, BoltContext

from bot import forgetting, jobs, threads, watches, wording
from bot.blocks import dialogs

_HELP = re.compile(r"(?:help)?[\s.!?]*", re.IGNORECASE)
_FORGET = re.compile(r"forget(?: me| everything| my data)?[.!]?", re.IGNORECASE)
# "Watch and wait" is a treatment, WATCH is a trial, and "watches" may be worn on the wrist.
_WATCH = re.compile(
    r"(?i:watches)(?=(?: (?:for )?me)?[.!?]?$)|(?i:unwatch)(?!\S)"
    r"|(?!WATCH .*[a-z])(?i:watch(?!\S)(?!\s+(?:and|&|or|vs|versus|out)(?!\w))(?!.*\?$))",
    re.DOTALL,
)


def register(app: App) -> None:
    app.command("/clinagent")(on_clinagent)
    app.command("/trial")(on_lookup)
    app.command("/pubmed")(on_lookup)
    app.action(dialogs.FORGET)(on_forget_confirmed)


def on_clinagent(ack: Ack, command: threads.Payload, context: BoltContext) -> None:
    question = threads.question_in_command(command, context)
    if _HELP.fullmatch(question.text):
        ack(wording.COMMAND_HELP)
    elif _FORGET.fullmatch(question.text):
        ack(**dialogs.forget_prompt(question.id))
    elif verb := _WATCH.match(question.text):
        watches.command(verb[0].lower(), question.text[verb.end() :].strip(" .!?\n"), question)
        ack()
    else:
        jobs.answer_in_new_thread(question)
        ack()


def on_lookup(ack: Ack, command: threads.Payload, context: BoltContext) -> None:
    question = threads.question_in_command(command, context)
    kind = command["command"].removeprefix("/")
    if _HELP.fullmatch(question.text):
        ack(wording.USAGE[kind])
    else:
        jobs.look_up(question, kind)
        ack()


def on_forget_confirmed(ack: Ack, body: threads.Payload, context: BoltContext) -> None:
    forgetting.forget(threads.question_in_click(body, context))
    ack()
