"""Internal: what a record or a count says, as lines. Tools show them, and the check reads them."""

from clinagent.facts import approvals, full_text, harms, labels, papers, registration, results
from clinagent.facts.fact import Fact, Value
from clinagent.records.application import Application
from clinagent.records.article import Article
from clinagent.records.label import Label
from clinagent.records.trial import Trial

__all__ = ["AnyRecord", "Fact", "Value", "facts_of"]

AnyRecord = Trial | Article | Label | Application


def facts_of(record: AnyRecord) -> list[Fact]:
    """All that the record says, with what is asked about most often first."""
    if isinstance(record, Article):
        return [*papers.facts(record), *full_text.facts(record)]
    if isinstance(record, Label):
        return labels.facts(record)
    if isinstance(record, Application):
        return approvals.facts(record)
    return [
        *registration.overview(record),
        *results.outcomes(record),
        *harms.overview(record),
        *registration.eligibility(record),
        *results.participants(record),
        *registration.details(record),
        *harms.events(record),
    ]
