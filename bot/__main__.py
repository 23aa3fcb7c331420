"""`python -m bot`: run until interrupted."""

import gc
import logging
import sys

from bot import platforms
from clinagent.errors import ClinAgentError
from clinagent.settings import Settings


def main(*arguments: str) -> None:
    # At its default pace, the collector nearly doubles the CPU time of a large search.
    gc.set_threshold(100_000)
    try:
        match arguments:
            case []:
                _run(Settings.load())
            case ["adopt", *ids] if len(ids) <= 1:
                _adopt(Settings.load(), *ids)
            case ["teams-app", *websites] if len(websites) <= 1:
                _write_teams_app(Settings.load(), *websites)
            case _:
                sys.exit("Usage: python -m bot [adopt [WORKER_ID] | teams-app [WEBSITE]]")
    except ClinAgentError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        logging.getLogger("bot").info("Stopped. Unanswered questions resume at the next start.")


def _run(settings: Settings) -> None:
    for setup in platforms.wanted(settings):
        setup.credentials(settings)
    # Imported late, so that a mistyped token is reported at once.
    from bot import logs, shutdown
    from bot.app import running

    logs.start(settings)
    with shutdown.on_signal() as told, running(settings, shutdown.drain):
        told.wait()


def _adopt(settings: Settings, worker_id: str | None = None) -> None:
    from bot.chat.queue import workers

    print(workers.adopt(settings, worker_id))


def _write_teams_app(settings: Settings, website: str | None = None) -> None:
    from bot.teams import package

    print(package.write(settings, website))


if __name__ == "__main__":
    main(*sys.argv[1:])
