"""What someone means to watch: trials by id, or the trials or the search behind an answer."""

from clinagent.answer import Answer
from clinagent.direct import is_bare_reference
from clinagent.errors import ClinAgentError
from clinagent.records import ids
from clinagent.records.kinds import TRIAL
from clinagent.sources.pubmed import PaperQuery
from clinagent.sources.query import TrialQuery
from clinagent.tools.drug_terms import expanded
from clinagent.tools.search_trials import SearchTrials

Subject = list[str] | TrialQuery | PaperQuery
"""NCT IDs, or a search."""

EXAMPLES = (
    "Give an NCT ID, a trial's name, or a search such as “recruiting phase 3 heart failure trials”."
)


def subjects_in(text: str) -> list[str]:
    """The trials, if the text is nothing but their ids or links."""
    if malformed := ids.find_malformed_nct_ids(text):
        raise ClinAgentError(f"{malformed[0][:30]} isn't an NCT ID, which is NCT and eight digits.")
    return ids.find_nct_ids(text) if is_bare_reference(text) else []


def subjects_of(answer: Answer) -> Subject:
    cited = TRIAL.keys_among(citation.id for citation in answer.citations)
    if answer.search:
        query = TrialQuery.model_validate(answer.search.filters)
        return list(query.nct_ids) if query.is_only_ids else query
    if asked_of_pubmed := [look.query for look in answer.coverage if look.query]:
        return PaperQuery(**asked_of_pubmed[-1])
    if cited:
        return cited
    # A search that matches nothing yet is not kept on its answer, and is well worth watching.
    searches = [step for step in answer.steps if step.tool == "search_trials" and step.ok]
    if searches and answer.status != "failed" and not answer.citations:
        asked = searches[-1].arguments
        # The trace of an answer about a patient has no arguments.
        if asked and not any(asked.get(name) for name in ("nct_ids", "names", "result_set")):
            return expanded(SearchTrials.model_validate(asked).without())
    if answer.status == "failed":
        raise ClinAgentError("I couldn't look that up just now, so no watch was made. Try again.")
    raise ClinAgentError(f"I found no trial or search in that. {EXAMPLES}")
