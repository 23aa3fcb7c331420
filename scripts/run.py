"""`make run`: the Slack bot if it has been given tokens, or else the terminal chat."""

import os
import sys

from clinagent.errors import SettingsError
from clinagent.settings import Settings


def main() -> None:
    try:
        settings = Settings.load()
    except SettingsError as error:
        sys.exit(str(error))
    # One token is enough: the bot then says which other is missing.
    if settings.slack_bot_token or settings.slack_app_token or settings.slack_signing_secret:
        reason, module = "Slack tokens are set, so this starts the bot.", ["bot"]
    else:
        reason = (
            "No Slack tokens are set, so this starts the terminal chat. For the Slack bot, put "
            "SLACK_BOT_TOKEN and SLACK_APP_TOKEN in .env: README.md shows how."
        )
        module = ["clinagent", "chat"]
    print(reason, flush=True)
    os.execv(sys.executable, [sys.executable, "-m", *module])


if __name__ == "__main__":
    main()
