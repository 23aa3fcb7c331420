"""Whether a request comes from Teams, for this app, in this tenant."""

import threading
import time
from typing import NamedTuple

import jwt

from bot.chat.delivery import Unavailable
from bot.teams import api
from bot.teams.activity import Activity

CHANNEL = "msteams"
LEEWAY_SECONDS = 300
FETCH_SECONDS = 5
KEPT_SECONDS = 24 * 60 * 60
# Anyone can send an unknown key's id, and each would otherwise cost a call to Microsoft.
REST_SECONDS = 30


class Unverified(Exception):
    """The message says which test failed, and quotes nothing of the request."""


class Key(NamedTuple):
    public: jwt.PyJWK
    endorsements: list[str]


class Verifier:
    def __init__(self, credentials: api.Credentials) -> None:
        self._ours, self._lock = credentials, threading.Lock()
        self._keys: dict[str, Key] = {}
        self._fetched_at = self._tried_at = float("-inf")

    def verified(self, authorization: str, body: bytes) -> Activity:
        """Raises `Unverified`, or `Unavailable` if the signing keys can't be had."""
        service_url = self._service_url(authorization)
        try:
            activity = Activity.model_validate_json(body)
        except ValueError:
            raise Unverified("not an activity") from None
        tenants = {activity.channel_data.tenant.id, activity.conversation.tenant_id or None}
        # Our token goes there, so never in the clear unless it came that way.
        schemes = ("https://", self._ours.login_url.partition("//")[0] + "//")
        tests = {
            "service address": activity.service_url == service_url
            and activity.service_url.startswith(schemes),
            "channel": activity.channel_id == CHANNEL,
            "tenant": {each.lower() for each in tenants if each is not None} == {self._ours.tenant},
        }
        if failed := [name for name, passes in tests.items() if not passes]:
            raise Unverified(f"wrong {failed[0]}")
        return activity

    def _service_url(self, authorization: str) -> object:
        """The address that the token vouches for."""
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() != "bearer":
            raise Unverified("no token")
        try:
            key = self._key(jwt.get_unverified_header(token).get("kid", ""))
            claims = jwt.decode(
                token,
                key.public,
                algorithms=["RS256"],
                audience=self._ours.app_id,
                issuer=self._ours.framework,
                leeway=LEEWAY_SECONDS,
                options={"require": ["exp", "serviceurl"]},
            )
        except jwt.PyJWTError as error:
            raise Unverified(type(error).__name__) from None
        if CHANNEL not in key.endorsements:
            raise Unverified("key not endorsed for Teams")
        return claims["serviceurl"]

    def _key(self, id_: str) -> Key:
        if id_ not in self._keys or time.monotonic() > self._fetched_at + KEPT_SECONDS:
            self._refresh()
        if key := self._keys.get(id_):
            return key
        if self._fetched_at < self._tried_at:
            raise Unavailable("the signing keys can't be fetched")
        raise Unverified("unknown key")

    def _refresh(self) -> None:
        """If Microsoft is out of reach, the keys already held stay in use."""
        with self._lock:
            if time.monotonic() < self._tried_at + (REST_SECONDS if self._keys else 1):
                return
            try:
                self._keys = signing_keys(self._ours.keys_url)
                self._fetched_at = self._tried_at = time.monotonic()
            except Unavailable:
                self._tried_at = time.monotonic()


def signing_keys(url: str) -> dict[str, Key]:
    """By id. PyJWT's own client would drop the endorsements."""
    response = api.send("GET", url, FETCH_SECONDS)
    listed = api.json_of(response).get("keys", [])
    rsa = [key for key in listed if key.get("kty") == "RSA"]
    if not rsa:
        raise Unavailable(f"HTTP {response.status_code}, and no keys")
    return {key["kid"]: Key(jwt.PyJWK(key, "RS256"), key.get("endorsements", [])) for key in rsa}
