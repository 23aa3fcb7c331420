"""The registry's codes, and how they read."""

import re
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
DesignFeature = Literal["RANDOMIZED", "BLINDED", "DOUBLE_BLIND", "PLACEBO_CONTROLLED"]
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
OPEN = ("RECRUITING", "NOT_YET_RECRUITING")
ONGOING = ("RECRUITING", "ENROLLING_BY_INVITATION", "ACTIVE_NOT_RECRUITING")
STATUS_WORDS: dict[str, tuple[str, ...]] = {
    "open": OPEN,
    "enrolling": ("RECRUITING",),
    "accruing": ("RECRUITING",),
    "active": ONGOING,
    "ongoing": ONGOING,
    "stopped": STOPPED,
    "halted": STOPPED,
    "discontinued": STOPPED,
    "cancelled": STOPPED,
    "canceled": STOPPED,
    "complete": ("COMPLETED",),
    "finished": ("COMPLETED",),
    "concluded": ("COMPLETED",),
    "paused": ("SUSPENDED",),
    "on hold": ("SUSPENDED",),
    "unknown status": ("UNKNOWN",),
}
"""What people call the statuses, beside their own names."""

_ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4"}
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


def phases_in(text: str) -> list[int]:
    """The numbers in "phase 2/3", "PHASE2", "ph IIb" or "phases 1 to 3"."""
    plain = re.sub("phases?|ph", " ", text.lower())
    numerals = re.findall(r"\d+|(?<![a-z])(?:iv|i{1,3})(?=[ab]?(?![a-z]))", plain)
    numbers = [int(_ROMAN.get(numeral, numeral)) for numeral in numerals]
    if len(numbers) == 2 and max(numbers) <= 4 and re.search(r"\w ?(?:[-\u2013]| to )", plain):
        return list(range(min(numbers), max(numbers) + 1))
    return numbers
