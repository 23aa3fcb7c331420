"""`python -m bot`: run until interrupted."""

import gc
import logging
import signal
import sys
import threading

from clinagent import slack_tokens
from clinagent.errors import ClinAgentError
from clinagent.settings import Settings


def main() -> None:
    # At its default pace, the collector nearly doubles the CPU time of a large search.
    gc.set_threshold(100_000)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.getLogger("bot").setLevel(logging.INFO)
    # Bolt warns whenever SLACK_BOT_TOKEN is set and it is also handed a client with that token.
    logging.getLogger("slack_bolt.App").addFilter(
        lambda line: "will be unused" not in line.getMessage()
    )
    try:
        _run(Settings.load())
    except ClinAgentError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        logging.getLogger("bot").info("Stopped. Unanswered questions resume at the next start.")


def _run(settings: Settings) -> None:
    credentials = slack_tokens.read(settings)
    # Imported late, so that a mistyped token is reported at once.
    from bot.app import running

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with running(settings, credentials):
        threading.Event().wait()


if __name__ == "__main__":
    main()
