"""The slash command."""

from slack_bolt import Ack, App, BoltContext

from bot import jobs, threads, wording


def register(app: App) -> None:
    app.command("/clinagent")(on_clinagent)


def on_clinagent(ack: Ack, command: threads.Payload, context: BoltContext) -> None:
    question = threads.question_in_command(command, context)
    if question.text.lower() in ("", "help"):
        ack(wording.HELP)
    else:
        jobs.answer_in_new_thread(question)
        ack()
