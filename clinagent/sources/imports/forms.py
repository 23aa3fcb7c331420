"""Values that filters rely on must be as the registry writes them, or would be missed unseen."""

import re

from clinagent.records.results import Raw
from clinagent.sources.local.trial_index import values_at

_FORMS = {
    "a code such as NOT_YET_RECRUITING": (
        r"'[A-Z0-9_]+'",
        "statusModule.overallStatus designModule.studyType designModule.phases "
        "sponsorCollaboratorsModule.leadSponsor.class eligibilityModule.sex "
        "eligibilityModule.stdAges contactsLocationsModule.locations.status",
    ),
    "a date such as 2024-03 or 2024-03-15": (
        r"'\d{4}(-(0[1-9]|1[0-2])(-[0-3]\d)?)?'",
        "statusModule.startDateStruct.date statusModule.primaryCompletionDateStruct.date "
        "statusModule.completionDateStruct.date statusModule.lastUpdatePostDateStruct.date "
        "statusModule.studyFirstPostDateStruct.date statusModule.resultsFirstPostDateStruct.date",
    ),
    "a whole number": (r"\d{1,9}", "designModule.enrollmentInfo.count"),
}


def check(study: Raw) -> None:
    """Raise a `ValueError` that names the first value in another form."""
    if not isinstance(study.get("hasResults", False), bool):
        raise ValueError("hasResults should be true or false")
    for form, (pattern, paths) in _FORMS.items():
        for path in paths.split():
            for value in set(map(repr, values_at([study["protocolSection"]], path.split(".")))):
                if not re.fullmatch(pattern, value):
                    raise ValueError(f"{path} is {value[:30]}, and should be {form}")
