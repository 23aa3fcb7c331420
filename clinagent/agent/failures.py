"""When a model call fails: whether to try again, and what to tell the asker."""

import itertools
import math
import re
import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import TypeVar

from langchain_core.exceptions import ContextOverflowError

from clinagent import waiting
from clinagent.answer import Usage
from clinagent.errors import ClinAgentError
from clinagent.settings import KEY_NAMES, ModelChoice

ATTEMPTS = 6
# A refused connection is more often a wrong address than a busy service.
ATTEMPTS_TO_CONNECT = 3
# Seconds between attempts. A brief wait is not shown, and may pass the question's limit.
FIRST_WAIT = 0.5
BRIEF_WAIT = 1.0
LONGEST_WAIT = 60.0
# Seconds for which a model that has failed is left alone.
SHORT_PAUSE = 60.0
TIMEOUT_PAUSE = 180.0
QUOTA_PAUSE = 900.0

_RETRY_DELAY = re.compile(r"retryDelay\W+(\d+(?:\.\d+)?)s")
_NO_CREDIT = re.compile("insufficient_quota|credits are depleted|spending cap")
_WRONG_REGION = re.compile("location is not supported|unsupported_country|in your country")

T = TypeVar("T")


class ModelError(ClinAgentError):
    """The model gave no answer."""

    def __init__(self, message: str, usage: Usage | None = None, pause: float = 0) -> None:
        super().__init__(message)
        self.usage = usage or Usage()
        """What had been spent by then."""
        self.pause = pause
        """Seconds for which other questions would probably fare no better."""


class BrokenOff(Exception):
    """The service ended a reply before the model had finished it."""


class _Fault:
    """What an SDK's exception says, in the same terms for every SDK."""

    def __init__(self, error: BaseException) -> None:
        # Gemini's client wraps the exception that has the details, and OpenAI's extends it.
        chain = [error, error.__cause__] if error.__cause__ else [error]
        codes = (getattr(each, name, None) for each in chain for name in ("status_code", "code"))
        self.status = status = next((code for code in codes if isinstance(code, int)), 0)
        # Only for matching: a service may echo the key or the question in it.
        self.body = body = " ".join(map(str, chain))
        headers = getattr(getattr(chain[-1], "response", None), "headers", {})
        delay = found[1] if (found := _RETRY_DELAY.search(body)) else headers.get("retry-after", "")
        self.retry_after = float(delay) if re.fullmatch(r"\d+(\.\d+)?", delay) else 0.0
        # By name, because importing either SDK's classes would load that SDK.
        kinds = " ".join(kind.__name__ for kind in type(error).__mro__)
        self.timed_out = "Timeout" in kinds or "DEADLINE_EXCEEDED" in body
        self.unreachable = "Connection" in kinds or "TransportError" in kinds
        self.overflow = isinstance(error, ContextOverflowError)
        self.broken_off = isinstance(error, BrokenOff)
        self.out_of_credit = status == 402 or bool(_NO_CREDIT.search(body))
        self.out_for_the_day = status == 429 and "PerDay" in body
        is_busy = status in (408, 429) or status >= 500
        self.unavailable = is_busy or self.unreachable or self.broken_off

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
    def is_temporary(self) -> bool:
        """Whether a wait may cure it. A time-out has used up the asker's patience."""
        if self.timed_out or self.out_of_credit or self.out_for_the_day or self.overflow:
            return False
        return self.unavailable and self.retry_after <= LONGEST_WAIT

    def as_error(self, choice: ModelChoice) -> ModelError:
        return ModelError(f"The model ({choice}) {self._explain(choice)}", pause=self.pause)

    def _explain(self, choice: ModelChoice) -> str:
        if self.timed_out:
            return "took too long to reply. If it often does, raise CLINAGENT_MODEL_TIMEOUT."
        if self.unreachable:
            where = "CLINAGENT_MODEL_URL" if choice.url else "the network"
            return f"could not be reached. Check {where}."
        if self.overflow:
            return "cannot read this much text. Start a new conversation, or ask for less at once."
        if self.out_of_credit:
            return "needs payment: the account has run out of credit, or reached its spending cap."
        if _WRONG_REGION.search(self.body):
            return (
                "is not offered in this server's region, or not on the free tier there. "
                "Use a paid key, a server elsewhere, or another CLINAGENT_MODEL."
            )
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
        if self.broken_off:
            return "is overloaded, and broke off its reply. Try again shortly."
        if not self.status:
            return "sent a reply that could not be read. Try again."
        if self.status >= 500:
            return f"is having trouble (HTTP {self.status}). Try again shortly."
        return f"refused the request (HTTP {self.status}). Check that it supports tool calling."


def persist(call: Callable[[], T], choice: ModelChoice) -> T:
    """The result of a model call, retried through passing faults, or else a `ModelError`.

    Each attempt ends at the model's time-out. Stop ends an attempt or a wait, with `Stopped`.
    """
    for attempt in itertools.count(1):
        waiting.stop_if_cancelled()
        started = time.monotonic()
        try:
            return waiting.call(call, choice.timeout)
        except waiting.Stopped:
            raise
        except Exception as error:
            fault = _Fault(error)
        # Gemini is told the time-out, and reports it as a server error just before it is up.
        if fault.status >= 500 and time.monotonic() - started > 0.8 * choice.timeout:
            fault = _Fault(TimeoutError())
        attempts = ATTEMPTS_TO_CONNECT if fault.unreachable else ATTEMPTS
        if not fault.is_temporary or attempt >= attempts:
            break
        seconds = max(FIRST_WAIT * 2 ** (attempt - 1), fault.retry_after)
        if seconds > max(BRIEF_WAIT, waiting.current().deadline - time.monotonic()):
            # No pause: that one question has no time to wait says nothing of the next.
            raise ModelError(str(fault.as_error(choice)))
        _wait(seconds)
    raise fault.as_error(choice)


def _wait(seconds: float) -> None:
    news = f"Wait {math.ceil(seconds)} seconds for the model, which is busy"
    with waiting.current().announce(news) if seconds > BRIEF_WAIT else nullcontext():
        waiting.sleep(seconds)
