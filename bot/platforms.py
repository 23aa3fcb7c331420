"""The chat platforms that the bot can serve. Importing this loads none of their workings."""

from typing import TYPE_CHECKING, Protocol

from bot.slack import setup as slack
from clinagent.settings import Settings

if TYPE_CHECKING:
    from bot.chat.bot import Bot
    from bot.chat.platform import Platform


class Setup(Protocol):
    """A platform's `setup` module. Each function raises `ClinAgentError` with advice."""

    NAME: str
    HOW_TO_ENABLE: str

    def is_wanted(self, settings: Settings) -> bool: ...

    def credentials(self, settings: Settings) -> object:
        """Checked for their form only, without a call."""

    def check(self, settings: Settings) -> str:
        """Try the credentials for `clinagent doctor`, and say whose they are."""

    def connect(self, bot: "Bot") -> "Platform": ...


ALL: list[Setup] = [slack]


def wanted(settings: Settings) -> list[Setup]:
    """With none set up it is the first, whose `credentials` then say what is missing."""
    return [setup for setup in ALL if setup.is_wanted(settings)] or ALL[:1]
