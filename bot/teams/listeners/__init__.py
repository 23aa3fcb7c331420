"""What each verified activity leads to. Edits, reactions and Teams's housekeeping lead nowhere."""

from bot.teams import api
from bot.teams.activity import Activity
from bot.teams.listeners import actions, messages
from bot.teams.tenant import Tenant


def take(teams: Tenant, activity: Activity) -> api.Json:
    """Queue whatever it asks for, and return the body of the response."""
    match activity.type, activity.name, activity.value:
        case "invoke", "adaptiveCard/action", {"action": {"data": dict(data)}}:
            said = actions.on_press(teams.bot, activity, data)
            kind = "application/vnd.microsoft.activity.message"
            return {"statusCode": 200, "type": kind, "value": said}
        case "invoke", "fileConsent/invoke", {"action": "accept", "context": dict(context)}:
            actions.on_consent(teams.bot, activity, context, activity.value["uploadInfo"])
        case "message", _, dict(data) if not activity.text:
            actions.on_submit(teams.bot, activity, data)
        case "message", _, _ if activity.is_for_us:
            messages.on_message(teams.bot, activity)
        case "installationUpdate", _, _ if activity.action == "add":
            messages.on_install(teams.bot, activity)
    return {}
