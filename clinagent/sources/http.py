"""How both services are called: paced, retried, and with failures put into words."""

import time
from collections.abc import Callable, Mapping
from functools import cache
from typing import TypeVar

import requests
import tenacity
from pyrate_limiter import InMemoryBucket, Limiter, Rate, SingleBucketFactory

from clinagent.answer import Source
from clinagent.errors import ClinAgentError
from clinagent.settings import Settings
from clinagent.version import VERSION

T = TypeVar("T")

ATTEMPTS = 3
FIRST_WAIT = 0.4
LONGEST_WAIT = 5.0
CONNECT_TIMEOUT = 3.05
# A request for many records gets this many times as long, as does one that nothing can replace.
SLOW = 4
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


class TooSlowError(SourceError):
    """The service took the request, and might yet have answered it."""


class UnreadableError(Exception):
    """Raised by a reader for a reply that has status 200 and is not what was asked for."""


class Service:
    def __init__(self, source: Source, url: str, rate: float, settings: Settings) -> None:
        self.source = source
        self._url = url
        self._pace = _pace(source, url, rate)
        self._timeout = settings.source_timeout
        self._is_offline = settings.offline
        self._down: tuple[float, type[SourceError], str] = 0.0, SourceError, ""
        """Until when the service is left alone, and what was wrong with it."""
        self._is_patient = False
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
        """What `read` makes of the reply's body, or a `SourceError`."""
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
            reraise=True,
        )
        usual, began = self._timeout * (SLOW if slow else 1), time.monotonic()
        timeout = min(CONNECT_TIMEOUT, self._timeout), usual * (SLOW if self._is_patient else 1)
        try:
            value: T = retrying(self._attempt, path, params, read, post, timeout)
        except SourceError as error:
            if not isinstance(error, RefusedError):
                self._down = time.monotonic() + REST, type(error), error.problem
                self._is_patient = False
            raise
        if time.monotonic() - began < usual:
            self._is_patient = False
        return value

    def be_patient(self) -> None:
        """Ask again at once and wait longer, until the service is either quick or silent."""
        self._down, self._is_patient = (0.0, SourceError, ""), True

    def close(self) -> None:
        self._session.close()

    def _attempt(
        self,
        path: str,
        params: Mapping[str, str],
        read: Callable[[bytes], T],
        post: bool,
        timeout: tuple[float, float],
    ) -> T:
        self._pace.wait()
        url = f"{self._url}/{path}"
        # "from None" throughout: the library's messages quote the URL, which may hold a key.
        try:
            if post:
                response = self._session.post(url, data=params, timeout=timeout)
            else:
                response = self._session.get(url, params=params, timeout=timeout)
        except requests.Timeout as error:
            may_answer = isinstance(error, requests.ReadTimeout) and not self._is_patient
            kind = TooSlowError if may_answer else SourceError
            raise kind(self.source, "did not answer in time") from None
        except requests.RequestException:
            raise SourceError(self.source, "could not be reached", 0) from None
        if response.status_code != 200:
            raise self._failure(response, params.get("api_key"))
        try:
            return read(response.content)
        except UnreadableError as error:
            raise SourceError(self.source, str(error), 0) from None
        except (ValueError, SyntaxError, LookupError, TypeError, AttributeError):
            raise SourceError(self.source, "sent a reply that could not be read", 0) from None

    def _failure(self, response: requests.Response, key: str | None) -> SourceError:
        status = response.status_code
        if status == 429:
            asked = response.headers.get("Retry-After", "")
            wait = float(asked) if asked.isdecimal() else 0
            return SourceError(self.source, "is limiting our requests (HTTP 429)", wait)
        if status == 403:
            return SourceError(self.source, "blocked the request (HTTP 403)")
        if status in (400, 414, 501):
            reason = response.text.replace(key, "…") if key else response.text
            return RefusedError(self.source, f"refused the request: {reason.strip()[:200]}")
        return SourceError(self.source, f"failed (HTTP {status})", 0 if status >= 500 else None)


class _Pace:
    """Spaces out the requests to one service."""

    def __init__(self, rate: float) -> None:
        self._bucket = InMemoryBucket([Rate(1, max(1, round(1000 / rate)))])
        # Left to itself, the library starts a thread that never ends, to clear out old requests.
        self._limiter = Limiter(SingleBucketFactory(self._bucket, schedule_leak=False), buffer_ms=1)

    def wait(self) -> None:
        self._limiter.try_acquire()
        self._bucket.leak(self._bucket.now())  # type: ignore[no-untyped-call]


@cache
def _pace(source: Source, url: str, rate: float) -> _Pace:
    """One for each service in the whole process, since the limits are per address."""
    return _Pace(rate)


def _wait(state: tenacity.RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = error.retry_after if isinstance(error, SourceError) else None
    return min(LONGEST_WAIT, max(asked or 0, FIRST_WAIT * state.attempt_number))
