"""Whether trials that ended over a year ago have posted results, or have a paper linked to them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Literal

from clinagent.records.article import Article
from clinagent.records.trial import Trial
from clinagent.sources import SourceError
from clinagent.sources.lists import batches
from clinagent.sources.pubmed import PaperQuery, PubMed
from clinagent.sources.query import last_day

State = Literal["RESULTS_POSTED", "PAPER_LINKED", "NO_LINK_FOUND", "NOT_CHECKED"]

TRIALS_PER_SEARCH = 100
MOST_PAPERS = 1_000
_YEAR = timedelta(days=365)


@dataclass(frozen=True, slots=True)
class Report:
    trial: Trial
    state: State
    pmid: str = ""
    """One linked paper, if it has a PMID."""


@dataclass
class Reporting:
    reports: list[Report] = field(default_factory=list)
    """Of the trials that were completed over a year ago."""
    problem: str = ""
    """Why PubMed's links are not known for some of them."""


def _is_due(trial: Trial) -> bool:
    """On the day of its record, which cannot show what was posted later."""
    if trial.status != "COMPLETED" or not trial.primary_completion:
        return False
    ended = date.fromisoformat(last_day(trial.primary_completion.text))
    return (trial.data_date or date.today()) - ended > _YEAR


def reporting_of(trials: Sequence[Trial], pubmed: PubMed, tell: Callable[[str], None]) -> Reporting:
    """PubMed is asked only about trials whose own record shows neither results nor a paper."""
    found, unlinked = Reporting(), []
    for trial in sorted(filter(_is_due, trials), key=lambda trial: trial.id):
        papers = [each.pmid for each in trial.references if not each.is_background]
        if trial.has_results:
            found.reports.append(Report(trial, "RESULTS_POSTED"))
        elif papers:
            found.reports.append(Report(trial, "PAPER_LINKED", max(papers, key=_recency)))
        else:
            unlinked.append(trial)
    for number, batch in enumerate(batches(unlinked, TRIALS_PER_SEARCH)):
        tell(f"Asking PubMed: {number * TRIALS_PER_SEARCH:,} of {len(unlinked):,} trials")
        links, problem = _links([i for trial in batch for i in (trial.id, *trial.aliases)], pubmed)
        found.problem = found.problem or problem
        absent: State = "NOT_CHECKED" if problem else "NO_LINK_FOUND"
        for trial in batch:
            pmid = next((links[i] for i in (trial.id, *trial.aliases) if i in links), "")
            found.reports.append(Report(trial, "PAPER_LINKED" if pmid else absent, pmid))
    return found


def _links(nct_ids: list[str], pubmed: PubMed) -> tuple[dict[str, str], str]:
    """The latest paper that carries each id, and why some may have been missed."""
    terms = " OR ".join(f"{nct_id}[si] OR {nct_id}[tiab]" for nct_id in nct_ids)
    try:
        hits = pubmed.search(PaperQuery(terms), MOST_PAPERS)
        # A search does not say which of its ids a paper carries.
        read = pubmed.lookup(hits.pmids) if hits.pmids else None
    except SourceError as error:
        return {}, str(error)
    papers = sorted(read.records if read else [], key=lambda paper: _recency(paper.pmid))
    links = {i: paper.pmid for paper in papers for i in nct_ids if _carries(paper, i)}
    unread = "PubMed did not send every paper that it found." * (len(papers) < hits.total)
    return links, hits.caveat or unread


def _carries(paper: Article, nct_id: str) -> bool:
    return nct_id in paper.nct_ids or nct_id in paper.title


def _recency(pmid: str) -> int:
    return int(pmid or 0)
