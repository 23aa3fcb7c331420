"""An answer's trials as CSV, and its papers as RIS. Internal, but for `clinagent.Export`."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from clinagent.answer import FICTIONAL, Answer, long_date
from clinagent.errors import ClinAgentError
from clinagent.exports import ris, spreadsheet
from clinagent.records import ids
from clinagent.records.kinds import PAPER, TRIAL
from clinagent.records.text import count_of
from clinagent.sources import Sources
from clinagent.sources.query import TrialQuery
from clinagent.waiting import in_background

Format = Literal["csv", "ris"]

MAX_TRIALS = 10_000


@dataclass(frozen=True)
class Export:
    """A file made from an answer."""

    filename: str
    data: bytes = field(repr=False)
    note: str
    """For the reader: what the file holds, and what it lacks."""


@in_background()
def export(answer: Answer, format: Format, sources: Sources) -> Export:
    if format == "csv":
        made = _trials(answer, sources)
    elif format == "ris":
        made = _papers(answer, sources)
    else:
        raise ClinAgentError(f"There is no export format {format!r}. Use csv or ris.")
    if answer.fictional:
        return Export(f"fictional-{made.filename}", made.data, f"{made.note} {FICTIONAL}")
    return made


def _trials(answer: Answer, sources: Sources) -> Export:
    cited = TRIAL.keys_among(citation.id for citation in answer.citations)
    if not answer.search and not cited:
        raise ClinAgentError("This answer has no trials to export.")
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
    filename = f"trials-{found.as_of or date.today()}.csv"
    data = spreadsheet.write(found.records, fictional=answer.fictional)
    return Export(filename, data, " ".join(filter(None, notes)))


def _papers(answer: Answer, sources: Sources) -> Export:
    pmids = PAPER.keys_among(citation.id for citation in answer.citations)
    if not pmids:
        raise ClinAgentError("This answer cites no papers to export.")
    articles = list(sources.pubmed.known(pmids).values())
    if not articles:
        raise ClinAgentError("The papers' records could not be fetched from PubMed. Try again.")
    records = sources.pubmed.xml(pmids)
    notes = [f"{count_of(len(articles), 'cited paper')}."]
    lacking = sorted(set(pmids) - {article.pmid for article in articles})
    for remark, which in {
        "Retracted": [a.id for a in articles if any(w.startswith("retracted") for w in a.warnings)],
        "Known only by the registry's citation": [a.id for a in articles if a.is_citation_only],
        "Left out, as PubMed gave no record": list(map(ids.article_id, lacking)),
    }.items():
        if which:
            notes.append(f"{remark}: {', '.join(which)}.")
    data = ris.write(articles, records, fictional=answer.fictional)
    return Export(f"papers-{date.today()}.ris", data, " ".join(notes))
