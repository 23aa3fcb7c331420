"""One thin module for each way in. A listener decides and hands over; it does no slow work."""

from slack_bolt import App

from bot.slack.listeners import actions, commands, errors, home, messages, shortcuts, stops, unfurls
from clinagent import ClinAgent


def register(app: App, agent: ClinAgent) -> None:
    messages.register(app, agent)
    commands.register(app)
    shortcuts.register(app)
    stops.register(app)
    actions.register(app, agent)
    unfurls.register(app)
    home.register(app, agent)
    errors.register(app)
