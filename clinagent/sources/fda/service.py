"""Calls to openFDA, whose searches that match nothing come back as a 404."""

import logging
import re
from collections.abc import Callable, Iterable
from datetime import date
from typing import Any, Protocol, TypedDict

import orjson

from clinagent.records.kinds import LABEL
from clinagent.records.label import Raw
from clinagent.settings import Settings
from clinagent.sources.http import RefusedError, Service, TurnedOffError

SETTING = "CLINAGENT_FDA=1"
TURNED_OFF = f"I have no US labels or approvals: {TurnedOffError(LABEL.source, SETTING)}"

_NO_MATCH = b"No matches found"
_BAD_SYNTAX = (b"parse_exception", b"token_mgr_error")
_KEY = re.compile(r"(?<=api_key=)[^&\s\"']+")


Keep = Callable[[Raw], Raw | None]


class Page(TypedDict):
    records: list[Raw]
    total: int
    unsent: int
    """How many more match than were sent."""
    as_of: str
    """Empty when nothing matched, since that reply has no date."""


class Searcher(Protocol):
    def search(self, path: str, request: dict[str, str], keep: Keep) -> Page:
        """The matches as `keep` cuts them down, and perhaps other records too."""

    def close(self) -> None: ...


class OpenFda:
    def __init__(self, settings: Settings) -> None:
        self._is_on = settings.fda
        key = settings.fda_api_key
        self._identity = {"api_key": key.get_secret_value()} if key else {}
        self._service = Service(
            LABEL.source, settings.fda_url, settings.fda_rate, settings, _read_refusal, _is_a_reply
        )
        # The key has to go in the address, which the HTTP library logs.
        for name in ("connection", "connectionpool") if key else ():
            logging.getLogger(f"urllib3.{name}").addFilter(_without_key)

    def search(self, path: str, request: dict[str, str], keep: Keep) -> Page:
        if not self._is_on:
            raise TurnedOffError(LABEL.source, SETTING)
        is_large = request["limit"] != "1"
        return self._service.call(
            path, request | self._identity, lambda body: _read(body, keep), slow=is_large
        )

    def close(self) -> None:
        self._service.close()


def any_of(clauses: Iterable[str]) -> str:
    return f"({' OR '.join(clauses)})"


def all_of(clauses: Iterable[str]) -> str:
    """Spelt out, since a bare space means OR."""
    return f"({' AND '.join(clauses)})"


def dated(pages: Iterable[Page]) -> date | None:
    return min((date.fromisoformat(page["as_of"]) for page in pages if page["as_of"]), default=None)


def _is_a_reply(status: int, body: bytes) -> bool:
    """A 404 without openFDA's own words is a wrong address, and says nothing of the drug."""
    if status == 500 and any(name in body for name in _BAD_SYNTAX):
        raise RefusedError(LABEL.source, "could not read the search")
    return status == 200 or (status == 404 and _NO_MATCH in body)


def _read(body: bytes, keep: Keep) -> Page:
    reply: dict[str, Any] = orjson.loads(body)
    if "error" in reply and _NO_MATCH in body:
        return Page(records=[], total=0, unsent=0, as_of="")
    total = int(reply["meta"]["results"]["total"])
    return Page(
        records=list(filter(None, map(keep, reply["results"]))),
        total=total,
        unsent=total - len(reply["results"]),
        as_of=str(date.fromisoformat(reply["meta"]["last_updated"])),
    )


def _read_refusal(body: str) -> str:
    message = re.search(r'"message": ?"([^"]*)', body)
    return message[1] if message else body


def _without_key(record: logging.LogRecord) -> bool:
    record.msg, record.args = _KEY.sub("…", record.getMessage()), ()
    return True
