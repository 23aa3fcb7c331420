"""Posted adverse events, always as people affected of people at risk in one group.

Nothing here adds groups together: periods and "all patients" groups hold the same people.
"""

from dataclasses import dataclass
from functools import lru_cache

from clinagent.records.results import Group, Raw, group_title, parse_groups
from clinagent.records.text import line


@dataclass(frozen=True, slots=True)
class Rate:
    affected: int | None = None
    at_risk: int | None = None

    @property
    def percent(self) -> float | None:
        if self.affected is None or not self.at_risk:
            return None
        return 100 * self.affected / self.at_risk

    def __str__(self) -> str:
        if self.affected is None:
            return "not reported"
        if self.at_risk is None:
            return f"{self.affected:,} (number at risk not reported)"
        if self.percent is None:
            return "nobody at risk" if self.affected == 0 else f"{self.affected:,}/0"
        percent = "<0.1" if 0 < self.percent < 0.05 else f"{self.percent:.1f}"
        return f"{self.affected:,}/{self.at_risk:,} ({percent}%)"


# Of a large trial's thousands of rates, most are the same few: none or one affected.
_rate = lru_cache(maxsize=1024, typed=True)(Rate)


@dataclass(frozen=True, slots=True)
class GroupHarms:
    group: Group
    deaths: Rate
    serious: Rate
    other: Rate


@dataclass(frozen=True, slots=True)
class AdverseEvent:
    term: str
    organ_system: str
    serious: bool
    notes: str
    rates: dict[str, Rate]
    """By group title, for every group."""

    @property
    def most_affected(self) -> int:
        return max([rate.affected or 0 for rate in self.rates.values()] or [0])


@dataclass(frozen=True, slots=True)
class Harms:
    time_frame: str
    description: str
    threshold: str
    """Non-serious events are listed only above this percentage in some group."""
    totals: tuple[GroupHarms, ...]
    events: tuple[AdverseEvent, ...]


def parse_harms(module: Raw) -> Harms:
    raw_groups = module.get("eventGroups", [])
    groups = parse_groups(raw_groups)
    unreported = {group.title: Rate() for group in groups.values()}
    return Harms(
        time_frame=line(module.get("timeFrame")),
        description=line(module.get("description")),
        threshold=line(module.get("frequencyThreshold")),
        totals=tuple(
            GroupHarms(
                groups[raw.get("id", "")],
                deaths=_total(raw, "deaths"),
                serious=_total(raw, "serious"),
                other=_total(raw, "other"),
            )
            for raw in raw_groups
        ),
        events=tuple(
            _event(raw, table == "seriousEvents", groups, unreported)
            for table in ("seriousEvents", "otherEvents")
            for raw in module.get(table, [])
        ),
    )


def _total(raw: Raw, kind: str) -> Rate:
    return Rate(raw.get(f"{kind}NumAffected"), raw.get(f"{kind}NumAtRisk"))


def _event(
    raw: Raw, serious: bool, groups: dict[str, Group], unreported: dict[str, Rate]
) -> AdverseEvent:
    rates = unreported.copy()
    for stat in raw.get("stats", []):
        rate = _rate(stat.get("numAffected"), stat.get("numAtRisk"))
        rates[group_title(groups, stat.get("groupId", ""))] = rate
    return AdverseEvent(
        line(raw.get("term")), raw.get("organSystem", ""), serious, line(raw.get("notes")), rates
    )
