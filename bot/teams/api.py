"""Calls to Microsoft. Each is tried once, has a deadline, and follows no redirect."""

import json
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import quote, urlsplit

import requests

from bot.chat.delivery import Refused, Unavailable
from bot.teams.pace import Pace
from clinagent import waiting

CALL_SECONDS = 30
SIGN_IN_SECONDS = 10
RENEW_EARLY_SECONDS = 300

Json = dict[str, Any]

# Microsoft documents every other status, 500 included, as final.
_PASSING = {412, 429, 502, 503, 504}
_CLOUDS = {"login.botframework.azure.us": "https://api.botframework.us"}


@dataclass(frozen=True, repr=False)
class Credentials:
    app_id: str
    secret: str
    tenant: str
    login_url: str
    keys_url: str

    @property
    def framework(self) -> str:
        """The Bot Framework's name in this cloud: the issuer of its tokens, and ours's scope."""
        return _CLOUDS.get(urlsplit(self.keys_url).netloc, "https://api.botframework.com")


class Token:
    """The bot's access token, kept until shortly before it expires."""

    def __init__(self, credentials: Credentials) -> None:
        self.credentials, self.is_refused = credentials, False
        self._lock, self._value, self._renew_at = threading.Lock(), "", 0.0

    def get(self) -> str:
        with self._lock:
            if time.time() >= self._renew_at:
                self._renew()
            return self._value

    def discard(self, refused: str) -> None:
        with self._lock:
            if refused == self._value:
                self._renew_at = 0

    def _renew(self) -> None:
        ours = self.credentials
        form = {
            "grant_type": "client_credentials",
            "client_id": ours.app_id,
            "client_secret": ours.secret,
            "scope": f"{ours.framework}/.default",
        }
        url = f"{ours.login_url}/{ours.tenant}/oauth2/v2.0/token"
        response = send("POST", url, SIGN_IN_SECONDS, data=form)
        body = json_of(response)
        if response.status_code in (400, 401) and "error" in body:
            self.is_refused = True
            codes = [f"AADSTS{code}" for code in body.get("error_codes", [])]
            raise Refused(codes[0] if codes else body["error"])
        if "access_token" not in body:
            raise Unavailable(f"HTTP {response.status_code}")
        self._value, self.is_refused = body["access_token"], False
        self._renew_at = time.time() + float(body["expires_in"]) - RENEW_EARLY_SECONDS


class Connector:
    """Teams's conversations. An `address` is one from `address_of`, for a verified request."""

    def __init__(self, token: Token, require_lease: Callable[[], None]) -> None:
        self._token, self._require_lease, self._pace = token, require_lease, Pace()

    def post(self, address: str, activity: Json) -> str:
        """Returns its id."""
        if posted := self._call("POST", address, "", activity).get("id"):
            return str(posted)
        raise Unavailable("no id in the reply")

    def update(self, address: str, id_: str, activity: Json) -> None:
        self._call("PUT", address, f"/{quote(id_, safe='')}", activity | {"id": id_})

    def delete(self, address: str, id_: str) -> None:
        self._call("DELETE", address, f"/{quote(id_, safe='')}", None)

    def _call(self, method: str, address: str, path: str, activity: Json | None) -> Json:
        url, body = f"{address}/activities{path}", activity and encoded(activity).encode()
        for _ in range(2):
            token = self._signed_in()
            self._pace.take(without_thread(address))
            # Last, since the waits above, and storing a placeholder's id, can outlast a lease.
            self._require_lease()
            headers = {"Content-Type": "application/json; charset=utf-8"}
            response = send(method, url, CALL_SECONDS, token, data=body, headers=headers)
            if response.status_code != 401:
                break
            self._token.discard(token)
        return json_of(accepted(response))

    def _signed_in(self) -> str:
        try:
            return self._token.get()
        except Refused as error:
            # Secrets expire. The replies wait for a restart with a new one.
            raise Unavailable(f"the app's sign-in was refused: {error}") from None


def address_of(service_url: str, conversation: str) -> str:
    return f"{service_url.rstrip('/')}/v3/conversations/{quote(conversation, safe='')}"


def without_thread(address: str) -> str:
    """The address of the whole channel or chat."""
    return address.partition(quote(";messageid="))[0]


def encoded(activity: Any) -> str:
    return json.dumps(activity, ensure_ascii=False, separators=(",", ":"))


def send(method: str, url: str, seconds: float, token: str = "", **rest: Any) -> requests.Response:
    # As `auth`, because requests lets a .netrc file add to or overrule a plain header.
    def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
        if token:
            request.headers["Authorization"] = f"Bearer {token}"
        return request

    options = {"auth": sign, "allow_redirects": False, "timeout": seconds, **rest}
    try:
        return waiting.call(partial(requests.request, method, url, **options), seconds)
    except OSError as error:
        raise Unavailable(type(error).__name__) from None


def accepted(response: requests.Response) -> requests.Response:
    status = response.status_code
    if status == 429:
        asked = response.headers.get("Retry-After", "")
        raise Unavailable("rate limit", retry_after=int(asked) if asked.isdecimal() else 0)
    if status in _PASSING:
        raise Unavailable(f"HTTP {status}")
    if status >= 300:
        error = json_of(response).get("error")
        raise Refused((isinstance(error, dict) and error.get("code")) or f"HTTP {status}")
    return response


def json_of(response: requests.Response) -> Json:
    """Empty for a body that is no JSON object, such as a gateway's page."""
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}
