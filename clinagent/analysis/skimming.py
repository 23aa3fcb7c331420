"""Thousands of trials to count, with only the fields that are counted, in the fewest requests."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from clinagent.analysis.breakdowns import DIMENSIONS, By
from clinagent.analysis.counting import COUNTABLE
from clinagent.records.trial import Trial
from clinagent.sources.found import Found
from clinagent.sources.query import TrialQuery
from clinagent.sources.registry.online import OnlineRegistry, OnProgress, data_date_of
from clinagent.sources.registry.relevance import WINDOW

# Breakdowns in which a trial has at most one value, and the trials of a bucket are all alike.
_CODED = {"phase", "status", "sponsor_class", "study_type", "has_results"}


def skim(
    query: TrialQuery, wanted: Sequence[By], registry: OnlineRegistry, limit: int, tell: OnProgress
) -> Found[Trial] | None:
    """Every match, or None if some are not accounted for."""
    is_one_code = len(set(wanted)) == 1 and wanted[0] in _CODED
    if is_one_code and (found := _by_subtraction(query, wanted[0], registry, limit, tell)):
        return found
    fields = ",".join(DIMENSIONS[by].fields for by in sorted(set(wanted)))
    return skim_fields(query, fields, registry, limit, tell)


def skim_fields(
    query: TrialQuery, fields: str, registry: OnlineRegistry, limit: int, tell: OnProgress
) -> Found[Trial] | None:
    """Every match under its own id, or None if some are not accounted for."""
    every = registry.skim(query, "", fields, limit, tell)
    trials = [t if t.id == nct_id else replace(t, id=nct_id) for nct_id, t in every.trials.items()]
    if len(trials) != every.total:
        return None
    return Found(trials, every.total, data_date_of(trials), caveat=every.caveat)


def _by_subtraction(
    query: TrialQuery, by: By, registry: OnlineRegistry, limit: int, tell: OnProgress
) -> Found[Trial] | None:
    """The commonest bucket is not fetched: its size is the search's total, less all the rest."""
    first = registry.search(query, WINDOW)
    dimension, clauses = DIMENSIONS[by], COUNTABLE[by](query)
    sizes = Counter(value for trial in first.records for value in dimension.values(trial))
    commonest = max(clauses, key=sizes.__getitem__)
    inside = [trial for trial in first.records if commonest in dimension.values(trial)]
    outside = [trial for trial in first.records if commonest not in dimension.values(trial)]
    if not inside or not outside or first.total > limit:
        return None
    rest = registry.skim(query, f"(NOT ({clauses[commonest]}))", dimension.fields, limit, tell)
    # The two replies must agree on which trials are in the bucket, and on the day of the data.
    again = {t.id: rest.trials[t.id].data_date for t in first.records if t.id in rest.trials}
    agree = again == {trial.id: trial.data_date for trial in outside}
    is_complete = len(rest.trials) == rest.total <= first.total - len(inside)
    if not (agree and is_complete and first.as_of == data_date_of(first.records)):
        return None
    trials = [*rest.trials.values(), *inside[:1] * (first.total - rest.total)]
    as_of = data_date_of([*trials, *inside])
    return Found(trials, first.total, as_of, caveat=rest.caveat or first.caveat)
