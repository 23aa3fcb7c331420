"""Teams's credentials, and what to tell an admin when one is missing or refused."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from bot.chat.delivery import Refused, Unavailable
from bot.teams.api import Credentials, Token
from clinagent.errors import ClinAgentError, SettingsError
from clinagent.settings import Settings

if TYPE_CHECKING:
    from bot.chat.bot import Bot
    from bot.chat.platform import Platform

_GUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_WHERE = {
    "TEAMS_APP_ID": "Copy the Application (client) ID from the app's Overview in Microsoft Entra.",
    "TEAMS_TENANT_ID": "Copy the Directory (tenant) ID from the app's Overview in Microsoft Entra.",
    "TEAMS_APP_SECRET": "Make one under the app's Certificates & secrets in Microsoft Entra, and "
    "copy its Value, not its Secret ID.",
}
_ADVICE = {
    "AADSTS700016": f"That tenant has no such app. Check TEAMS_APP_ID. {_WHERE['TEAMS_APP_ID']}",
    "AADSTS90002": f"Check TEAMS_TENANT_ID. {_WHERE['TEAMS_TENANT_ID']}",
    "AADSTS7000229": "The app has no service principal. Create one from its Overview in Entra.",
}
_WRONG_SECRET = f"TEAMS_APP_SECRET may be wrong or expired. {_WHERE['TEAMS_APP_SECRET']}"

log = logging.getLogger(__name__)


def app_id(settings: Settings) -> str:
    return _guid("TEAMS_APP_ID", settings.teams_app_id)


def credentials(settings: Settings) -> Credentials:
    app, tenant = app_id(settings), _guid("TEAMS_TENANT_ID", settings.teams_tenant_id)
    if not settings.teams_app_secret:
        raise SettingsError(f"TEAMS_APP_SECRET is not set. {_WHERE['TEAMS_APP_SECRET']}")
    secret = settings.teams_app_secret.get_secret_value().strip()
    return Credentials(app, secret, tenant, settings.teams_login_url, settings.teams_keys_url)


def check(settings: Settings) -> str:
    from bot.teams.verification import signing_keys

    ours = credentials(settings)
    with _reaching("token service", "CLINAGENT_TEAMS_LOGIN_URL"):
        _sign_in(Token(ours))
    with _reaching("list of signing keys", "CLINAGENT_TEAMS_KEYS_URL"):
        signing_keys(ours.keys_url)
    return f"app {ours.app_id} signs in (only a message can test its messaging endpoint)"


def connect(bot: "Bot") -> "Platform":
    # Imported late, so that a mistyped id is reported at once.
    from bot.teams.platform import Teams

    token = Token(credentials(bot.settings))
    try:
        _sign_in(token)
    except Unavailable as error:
        # Questions can be saved meanwhile, and another platform may be waiting to start.
        log.warning("Microsoft's token service can't be reached (%s).", error)
    return Teams(bot, token)


def _sign_in(token: Token) -> None:
    try:
        token.get()
    except Refused as error:
        advice = _ADVICE.get(str(error), _WRONG_SECRET)
        raise SettingsError(f"Microsoft refused the app's sign-in ({error}). {advice}") from None


@contextmanager
def _reaching(what: str, setting: str) -> Iterator[None]:
    try:
        yield
    except Unavailable as error:
        raise ClinAgentError(
            f"Microsoft's {what} can't be reached ({error}). Check the network, and any {setting}."
        ) from None


def _guid(name: str, value: str | None) -> str:
    if not value:
        raise SettingsError(f"{name} is not set. {_WHERE[name]}")
    if not _GUID.fullmatch(value.lower()):
        example = "11111111-2222-3333-4444-555555555555"
        raise SettingsError(f"{name} should look like {example}. {_WHERE[name]}")
    return value.lower()
