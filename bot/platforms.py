"""The chat platforms that the bot can serve. Nothing of one is imported until it is wanted."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, Protocol

from clinagent.settings import Settings

if TYPE_CHECKING:
    from bot.chat.bot import Bot
    from bot.chat.platform import Platform


class Setup(Protocol):
    """A platform's `setup` module. Each function raises `ClinAgentError` with advice."""

    def credentials(self, settings: Settings) -> object:
        """Checked for their form only, without a call."""

    def check(self, settings: Settings) -> str:
        """Try the credentials for `clinagent doctor`, and say whose they are."""

    def connect(self, bot: "Bot") -> "Platform": ...


class Listed(NamedTuple):
    name: str
    how_to_enable: str
    is_wanted: Callable[[Settings], bool]
    """One credential is enough: `Setup.credentials` then names what is missing."""
    setup: Callable[[], Setup]


def _slack() -> Setup:
    from bot.slack import setup

    return setup


def _teams() -> Setup:
    from bot.teams import setup

    return setup


ALL = [
    Listed(
        "Slack",
        "To use Slack, set SLACK_BOT_TOKEN and SLACK_APP_TOKEN.",
        lambda s: any((s.slack_bot_token, s.slack_app_token, s.slack_signing_secret)),
        _slack,
    ),
    Listed(
        "Teams",
        "To use Teams, set TEAMS_APP_ID, TEAMS_APP_SECRET and TEAMS_TENANT_ID.",
        lambda s: any((s.teams_app_id, s.teams_app_secret, s.teams_tenant_id)),
        _teams,
    ),
]


def wanted(settings: Settings) -> list[Setup]:
    """With none set up it is the first, whose `credentials` then say what is missing."""
    chosen = [listed for listed in ALL if listed.is_wanted(settings)] or ALL[:1]
    return [listed.setup() for listed in chosen]
