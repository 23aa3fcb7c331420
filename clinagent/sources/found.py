"""Records as a source hands them over: with how complete and how fresh they are."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Generic, TypeVar

from clinagent.answer import long_date
from clinagent.records.kinds import Record
from clinagent.records.text import first_few
from clinagent.sources.http import SourceError

T = TypeVar("T")
R = TypeVar("R", bound=Record)

MOST_NAMED = 5


@dataclass(frozen=True)
class Found(Generic[T]):
    records: list[T]
    total: int
    """How many match, which may be more than were fetched."""
    as_of: date | None
    missing: list[str] = field(default_factory=list)
    """Ids that the service says it does not have."""
    caveat: str = ""
    """For the reader, when these are local records and not the service's answer."""

    @classmethod
    def merged(cls, parts: Sequence["Found[T]"]) -> "Found[T]":
        """Several lookups as one."""
        records = [record for part in parts for record in part.records]
        as_of = min((part.as_of for part in parts if part.as_of), default=None)
        missing = [key for part in parts for key in part.missing]
        caveats = dict.fromkeys(part.caveat for part in parts if part.caveat)
        return cls(records, len(records), as_of, missing, " ".join(caveats))


@dataclass(frozen=True)
class Hits:
    """A search of PubMed, which gives ids alone."""

    pmids: list[str]
    total: int
    translation: str
    """The query as PubMed rewrote it."""
    ignored: list[str] = field(default_factory=list)
    """Words and phrases that PubMed does not know, and searched without."""
    caveat: str = ""


def by_name(records: Iterable[R]) -> dict[str, R]:
    """Each record under its id and under its aliases."""
    return {name: record for record in records for name in (*record.aliases, record.id)}


def outage(error: SourceError, saved_at: float) -> str:
    """For a search that is answered as the service last answered it."""
    return f"{error} This is from records saved on {long_date(date.fromtimestamp(saved_at))}."


def saved_on(times: Sequence[float]) -> str:
    day = long_date(date.fromtimestamp(min(times))) if times else ""
    return day and f"It uses records saved on {day}."


def lacking(record_ids: Sequence[str]) -> str:
    verb = "are" if record_ids[1:] else "is"
    named = first_few(record_ids, MOST_NAMED)
    return named and f"{named} {verb} not among the local records."


def naming(remark: str, record_ids: Sequence[str]) -> str:
    return f"{remark}: {first_few(record_ids, MOST_NAMED)}." if record_ids else ""
