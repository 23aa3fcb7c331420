"""A question and the place where it was asked, in the form that the queue stores."""

from dataclasses import dataclass
from typing import Any, Self

from pydantic import Field, field_validator

from clinagent import privacy
from clinagent.answer import Data
from clinagent.screening.request import Request
from clinagent.state.formats import Format, Record

_FORMAT = Format("This queued question")


@dataclass(frozen=True)
class Destination:
    """Where news goes, outside any thread: a channel, or one person's direct messages."""

    platform: str
    team: str
    id: str
    is_person: bool

    @classmethod
    def named(cls, name: str) -> Self:
        platform, team, kind, id_ = name.split(":", 3)
        return cls(platform, team, id_, kind == "person")

    def __str__(self) -> str:
        return f"{self.platform}:{self.team}:{'person' if self.is_person else 'channel'}:{self.id}"


class Place(Data):
    """Where a reply goes: a thread, or else to one person, outside any thread."""

    platform: str = "slack"
    """The first release stored none."""
    team: str
    channel: str
    user: str
    """The asker, as `forget` knows them. No two platforms may share an id."""
    thread: str | None = None

    @property
    def conversation(self) -> str:
        return f"{self.platform}:{self.team}:{self.channel}:{self.thread or self.user}"

    @property
    def is_private(self) -> bool:
        return self.thread is None

    def id_of(self, message: str) -> str:
        """The id for a question here, from the platform's id for its message or command."""
        return f"{self.team}:{self.channel}:{message}"

    def destination(self, *, is_person: bool) -> Destination:
        id_ = self.user if is_person else self.channel
        return Destination(self.platform, self.team, id_, is_person)


class Question(Data):
    id: str
    """The same for every delivery of one message, which is what stops a second reply."""
    text: str
    place: Place
    ts: str | None = None
    """When its message was sent, in seconds. A command or a button has no message."""
    response_url: str | None = None
    """An address for replies, if the platform gave one."""
    files: list[dict[str, Any]] = Field(default_factory=list)
    """As the platform describes them, with redacted names. Never any of their content."""
    screening: Request | None = None
    """What was typed into the screening form, redacted. Never anything of a record file."""

    @field_validator("text")
    @classmethod
    def _redacted(cls, text: str) -> str:
        return privacy.redact(text).text

    @property
    def is_follow_up(self) -> bool:
        return self.ts not in (None, self.place.thread)

    def in_thread(self, thread: str | None) -> Self:
        return self.model_copy(update={"place": self.place.model_copy(update={"thread": thread})})

    def stored(self) -> Record:
        # Erasing a person's or a conversation's jobs must not depend on our classes.
        owner = {"asker": self.place.user, "conversation": self.place.conversation}
        return _FORMAT.stamp(owner | self.model_dump(mode="json"))

    @classmethod
    def from_stored(cls, stored: Record) -> Self:
        return cls.model_validate(_FORMAT.read(stored))
