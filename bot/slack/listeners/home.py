"""The Home tab."""

import logging

from slack_bolt import Ack, App, BoltContext
from slack_sdk import WebClient

from bot.chat import intake as watches
from bot.slack import deadline
from bot.slack import payloads as threads
from bot.slack.blocks.home import home_view
from bot.slack.blocks.watches import UNWATCH
from clinagent import ClinAgent

log = logging.getLogger(__name__)


def register(app: App, agent: ClinAgent) -> None:
    def publish(client: WebClient, team: str, user: str) -> None:
        view = home_view(watches.home_blocks(agent, team, user))
        try:
            deadline.client(client, deadline.VIEW_SECONDS).views_publish(user_id=user, view=view)
        except deadline.FAILURES as error:
            log.warning("A Home tab stays as it was (%s).", type(error).__name__)

    @app.event("app_home_opened", matchers=[lambda event: event.get("tab") == "home"])
    def on_home_opened(event: threads.Payload, client: WebClient, context: BoltContext) -> None:
        publish(client, threads.team_of(context), event["user"])

    @app.action(UNWATCH)
    def on_unwatch(
        ack: Ack, body: threads.Payload, client: WebClient, context: BoltContext
    ) -> None:
        team, user = threads.team_of(context), body["user"]["id"]
        watches.unwatch(agent, team, user, body["actions"][0]["value"])
        publish(client, team, user)
        ack()
