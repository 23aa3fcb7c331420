"""What the check works from, and what it finds."""

from dataclasses import dataclass
from typing import Literal

from clinagent.answer.data import Data

Verdict = Literal["supported", "unsupported", "unchecked"]

UNCHECKED_MARK = "†"


class Finding(Data):
    """The check's verdict on one sentence."""

    sentence: str
    verdict: Verdict
    reason: str


@dataclass(frozen=True)
class Count:
    """A figure that ClinAgent's own code counted. What model-written code prints is never one."""

    label: str
    value: float


class Tally(Data):
    """What the check made of a model's prose. The figures are those in the text as posted."""

    matched: int = 0
    counted: int = 0
    computed: int = 0
    marked: int = 0
    """Sentences that carry the mark for "not checked"."""
    unsupported_at_first: int = 0
    """Sentences and attachments of the first draft that failed, whatever became of them."""

    def __str__(self) -> str:
        figures = [
            (self.matched, "matches its record", "match their records"),
            (self.counted, "matches ClinAgent's own count", "match ClinAgent's own counts"),
            (
                self.computed,
                "was computed by the model's code",
                "were computed by the model's code",
            ),
        ]
        parts = [
            f"1 figure {one}" if n == 1 else f"{n} figures {many}" for n, one, many in figures if n
        ]
        if self.marked:
            parts.append(f"{UNCHECKED_MARK} could not be fully checked against a record")
        return " · ".join(parts)
