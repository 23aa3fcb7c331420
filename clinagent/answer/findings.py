"""What the check finds."""

from typing import Literal

from pydantic import Field

from clinagent.answer.data import Data
from clinagent.records.text import count_of

Verdict = Literal["supported", "unsupported", "unchecked"]
Reading = Literal["read", "partly", "off", "failed", "no records", ""]

UNCHECKED_MARK = "†"
PARTLY_READ = "partly checked by rules only (the reader failed), so a wrong claim may have passed"


class Finding(Data):
    """The check's verdict on one sentence.

    Internal: `sources`.
    """

    sentence: str
    verdict: Verdict
    reason: str
    evidence: list[str] = Field(default_factory=list)
    """The lines that the verdict rests on, or the nearest ones, as plain text."""
    sources: list[str] = Field(default_factory=list)
    """For each of those lines, its record's id. Empty for a count or the asker's words."""


class Tally(Data):
    """What the check made of a model's prose. The figures are those in the text as posted.

    Internal: `asked`, `claims`, `supported`, `reader` and `was_read`.
    """

    matched: int = 0
    counted: int = 0
    computed: int = 0
    marked: int = 0
    """Sentences that carry the mark for "found in no line"."""
    unsupported_at_first: int = 0
    """Sentences and attachments of the first draft that failed, whatever became of them."""

    asked: int = 0
    claims: int = 0
    supported: int = 0
    reader: Reading = ""
    """Empty if nothing was checked, and in answers stored before there was a reader."""

    @property
    def was_read(self) -> bool:
        return self.reader in ("read", "partly")

    def __str__(self) -> str:
        if self.reader == "no records":
            return "not checked against any record"
        if self.was_read:
            parts = [self._of_claims, self.computed and "some figures are from the model's code"]
            parts.append(self.asked and "some figures are the asker's own")
            parts.append(PARTLY_READ if self.reader == "partly" else "")
            parts.append(self.marked and f"{UNCHECKED_MARK} found in no line of the records")
        elif self.reader:
            why = "the reader is off" if self.reader == "off" else "the reader failed"
            done = f"checked by rules only ({why}), so a wrong claim may have passed"
            parts = [self.claims and done, self.marked and f"{UNCHECKED_MARK} found in no line"]
        else:
            figures = self.matched + self.counted
            parts = [figures and f"{count_of(figures, 'figure')} matched"]
            parts.append(self.computed and f"{self.computed} computed by the model's code")
            parts.append(self.marked and f"{UNCHECKED_MARK} could not be fully checked")
        return " · ".join(str(part) for part in parts if part)

    @property
    def _of_claims(self) -> str:
        if self.supported < self.claims:
            return f"{self.supported} of {count_of(self.claims, 'claim')} matched to a record"
        source = "its record or ClinAgent's own count" if self.counted else "its record"
        return f"every claim matches {source}" if self.claims else ""
