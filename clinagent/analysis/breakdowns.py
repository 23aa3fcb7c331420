"""Counts of trials by bucket, in plain Python: they need neither pandas nor the sandbox."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from clinagent.records.names import treatments
from clinagent.records.names.organisations import organisation_key
from clinagent.records.trial import Trial
from clinagent.records.vocabulary import label

By = Literal[
    "phase",
    "status",
    "year",
    "sponsor",
    "sponsor_class",
    "country",
    "condition",
    "intervention",
    "enrollment",
    "study_type",
    "has_results",
]

MOST_NAMES = 15
# By their least and greatest enrolment.
SIZES = {
    "0": (0, 0),
    "1 to 49": (1, 49),
    "50 to 99": (50, 99),
    "100 to 499": (100, 499),
    "500 to 999": (500, 999),
    "1,000 to 4,999": (1_000, 4_999),
    "5,000 or more": (5_000, 99_999_998),
}
RESULTS = {True: "Results posted", False: "No results posted"}


@dataclass(frozen=True)
class Dimension:
    heading: str
    values: Callable[[Trial], Iterable[str]]
    fields: str
    """The registry's names for all that `values` reads."""
    order: Callable[[str], Any] | None = None
    """Where buckets have an order of their own. Otherwise the largest comes first."""
    is_open: bool = False
    """Its values are names that anyone may type, and there can be thousands."""
    note: str = ""
    key: Callable[[str], str] = str.casefold
    """What the spellings of one value share."""
    apart: Callable[[Trial], Iterable[str]] = lambda trial: ()
    """What is counted, and not ranked among the values."""


@dataclass(frozen=True)
class Breakdown:
    by: By
    total: int
    buckets: list[tuple[str, int]]
    missing: int
    distinct: int
    """How many values there are, those in the tail included."""
    tail: int = 0
    """Trials with any value beyond those in `buckets`."""
    overlapping: int = 0
    """Trials that are in more than one bucket."""
    apart: Sequence[tuple[str, int]] = ()
    rest: Sequence[tuple[str, int]] = ()
    """The values beyond those in `buckets`."""


def _size(trial: Trial) -> list[str]:
    count = trial.enrollment
    return [n for n, (low, high) in SIZES.items() if count is not None and low <= count <= high]


_AS_REGISTERED = "Names are as registered: letter case is ignored, but synonyms are not merged."
DIMENSIONS: dict[By, Dimension] = {
    "phase": Dimension(
        "Phase",
        lambda trial: [trial.phase],
        "Phase",
        order=str,
        note="A trial of two phases is counted once, under both together. Observational studies "
        "have no phase.",
    ),
    "status": Dimension("Status", lambda trial: [label(trial.status)], "OverallStatus"),
    "year": Dimension(
        "Start year",
        lambda trial: [trial.start.text[:4]] if trial.start else [],
        "StartDate",
        order=str,
        note="Planned starts are included, and the current and later years are incomplete.",
    ),
    "sponsor": Dimension(
        "Lead sponsor",
        lambda trial: [trial.sponsor],
        "LeadSponsorName",
        is_open=True,
        note="Spellings of a name are merged, but not subsidiaries or former names.",
        key=organisation_key,
    ),
    "sponsor_class": Dimension(
        "Sponsor class",
        lambda trial: [label(trial.sponsor_class)],
        "LeadSponsorClass",
        note="Of the lead sponsor. Universities and hospitals are under Other.",
    ),
    "country": Dimension(
        "Country",
        lambda trial: trial.countries,
        "LocationCountry",
        is_open=True,
        note="By the sites now listed.",
    ),
    "condition": Dimension(
        "Condition", lambda trial: trial.conditions, "Condition", is_open=True, note=_AS_REGISTERED
    ),
    "intervention": Dimension(
        "Intervention",
        treatments.of,
        "InterventionName,InterventionOtherName,InterventionType",
        is_open=True,
        note="Drugs are counted by ingredient, and a combination under each of its own. Other "
        "names are as registered.",
        apart=treatments.controls_of,
    ),
    "enrollment": Dimension(
        "Enrolment",
        _size,
        "EnrollmentCount,EnrollmentType",
        order=list(SIZES).index,
        note="Actual and planned enrolment together.",
    ),
    "study_type": Dimension("Study type", lambda trial: [label(trial.study_type)], "StudyType"),
    "has_results": Dimension(
        "Posted results", lambda trial: [RESULTS[trial.has_results]], "HasResults"
    ),
}


def break_down(trials: Sequence[Trial], by: By) -> Breakdown:
    dimension = DIMENSIONS[by]
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    held = []
    for trial in trials:
        values = {dimension.key(value): value for value in dimension.values(trial) if value}
        for key, value in values.items():
            spellings[key][value] += 1
        held.append(values.keys())
    # A name is shown in its commonest spelling.
    counts = {min(seen, key=lambda s: (-seen[s], s)): seen.total() for seen in spellings.values()}
    ranked = in_order(counts, by)
    buckets = ranked[: MOST_NAMES if dimension.is_open else None]
    shown = {dimension.key(name) for name, _ in buckets}
    apart = [list(dimension.apart(trial)) for trial in trials]
    return Breakdown(
        by,
        total=len(trials),
        buckets=buckets,
        missing=sum(not keys and not others for keys, others in zip(held, apart, strict=True)),
        distinct=len(counts),
        tail=sum(not keys <= shown for keys in held),
        overlapping=sum(len(keys) > 1 for keys in held),
        apart=sorted(Counter(name for names in apart for name in names).items()),
        rest=ranked[len(buckets) :],
    )


def in_order(counts: dict[str, int], by: By) -> list[tuple[str, int]]:
    order = DIMENSIONS[by].order or (lambda name: (-counts[name], name.casefold()))
    return [(name, counts[name]) for name in sorted(counts, key=order)]


def enrollment_statistics(trials: Sequence[Trial]) -> dict[str, dict[str, float]]:
    """For all the trials that give an enrolment, and for actual and planned ones apart."""
    groups = {"All": ("actual", "estimated", ""), "Actual": ("actual",), "Planned": ("estimated",)}
    sizes = {
        name: [t.enrollment for t in trials if t.enrollment is not None and t.enrollment_basis in b]
        for name, b in groups.items()
    }
    return {name: _statistics(values) for name, values in sizes.items() if values}


def _statistics(sizes: list[int]) -> dict[str, float]:
    quartiles = statistics.quantiles(sizes, method="inclusive") if sizes[1:] else sizes * 3
    return {
        "Trials": len(sizes),
        "Participants": sum(sizes),
        "Median": quartiles[1],
        "Lower quartile": quartiles[0],
        "Upper quartile": quartiles[2],
        "Mean": round(statistics.fmean(sizes), 1),
        "Smallest": min(sizes),
        "Largest": max(sizes),
    }
