"""What an answer rests on: its records, and the searches that found them."""

from datetime import date
from typing import Any

from pydantic import Field

from clinagent.answer.data import Data
from clinagent.records.kinds import Source, kind_from


class Citation(Data):
    """A record that the answer rests on."""

    id: str
    title: str
    url: str
    """Empty for a fictional record."""
    warning: str = ""
    """What a reader must know before relying on it, such as "Retracted"."""


class Coverage(Data):
    """What one look at a source covered.

    Internal: `fictional`, `sent`, `query` and `keys`.
    """

    source: Source
    filters: str = ""
    """Empty for a lookup by id."""
    seen: int = 0
    total: int | None = None
    as_of: date | None = None
    caveat: str = ""
    """A failure, or the age of saved records that were used in the service's place."""
    note: str = ""
    """What was read or found, such as "abstract only", or a full text and its licence."""
    fictional: bool = False
    """The bundled sample stood in for the source."""
    sent: str = ""
    """The parameters that decided the matches, as they went to the service."""
    query: dict[str, Any] = Field(default_factory=dict)
    """The `PaperQuery` that finds all the papers again."""
    keys: list[str] = Field(default_factory=list)
    """The matches themselves, where no one query finds them."""

    def __str__(self) -> str:
        parts = [f"{self.source}, data of {long_date(self.as_of)}" if self.as_of else self.source]
        if self.fictional:
            parts = ["Fictional sample"]
        if self.filters:
            parts.append(self.filters)
        if self.total is not None:
            noun = kind_from(self.source).noun + ("" if self.total == 1 else "s")
            parts.append(f"{self.seen:,} of {self.total:,} matching {noun}")
        return " · ".join(filter(None, [*parts, self.note, self.caveat]))


class Search(Data):
    """The trials behind an answer, as the search that finds all of them again."""

    filters: dict[str, Any]
    """Arguments of `search_trials`."""
    total: int


class Page(Data):
    """A page of a list, as the tool call that fetches it."""

    tool: str
    arguments: dict[str, Any]
    start: int = 0
    """How many rows come before it."""


def as_sent(parameters: dict[str, str]) -> str:
    """A request's parameters, without the percent-encoding that would hide them from a reader."""
    return "&".join(f"{name}={value}" for name, value in parameters.items())


def long_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
