"""`/api/messages`: verify a request, save what it asks for, and only then acknowledge it."""

import logging
from collections.abc import Iterable
from http import HTTPStatus
from wsgiref.types import StartResponse, WSGIEnvironment

from bot.chat.delivery import Unavailable
from bot.teams import api, listeners
from bot.teams.tenant import Tenant
from bot.teams.verification import Unverified, Verifier
from clinagent import faults

PATH = "/api/messages"

log = logging.getLogger(__name__)


class Endpoint:
    """A WSGI application."""

    def __init__(self, teams: Tenant) -> None:
        self._teams, self._verifier = teams, Verifier(teams.token.credentials)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        status, body = self._respond(environ)
        start_response(f"{status.value} {status.phrase}", [("Content-Type", "application/json")])
        return [api.encoded(body).encode()]

    def _respond(self, environ: WSGIEnvironment) -> tuple[HTTPStatus, api.Json]:
        if environ["REQUEST_METHOD"] != "POST":
            return HTTPStatus.METHOD_NOT_ALLOWED, {}
        authorization, body = environ.get("HTTP_AUTHORIZATION", ""), environ["wsgi.input"].read()
        try:
            activity = self._verifier.verified(authorization, body)
            return HTTPStatus.OK, listeners.take(self._teams, activity)
        except Unverified as reason:
            log.warning("A request to %s was turned away: %s.", PATH, reason)
            return HTTPStatus.UNAUTHORIZED, {}
        except Unavailable as reason:
            log.warning("A request to %s can't be verified: %s.", PATH, reason)
        except Exception as error:
            faults.record(log, "Taking a request from Teams", error)
        return HTTPStatus.SERVICE_UNAVAILABLE, {}
