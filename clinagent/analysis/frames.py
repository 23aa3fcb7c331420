"""Trials as a tidy, typed data frame."""

from collections.abc import Callable, Collection, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

from clinagent.records.trial import Trial, TrialDate, years

if TYPE_CHECKING:
    import pandas as pd

_DATE = "datetime64[s]"


def _day(given: TrialDate | None) -> date | None:
    return given.first_day if given else None


def _is_actual(basis: str | None) -> bool | None:
    return basis == "actual" if basis else None


# Each column's type, and how it is read from a trial.
_COLUMNS: dict[str, tuple[str, Callable[[Trial], Any]]] = {
    "nct_id": ("str", lambda t: t.id),
    "title": ("str", lambda t: t.title),
    "acronym": ("str", lambda t: t.acronym or None),
    "status": ("str", lambda t: t.status or None),
    "why_stopped": ("str", lambda t: t.why_stopped or None),
    "study_type": ("str", lambda t: t.study_type or None),
    # Not null, or grouping by phase would drop every observational study in silence.
    "phase": ("str", lambda t: "/".join(t.phases) or "NOT_GIVEN"),
    "phases": ("object", lambda t: list(t.phases)),
    "allocation": ("str", lambda t: t.design.allocation or None),
    "design_model": ("str", lambda t: t.design.model or None),
    "masking": ("str", lambda t: t.design.masking or None),
    "purpose": ("str", lambda t: t.design.purpose or None),
    "enrollment": ("Int64", lambda t: t.enrollment),
    "enrollment_is_actual": ("boolean", lambda t: _is_actual(t.enrollment_basis)),
    "sponsor": ("str", lambda t: t.sponsor or None),
    "sponsor_class": ("str", lambda t: t.sponsor_class or None),
    "collaborators": ("object", lambda t: list(t.collaborators)),
    "conditions": ("object", lambda t: list(dict.fromkeys(t.conditions))),
    "interventions": ("object", lambda t: list(dict.fromkeys(i.name for i in t.interventions))),
    "countries": ("object", lambda t: list(t.countries)),
    "site_count": ("Int64", lambda t: t.site_count),
    "sex": ("str", lambda t: t.sex or None),
    "min_age": ("Float64", lambda t: years(t.minimum_age)),
    "max_age": ("Float64", lambda t: years(t.maximum_age)),
    "start_year": ("Int64", lambda t: t.start and t.start.first_day.year),
    "start_date": (_DATE, lambda t: _day(t.start)),
    "start_is_actual": ("boolean", lambda t: _is_actual(t.start.basis if t.start else None)),
    "primary_completion_date": (_DATE, lambda t: _day(t.primary_completion)),
    "primary_completion_is_actual": (
        "boolean",
        lambda t: _is_actual(t.primary_completion.basis if t.primary_completion else None),
    ),
    "completion_date": (_DATE, lambda t: _day(t.completion)),
    "completion_is_actual": (
        "boolean",
        lambda t: _is_actual(t.completion.basis if t.completion else None),
    ),
    "first_posted_date": (_DATE, lambda t: _day(t.first_posted)),
    "results_posted_date": (_DATE, lambda t: _day(t.results_posted)),
    "last_updated_date": (_DATE, lambda t: _day(t.last_updated)),
    "has_results": ("bool", lambda t: t.has_results),
}
COLUMNS = [name + "[]" * (dtype == "object") for name, (dtype, _) in _COLUMNS.items()]
"""As the model is told them, with lists marked."""


def trials_frame(trials: Sequence[Trial], indirect: Collection[str] = ()) -> "pd.DataFrame":
    """`indirect` holds the ids of those that only mention what was searched for."""
    import pandas as pd

    columns = _COLUMNS | {"on_topic": ("bool", lambda trial: trial.id not in indirect)}
    return pd.DataFrame(
        {
            name: pd.Series(list(map(read, trials)), dtype=dtype)
            for name, (dtype, read) in columns.items()
        }
    )
