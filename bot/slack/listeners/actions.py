"""The buttons on an answer. Each finds its answer only in the conversation where it was pressed."""

import json
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from slack_bolt import Ack, App, BoltContext
from slack_sdk import WebClient

from bot.chat import intake as watches
from bot.chat import jobs, wording
from bot.chat.question import Question
from bot.slack import blocks, deadline
from bot.slack import payloads as threads
from bot.slack.blocks import buttons, dialogs
from bot.slack.blocks.text import Block
from clinagent import ClinAgent, faults
from clinagent.state.feedback import Feedback

log = logging.getLogger(__name__)

_JOBS: dict[str, Callable[[Question, str], None]] = {
    buttons.SHARE: jobs.share,
    buttons.MORE: jobs.more_results,
    buttons.WATCH: watches.watch_answer,
    **{action: partial(jobs.export, kind=kind) for action, kind in buttons.EXPORTS.items()},
}
_DIALOGS = (buttons.SHOW_REASONING, buttons.SHOW_SOURCES, *buttons.VOTES)


def register(app: App, agent: ClinAgent) -> None:
    def on_click(ack: Ack, body: threads.Payload, client: WebClient, context: BoltContext) -> None:
        action = buttons.chosen(body["actions"][0])
        click = threads.question_in_click(body | {"actions": [action]}, context)
        if enqueue := _JOBS.get(action["action_id"]):
            enqueue(click, action["value"])
        else:
            _open(deadline.client(client, deadline.VIEW_SECONDS), body, agent, click, action)
        ack()

    for action_id in (*_JOBS, *_DIALOGS, buttons.MENU):
        app.action(action_id)(on_click)

    @app.view(dialogs.COMMENT)
    def on_comment(ack: Ack, body: threads.Payload, view: threads.Payload) -> None:
        answer_id, conversation, vote = json.loads(view["private_metadata"])
        text = view["state"]["values"][dialogs.COMMENT][dialogs.COMMENT].get("value") or ""
        answer = agent.recall(answer_id, conversation)
        if answer is None:
            notice = wording.NO_ANSWER
        elif Feedback(agent.store).comment(answer, body["user"]["id"], vote, text):
            notice = wording.COMMENT_REDACTED
        else:
            ack()
            return
        ack(response_action="update", view=dialogs.notice_view("Feedback", notice))


def _open(
    slack: WebClient, body: threads.Payload, agent: ClinAgent, click: Question, action: Block
) -> None:
    """Not a job: Slack opens a modal only within three seconds of the click."""
    try:
        slack.views_open(trigger_id=body["trigger_id"], view=_dialog(agent, click, action))
    except Exception as error:
        faults.record(log, f"Opening {action['action_id']}", error)
        if click.response_url:
            with suppress(*deadline.FAILURES):
                deadline.whisper(click.response_url, wording.NOT_OPENED, click.place.thread)


def _dialog(agent: ClinAgent, click: Question, action: Block) -> Block:
    answer = agent.recall(action["value"], click.place.conversation)
    if answer is None:
        return dialogs.notice_view("Not found", wording.NO_ANSWER)
    if vote := buttons.VOTES.get(action["action_id"]):
        return dialogs.comment_view(Feedback(agent.store).vote(answer, click.place.user, vote))
    if action["action_id"] == buttons.SHOW_SOURCES:
        return dialogs.sources_view(answer)
    return blocks.trace_view(answer)
