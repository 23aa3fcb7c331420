"""`make run`: the Slack bot if it has been given tokens, or else the terminal chat."""

import os
import sys

from clinagent import slack_tokens
from clinagent.errors import SettingsError
from clinagent.settings import Settings


def main() -> None:
    try:
        settings = Settings.load()
    except SettingsError as error:
        sys.exit(str(error))
    if slack_tokens.any_set(settings):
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
