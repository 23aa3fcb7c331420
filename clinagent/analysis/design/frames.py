"""The designer's frames. Names merge across trials, so each is made from the whole set at once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from clinagent.analysis.design.rates import rate_of
from clinagent.analysis.design.reporting import Report
from clinagent.analysis.design.wordings import endpoints
from clinagent.analysis.frames import typed_frame
from clinagent.records.names.organisations import merged_people, merged_sites
from clinagent.records.parts import Part
from clinagent.records.trial import Trial

if TYPE_CHECKING:
    import pandas as pd

Rows = Iterator[tuple[Any, ...]]


@dataclass(frozen=True)
class DesignFrame:
    part: Part
    columns: dict[str, str]
    """Each one's type, in the order of the rows, which begin with the trial's id."""
    rows: Callable[[Sequence[Any]], Rows]
    """Of trials, or for `reporting` of their reports."""

    def frame(self, items: Iterable[Any]) -> "pd.DataFrame":
        return typed_frame({"nct_id": "str", **self.columns}, list(self.rows(list(items))))


def _texts(names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), "str")


def _sites(trials: Sequence[Trial]) -> Rows:
    merged = merged_sites(site for trial in trials for site in trial.sites)
    for trial in trials:
        for site in trial.sites:
            name = ", ".join(merged(site) or ())
            yield trial.id, site.facility, site.city, site.state, site.country, site.status, name


def _investigators(trials: Sequence[Trial]) -> Rows:
    merged = merged_people(person for trial in trials for person in trial.investigators)
    for trial in trials:
        yield from ((trial.id, *merged[p]) for p in trial.investigators if p in merged)


def _primary_outcomes(trials: Sequence[Trial]) -> Rows:
    for group in endpoints(trials):
        yield from ((w.trial.id, w.text, w.time_frame, group.name) for w in group.wordings)


def _criteria(trials: Sequence[Trial]) -> Rows:
    for trial in trials:
        yield from ((trial.id, each.kind.upper(), each.text) for each in trial.criteria)


def _rates(trials: Sequence[Trial]) -> Rows:
    for rate in map(rate_of, trials):
        if not rate.left_out:
            yield rate.trial.id, rate.months, rate.per_site_month


def _reporting(reports: Sequence[Report]) -> Rows:
    return ((report.trial.id, report.state, report.pmid) for report in reports)


DESIGN_FRAMES = {
    "sites": DesignFrame(
        Part.SITES, _texts("facility city state country site_status site"), _sites
    ),
    "investigators": DesignFrame(Part.SITES, _texts("name affiliation"), _investigators),
    "primary_outcomes": DesignFrame(
        Part.PROTOCOL, _texts("outcome time_frame group"), _primary_outcomes
    ),
    "criteria": DesignFrame(Part.PROTOCOL, _texts("kind text"), _criteria),
    "enrollment_rates": DesignFrame(
        Part.CORE, {"months": "Float64", "per_site_month": "Float64"}, _rates
    ),
    "reporting": DesignFrame(Part.PROTOCOL, _texts("state pmid"), _reporting),
}
