"""The trials that may suit a patient. Only condition terms, an age and a place are sent."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from clinagent.answer import Coverage
from clinagent.records import ids
from clinagent.records.parts import Part
from clinagent.records.trial import Trial
from clinagent.records.vocabulary import OPEN
from clinagent.records.words import STOP_WORDS, tokens
from clinagent.screening import gates, relevance
from clinagent.screening.profile import Profile
from clinagent.screening.request import Case
from clinagent.sources import places
from clinagent.sources.found import Found
from clinagent.sources.query import TrialQuery
from clinagent.sources.registry import IDS_PER_REQUEST, Registry
from clinagent.sources.registry.coverage import coverage_of
from clinagent.tools import names

PER_SEARCH = 100
LEADING = 3
"""How many of the terms matter most."""
LOOSE = "A trial that only mentions a condition, or has one of its words, counts as a match."


@dataclass(frozen=True)
class Candidates:
    trials: list[Trial]
    """Best first, with their criteria but without their sites."""
    coverage: Coverage
    is_all: bool = True
    """No search had more matches than were fetched."""
    notices: list[str] = field(default_factory=list)


def query_of(case: Case) -> TrialQuery:
    """All that a trial must meet, but for its condition. Code applies the patient's sex."""
    profile = case.profile
    wanted: dict[str, Any] = {"statuses": case.filters.statuses or list(OPEN)}
    if profile.age is not None:
        # An exact age would give away the date of birth.
        wanted["age"] = math.floor(profile.age) if profile.age >= 2 else round(profile.age, 3)
    if profile.place:
        wanted["place" if places.is_region(profile.place) else "near"] = profile.place
    return case.filters.model_copy(update=wanted)


def search(
    profile: Profile,
    within: TrialQuery,
    registry: Registry,
    report: Callable[[str], None],
    *,
    may_guess: bool,
) -> Candidates:
    """Each condition's matches, in one ranking. Looser ones too, if a model is to weed them out."""
    terms = profile.conditions
    is_loose = may_guess and registry.standby.is_offline
    queries = _loose(terms, within) if is_loose else _strict(terms, within)
    broader = _pairs(terms[0]) if profile.from_file and not may_guess else []
    queries += [_of(broader, within)] if broader else []
    results: list[Found[Trial]] = []
    for number, query in enumerate(queries, 1):
        report(f"Search {number} of {len(queries)}")
        results.append(registry.search(query, PER_SEARCH, [Part.PROTOCOL]))
    pool = {trial.id: trial for found in results for trial in found.records}
    admitting = [trial for trial in pool.values() if not gates.person(profile, trial)]
    is_all = all(len(found.records) >= found.total for found in results)
    caveat = next(filter(None, (found.caveat for found in results)), "")
    shown = _of([*terms, *broader], within).model_copy(
        update={"sex": profile.sex and profile.sex.upper()}
    )
    coverage = Coverage(
        source="ClinicalTrials.gov",
        filters=str(shown),
        total=len(admitting) if is_all else None,
        as_of=min(filter(None, (found.as_of for found in results)), default=None),
        caveat=f"{caveat} {LOOSE}" if is_loose else caveat,
    )
    return Candidates(relevance.ranked(admitting, terms), coverage, is_all)


def named(trials: Sequence[str], registry: Registry) -> Candidates:
    """Trials by id, link or name, in the order given."""
    nct_ids, notices = [], []
    for name in trials:
        if given := ids.find_nct_ids(name):
            nct_ids += given
        elif chosen := names.resolve(name, TrialQuery(), registry).chosen:
            nct_ids.append(chosen.id)
            notices.append(f"“{name}” was taken to be {chosen.id}.")
        else:
            notices.append(f"No trial is named “{name}”.")
    found = registry.lookup(nct_ids[:IDS_PER_REQUEST], [Part.PROTOCOL])
    notices += [f"{nct_id} is not in the registry." for nct_id in found.missing]
    coverage = Coverage(source="ClinicalTrials.gov", as_of=found.as_of, caveat=found.caveat)
    return Candidates(found.records, coverage, len(nct_ids) <= IDS_PER_REQUEST, notices)


def among(query: TrialQuery, profile: Profile, registry: Registry) -> Candidates:
    """The trials of an earlier search or list: the open ones first, then by relevance."""
    found = registry.search(query, IDS_PER_REQUEST, [Part.PROTOCOL])
    trials = relevance.ranked(found.records, profile.conditions)
    trials.sort(key=lambda trial: trial.status not in OPEN)
    return Candidates(trials, coverage_of(found, query, 0), len(trials) >= found.total)


def with_sites(trials: Sequence[Trial], registry: Registry) -> list[Trial]:
    """Sites can be most of a record, so only the trials on the worksheet get theirs."""
    found = registry.lookup([trial.id for trial in trials], [Part.PROTOCOL, Part.SITES])
    whole = {trial.id: trial for trial in found.records}
    return [whole.get(trial.id, trial) for trial in trials]


def _strict(terms: list[str], within: TrialQuery) -> list[TrialQuery]:
    """A request takes over a second, so the later terms share one."""
    groups = [*([term] for term in terms[:LEADING]), terms[LEADING:]]
    return [_of(group, within) for group in groups if group]


def _loose(terms: list[str], within: TrialQuery) -> list[TrialQuery]:
    """Local records have no synonyms, and a search of them costs next to nothing."""
    words = [word for term in terms[:LEADING] for word in tokens(term) if word not in STOP_WORDS]
    return [
        *(_of([term], within) for term in dict.fromkeys([*terms, *words])),
        *(within.model_copy(update={"text": term}) for term in terms),
    ]


def _pairs(coded: str) -> list[str]:
    """Few trials use a code's whole name, such as "chronic congestive heart failure"."""
    words = tokens(coded)
    full = [at for at, word in enumerate(words) if word.isalpha() and word not in STOP_WORDS]
    pairs = [" ".join(words[first : last + 1]) for first, last in pairwise(full)]
    return pairs if pairs[1:] else []


def _of(terms: list[str], within: TrialQuery) -> TrialQuery:
    return within.model_copy(update={"condition": terms[0], "or_conditions": terms[1:]})
