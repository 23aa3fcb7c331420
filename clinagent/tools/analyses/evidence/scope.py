"""What the search behind an evidence table could not see, which the reader must be told."""

from contextlib import suppress

from clinagent.analysis.evidence.wording import doses_in
from clinagent.analysis.loading import Loaded
from clinagent.records.text import count_of
from clinagent.sources import SourceError
from clinagent.sources.query import TrialQuery
from clinagent.sources.registry import Registry

WITH_A_DOSE = (
    "The search named a dose, so it misses trials that register the dose in other words or "
    "not at all. Ask for a search of the drug alone."
)


def caveats(loaded: Loaded, registry: Registry) -> list[str]:
    query = loaded.result_set.query
    return [_unposted(loaded, registry), *[WITH_A_DOSE] * names_a_dose(query)]


def names_a_dose(query: TrialQuery) -> bool:
    terms = [*query.interventions, *query.and_interventions, query.text, query.title]
    return any(map(doses_in, filter(None, terms)))


def _unposted(loaded: Loaded, registry: Registry) -> str:
    query, total = loaded.result_set.query, len(loaded.trials)
    unposted = sum(not trial.has_results for trial in loaded.trials)
    if query.nct_ids:
        among = f", {unposted:,} of which posted no results" * bool(unposted)
        return (
            f"It covers only {count_of(total, 'named trial')}{among}. "
            "Other trials, with or without results, are not counted."
        )
    if not query.has_results:
        return f"{unposted:,} of {count_of(total, 'matching trial')} posted no results."
    if (hidden := _count_without_results(query, registry)) is None:
        return "The search left out trials that posted no results, and they could not be counted."
    matches = count_of(total + hidden, "trial")
    return f"Without the search's filter on results, {hidden:,} of {matches} posted no results."


def _count_without_results(query: TrialQuery, registry: Registry) -> int | None:
    with suppress(SourceError):
        found = registry.search(query.model_copy(update={"has_results": False}), limit=1)
        # Saved records would be mostly those that this search fetched, which all have results.
        return None if found.caveat else found.total
    return None
