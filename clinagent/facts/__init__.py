"""Internal: what a record or a count says, as lines. Tools show them, and the check reads them."""

from clinagent.facts import full_text, harms, papers, registration, results
from clinagent.facts.fact import Fact, Value
from clinagent.records.article import Article
from clinagent.records.trial import Trial

__all__ = ["Fact", "Value", "facts_of"]


def facts_of(record: Trial | Article) -> list[Fact]:
    """All that the record says, with what is asked about most often first."""
    if isinstance(record, Article):
        return [*papers.facts(record), *full_text.facts(record)]
    return [
        *registration.overview(record),
        *results.outcomes(record),
        *harms.overview(record),
        *registration.eligibility(record),
        *results.participants(record),
        *registration.details(record),
        *harms.events(record),
    ]
