"""How a patient stands against a trial's criteria."""

from typing import Literal

from pydantic import Field

from clinagent.answer.data import Data

CriterionKind = Literal["inclusion", "exclusion", "unsorted"]
CriterionVerdict = Literal["passes", "fails", "unknown", "not applicable"]
TrialVerdict = Literal["candidate", "ruled out", "not read"]
PatientData = Literal["note", "file"]


class Criterion(Data):
    """One of a trial's criteria, and how the patient stands against it.

    Internal: `heading`, `topic` and `reason`.
    """

    kind: CriterionKind
    text: str
    """As registered."""
    verdict: CriterionVerdict = "unknown"
    """An exclusion that applies fails."""
    evidence: list[str] = Field(default_factory=list)
    """The patient's facts that were used."""
    presumed: bool = False
    """The verdict rests on the note's silence."""
    reason: str = ""
    topic: str = ""
    """What it is about, in a word or two. If it is unknown, the fact that would settle it."""
    heading: str = ""
    """The line that it stands under, which may limit it to one cohort."""


class Screening(Data):
    """One trial on a patient's worksheet.

    Internal: `site`.
    """

    trial: str
    """An NCT ID."""
    verdict: TrialVerdict
    criteria: list[Criterion] = Field(default_factory=list)
    site: str = ""
    """The nearest that is recruiting, with its contact."""
