"""The tables in which trials are searched. The library and the cache each have a set."""

import sqlite3
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from clinagent.records.results import Raw
from clinagent.records.study import UNKNOWN_ENROLLMENT
from clinagent.records.trial import Site, Trial, TrialDate, years
from clinagent.records.words import tokens
from clinagent.sources.local import phrases
from clinagent.sources.places import on_globe

# For each column of words, the fields of a study that fill it, under the module that holds them.
_WORDS = {
    "title": {"identificationModule": "acronym briefTitle officialTitle"},
    "condition": {"conditionsModule": "conditions"},
    "keyword": {"conditionsModule": "keywords"},
    "condition_heading": {"conditionBrowseModule": "meshes.term ancestors.term"},
    "drug": {"armsInterventionsModule": "interventions.name interventions.otherNames"},
    "drug_detail": {
        "armsInterventionsModule": "interventions.type interventions.description "
        "armGroups.label armGroups.type armGroups.description",
        "interventionBrowseModule": "meshes.term ancestors.term",
    },
    "outcome": {
        "outcomesModule": "primaryOutcomes.measure primaryOutcomes.description "
        "secondaryOutcomes.measure secondaryOutcomes.description "
        "otherOutcomes.measure otherOutcomes.description",
        "outcomeMeasuresModule": "outcomeMeasures.title outcomeMeasures.description",
    },
    "population": {"outcomeMeasuresModule": "outcomeMeasures.populationDescription"},
    "sponsor": {"sponsorCollaboratorsModule": "leadSponsor.name"},
    "collaborator": {"sponsorCollaboratorsModule": "collaborators.name"},
    "place": {
        "contactsLocationsModule": "locations.facility locations.city locations.state "
        "locations.country"
    },
    "postcode": {"contactsLocationsModule": "locations.zip"},
    "pmid": {"referencesModule": "references.pmid"},
    "other": {
        "identificationModule": "nctId nctIdAliases orgStudyIdInfo.id secondaryIdInfos.id",
        "descriptionModule": "briefSummary",
        "eligibilityModule": "stdAges",
        "designModule": "studyType phases bioSpec.description designInfo.allocation "
        "designInfo.interventionModel designInfo.observationalModel designInfo.primaryPurpose "
        "designInfo.timePerspective designInfo.maskingInfo.masking "
        "designInfo.maskingInfo.whoMasked",
        "sponsorCollaboratorsModule": "responsibleParty.investigatorFullName "
        "responsibleParty.investigatorTitle responsibleParty.investigatorAffiliation "
        "responsibleParty.oldNameTitle responsibleParty.oldOrganization",
        "contactsLocationsModule": "overallOfficials.name overallOfficials.affiliation "
        "overallOfficials.role centralContacts.name locations.contacts.name locations.status",
    },
}
_PATHS = [
    [(module, path.split(".")) for module, paths in fields.items() for path in paths.split()]
    for fields in _WORDS.values()
]
# The registry leaves these out of a search for words anywhere.
ANYWHERE = " ".join(name for name in _WORDS if name not in ("population", "postcode", "pmid"))

# `n` is the number in the NCT ID. A site's x, y and z are its place on a globe of radius 1.
SCHEMA = f"""
create table if not exists trial_facts (
    n integer primary key, stamp text, status text, phases text, study_type text,
    sponsor_class text, has_results integer, start text, primary_completion text, completion text,
    updated text, enrollment integer, minimum_age real, maximum_age real, age_groups text, sex text
);
create table if not exists trial_aliases (n integer, alias text, primary key (n, alias));
create index if not exists trial_by_alias on trial_aliases (alias);
create table if not exists trial_sites (
    n integer, at integer, status text, x real, y real, z real,
    city text, state text, country text, facility text, postcode text, primary key (n, at)
) without rowid;
create index if not exists site_by_latitude on trial_sites (z, x, y) where z is not null;
create virtual table if not exists trial_words using fts5({", ".join(_WORDS)}, {phrases.TOKENIZER});
"""


class Entry:
    """A trial's rows. They are made before any is written, so a bad record leaves none behind."""

    def __init__(
        self, trial: Trial, studies: Sequence[Raw], sites: Sequence[Site], stamp: str = ""
    ) -> None:
        self.n = n = number_of(trial.id)
        size = values_at([_modules(studies[0])], ["designModule", "enrollmentInfo", "count"])
        self._facts = (
            *(n, stamp, str(trial.status), _listed(trial.phases), str(trial.study_type)),
            *(str(trial.sponsor_class), trial.has_results),
            *map(_day, (trial.start, trial.primary_completion, trial.completion)),
            _day(trial.last_updated),
            min(size[0], UNKNOWN_ENROLLMENT) if size else None,
            *(years(trial.minimum_age), years(trial.maximum_age)),
            *(_listed(trial.age_groups), str(trial.sex)),
        )
        self._aliases = [(n, str(alias)) for alias in set(trial.aliases)]
        # A trial that was fetched without its sites still names their countries.
        places = sites or [Site("", "", "", name, "", "", None, ()) for name in trial.countries]
        self._sites = [(n, at, *_site(site)) for at, site in enumerate(places)]
        modules = list(map(_modules, studies))
        self._words = [_column(modules, paths) for paths in _PATHS]

    def write(self, db: sqlite3.Connection) -> None:
        remove(db, self.n)
        db.execute(f"insert into trial_facts values ({_marks(16)})", self._facts)
        db.executemany("insert into trial_aliases values (?, ?)", self._aliases)
        db.executemany(f"insert into trial_sites values ({_marks(11)})", self._sites)
        db.execute(
            f"insert into trial_words (rowid, {', '.join(_WORDS)}) "
            f"values (?, {_marks(len(_WORDS))})",
            (self.n, *self._words),
        )


def remove(db: sqlite3.Connection, n: int) -> None:
    if db.execute("delete from trial_facts where n = ?", (n,)).rowcount:
        db.execute("delete from trial_aliases where n = ?", (n,))
        db.execute("delete from trial_sites where n = ?", (n,))
        db.execute("delete from trial_words where rowid = ?", (n,))


def number_of(nct_id: str) -> int:
    return int(nct_id[3:])


def id_of(n: int) -> str:
    return f"NCT{n:08}"


@lru_cache(maxsize=20_000)
def spaced(text: str) -> str:
    """Words with a space on each side, so that `instr` finds a whole phrase."""
    return f" {' '.join(tokens(text))} "


def _site(site: Site) -> tuple[Any, ...]:
    point = on_globe(site.position) if site.position else (None, None, None)
    names = site.city, site.state, site.country, site.facility, site.postcode
    return str(site.status), *point, *map(spaced, names)


def _modules(study: Raw) -> Raw:
    sections = ("protocolSection", "resultsSection", "derivedSection")
    return {name: module for each in sections for name, module in study.get(each, {}).items()}


def _column(studies: list[Raw], paths: list[tuple[str, list[str]]]) -> str:
    return phrases.indexed(
        str(value)
        for modules in studies
        for module, path in paths
        if module in modules
        for value in values_at([modules[module]], path)
    )


def values_at(found: list[Any], path: list[str]) -> list[Any]:
    for name in path:
        parents, found = found, []
        for parent in parents:
            if (child := parent.get(name)) is not None:
                found += child if isinstance(child, list) else [child]
    return found


def _listed(codes: Sequence[str]) -> str:
    return f" {' '.join(codes)} "


def _day(given: TrialDate | None) -> str | None:
    return given.first_day.isoformat() if given else None


def _marks(count: int) -> str:
    return ", ".join("?" * count)
