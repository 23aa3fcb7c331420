"""What a trial's designer asks of a set of trials, in plain Python."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from clinagent.records.parts import Part
from clinagent.records.trial import Trial

DesignBy = Literal[
    "site", "investigator", "primary_outcome", "why_stopped", "enrollment_rate", "reporting"
]


@dataclass(frozen=True)
class Needs:
    """What a breakdown reads of each trial."""

    part: Part
    fields: list[str]


def largest_first(trials: Iterable[Trial]) -> list[Trial]:
    return sorted(trials, key=lambda trial: (-(trial.enrollment or 0), trial.id))


def _under(module: str, names: str) -> list[str]:
    return [f"protocolSection.{module}.{name}" for name in names.split()]


_STATUS = _under("statusModule", "overallStatus")
_SIZE = _under("designModule", "enrollmentInfo")
_SITES = "contactsLocationsModule.locations"
NEEDS: dict[DesignBy, Needs] = {
    "site": Needs(Part.SITES, [*_STATUS, *_under(_SITES, "facility city state country status")]),
    "investigator": Needs(
        Part.SITES, [*_STATUS, *_under("contactsLocationsModule", "overallOfficials")]
    ),
    "primary_outcome": Needs(
        Part.PROTOCOL, [*_SIZE, *_under("outcomesModule.primaryOutcomes", "measure timeFrame")]
    ),
    "why_stopped": Needs(Part.CORE, [*_STATUS, *_SIZE, *_under("statusModule", "whyStopped")]),
    "enrollment_rate": Needs(
        Part.CORE,
        [
            *_SIZE,
            *_under("statusModule", "startDateStruct primaryCompletionDateStruct"),
            *_under(_SITES, "country"),
        ],
    ),
    "reporting": Needs(
        Part.PROTOCOL,
        [
            *_STATUS,
            *_SIZE,
            *_under("identificationModule", "nctIdAliases"),
            *_under("statusModule", "primaryCompletionDateStruct"),
            *_under("sponsorCollaboratorsModule", "leadSponsor.name"),
            *_under("referencesModule.references", "pmid type"),
            "hasResults",
        ],
    ),
}
WHERE_SITES_ARE = _under(_SITES, "zip geoPoint")
"""Read as well when a search names a place, since only the sites there are ranked."""
