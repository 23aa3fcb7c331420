"""What each verified activity leads to."""

from bot.chat import intake
from bot.teams import api, places
from bot.teams.activity import Activity
from bot.teams.tenant import Tenant


def take(teams: Tenant, activity: Activity) -> api.Json:
    if activity.type == "message" and activity.is_for_us:
        message = places.question_in(teams.store, activity, activity.words)
        places.note_address(teams.store, message)
        intake.direct_message(teams.bot, message)
    return {}
