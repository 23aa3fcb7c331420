"""The screening form, and the buttons that open a trial's criteria."""

import json

from slack_bolt import Ack, App, BoltContext

from bot.chat import form, intake
from bot.chat.question import Question
from bot.chat.wording import WORKSHEET_GONE
from bot.slack import wording
from bot.slack.blocks import dialogs, screening
from bot.slack.jobs import threads
from bot.slack.payloads import Payload, question_in_click
from bot.slack.workspace import Workspace

_GONE = dialogs.notice_view("Expired", WORKSHEET_GONE)


def open_form(slack: Workspace, trigger: str, command: Question, description: str) -> None:
    slack.open(
        trigger, command, lambda: screening.form_view(command, description, slack.bot.settings)
    )


def register(app: App, slack: Workspace) -> None:
    bot = slack.bot

    @app.view(screening.FORM)
    def on_form(ack: Ack, view: Payload) -> None:
        typed = screening.typed_in(view)
        if problems := form.problems(typed, bot.settings):
            ack(response_action="errors", errors=problems)
            return
        filled = {"text": form.description_in(typed), "screening": form.request_in(typed)}
        question = Question.model_validate(json.loads(view["private_metadata"]) | filled)
        if refusal := intake.screen(bot, question, threads.start_in_private):
            ack(response_action="errors", errors={"description": refusal})
        else:
            ack(response_action="update", view=dialogs.notice_view(form.TITLE, wording.FORM_TAKEN))

    def on_criteria(ack: Ack, body: Payload, action: Payload, context: BoltContext) -> None:
        click = question_in_click(body, context)
        answer = bot.agent.recall(action["value"], click.place.conversation)
        place = screening.CRITERIA[action["action_id"]]
        slack.open(
            body["trigger_id"],
            click,
            lambda: screening.criteria_view(answer, place) if answer else _GONE,
        )
        ack()

    for action_id in screening.CRITERIA:
        app.action(action_id)(on_criteria)

    def on_turn(ack: Ack, body: Payload, action: Payload) -> None:
        answer = bot.agent.recall(*json.loads(body["view"]["private_metadata"]))
        view = screening.criteria_view(answer, *json.loads(action["value"])) if answer else _GONE
        slack.for_view().views_update(view_id=body["view"]["id"], view=view)
        ack()

    for action_id in screening.TURNS:
        app.action(action_id)(on_turn)
