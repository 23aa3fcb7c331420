"""How fast trials enrolled, as far as the registry can say."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from clinagent.records.trial import Trial
from clinagent.records.units import DAYS

# By their least and greatest number of sites. A lone site enrols far faster than one of many.
BANDS = {"1 site": (1, 1), "2 to 19 sites": (2, 19), "20 or more sites": (20, 1_000_000)}


@dataclass(frozen=True, slots=True)
class Rate:
    trial: Trial
    months: float | None = None
    """From the start to primary completion."""
    per_site_month: float | None = None
    left_out: str = ""
    """Why it has no rate."""


def rate_of(trial: Trial) -> Rate:
    start, end = trial.start, trial.primary_completion
    if trial.enrollment is None or trial.enrollment_basis != "actual":
        return Rate(trial, left_out="no actual enrolment")
    if not trial.enrollment:
        return Rate(trial, left_out="nobody enrolled")
    # Older records do not say whether their start is actual.
    if not (start and end) or start.basis == "estimated" or end.basis != "actual":
        return Rate(trial, left_out="no actual dates")
    if not trial.site_count:
        return Rate(trial, left_out="no sites listed")
    months = (end.first_day - start.first_day).days / DAYS["month"]
    if months < 1:
        return Rate(trial, left_out="a period under a month")
    return Rate(trial, months, trial.enrollment / trial.site_count / months)


def by_band(rates: Sequence[Rate]) -> dict[str, list[float]]:
    """The rates of all the trials that have one, and then by their number of sites."""
    known = [(r.trial.site_count, r.per_site_month) for r in rates if r.per_site_month]
    bands = {
        name: [rate for sites, rate in known if least <= sites <= most]
        for name, (least, most) in BANDS.items()
    }
    bands = {"All": [rate for _, rate in known], **bands}
    return {name: values for name, values in bands.items() if values}


def quartiles(values: list[float]) -> list[float]:
    return statistics.quantiles(values, method="inclusive") if values[1:] else values * 3
