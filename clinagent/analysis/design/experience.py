"""Which sites and investigators have run the most of these trials."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from clinagent.records.names.organisations import merged_people, merged_sites
from clinagent.records.trial import Site, Trial


@dataclass(slots=True)
class Host:
    """A site or an investigator."""

    name: str
    where: str
    """A site's place, or a person's affiliation."""
    registered: set[str] = field(default_factory=set)
    trials: set[str] = field(default_factory=set)
    recruiting: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Ranking:
    hosts: list[Host]
    """The most experienced first."""
    listed: int
    """How many entries the trials have, named or not."""
    unnamed: int
    without: int
    """How many trials name none."""


@dataclass(frozen=True, slots=True)
class _Entry:
    trial: str
    merged: tuple[str, str] | None
    registered: str
    is_recruiting: bool


def rank_sites(trials: Sequence[Trial], is_wanted: Callable[[Site], bool]) -> Ranking:
    sites = [(trial, site) for trial in trials for site in trial.sites if is_wanted(site)]
    merged = merged_sites(site for _, site in sites)
    # A record that nobody has updated can still show a site as recruiting.
    entries = (
        _Entry(trial.id, merged(site), site.facility, site.status == trial.status == "RECRUITING")
        for trial, site in sites
    )
    return _ranked(entries, len(trials))


def rank_investigators(trials: Sequence[Trial]) -> Ranking:
    merged = merged_people(person for trial in trials for person in trial.investigators)
    entries = (
        _Entry(trial.id, merged.get(person), person.name, trial.status == "RECRUITING")
        for trial in trials
        for person in trial.investigators
    )
    return _ranked(entries, len(trials))


def _ranked(entries: Iterable[_Entry], total: int) -> Ranking:
    hosts: dict[tuple[str, str], Host] = {}
    listed = unnamed = 0
    for entry in entries:
        listed += 1
        if entry.merged is None:
            unnamed += 1
            continue
        host = hosts.get(entry.merged) or hosts.setdefault(entry.merged, Host(*entry.merged))
        host.registered.add(entry.registered)
        host.trials.add(entry.trial)
        if entry.is_recruiting:
            host.recruiting.add(entry.trial)
    ranked = sorted(hosts.values(), key=_rank)
    naming = {trial for host in ranked for trial in host.trials}
    return Ranking(ranked, listed, unnamed, without=total - len(naming))


def _rank(host: Host) -> tuple[int, int, str, str]:
    return -len(host.trials), -len(host.recruiting), host.name.casefold(), host.where
