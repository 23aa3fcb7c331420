"""What a chat platform supplies to the jobs.

Its methods try once, and raise `Refused` or `Unavailable`: `delivery.py` does the waiting. One that
takes an `Attempt` must not post again what an earlier attempt posted.
"""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Protocol, TypedDict
from wsgiref.types import WSGIApplication

from bot.chat.delivery import Attempt
from bot.chat.layout.findings import ReaderOffer
from bot.chat.question import Destination, Place, Question
from bot.chat.queue import Workflow
from clinagent import Answer, Progress, Upload
from clinagent.styled.text import Part

Message = dict[str, Any]
"""One message in the platform's own form. A job stores it as JSON before it is posted."""
Subject = Answer | ReaderOffer | None
"""What a reply's buttons act on."""


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    title: str = ""
    alt_text: str = ""
    comment: str = ""


class Shown(TypedDict):
    """What progress has left in a thread."""

    stream: Any
    """A message that is waiting to become the reply, in the platform's own form, or None."""
    may_have_strays: bool
    """Whether there may be others, whose posting was never confirmed."""


class Reporter(Protocol):
    shown: Shown
    """Read once the work is over."""

    def on_step(self, news: Progress) -> None: ...

    def is_stopped(self) -> bool: ...


class Platform(Protocol):
    name: str
    """As in `Place.platform`."""
    command: str
    """What a person types before "watch", such as "/clinagent "."""
    workflows: Sequence[Workflow]
    """Kinds of job that only this platform has."""

    # Receiving.

    def listening(self) -> AbstractContextManager[dict[str, WSGIApplication]]:
        """Hand events to `intake.py` until the block ends. Gives any paths for the web server."""

    def health(self) -> dict[str, str]:
        """The state of any connection that it keeps, by name. A sound one is "ok"."""

    def read_files(self, question: Question) -> tuple[list[Upload], list[str]]:
        """Its lists of trials and FHIR records, and a notice that names any other files."""

    def why_no_records(self, place: Place) -> str | None:
        """Why a patient's record file is declined there, unless it is taken."""

    def read_thread(self, question: Question) -> str:
        """What people said there since the last question. Empty if that can't be had."""

    # Replying.

    def render(self, parts: Sequence[Part], private: bool, under: Subject) -> list[Message]:
        """The parts as messages, with the buttons for whatever they are `under`."""

    def post(self, question: Question, message: Message, attempt: Attempt) -> None: ...

    def upload(self, file: File) -> Any:
        """Hand over a file that nobody sees yet. Returns JSON for `share_file`."""

    def share_file(self, question: Question, uploaded: Any, attempt: Attempt) -> None: ...

    # Progress.

    def progress(self, question: Question) -> AbstractContextManager[Reporter]: ...

    def finish(self, question: Question, stream: Any, message: Message, attempt: Attempt) -> bool:
        """Turn the stream into the reply's first message, or say that it can't be done."""

    def settle(self, question: Question, shown: Shown, is_kept: bool, attempt: Attempt) -> None:
        """Leave nothing in the thread that looks busy. A stream that became the reply is kept."""

    # Watches.

    def can_announce(self, to: Destination) -> bool: ...

    def announce(self, to: Destination, messages: Sequence[Message], attempt: Attempt) -> None: ...
