"""What a search of the registry covered, with the request that would repeat it."""

from clinagent.answer import Coverage
from clinagent.answer.provenance import as_sent
from clinagent.records.kinds import TRIAL
from clinagent.records.trial import Trial
from clinagent.sources.found import Found
from clinagent.sources.query import TrialQuery
from clinagent.sources.registry import essie

MOST_IDS_RECORDED = 200


def coverage_of(found: Found[Trial], query: TrialQuery, seen: int) -> Coverage:
    request = essie.parameters(query)
    if len(query.nct_ids) > MOST_IDS_RECORDED:
        request["filter.ids"] = f"(the list's {len(query.nct_ids):,} ids, in batches)"
    return Coverage(
        source=TRIAL.source,
        filters=str(query) or "no filters",
        seen=seen,
        total=found.total,
        as_of=found.as_of,
        caveat=found.caveat,
        sent=as_sent(request),
    )
