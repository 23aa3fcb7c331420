"""The workspace that the bot is installed in: its API, and what it has been found to lack."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress

from bot.chat.bot import Bot, Job
from bot.chat.delivery import Refused, Unavailable
from bot.chat.question import Question
from bot.slack import api, wording
from bot.slack.blocks.messages import Feature
from bot.slack.blocks.text import Block
from clinagent import faults
from clinagent.state.collection import Collection
from clinagent.state.formats import Format

# A listener has three seconds in all.
LISTENER_SECONDS = 1
VIEW_SECONDS = 2
# Plans and settings change, and trying again costs one refused call.
REMEMBERED_SECONDS = 6 * 60 * 60

_LACKING = Collection(("lacking",), Format("A missing feature"), is_disposable=True)

log = logging.getLogger(__name__)


class Workspace:
    def __init__(self, bot: Bot, client: api.Api) -> None:
        self.bot, self.store, self.api = bot, bot.store, client
        identity = client.auth_test()
        self.team = str(identity.get("team_id") or identity.get("enterprise_id"))
        self.bot_id = str(identity["bot_id"])

    @staticmethod
    def of(job: Job) -> "Workspace":
        assert isinstance(job.platform, Workspace)
        return job.platform

    def for_listener(self) -> api.Api:
        return self.api.within(LISTENER_SECONDS)

    def for_view(self) -> api.Api:
        return self.api.within(VIEW_SECONDS)

    def open(self, trigger: str, click: Question, view: Callable[[], Block]) -> None:
        """Not a job: Slack opens a modal only within three seconds of the click."""
        try:
            self.for_view().views_open(trigger_id=trigger, view=view())
        except Exception as error:
            faults.record(log, "Opening a modal", error)
            if click.response_url:
                self.whisper(click.response_url, wording.NOT_OPENED, click.place.thread)

    def whisper(self, response_url: str, text: str, thread: str | None = None) -> None:
        """Tell only the person who clicked, and give up unless Slack takes it at once."""
        with suppress(Refused, Unavailable):
            api.respond(response_url, thread, {"text": text}, LISTENER_SECONDS)

    def has(self, feature: Feature) -> bool:
        """True if the store fails: the feature is then tried, at the cost of a refused call."""
        try:
            lack = _LACKING.get(self.store, f"{self.team}:{feature}")
            return lack is None or time.time() - lack["found"] > REMEMBERED_SECONDS
        except Exception as error:
            log.warning("What the workspace lacks could not be read (%s).", type(error).__name__)
            return True

    def note_lack_of(self, feature: Feature) -> None:
        log.info("Workspace %s lacks %s, so replies go without.", self.team, feature)
        try:
            _LACKING.put(self.store, f"{self.team}:{feature}", {"found": time.time()})
        except Exception as error:
            log.warning("What the workspace lacks could not be saved (%s).", type(error).__name__)
