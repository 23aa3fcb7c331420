"""The buttons on an answer."""

import logging

from slack_bolt import Ack, App, BoltContext
from slack_sdk import WebClient

from bot import blocks, jobs, threads, wording
from clinagent import ClinAgent

log = logging.getLogger(__name__)


def register(app: App, agent: ClinAgent) -> None:
    for action_id in blocks.EXPORTS:
        app.action(action_id)(on_export)

    @app.action(blocks.SHOW_REASONING)
    def on_show_reasoning(
        ack: Ack, body: threads.Payload, client: WebClient, context: BoltContext
    ) -> None:
        place = threads.place_of_click(body, context)
        try:
            answer = agent.recall(body["actions"][0]["value"], place.conversation)
            view = blocks.trace_view(answer) if answer else blocks.note_view(wording.NO_TRACE)
            client.views_open(trigger_id=body["trigger_id"], view=view)
        except Exception:
            log.exception("The reasoning could not be opened.")
            context.respond(  # type: ignore[misc]
                wording.TRACE_FAILED,
                response_type="ephemeral",
                replace_original=False,
                thread_ts=place.thread,
            )
        ack()


def on_export(ack: Ack, body: threads.Payload, context: BoltContext) -> None:
    action = body["actions"][0]
    click = threads.question_in_click(body, context)
    jobs.export(click, action["value"], blocks.EXPORTS[action["action_id"]])
    ack()
