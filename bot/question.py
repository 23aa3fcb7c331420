"""A question and the place where it was asked, in the form that the queue stores."""

from typing import Any, Self

from clinagent.answer import Data
from clinagent.errors import NewerFormatError

FORMAT = 1

Job = dict[str, Any]


class Place(Data):
    """Where a reply goes: a thread, or else to one person, outside any thread."""

    team: str
    channel: str
    user: str
    thread: str | None = None

    @property
    def conversation(self) -> str:
        return f"slack:{self.team}:{self.channel}:{self.thread or self.user}"


class Question(Data):
    id: str
    """The same for every delivery of one message, which is what stops a second reply."""
    text: str
    place: Place
    response_url: str | None = None
    """A slash command's way to reply where the bot is not a member."""

    def in_thread(self, thread: str) -> Self:
        return self.model_copy(update={"place": self.place.model_copy(update={"thread": thread})})

    def to_job(self) -> Job:
        # Erasing a person's or a conversation's jobs must not depend on our classes.
        owner = {"asker": self.place.user, "conversation": self.place.conversation}
        return {"format": FORMAT, **owner, **self.model_dump()}

    @classmethod
    def from_job(cls, job: Job) -> Self:
        if job["format"] > FORMAT:
            raise NewerFormatError("A later release of ClinAgent queued this question. Upgrade.")
        return cls.model_validate(job)
