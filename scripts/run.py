"""`make run`: the bot if it has tokens, or else the chat, on the sample if need be."""

import os
import sys
import threading
from contextlib import suppress

import requests

from bot import platforms
from clinagent.errors import SettingsError
from clinagent.settings import Settings

PATIENCE = 4.0

NO_TOKENS = (
    "No Slack tokens are set, so this starts the terminal chat. For the Slack bot, put "
    "SLACK_BOT_TOKEN and SLACK_APP_TOKEN in .env: README.md shows how."
)
NO_REGISTRY = (
    "ClinicalTrials.gov is not answering, so the chat opens on a fictional sample. To use records "
    "that you have imported instead, set CLINAGENT_OFFLINE=1."
)


def main() -> None:
    try:
        settings = Settings.load()
    except SettingsError as error:
        sys.exit(str(error))
    if wanted := [listed.name for listed in platforms.ALL if listed.is_wanted(settings)]:
        print(f"{' and '.join(wanted)} tokens are set, so this starts the bot.", flush=True)
        module = ["bot"]
    else:
        print(NO_TOKENS, flush=True)
        module = ["clinagent", "chat"]
        if not (settings.sample or settings.offline or registry_answers(settings)):
            print(NO_REGISTRY, flush=True)
            module.append("--sample")
    os.execv(sys.executable, [sys.executable, "-m", *module])


def registry_answers(settings: Settings) -> bool:
    answered = threading.Event()

    def ask() -> None:
        with suppress(requests.RequestException):
            reply = requests.get(f"{settings.ctgov_url}/version", timeout=PATIENCE)
            # A captive portal answers too, with a page of its own.
            if reply.ok and "dataTimestamp" in reply.text:
                answered.set()

    # In a thread, because no time-out of the request covers looking up the host's name.
    asking = threading.Thread(target=ask, daemon=True)
    asking.start()
    asking.join(PATIENCE)
    return answered.is_set()


if __name__ == "__main__":
    main()
