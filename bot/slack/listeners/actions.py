"""The buttons on an answer. Each finds its answer only in the conversation where it was pressed."""

import json
from collections.abc import Callable
from functools import partial

from slack_bolt import Ack, App, BoltContext

from bot.chat import intake
from bot.chat.bot import Bot
from bot.chat.question import Question
from bot.chat.wording import NO_ANSWER
from bot.slack import wording
from bot.slack.blocks import buttons, dialogs, evidence, trace
from bot.slack.blocks.text import Block
from bot.slack.jobs import shares
from bot.slack.payloads import Payload, question_in_click
from bot.slack.workspace import Workspace
from clinagent import ClinAgent
from clinagent.state.feedback import Feedback

_JOBS: dict[str, Callable[[Bot, Question, str], None]] = {
    buttons.SHARE: shares.pressed,
    buttons.MORE: intake.more_results,
    buttons.READ: intake.check_by_reader,
    buttons.WATCH: intake.watch_answer,
    **{action: partial(intake.export, kind=kind) for action, kind in buttons.EXPORTS.items()},
}
_DIALOGS = (buttons.SHOW_REASONING, buttons.SHOW_EVIDENCE, buttons.SHOW_SOURCES, *buttons.VOTES)
_NOT_FOUND = dialogs.notice_view("Not found", NO_ANSWER)


def register(app: App, slack: Workspace) -> None:
    agent = slack.bot.agent

    def on_click(ack: Ack, body: Payload, context: BoltContext) -> None:
        action = buttons.chosen(body["actions"][0])
        click = question_in_click(body | {"actions": [action]}, context)
        if enqueue := _JOBS.get(action["action_id"]):
            enqueue(slack.bot, click, action["value"])
        else:
            slack.open(body["trigger_id"], click, partial(_dialog, agent, click, action))
        ack()

    for action_id in (*_JOBS, *_DIALOGS, buttons.MENU):
        app.action(action_id)(on_click)

    def on_turn(ack: Ack, body: Payload) -> None:
        answer = agent.recall(*json.loads(body["view"]["private_metadata"]))
        page = int(body["actions"][0]["value"])
        view = evidence.evidence_view(answer, page) if answer else _NOT_FOUND
        slack.for_view().views_update(view_id=body["view"]["id"], view=view)
        ack()

    for action_id in evidence.TURNS:
        app.action(action_id)(on_turn)

    @app.view(dialogs.COMMENT)
    def on_comment(ack: Ack, body: Payload, view: Payload) -> None:
        answer_id, conversation, vote = json.loads(view["private_metadata"])
        text = view["state"]["values"][dialogs.COMMENT][dialogs.COMMENT].get("value") or ""
        answer = agent.recall(answer_id, conversation)
        if answer is None:
            notice = NO_ANSWER
        elif Feedback(agent.store).comment(answer, body["user"]["id"], vote, text):
            notice = wording.COMMENT_REDACTED
        else:
            ack()
            return
        ack(response_action="update", view=dialogs.notice_view("Feedback", notice))


def _dialog(agent: ClinAgent, click: Question, action: Block) -> Block:
    answer = agent.recall(action["value"], click.place.conversation)
    if answer is None:
        return _NOT_FOUND
    if vote := buttons.VOTES.get(action["action_id"]):
        rating = Feedback(agent.store).vote(answer, click.place.user, vote)
        if answer.patient_data:
            return dialogs.notice_view("Feedback", wording.VOTE_ALONE)
        return dialogs.comment_view(rating)
    if action["action_id"] == buttons.SHOW_SOURCES:
        return dialogs.sources_view(answer)
    if action["action_id"] == buttons.SHOW_EVIDENCE:
        return evidence.evidence_view(answer)
    return trace.trace_view(answer)
