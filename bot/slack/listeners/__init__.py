"""One thin module for each way in. A listener decides and hands over; it does no slow work."""

from slack_bolt import App

from bot.slack.listeners import actions, commands, errors, home, messages, screening, unfurls
from bot.slack.workspace import Workspace


def register(app: App, slack: Workspace) -> None:
    for module in (messages, commands, actions, screening, unfurls, home, errors):
        module.register(app, slack)
