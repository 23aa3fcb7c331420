"""A trial's papers: those that its record lists, and those that PubMed links to it."""

import math
from dataclasses import dataclass, field, replace
from datetime import date

from clinagent.answer import Coverage
from clinagent.answer.provenance import as_sent
from clinagent.facts import counts
from clinagent.records.article import Article
from clinagent.records.parts import Part
from clinagent.records.text import count_of
from clinagent.records.trial import Reference, Trial
from clinagent.records.words import stems
from clinagent.sources import SourceError, Sources
from clinagent.sources.local.paper_index import published_on
from clinagent.sources.pubmed import PaperQuery
from clinagent.tools import papers, references
from clinagent.tools.result import MAX_CHARACTERS, ToolResult
from clinagent.tools.tool import Context

MOST_LINKED = 200
NOT_PROOF = "That does not show that the trial is unpublished: search by its name or drug too."


@dataclass
class _Links:
    """What the two services know of some trials' papers. Either may have failed."""

    trials: list[Trial] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    articles: dict[str, Article] = field(default_factory=dict)
    as_of: date | None = None
    sent: str = ""
    caveats: list[Coverage] = field(default_factory=list)
    errors: list[SourceError] = field(default_factory=list)

    @property
    def references(self) -> list[Reference]:
        return [reference for trial in self.trials for reference in trial.references]

    @property
    def reports(self) -> list[Reference]:
        return [reference for reference in self.references if not reference.is_background]

    @property
    def others(self) -> list[Reference]:
        """Reports with no PMID, and background."""
        return [r for r in self.references if r.pmid not in self.articles]

    def note_failure(self, error: SourceError, consequence: str) -> None:
        self.errors.append(error)
        self.caveats.append(Coverage(source=error.source, caveat=f"{error} {consequence}"))


def trial_papers(
    nct_ids: list[str], narrowing: PaperQuery, page: int, limit: int, context: Context
) -> ToolResult:
    """The linked papers come first, and the pages after them hold the other references."""
    links = _Links()
    _ask_registry(links, nct_ids, context.sources)
    _ask_pubmed(links, nct_ids, context.sources)
    if links.errors and not links.articles:
        raise links.errors[-1]
    wanted = [article for article in links.articles.values() if _fits(article, narrowing)]
    pages = max(1, math.ceil(len(wanted) / limit))
    others = references.in_order(links.others)
    if page > pages and others:
        listed = references.page(others, nct_ids, (page - pages - 1) * limit, limit, context.step)
        return replace(listed, pages_before=pages)
    start = (page - 1) * limit
    shown = _ranked(wanted, links.reports, narrowing)[start : start + limit]
    table = papers.paper_list(shown, f"papers-{context.step}")
    if shown:
        showing = (
            f"Showing {start + 1}-{start + len(shown)}, as [table: {table.name}]. "
            "A linked paper may be a protocol or a later analysis."
        )
    else:
        showing = "Ask for an earlier page." if wanted else NOT_PROOF
    preview, cited = references.preview(others, pages + 1)
    lead = "\n".join([*_overview(links, nct_ids, len(wanted)), showing, *preview])
    # The words only rank the papers, so the total is not of those that hold them.
    filters = [
        f"linked to {', '.join(nct_ids)}",
        str(replace(narrowing, terms="")),
        narrowing.terms and f"ranked by: {narrowing.terms}",
    ]
    coverage = Coverage(
        source="PubMed",
        filters="; ".join(filter(None, filters)),
        seen=len(shown),
        total=len(wanted),
        as_of=links.as_of,
        sent=links.sent,
        keys=[article.pmid for article in wanted],
    )
    return ToolResult(
        text=f"{lead}\n\n{papers.describe(shown, MAX_CHARACTERS - len(lead))}".strip(),
        summary=f"{count_of(len(wanted), 'linked paper')}; read {len(shown)}.",
        retrieved=[*papers.retrieved_with(shown), *(trial.id for trial in links.trials), *cited],
        read_from=papers.read_from(shown),
        tables=[table] if shown else [],
        coverage=[coverage, *links.caveats],
        facts=counts.said(*_overview(links, nct_ids, len(wanted)), *preview),
    )


