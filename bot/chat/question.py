"""A question and the place where it was asked, in the form that the queue stores."""

from typing import Any, Self

from pydantic import Field, field_validator

from clinagent import privacy
from clinagent.answer import Data
from clinagent.state.formats import Format

Job = dict[str, Any]

_FORMAT = Format("This queued question")


class Place(Data):
    """Where a reply goes: a thread, or else to one person, outside any thread."""

    team: str
    channel: str
    user: str
    thread: str | None = None

    @property
    def conversation(self) -> str:
        return f"slack:{self.team}:{self.channel}:{self.thread or self.user}"


class Attachment(Data):
    """What Slack says about a file, under Slack's names. Never any of its content."""

    id: str
    name: str | None = None
    size: int | None = None
    mode: str | None = None
    is_external: bool | None = None
    file_access: str | None = None
    url_private: str | None = None
    url_private_download: str | None = None

    @property
    def url(self) -> str:
        return self.url_private_download or self.url_private or ""

    @property
    def is_elsewhere(self) -> bool:
        """A canvas, one of Slack's lists or a link to another service: nothing to download."""
        return bool(self.is_external) or self.mode in ("external", "quip", "canvas", "list")

    def redacted(self) -> "Attachment":
        """A file's address repeats its name, so it is dropped too, and asked for when needed."""
        name = privacy.redact_file_name(self.name or "")
        if not name.kinds:
            return self
        return Attachment(id=self.id, name=name.text, file_access="check_file_info")


class Question(Data):
    id: str
    """The same for every delivery of one message, which is what stops a second reply."""
    text: str
    place: Place
    ts: str | None = None
    """The message that asked it. A command or a button has none."""
    response_url: str | None = None
    """A command's or a button's way to reply where the bot is not a member."""
    files: list[Attachment] = Field(default_factory=list)

    @field_validator("text")
    @classmethod
    def _redacted(cls, text: str) -> str:
        return privacy.redact(text).text

    @field_validator("files")
    @classmethod
    def _with_redacted_names(cls, files: list[Attachment]) -> list[Attachment]:
        return [file.redacted() for file in files]

    def in_thread(self, thread: str) -> Self:
        return self.model_copy(update={"place": self.place.model_copy(update={"thread": thread})})

    def to_job(self) -> Job:
        # Erasing a person's or a conversation's jobs must not depend on our classes.
        owner = {"asker": self.place.user, "conversation": self.place.conversation}
        return _FORMAT.stamp(owner | self.model_dump())

    @classmethod
    def from_job(cls, job: Job) -> Self:
        return cls.model_validate(_FORMAT.read(job))
