"""When a model call fails: whether to try again, and what to tell the reader."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self, TypeVar

import tenacity
from langchain_core.exceptions import ContextOverflowError

from clinagent.answer import Usage
from clinagent.errors import ClinAgentError
from clinagent.settings import KEY_NAMES, ModelChoice
from clinagent.waiting import Stopped

ATTEMPTS = 3
FIRST_WAIT = 0.4
LONGEST_WAIT = 10.0
# Seconds for which a model that has failed is left alone.
SHORT_PAUSE = 60.0
TIMEOUT_PAUSE = 180.0
QUOTA_PAUSE = 900.0

_RETRY_DELAY = re.compile(r"retryDelay\W+(\d+(?:\.\d+)?)s")

T = TypeVar("T")


class ModelError(ClinAgentError):
    """The model gave no answer."""

    def __init__(self, message: str, usage: Usage | None = None, pause: float = 0) -> None:
        super().__init__(message)
        self.usage = usage or Usage()
        """What had been spent by then."""
        self.pause = pause
        """Seconds for which other questions would probably fare no better."""


@dataclass(frozen=True)
class _Fault:
    """What an SDK's exception says, in the same terms for every SDK."""

    status: int | None
    kinds: str
    body: str
    """Only for matching: a service may echo the key or the question in it."""
    retry_after: float
    overflow: bool

    @classmethod
    def of(cls, error: BaseException) -> Self:
        # Gemini's client wraps the exception that has the details, and OpenAI's extends it.
        chain = [error, error.__cause__] if error.__cause__ else [error]
        codes = (getattr(each, name, None) for each in chain for name in ("status_code", "code"))
        body = " ".join(map(str, chain))
        headers = getattr(getattr(chain[-1], "response", None), "headers", {})
        delay = found[1] if (found := _RETRY_DELAY.search(body)) else headers.get("retry-after", "")
        return cls(
            status=next((code for code in codes if isinstance(code, int)), None),
            # By name, because importing either SDK's classes would load that SDK.
            kinds=" ".join(kind.__name__ for kind in type(error).__mro__),
            body=body,
            retry_after=float(delay) if re.fullmatch(r"\d+(\.\d+)?", delay) else 0.0,
            overflow=isinstance(error, ContextOverflowError),
        )

    @property
    def timed_out(self) -> bool:
        return "Timeout" in self.kinds

    @property
    def unreachable(self) -> bool:
        return "Connection" in self.kinds or "TransportError" in self.kinds

    @property
    def out_of_credit(self) -> bool:
        return self.status == 402 or "insufficient_quota" in self.body

    @property
    def out_for_the_day(self) -> bool:
        return self.status == 429 and "PerDay" in self.body

    @property
    def unavailable(self) -> bool:
        return self.unreachable or self.status in (408, 429) or (self.status or 0) >= 500

    @property
    def pause(self) -> float:
        """0 for a fault of one question, and for a wrong setting, which is refused at once."""
        if self.out_of_credit or self.out_for_the_day:
            return QUOTA_PAUSE
        if self.timed_out:
            return TIMEOUT_PAUSE
        if self.unavailable and not self.overflow:
            return min(QUOTA_PAUSE, max(SHORT_PAUSE, self.retry_after))
        return 0

    @property
    def passing(self) -> bool:
        """Whether a short wait may cure it. A time-out has used up the reader's patience."""
        if self.timed_out or self.out_of_credit or self.out_for_the_day or self.overflow:
            return False
        return self.unavailable and self.retry_after <= LONGEST_WAIT

    def explain(self, choice: ModelChoice) -> str:
        if self.timed_out:
            return "took too long to reply. If it often does, raise CLINAGENT_MODEL_TIMEOUT."
        if self.unreachable:
            where = "CLINAGENT_MODEL_URL" if choice.url else "the network"
            return f"could not be reached. Check {where}."
        if self.overflow:
            return "cannot read this much text. Start a new conversation, or ask for less at once."
        if self.out_of_credit:
            return "needs payment: the account has run out of credit."
        if self.out_for_the_day:
            return "has used up its quota for today. Wait until tomorrow, or use a paid key."
        # Gemini reports a wrong key as a 400.
        if self.status in (401, 403) or "API_KEY_INVALID" in self.body:
            return f"refused the key. Check {KEY_NAMES[choice.backend]} and what it may use."
        if self.status == 404:
            names = "CLINAGENT_MODEL and CLINAGENT_MODEL_URL" if choice.url else "CLINAGENT_MODEL"
            return f"was not found, and may have been retired. Check {names}."
        if self.status == 429:
            return "is over its rate limit. Try again in a minute."
        if self.status is None:
            return "sent a reply that could not be read. Try again."
        if self.status >= 500:
            return f"is having trouble (HTTP {self.status}). Try again shortly."
        return f"refused the request (HTTP {self.status}). Check that it supports tool calling."


def persist(call: Callable[[], T], choice: ModelChoice) -> T:
    """The result of a model call, retried through passing faults, or else a `ModelError`."""
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(lambda error: _Fault.of(error).passing),
        stop=tenacity.stop_after_attempt(ATTEMPTS),
        wait=_wait,
        reraise=True,
    )
    try:
        return retrying(call)
    except Stopped:
        raise
    except Exception as error:
        fault = _Fault.of(error)
        message = f"The model ({choice}) {fault.explain(choice)}"
        raise ModelError(message, pause=fault.pause) from None


def _wait(state: tenacity.RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    return max(FIRST_WAIT * state.attempt_number, _Fault.of(error).retry_after if error else 0)
