"""Slack's credentials, and what to tell an admin when one is missing or refused.

The bot and `clinagent doctor` share this, so that they cannot disagree.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pydantic import SecretStr
from slack_sdk.errors import SlackApiError

from clinagent.errors import ClinAgentError, SettingsError
from clinagent.settings import Settings

_PASSING = {
    "fatal_error",
    "internal_error",
    "rate_limited",
    "ratelimited",
    "request_timeout",
    "service_unavailable",
    "team_added_to_org",
}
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


def any_set(settings: Settings) -> bool:
    """Whether Slack is wanted. One credential is enough: `read` then names what is missing."""
    return any((settings.slack_bot_token, settings.slack_app_token, settings.slack_signing_secret))


def read(settings: Settings) -> Credentials:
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


@contextmanager
def first_use_of(name: str) -> Iterator[None]:
    """Turn Slack's refusal of the named token, or its absence from the network, into advice."""
    try:
        yield
    except SlackApiError as error:
        if code := refusal_code(error):
            raise SettingsError(f"Slack refused {name} ({code}). {_WHERE[name]}") from None
        raise _unreachable("it is busy or down") from None
    except OSError as error:
        raise _unreachable(str(getattr(error, "reason", error))) from None


def refusal_code(error: SlackApiError) -> str | None:
    """Why Slack said no, or None if it was only busy or down."""
    # For a page that is not JSON, the SDK puts a sentence where the code would be.
    code = str(error.response.get("error") or "")
    return code if code.isidentifier() and code not in _PASSING else None


def _unreachable(cause: str) -> ClinAgentError:
    return ClinAgentError(
        f"Slack can't be reached ({cause}). Check the network, and any CLINAGENT_SLACK_URL."
    )


def _token(name: str, secret: SecretStr | None, prefix: str) -> str:
    token = secret.get_secret_value().strip() if secret else ""
    if token and not token.startswith(prefix):
        raise SettingsError(f'{name} should start with "{prefix}". {_WHERE[name]}')
    if not all("!" <= character <= "~" for character in token):
        raise SettingsError(f"{name} has a space or a stray character in it. {_WHERE[name]}")
    return token
