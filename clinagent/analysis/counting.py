"""Breakdowns of more trials than can be fetched, by asking the registry to count each bucket."""

from collections.abc import Callable
from datetime import date
from typing import get_args

from clinagent.analysis.breakdowns import RESULTS, SIZES, Breakdown, By, in_order
from clinagent.records.vocabulary import Phase, SponsorClass, Status, StudyType, label, phase_label
from clinagent.sources.query import TrialQuery
from clinagent.sources.registry import Counting

YEARS = 20
_PAIRS = [("PHASE1", "PHASE2"), ("PHASE2", "PHASE3")]


def _each(area: str, codes: object) -> dict[str, str]:
    return {label(code): f"AREA[{area}]{code}" for code in get_args(codes)}


def _phases(query: TrialQuery) -> dict[str, str]:
    clauses = {}
    for phases in [*((phase,) for phase in get_args(Phase)), *_PAIRS]:
        partners = {other for pair in _PAIRS if phases[0] in pair for other in pair} - set(phases)
        terms = [f"AREA[Phase]{phase}" for phase in phases]
        terms += [f"(NOT AREA[Phase]{phase})" for phase in sorted(partners)]
        clauses[phase_label(phases)] = " AND ".join(terms)
    return clauses


def _years(query: TrialQuery) -> dict[str, str]:
    last = min(int((query.started_to or "9999")[:4]), date.today().year)
    first = min(max(int((query.started_from or "0")[:4]), last - YEARS + 1), last)
    spans = {
        f"Before {first}": f"MIN,{first - 1}-12-31",
        **{str(year): f"{year}-01-01,{year}-12-31" for year in range(first, last + 1)},
        f"After {last}": f"{last + 1}-01-01,MAX",
    }
    return {name: f"AREA[StartDate]RANGE[{span}]" for name, span in spans.items()}


# Each bucket's Essie clause. No trial meets two clauses of one breakdown.
COUNTABLE: dict[By, Callable[[TrialQuery], dict[str, str]]] = {
    "phase": _phases,
    "status": lambda _: _each("OverallStatus", Status),
    "year": _years,
    "sponsor_class": lambda _: _each("LeadSponsorClass", SponsorClass),
    "enrollment": lambda _: {
        name: f"AREA[EnrollmentCount]RANGE[{low},{high}]" for name, (low, high) in SIZES.items()
    },
    "study_type": lambda _: _each("StudyType", StudyType),
    "has_results": lambda _: {
        name: f"AREA[HasResults]{str(posted).lower()}" for posted, name in RESULTS.items()
    },
}


def count_buckets(
    query: TrialQuery, by: By, registry: Counting, report: Callable[[str], None]
) -> Breakdown:
    total = left = registry.count_where(query)
    counts = {}
    for name, clause in COUNTABLE[by](query).items():
        if left <= 0:
            break
        report(f"Counting: {name}")
        if count := registry.count_where(query, clause):
            counts[name] = count
            left -= count
    buckets = list(counts.items()) if by == "year" else in_order(counts, by)
    return Breakdown(by, total, buckets, missing=max(left, 0), distinct=len(buckets))
