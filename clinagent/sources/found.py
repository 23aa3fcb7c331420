"""Records as a source hands them over: with how complete and how fresh they are."""

from dataclasses import dataclass, field
from datetime import date
from typing import Generic, TypeVar

from clinagent.answer import long_date
from clinagent.sources.http import SourceError

T = TypeVar("T")


@dataclass(frozen=True)
class Found(Generic[T]):
    records: list[T]
    total: int
    """How many match, which may be more than were fetched."""
    as_of: date | None
    missing: list[str] = field(default_factory=list)
    """Ids that the service says it does not have."""
    caveat: str = ""
    """For the reader, when these are saved records and the service failed."""


def outage(error: SourceError, saved_at: float, unavailable: int = 0) -> str:
    day = long_date(date.fromtimestamp(saved_at))
    gap = f" {unavailable:,} more had not been saved and could not be read." if unavailable else ""
    return f"{error} This is from records saved on {day}.{gap}"
