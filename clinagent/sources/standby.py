"""When local records answer in a service's place, and what the reader is told about it."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from clinagent.answer import Coverage
from clinagent.errors import ClinAgentError
from clinagent.sources.found import Found, Hits
from clinagent.sources.http import OFFLINE, RefusedError, Service, SourceError, TooSlowError

T = TypeVar("T")
F = TypeVar("F", bound=Found[Any])
R = TypeVar("R", Found[Any], Hits)

LOCAL_ONLY = "This covers local records only, without synonyms."


class NotLocalError(SourceError):
    """The service was not there to ask, and the local records have nothing in its place."""


class Standby:
    def __init__(self, service: Service, is_offline: bool) -> None:
        self._service = service
        self.source = service.source
        self.is_offline = is_offline
        self._searched = float("-inf"), ""
        """When local records were last searched, and why."""

    def searches_since(self, moment: float) -> list[Coverage]:
        """A line for the reader, if local records were searched since this `time.monotonic`."""
        at, problem = self._searched
        return [Coverage(source=self.source, caveat=self._caveat(problem, ""))] * (at >= moment)

    def search(self, online: Callable[[], R], local: Callable[[], R]) -> R:
        """No match is an answer only for someone who chose to be offline."""
        found, problem = self._either(online, local, lambda found: bool(found.total))
        if problem and not found.total and not self.is_offline:
            raise NotLocalError(self.source, f"{problem}. Nothing among the local records matches")
        if problem:
            self._searched = time.monotonic(), problem
        return replace(found, caveat=self._caveat(problem, found.caveat))

    def lookup(self, online: Callable[[], F], local: Callable[[], F]) -> F:
        """With none of the records there is no answer, which must not read as "no such trial"."""
        found, problem = self._either(online, local, lambda found: bool(found.records))
        if problem and not found.records and found.caveat:
            raise NotLocalError(self.source, f"{problem}. {found.caveat.rstrip('.')}")
        return replace(found, caveat=self._caveat(problem, found.caveat))

    def _either(
        self, online: Callable[[], T], local: Callable[[], T], will_do: Callable[[T], bool]
    ) -> tuple[T, str]:
        """What was found, and why the service did not answer if it did not."""
        problem = OFFLINE
        if not self.is_offline:
            try:
                try:
                    return online(), ""
                except TooSlowError as error:
                    with suppress(ClinAgentError):
                        if will_do(found := local()):
                            return found, error.problem
                self._service.be_patient()
                return online(), ""
            except RefusedError:
                raise
            except SourceError as error:
                problem = error.problem
        try:
            return local(), problem
        except ClinAgentError as error:
            if isinstance(error, RefusedError) and self.is_offline:
                raise
            raise SourceError(self.source, f"{problem}. {str(error).rstrip('.')}") from None

    def _caveat(self, problem: str, notes: str) -> str:
        return f"{self.source} {problem}. {LOCAL_ONLY} {notes}".strip() if problem else notes
