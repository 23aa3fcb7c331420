"""The registry's codes, and how they read."""

from collections.abc import Sequence
from typing import Literal

Status = Literal[
    "RECRUITING",
    "NOT_YET_RECRUITING",
    "ENROLLING_BY_INVITATION",
    "ACTIVE_NOT_RECRUITING",
    "COMPLETED",
    "SUSPENDED",
    "TERMINATED",
    "WITHDRAWN",
    "UNKNOWN",
    "WITHHELD",
    "AVAILABLE",
    "NO_LONGER_AVAILABLE",
    "TEMPORARILY_NOT_AVAILABLE",
    "APPROVED_FOR_MARKETING",
]
Phase = Literal["EARLY_PHASE1", "PHASE1", "PHASE2", "PHASE3", "PHASE4", "NA"]
StudyType = Literal["INTERVENTIONAL", "OBSERVATIONAL", "EXPANDED_ACCESS"]
SponsorClass = Literal[
    "INDUSTRY", "NIH", "FED", "OTHER_GOV", "NETWORK", "INDIV", "AMBIG", "OTHER", "UNKNOWN"
]
AgeGroup = Literal["CHILD", "ADULT", "OLDER_ADULT"]
Sex = Literal["FEMALE", "MALE"]
Allocation = Literal["RANDOMIZED", "NON_RANDOMIZED"]
DesignModel = Literal["SINGLE_GROUP", "PARALLEL", "CROSSOVER", "FACTORIAL", "SEQUENTIAL"]
Masking = Literal["NONE", "SINGLE", "DOUBLE", "TRIPLE", "QUADRUPLE"]
Purpose = Literal[
    "TREATMENT",
    "PREVENTION",
    "DIAGNOSTIC",
    "SUPPORTIVE_CARE",
    "SCREENING",
    "HEALTH_SERVICES_RESEARCH",
    "BASIC_SCIENCE",
    "DEVICE_FEASIBILITY",
]
Design = Literal[Allocation, DesignModel, Masking, Purpose]

STOPPED = ("TERMINATED", "WITHDRAWN", "SUSPENDED")

_LABELS = {
    "ACTIVE_NOT_RECRUITING": "Active, not recruiting",
    "EARLY_PHASE1": "Early phase 1",
    "PHASE1": "Phase 1",
    "PHASE2": "Phase 2",
    "PHASE3": "Phase 3",
    "PHASE4": "Phase 4",
    "NA": "Not applicable",
    "NIH": "NIH",
    "FED": "US federal",
    "OTHER_GOV": "Other government",
    "INDIV": "Individual",
    "AMBIG": "Ambiguous",
    "NON_RANDOMIZED": "Non-randomized",
    "OTHER_PRE_SPECIFIED": "Other pre-specified",
}


def label(code: str) -> str:
    return _LABELS.get(code) or code.replace("_", " ").capitalize()


def phase_label(phases: Sequence[str]) -> str:
    """One label for a trial's phases, such as "Phase 2/3"; "" when it has none."""
    if list(phases) == ["NA"]:
        return "Phase not applicable"
    return "/".join(map(label, phases)).replace("/Phase ", "/")
