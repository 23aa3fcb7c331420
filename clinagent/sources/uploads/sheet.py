"""What every kind of file is read into."""

import re
from dataclasses import dataclass, field
from typing import Self

from clinagent.errors import ClinAgentError

MAX_CELLS = 1_000_000
MAX_IDS = 10_000
# Reading stops here, which leaves room for ids that a full list only mentions.
MAX_IDS_SEEN = 3 * MAX_IDS
CHUNK = 2**16

_NUMBER = r"(?:ids?|identifiers?|numbers?|num|no|nr|codes?)"
_NCT_HEADING = re.compile(rf"(?:trial|study)?(?:nct|ctgov|clinicaltrials?gov)s?{_NUMBER}*")
_ID_HEADING = re.compile(rf"(?:clinical)?(?:trials?|study)?(?:regist(?:ry|ration))?{_NUMBER}?")


class UploadError(ClinAgentError):
    """A file cannot be used. Inside this package the message lacks its subject, the file's name."""

    @classmethod
    def wrong_kind(cls, kind: str) -> Self:
        return cls(f"is {kind}, which I cannot read. Save the list as CSV, XLSX or plain text.")

    @classmethod
    def too_large(cls, problem: str) -> Self:
        return cls(f"{problem}. Save a copy with only the column of NCT IDs.")

    @classmethod
    def too_many_ids(cls) -> Self:
        return cls(f"holds over the limit of {MAX_IDS:,} NCT IDs. Split it into shorter lists.")

    @classmethod
    def too_many_cells(cls) -> Self:
        return cls.too_large(f"is over the limit of {MAX_CELLS:,} cells")


class NoIds(UploadError):
    """The file was read, and is not a list of trials."""


@dataclass
class Sheet:
    rows: dict[int, dict[int, str]] = field(default_factory=dict, repr=False)
    """The cells that are not empty, by row and column, both counted from 1."""
    hidden_rows: set[int] = field(default_factory=set)
    is_hidden: bool = False
    has_stray_quotes: bool = False


def note_ids(chunk: bytes, seen: set[bytes]) -> None:
    """Refuses a flood of ids before the slow work of reading cell by cell."""
    seen.update(re.findall(rb"NCT\d{8}", chunk.upper()))
    if len(seen) > MAX_IDS_SEEN:
        raise UploadError.too_many_ids()


def heading_rank(text: str) -> int:
    """2 for a heading such as "NCT Number", 1 for one such as "Trial ID", and otherwise 0."""
    if len(text) > 60 or re.search(r"\d\d", text):
        return 0
    word = re.sub(r"[\W\d_]", "", re.sub(r"\(.*\)", "", text)).lower()
    return 2 if _NCT_HEADING.fullmatch(word) else int(bool(word and _ID_HEADING.fullmatch(word)))


def column_name(number: int) -> str:
    before, last = divmod(number - 1, 26)
    return (column_name(before) if before else "") + chr(ord("A") + last)
