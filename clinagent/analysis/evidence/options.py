"""What a trial has posted that could be its row, each under a key by which it can be chosen."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from clinagent.analysis.evidence.request import DEATHS, SERIOUS, letter
from clinagent.analysis.evidence.wording import Wording, wording
from clinagent.records.harms import Rate
from clinagent.records.results import Group, Measure
from clinagent.records.trial import Trial
from clinagent.records.words import stems

# The rows of such an outcome each stand alone.
_OF_COMPONENTS = stems("individual component")


@dataclass(frozen=True)
class Option:
    """One row of an outcome, one adverse event, or a total from the table of adverse events."""

    key: str
    """ "3" is the third outcome, "3.2" its second row, and "e7" the seventh adverse event."""
    title: str
    time_frame: str
    groups: tuple[Group, ...]
    outcome: Measure | None = None
    row: str = ""
    rates: dict[str, Rate] = field(default_factory=dict)
    is_serious: bool = False

    @property
    def name(self) -> str:
        return f"{self.title.rstrip('.')}: {self.row}" if self.row else self.title

    @cached_property
    def wording(self) -> Wording:
        if not self.outcome or not self.row:
            return wording(self.title)
        if stems(self.title) >= _OF_COMPONENTS:
            return wording(self.row)
        return wording(f"{self.title} {self.row}")

    @property
    def days(self) -> frozenset[float]:
        """Its time points, by whatever names them most closely."""
        found = (wording(text).days for text in (self.row, self.title, self.time_frame))
        return next(filter(None, found), frozenset())

    @property
    def is_primary(self) -> bool:
        return self.outcome is not None and self.outcome.kind == "PRIMARY"

    @property
    def is_event(self) -> bool:
        return self.key.startswith("e")

    @property
    def lettered(self) -> dict[str, Group]:
        return {letter(index): group for index, group in enumerate(self.groups)}

    @cached_property
    def sizes(self) -> dict[str, int]:
        """The number analysed in each group that has a value."""
        if self.outcome:
            values = (each for each in self.outcome.measurements if each.row == self.row)
            return {each.group: each.analysed for each in values if each.analysed}
        return {group: rate.at_risk for group, rate in self.rates.items() if rate.at_risk}


def outcomes(trial: Trial) -> Iterator[Option]:
    for outcome in trial.outcomes:
        rows = rows_of(outcome)
        for number, row in enumerate(rows, 1):
            key = f"{outcome.position}.{number}" if rows[1:] else str(outcome.position)
            if not rows[1:] or row.casefold() != "baseline":
                yield Option(key, outcome.title, outcome.time_frame, outcome.groups, outcome, row)


def rows_of(outcome: Measure) -> list[str]:
    return list(dict.fromkeys(each.row for each in outcome.measurements))


def totals(trial: Trial) -> Iterator[Option]:
    if harms := trial.harms:
        groups = tuple(total.group for total in harms.totals)
        deaths = {total.group.title: total.deaths for total in harms.totals}
        serious = {total.group.title: total.serious for total in harms.totals}
        title = "Deaths, in the table of adverse events"
        yield Option(DEATHS, title, harms.time_frame, groups, rates=deaths)
        yield Option(SERIOUS, "Any serious adverse event", harms.time_frame, groups, rates=serious)


def events(trial: Trial) -> Iterator[Option]:
    if harms := trial.harms:
        groups = tuple(total.group for total in harms.totals)
        for number, event in enumerate(harms.events, 1):
            yield Option(
                f"e{number}",
                event.term,
                harms.time_frame,
                groups,
                row=f"{'serious' if event.serious else 'non-serious'} adverse event",
                rates=event.rates,
                is_serious=event.serious,
            )


def by_key(trial: Trial, key: str) -> list[Option]:
    """An outcome's number gives all its rows."""
    among = outcomes if key[0].isdigit() else totals if key in (DEATHS, SERIOUS) else events
    return [option for option in among(trial) if key in (option.key, option.key.split(".")[0])]
