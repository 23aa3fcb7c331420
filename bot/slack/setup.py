"""Slack's credentials, and what to tell an admin when one is missing or refused."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pydantic import SecretStr

from bot.chat.delivery import Refused, Unavailable
from bot.slack import api
from clinagent.errors import ClinAgentError, SettingsError
from clinagent.settings import Settings

if TYPE_CHECKING:
    from bot.chat.bot import Bot
    from bot.chat.platform import Platform

_WHERE = {
    "SLACK_BOT_TOKEN": "Install the app at https://api.slack.com/apps, then copy the Bot User "
    "OAuth Token from OAuth & Permissions.",
    "SLACK_APP_TOKEN": "Create one with the scope connections:write under Basic Information → "
    "App-Level Tokens.",
}


@dataclass(frozen=True, repr=False)
class Credentials:
    """An app token selects Socket Mode. Without one there is a signing secret, for HTTP."""

    bot_token: str
    app_token: str
    signing_secret: str


def credentials(settings: Settings) -> Credentials:
    bot_token = _token("SLACK_BOT_TOKEN", settings.slack_bot_token, "xoxb-")
    app_token = _token("SLACK_APP_TOKEN", settings.slack_app_token, "xapp-")
    secret = settings.slack_signing_secret
    if not bot_token:
        raise SettingsError(f"SLACK_BOT_TOKEN is not set. {_WHERE['SLACK_BOT_TOKEN']}")
    if not app_token and not secret:
        raise SettingsError(
            f"SLACK_APP_TOKEN is not set. {_WHERE['SLACK_APP_TOKEN']} "
            "To receive events over HTTP instead, set SLACK_SIGNING_SECRET."
        )
    return Credentials(bot_token, app_token, secret.get_secret_value() if secret else "")


def check(settings: Settings) -> str:
    client, app_token = _client(settings, seconds=10), credentials(settings).app_token
    with first_use_of("SLACK_BOT_TOKEN"):
        identity = client.auth_test()
    if app_token:
        with first_use_of("SLACK_APP_TOKEN"):
            client.apps_connections_open(app_token=app_token)
    way = "Socket Mode" if app_token else "HTTP (only an event can test the signing secret)"
    return f"@{identity.get('user')} in {identity.get('team')}, over {way}"


def connect(bot: "Bot") -> "Platform":
    # Imported late, so that a mistyped token is reported at once.
    from bot.slack.platform import Slack

    with first_use_of("SLACK_BOT_TOKEN"):
        return Slack(bot, _client(bot.settings, api.CALL_SECONDS))


@contextmanager
def first_use_of(name: str) -> Iterator[None]:
    """Turn Slack's refusal of the named token, or its absence from the network, into advice."""
    try:
        yield
    except Refused as error:
        raise SettingsError(f"Slack refused {name} ({error}). {_WHERE[name]}") from None
    except Unavailable as error:
        raise ClinAgentError(
            f"Slack can't be reached ({error}). Check the network, and any CLINAGENT_SLACK_URL."
        ) from None


def _client(settings: Settings, seconds: int) -> api.Api:
    # Without a context to share, every call to Slack reads all the trusted certificates again.
    token, trust = credentials(settings).bot_token, ssl.create_default_context()
    return api.Api(token, f"{settings.slack_url}/", seconds, trust, retry_handlers=[])


def _token(name: str, secret: SecretStr | None, prefix: str) -> str:
    token = secret.get_secret_value().strip() if secret else ""
    if token and not token.startswith(prefix):
        raise SettingsError(f'{name} should start with "{prefix}". {_WHERE[name]}')
    if not all("!" <= character <= "~" for character in token):
        raise SettingsError(f"{name} has a space or a stray character in it. {_WHERE[name]}")
    return token
