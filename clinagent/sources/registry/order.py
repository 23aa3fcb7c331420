"""Each sort order: at the registry, in the local tables, and among fetched trials."""

from collections.abc import Callable
from typing import NamedTuple

from clinagent.records.trial import Trial, TrialDate
from clinagent.sources.query import Sort


class Order(NamedTuple):
    essie: str
    sql: str
    value: Callable[[Trial], TrialDate | int | None]


ORDERS: dict[Sort, Order] = {
    "newest": Order("StartDate:desc", "-julianday(start)", lambda t: t.start),
    "oldest": Order("StartDate:asc", "julianday(start)", lambda t: t.start),
    "largest": Order("EnrollmentCount:desc", "-enrollment", lambda t: t.enrollment),
    "smallest": Order("EnrollmentCount:asc", "enrollment", lambda t: t.enrollment),
    "updated": Order("LastUpdatePostDate:desc", "-julianday(updated)", lambda t: t.last_updated),
    "finishing_soonest": Order(
        "PrimaryCompletionDate:asc", "julianday(primary_completion)", lambda t: t.primary_completion
    ),
}


def in_order(trials: list[Trial], sort: Sort) -> list[Trial]:
    """Trials without the value come last. Relevance cannot be compared between replies."""
    if not (order := ORDERS.get(sort)):
        return trials

    def rank(trial: Trial) -> float:
        if (value := order.value(trial)) is None:
            return float("inf")
        number = value.first_day.toordinal() if isinstance(value, TrialDate) else value
        return -number if order.essie.endswith(":desc") else number

    return sorted(trials, key=rank)
