"""How every service is called: paced, retried, and with failures put into words."""

import math
import time
from collections.abc import Callable, Mapping
from functools import cache
from typing import TypeVar

import requests
import tenacity
import urllib3

from clinagent import waiting
from clinagent.answer import Source
from clinagent.errors import ClinAgentError
from clinagent.settings import Settings
from clinagent.sources.pace import Pace
from clinagent.version import VERSION

T = TypeVar("T")

ATTEMPTS = 3
FIRST_WAIT = 0.4
LONGEST_WAIT = 5.0
CONNECT_TIMEOUT = 3.05
# A request for many records gets this many times as long.
SLOW = 4
# And one that nothing local can replace gets this many: 30 seconds, by default.
PATIENT = 5
CHUNK = 1 << 18
# Seconds for which a service that has failed is not waited for again.
REST = 30.0
OFFLINE = "was not asked, as ClinAgent is offline"


class SourceError(ClinAgentError):
    """A service gave no usable reply. This never means that nothing matched."""

    def __init__(self, source: Source, problem: str, retry_after: float | None = None) -> None:
        super().__init__(f"{source} {problem}.")
        self.source = source
        self.problem = problem
        self.retry_after = retry_after
        """Seconds that the service asked us to wait; None when trying again is useless."""


class RefusedError(SourceError):
    """The service works, and would not accept this request."""


class TurnedOffError(SourceError):
    """A setting keeps the service out of use."""

    def __init__(self, source: Source, setting: str) -> None:
        super().__init__(
            source, f"is turned off here. Whoever runs ClinAgent can turn it on with {setting}"
        )
        self.setting = setting


class TooSlowError(SourceError):
    """The service took the request, and might yet have answered it."""


class UnreadableError(Exception):
    """Raised by a reader for a reply that is a fault of the service's, whatever its status."""


class Service:
    def __init__(
        self,
        source: Source,
        url: str,
        rate: float,
        settings: Settings,
        read_refusal: Callable[[str], str] = str,
        is_a_reply: Callable[[int, bytes], bool] = lambda status, _: status == 200,
    ) -> None:
        """`read_refusal` finds the reason in the body of a 400. `is_a_reply` picks what is read."""
        self.source = source
        self._read_refusal = read_refusal
        self._is_a_reply = is_a_reply
        self._url = url
        self._pace = _pace(url, rate)
        self._timeout = settings.source_timeout
        self._is_offline = settings.offline
        self._down: tuple[float, type[SourceError], str] = 0.0, SourceError, ""
        """Until when the service is left alone, and what was wrong with it."""
        self._is_patient = False
        self.most_bytes = math.inf
        """A longer reply is left unread."""
        self._session = requests.Session()
        self._session.headers["User-Agent"] = f"ClinAgent/{VERSION}"

    def call(
        self,
        path: str,
        params: Mapping[str, str],
        read: Callable[[bytes], T],
        post: bool = False,
        slow: bool = False,
    ) -> T:
        """What `read` makes of the reply's body, or a `SourceError`, or `Stopped`."""
        if self._is_offline:
            raise SourceError(self.source, OFFLINE)
        until, kind, problem = self._down
        if time.monotonic() < until:
            raise kind(self.source, problem)
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(
                lambda error: isinstance(error, SourceError) and error.retry_after is not None
            ),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            wait=_wait,
            sleep=waiting.sleep,
            reraise=True,
        )
        try:
            value: T = retrying(self._attempt, path, params, read, post, slow)
        except SourceError as error:
            if not isinstance(error, RefusedError):
                self._down = time.monotonic() + REST, type(error), error.problem
                self._is_patient = False
            raise
        return value

    def be_patient(self) -> None:
        """End any rest, and allow calls longer until one is answered in the usual time or fails."""
        self._down, self._is_patient = (0.0, SourceError, ""), True

    def close(self) -> None:
        self._session.close()

    def _attempt(
        self,
        path: str,
        params: Mapping[str, str],
        read: Callable[[bytes], T],
        post: bool,
        slow: bool,
    ) -> T:
        waiting.stop_if_cancelled()
        # Read before the wait for a turn, during which another thread's quick reply may reset it.
        is_patient = self._is_patient
        self._pace.wait()
        usual, began = self._timeout * (SLOW if slow else 1), time.monotonic()
        seconds = usual * (PATIENT if is_patient else 1)
        # "from None" throughout: the library's messages quote the URL, which may hold a key.
        try:
            response, body = waiting.call(lambda: self._send(path, params, post, seconds), seconds)
        except requests.ConnectTimeout:
            raise SourceError(self.source, "did not answer in time") from None
        except (TimeoutError, requests.Timeout, urllib3.exceptions.TimeoutError):
            kind = SourceError if is_patient else TooSlowError
            raise kind(self.source, "did not answer in time") from None
        except (requests.RequestException, urllib3.exceptions.HTTPError):
            raise SourceError(self.source, "could not be reached", 0) from None
        if response.ok and time.monotonic() - began < usual:
            self._is_patient = False
        try:
            if not self._is_a_reply(response.status_code, body):
                raise self._failure(response, body.decode(errors="replace"), params.get("api_key"))
            return read(body)
        except UnreadableError as error:
            raise SourceError(self.source, str(error), 0) from None
        except (ValueError, SyntaxError, LookupError, TypeError, AttributeError):
            raise SourceError(self.source, "sent a reply that could not be read", 0) from None

    def _send(
        self, path: str, params: Mapping[str, str], post: bool, seconds: float
    ) -> tuple[requests.Response, bytes]:
        with self._session.request(
            "POST" if post else "GET",
            f"{self._url}/{path}",
            params=None if post else params,
            data=params if post else None,
            timeout=(min(CONNECT_TIMEOUT, self._timeout), seconds),
            stream=True,
        ) as response:
            chunks, size = [], 0
            # Unlike `iter_content`, this returns whatever has come, so a trickle can be left.
            while chunk := response.raw.read1(CHUNK, decode_content=True):
                waiting.stop_if_cancelled()
                chunks.append(chunk)
                if (size := size + len(chunk)) > self.most_bytes:
                    raise RefusedError(self.source, "sent a reply too large to read")
            return response, b"".join(chunks)

    def _failure(self, response: requests.Response, text: str, key: str | None) -> SourceError:
        status = response.status_code
        if status == 429:
            asked = response.headers.get("Retry-After", "")
            wait = float(asked) if asked.isdecimal() else 0
            return SourceError(self.source, "is limiting our requests (HTTP 429)", wait)
        if status == 403:
            return SourceError(self.source, "blocked the request (HTTP 403)")
        if status in (400, 414, 501):
            text = (text.replace(key, "…") if key else text).strip()
            reason = self._read_refusal(text) if status == 400 else text
            if not reason or reason.startswith("<"):
                return RefusedError(self.source, f"refused the request (HTTP {status})")
            return RefusedError(self.source, f"refused the request: {reason[:200]}")
        return SourceError(self.source, f"failed (HTTP {status})", 0 if status >= 500 else None)


@cache
def _pace(url: str, rate: float) -> Pace:
    """One for each service in the whole process, since the limits are per address."""
    return Pace(rate)


def _wait(state: tenacity.RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = error.retry_after if isinstance(error, SourceError) else None
    return min(LONGEST_WAIT, max(asked or 0, FIRST_WAIT * state.attempt_number))
