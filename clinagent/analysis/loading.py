"""Every trial of a result set, with only the parts that an analysis needs."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from clinagent.analysis.breakdowns import By
from clinagent.analysis.skimming import skim, skim_fields
from clinagent.answer import Coverage
from clinagent.records.parts import Part
from clinagent.records.text import count_of, some
from clinagent.records.trial import Trial
from clinagent.sources import SourceError
from clinagent.sources.found import Found, by_name
from clinagent.sources.query import ResultSet
from clinagent.sources.registry import IDS_PER_REQUEST, PAGE_SIZE, Registry
from clinagent.sources.registry.coverage import coverage_of
from clinagent.sources.registry.relevance import is_about

MOST_TRIALS = 10_000
# One trial's posted results can outweigh the core records of hundreds.
MOST_WITH_RESULTS = 2_000
_INDIRECT = "only mention the term or matched a synonym of it."


class IncompleteError(Exception):
    """Not all of the trials can be had, and a figure from some of them would mislead."""


class TooManyError(IncompleteError):
    def __init__(self, total: int, limit: int = MOST_TRIALS, what: str = "trials") -> None:
        super().__init__(f"{total:,} {what} match, and at most {limit:,} can be fetched.")


@dataclass(frozen=True)
class Loaded:
    result_set: ResultSet
    found: Found[Trial]
    is_skimmed: bool = False
    """The trials hold only what a breakdown reads, and one may stand for many like it."""

    @property
    def trials(self) -> list[Trial]:
        return self.found.records

    @cached_property
    def indirect(self) -> set[str]:
        """Ids of the trials that only mention what was searched for."""
        if self.is_skimmed:
            return set()
        return {trial.id for trial in self.trials if not is_about(trial, self.result_set.query)}

    @property
    def coverage(self) -> Coverage:
        return coverage_of(self.found, self.result_set.query, len(self.trials))

    def __str__(self) -> str:
        """Which trials an analysis covered, for the model."""
        found, query = self.found, self.result_set.query
        total = count_of(found.total, "trial")
        lines = [f"{self.result_set.name}: all {total} ({self.coverage.filters})."]
        if self.indirect:
            lines.append(f"{len(self.indirect):,} of them {_INDIRECT}")
        if self.is_skimmed and (query.conditions or query.interventions) and not query.listed_only:
            lines.append(f"They include any that {_INDIRECT}")
        if found.missing:
            lines.append(f"Not in the registry, so left out: {some(found.missing, 200)}.")
        return " ".join(filter(None, [*lines, found.caveat]))


class Loader:
    def __init__(self, registry: Registry, report: Callable[[str], None]) -> None:
        self._registry = registry
        self._report = report
        self.caveats: list[Coverage] = []
        """About the parts that `with_part` read from saved records."""

    def load(self, result_set: ResultSet, parts: Sequence[Part] = ()) -> Loaded:
        query = result_set.query
        if result_set.total > MOST_TRIALS:
            raise TooManyError(result_set.total)
        if query.is_only_ids:
            found = self._registry.lookup(query.nct_ids, parts, on_progress=self._progress)
            _require_all(found, query.nct_ids)
        else:
            found = self._registry.search(query, MOST_TRIALS, parts, self._progress)
        if found.total > MOST_TRIALS:
            raise TooManyError(found.total)
        if len(found.records) < found.total:
            raise IncompleteError(
                f"ClinicalTrials.gov sent only {len(found.records):,} of {found.total:,} trials."
            )
        return Loaded(result_set, found)

    def load_to_count(self, result_set: ResultSet, wanted: Sequence[By]) -> Loaded:
        """Up to a page of trials is loaded as usual, since any later analysis can reuse it."""
        query, online = result_set.query, self._registry.online
        is_one_search = not query.nct_ids and not query.needs_site_test
        if (
            PAGE_SIZE < result_set.total <= MOST_TRIALS
            and is_one_search
            and not online.holds(query)
        ):
            # `load` knows what to do without the service.
            with suppress(SourceError):
                if found := skim(query, wanted, online, MOST_TRIALS, self._progress):
                    return Loaded(result_set, found, is_skimmed=True)
        return self.load(result_set)

    def load_fields(
        self, result_set: ResultSet, fields: Sequence[str], parts: Collection[Part]
    ) -> Loaded:
        """Only these fields of a search's matches. Lists and local records are read by part."""
        query, online = result_set.query, self._registry.online
        is_at_hand = set(parts) == {Part.CORE} and online.holds(query)
        is_one_search = not query.nct_ids and not query.needs_site_test
        if result_set.total <= MOST_TRIALS and is_one_search and not is_at_hand:
            listed = ",".join(sorted(set(fields)))
            with suppress(SourceError):
                if found := skim_fields(query, listed, online, MOST_TRIALS, self._progress):
                    return Loaded(result_set, found, is_skimmed=True)
        return self.load(result_set, list(parts))

    def with_part(self, trials: Sequence[Trial], *parts: Part) -> Iterator[Trial]:
        """Those that have results or harms, a batch at a time so that few are held at once."""
        nct_ids = [trial.id for trial in trials if trial.has_results]
        if len(nct_ids) > MOST_WITH_RESULTS:
            raise TooManyError(len(nct_ids), MOST_WITH_RESULTS, "trials with posted results")
        for start in range(0, len(nct_ids), IDS_PER_REQUEST):
            self._report(f"Reading posted results: {start:,} of {len(nct_ids):,} trials")
            batch = nct_ids[start : start + IDS_PER_REQUEST]
            found = self._registry.lookup(batch, parts)
            _require_all(found, batch)
            caveat = Coverage(source="ClinicalTrials.gov", caveat=found.caveat)
            if found.caveat and caveat not in self.caveats:
                self.caveats.append(caveat)
            yield from found.records

    def _progress(self, done: int, total: int) -> None:
        self._report(f"Fetched {done:,} of {total:,} trials")


def _require_all(found: Found[Trial], nct_ids: Sequence[str]) -> None:
    if found.caveat and not {*by_name(found.records), *found.missing}.issuperset(nct_ids):
        raise IncompleteError(found.caveat)
