"""Trials as a tidy, typed data frame."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

from clinagent.records.trial import Trial, TrialDate, years

if TYPE_CHECKING:
    import pandas as pd

_DATE = "datetime64[s]"


def _day(given: TrialDate | None) -> date | None:
    return given.first_day if given else None


# Each column's type, and how it is read from a trial.
COLUMNS: dict[str, tuple[str, Callable[[Trial], Any]]] = {
    "nct_id": ("str", lambda trial: trial.id),
    "title": ("str", lambda trial: trial.title),
    "acronym": ("str", lambda trial: trial.acronym or None),
    "status": ("str", lambda trial: trial.status or None),
    "why_stopped": ("str", lambda trial: trial.why_stopped or None),
    "study_type": ("str", lambda trial: trial.study_type or None),
    "phase": ("str", lambda trial: "/".join(trial.phases) or "NOT_GIVEN"),
    "phases": ("object", lambda trial: list(trial.phases)),
    "enrollment": ("Int64", lambda trial: trial.enrollment),
    "sponsor": ("str", lambda trial: trial.sponsor or None),
    "sponsor_class": ("str", lambda trial: trial.sponsor_class or None),
    "conditions": ("object", lambda trial: list(trial.conditions)),
    "interventions": ("object", lambda trial: [item.name for item in trial.interventions]),
    "countries": ("object", lambda trial: list(trial.countries)),
    "min_age": ("Float64", lambda trial: years(trial.minimum_age)),
    "max_age": ("Float64", lambda trial: years(trial.maximum_age)),
    "start_date": (_DATE, lambda trial: _day(trial.start)),
    "completion_date": (_DATE, lambda trial: _day(trial.completion)),
    "has_results": ("bool", lambda trial: trial.has_results),
}


def trials_frame(trials: Sequence[Trial]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(
        {
            name: pd.Series(list(map(read, trials)), dtype=dtype)
            for name, (dtype, read) in COLUMNS.items()
        }
    )
