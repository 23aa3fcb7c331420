"""Every record behind an answer, found by running its searches again."""

from dataclasses import dataclass
from datetime import date

from clinagent.answer import Answer, long_date
from clinagent.records.kinds import PAPER, TRIAL
from clinagent.records.text import count_of
from clinagent.records.trial import Trial
from clinagent.sources import Sources
from clinagent.sources.pubmed import PaperQuery
from clinagent.sources.query import TrialQuery

MAX_TRIALS = 10_000
# PubMed lists no more than this.
MAX_PAPERS = 9_999


@dataclass(frozen=True)
class Trials:
    records: list[Trial]
    as_of: date | None
    note: str


def trials(answer: Answer, sources: Sources) -> Trials | None:
    """Those of the answer's result set, or else the cited ones."""
    cited = TRIAL.keys_among(citation.id for citation in answer.citations)
    if not answer.search and not cited:
        return None
    query = TrialQuery.model_validate(
        answer.search.filters if answer.search else {"nct_ids": cited}
    )
    if query.is_only_ids:
        # A lookup keeps the order of the team's own list.
        found, total = sources.registry.lookup(query.nct_ids), len(query.nct_ids)
    else:
        found = sources.registry.search(query, MAX_TRIALS)
        total = found.total
    count = len(found.records)
    size = count_of(count, "trial") if count == total else f"{count:,} of {total:,} trials"
    scope = (str(query) or "no filters") if answer.search else "cited in the answer"
    dated = f", data of {long_date(found.as_of)}" if found.as_of else ""
    notes = [f"{size} ({scope}) from ClinicalTrials.gov{dated}.", found.caveat]
    if answer.fictional:
        notes = [f"{size} ({scope})."]
    if total > MAX_TRIALS:
        notes.append(f"An export stops at {MAX_TRIALS:,}: narrow the search to get the rest.")
    if answer.search and answer.search.total != total:
        notes.append(f"The search matched {answer.search.total:,} when it was answered.")
    return Trials(found.records, found.as_of, " ".join(filter(None, notes)))


def pmids(answer: Answer, sources: Sources) -> tuple[list[str], list[str]]:
    """The papers of all the answer's searches, each once, and notes on any that are not there."""
    found: list[str] = []
    notes: list[str] = []
    for look in answer.coverage:
        if look.source != PAPER.source or not look.total:
            continue
        found += look.keys
        if look.query:
            hits = sources.pubmed.search(PaperQuery(**look.query), MAX_PAPERS)
            found += hits.pmids
            notes.append("" if answer.fictional else hits.caveat)
            if hits.total > len(hits.pmids):
                notes.append(f"Only the first {len(hits.pmids):,} of {hits.total:,} are listed.")
            if hits.total != look.total:
                notes.append(f"A search that matched {look.total:,} now matches {hits.total:,}.")
        elif not look.keys and look.total > look.seen:
            notes.append(f"Not all the papers of “{look.filters}” could be found again.")
    return list(dict.fromkeys(found)), list(filter(None, notes))
