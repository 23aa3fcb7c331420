"""The Home tab."""

import logging

from slack_bolt import Ack, App, BoltContext

from bot.chat.delivery import Refused, Unavailable
from bot.chat.question import Destination
from bot.slack.blocks.home import UNWATCH, home_view
from bot.slack.payloads import Payload, team_of
from bot.slack.workspace import Workspace

log = logging.getLogger(__name__)


def register(app: App, slack: Workspace) -> None:
    def publish(person: Destination) -> None:
        view = home_view(slack.bot.watches.of(str(person)))
        try:
            slack.for_view().views_publish(user_id=person.id, view=view)
        except (Refused, Unavailable) as error:
            log.warning("A Home tab stays as it was (%s).", error)

    @app.event("app_home_opened", matchers=[lambda event: event.get("tab") == "home"])
    def on_home_opened(event: Payload, context: BoltContext) -> None:
        publish(Destination("slack", team_of(context), event["user"], is_person=True))

    @app.action(UNWATCH)
    def on_unwatch(ack: Ack, body: Payload, context: BoltContext) -> None:
        person = Destination("slack", team_of(context), body["user"]["id"], is_person=True)
        slack.bot.watches.remove(str(person), [body["actions"][0]["value"]])
        publish(person)
        ack()
