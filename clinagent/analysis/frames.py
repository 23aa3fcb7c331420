"""Trials as a tidy, typed data frame."""

from collections.abc import Callable, Collection, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

from clinagent.records.names import treatments
from clinagent.records.names.organisations import merged_sponsors
from clinagent.records.trial import Trial, TrialDate, years

if TYPE_CHECKING:
    import pandas as pd

_DATE = "datetime64[s]"


def _day(given: TrialDate | None) -> date | None:
    return given.first_day if given else None


def _is_actual(basis: str | None) -> bool | None:
    return basis == "actual" if basis else None


def _is_actual_date(given: TrialDate | None) -> bool | None:
    return _is_actual(given.basis) if given else None


# Each column's type, and how it is read from a trial.
_COLUMNS: dict[str, tuple[str, Callable[[Trial], Any]]] = {
    "nct_id": ("str", lambda t: t.id),
    "title": ("str", lambda t: t.title),
    "acronym": ("str", lambda t: t.acronym),
    "status": ("str", lambda t: t.status),
    "why_stopped": ("str", lambda t: t.why_stopped),
    "study_type": ("str", lambda t: t.study_type),
    # Not null, or grouping by phase would drop every observational study in silence.
    "phase": ("str", lambda t: "/".join(t.phases) or "NOT_GIVEN"),
    "phases": ("object", lambda t: list(t.phases)),
    "allocation": ("str", lambda t: t.design.allocation),
    "design_model": ("str", lambda t: t.design.model),
    "masking": ("str", lambda t: t.design.masking),
    "purpose": ("str", lambda t: t.design.purpose),
    "enrollment": ("Int64", lambda t: t.enrollment),
    "enrollment_is_actual": ("boolean", lambda t: _is_actual(t.enrollment_basis)),
    "sponsor": ("str", lambda t: t.sponsor),
    "sponsor_class": ("str", lambda t: t.sponsor_class),
    "collaborators": ("object", lambda t: list(t.collaborators)),
    "conditions": ("object", lambda t: list(dict.fromkeys(t.conditions))),
    "interventions": ("object", lambda t: list(dict.fromkeys(i.name for i in t.interventions))),
    "ingredients": ("object", treatments.of),
    "countries": ("object", lambda t: list(t.countries)),
    "site_count": ("Int64", lambda t: t.site_count),
    "sex": ("str", lambda t: t.sex),
    "min_age": ("Float64", lambda t: years(t.minimum_age)),
    "max_age": ("Float64", lambda t: years(t.maximum_age)),
    "start_year": ("Int64", lambda t: t.start and t.start.first_day.year),
    "start_date": (_DATE, lambda t: _day(t.start)),
    "start_is_actual": ("boolean", lambda t: _is_actual_date(t.start)),
    "primary_completion_date": (_DATE, lambda t: _day(t.primary_completion)),
    "primary_completion_is_actual": ("boolean", lambda t: _is_actual_date(t.primary_completion)),
    "completion_date": (_DATE, lambda t: _day(t.completion)),
    "completion_is_actual": ("boolean", lambda t: _is_actual_date(t.completion)),
    "first_posted_date": (_DATE, lambda t: _day(t.first_posted)),
    "results_posted_date": (_DATE, lambda t: _day(t.results_posted)),
    "last_updated_date": (_DATE, lambda t: _day(t.last_updated)),
    "has_results": ("bool", lambda t: t.has_results),
}
COLUMNS = [name + "[]" * (dtype == "object") for name, (dtype, _) in _COLUMNS.items()]
"""As the model is told them, with lists marked."""


def trials_frame(
    trials: Sequence[Trial], indirect: Collection[str] = (), *, ingredients: bool = True
) -> "pd.DataFrame":
    """`indirect` holds the ids of those that only mention what was searched for."""
    columns = _COLUMNS | {"on_topic": ("bool", lambda trial: trial.id not in indirect)}
    if not ingredients:
        del columns["ingredients"]
    merged = merged_sponsors(trial.sponsor for trial in trials)
    columns["sponsor"] = "str", lambda trial: merged[trial.sponsor]
    rows = [[read(trial) for _, read in columns.values()] for trial in trials]
    return typed_frame({name: dtype for name, (dtype, _) in columns.items()}, rows)


def typed_frame(types: dict[str, str], rows: Sequence[Sequence[Any]]) -> "pd.DataFrame":
    """An empty text is a missing value."""
    import pandas as pd

    return pd.DataFrame(
        {
            name: pd.Series([None if row[at] == "" else row[at] for row in rows], dtype=dtype)
            for at, (name, dtype) in enumerate(types.items())
        }
    )