def _ask_registry(links: _Links, nct_ids: list[str], sources: Sources) -> None:
    """Start from the registry's citations, which stand where PubMed returns nothing."""
    try:
        found = sources.registry.lookup(nct_ids, [Part.PROTOCOL])
    except SourceError as error:
        links.note_failure(error, "Papers that only its record lists are missing.")
        return
    links.trials, links.unknown = found.records, found.missing
    if found.caveat:
        links.caveats.append(Coverage(source="ClinicalTrials.gov", caveat=found.caveat))
    sources.pubmed.keep_references(reference for reference in links.references if reference.pmid)
    _add(links, sources.pubmed.as_cited(report.pmid for report in links.reports))


def _ask_pubmed(links: _Links, nct_ids: list[str], sources: Sources) -> None:
    # A paper may carry an id that its trial has since lost.
    every_id = {*nct_ids, *(i for trial in links.trials for i in (trial.id, *trial.aliases))}
    terms = " OR ".join(f"{nct_id}[si] OR {nct_id}[tiab]" for nct_id in sorted(every_id))
    try:
        linked = sources.pubmed.search(PaperQuery(terms), MOST_LINKED)
        pmids = list(dict.fromkeys([*links.articles, *linked.pmids]))
        found = sources.pubmed.lookup(pmids[:MOST_LINKED])
    except SourceError as error:
        links.note_failure(error, "These are only the citations in the trial's record.")
        _add(links, list(sources.pubmed.known(list(links.articles)).values()))
        return
    _add(links, found.records)
    links.as_of = found.as_of
    links.sent = "" if linked.caveat else as_sent(PaperQuery(terms).parameters())
    is_cut = max(linked.total, len(pmids)) > MOST_LINKED
    cut = f"Only the first {MOST_LINKED} linked papers were read." if is_cut else ""
    for caveat in filter(None, [linked.caveat or found.caveat, cut]):
        links.caveats.append(Coverage(source="PubMed", caveat=caveat))


def _add(links: _Links, articles: list[Article]) -> None:
    """Each with the trials that list it, so that several trials' papers can be told apart."""
    for article in articles:
        listing = [
            trial.id
            for trial in links.trials
            if any(r.pmid == article.pmid and not r.is_background for r in trial.references)
        ]
        nct_ids = tuple(dict.fromkeys([*listing, *article.nct_ids]))
        links.articles[article.pmid] = replace(article, nct_ids=nct_ids)


def _fits(article: Article, narrowing: PaperQuery) -> bool:
    """A paper known only by its citation is kept, since nothing shows that it does not fit."""
    if (day := published_on(article)) is None:
        return True
    first, last = narrowing.days
    # As in PubMed, a broader type takes in the narrower ones.
    types = "; ".join(article.types).lower().replace("controlled trial", "clinical trial")
    is_of_type = any(n.replace("controlled", "clinical") in types for n in narrowing.types)
    return first <= day <= last and (is_of_type or not narrowing.types)


def _ranked(
    articles: list[Article], reports: list[Reference], narrowing: PaperQuery
) -> list[Article]:
    """Those with the words asked for, then any retracted, the sponsor's own, and the earliest."""
    words = stems(narrowing.terms)
    results = {report.pmid for report in reports if report.kind == "RESULT"}

    def rank(article: Article) -> tuple[int, ...]:
        held = len(words & stems(" ".join([article.title, *map(str, article.abstract)])))
        # PMIDs rise with time, and a citation has no other date that can be relied on.
        number = int(article.pmid)
        if narrowing.sort == "newest":
            return -held, -number
        return -held, "retracted" not in article.warnings, article.pmid not in results, number

    return sorted(articles, key=rank)


def _overview(links: _Links, nct_ids: list[str], fitting: int) -> list[str]:
    lines = [found.caveat for found in links.caveats]
    if links.unknown:
        lines.append(f"ClinicalTrials.gov has no record of {', '.join(links.unknown)}.")
    trials = ", ".join(f"[{trial.id}]" for trial in links.trials) or ", ".join(nct_ids)
    narrowed = f", of which {fitting} fit your filters" if fitting < len(links.articles) else ""
    return [*lines, f"{count_of(len(links.articles), 'paper')} linked to {trials}{narrowed}."]
