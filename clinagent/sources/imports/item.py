"""What reading a file turns up."""

from dataclasses import dataclass
from typing import Any

# The registry's largest study is under a tenth of this.
LARGEST_RECORD = 64_000_000


@dataclass(frozen=True)
class Fault:
    cause: str


class NotRecords:
    """A file that holds something else."""


@dataclass(frozen=True)
class Item:
    place: str
    """Such as "studies.jsonl, line 7"."""
    value: Any
    """A study's JSON, an article's element, a `Fault` or `NotRecords`."""
