"""A trial's papers: those that its record lists, and those that PubMed links to it."""

from dataclasses import replace
from datetime import date

from clinagent.answer import Coverage
from clinagent.records import ids
from clinagent.records.article import Article
from clinagent.records.parts import Part
from clinagent.records.text import clip, count_of
from clinagent.records.trial import Reference
from clinagent.records.words import stems
from clinagent.sources import SourceError, Sources
from clinagent.sources.pubmed import PaperQuery
from clinagent.tools import papers
from clinagent.tools.result import MAX_CHARACTERS, ToolResult
from clinagent.tools.tool import Context

MOST_LINKED = 200
BACKGROUND_SHOWN = 3
NOT_PROOF = "That does not show that the trial is unpublished: search by its name or drug too."


def trial_papers(
    nct_ids: list[str], narrowing: PaperQuery, start: int, limit: int, context: Context
) -> ToolResult:
    sources = context.sources
    failures: list[Coverage] = []
    trial_ids, references = _listed(nct_ids, sources, failures)
    reports = {r.pmid: r for r in references if r.pmid and not r.is_background}
    sources.pubmed.keep_references(r for r in references if r.pmid)
    articles = _articles(trial_ids or nct_ids, reports, sources, failures)
    if len(failures) > 1 and not articles:
        raise SourceError("PubMed", "and ClinicalTrials.gov both failed")
    wanted = [article for article in articles if _fits(article, narrowing)]
    shown = _ranked(wanted, reports, narrowing)[start : start + limit]
    background = [
        r for r in references if r.is_background and r.pmid not in {a.pmid for a in articles}
    ]
    trials = ", ".join(f"[{nct_id}]" for nct_id in trial_ids) or ", ".join(nct_ids)
    table = papers.paper_list(shown, f"papers-{context.step}")
    lead = [
        *(found.caveat for found in failures),
        "" if trial_ids or failures else "ClinicalTrials.gov has no such record.",
        f"{count_of(len(articles), 'paper')} linked to {trials}"
        + (f", of which {len(wanted)} fit your filters." if len(wanted) < len(articles) else "."),
        f"Showing {start + 1}-{start + len(shown)}, as [table: {table.name}]. A linked paper may "
        "be a protocol or a later analysis."
        if shown
        else NOT_PROOF,
        *(
            f"Listed without a PMID: {clip(r.citation, 200)}"
            for r in references
            if not r.pmid and not r.is_background
        ),
    ][:10]
    if background:
        lead.append(
            f"Its record also cites {count_of(len(background), 'background reference')}, "
            "which are not reports of this trial:"
        )
        lead += [f"- {_cited(r)}" for r in background[:BACKGROUND_SHOWN]]
    text = "\n".join(filter(None, lead))
    filters = "; ".join(
        filter(None, [f"linked to {', '.join(trial_ids or nct_ids)}", str(narrowing)])
    )
    return ToolResult(
        text=f"{text}\n\n{papers.describe(shown, MAX_CHARACTERS - len(text))}".strip(),
        summary=f"{count_of(len(wanted), 'linked paper')}; read {len(shown)}.",
        retrieved=[
            *papers.retrieved_with(shown),
            *trial_ids,
            *(ids.article_id(r.pmid) for r in background[:BACKGROUND_SHOWN] if r.pmid),
        ],
        tables=[table] if shown else [],
        coverage=[
            Coverage(
                source="PubMed",
                filters=filters,
                seen=len(shown),
                total=len(wanted),
                as_of=date.today(),
            ),
            *failures,
        ],
    )


def _listed(
    nct_ids: list[str], sources: Sources, failures: list[Coverage]
) -> tuple[list[str], list[Reference]]:
    try:
        found = sources.registry.lookup(nct_ids, [Part.PROTOCOL])
    except SourceError as error:
        failures.append(_failed(error, "Papers that only its record lists are missing."))
        return [], []
    if found.caveat:
        failures.append(Coverage(source="ClinicalTrials.gov", caveat=found.caveat))
    return [t.id for t in found.records], [r for t in found.records for r in t.references]


def _articles(
    nct_ids: list[str], reports: dict[str, Reference], sources: Sources, failures: list[Coverage]
) -> list[Article]:
    """Every linked paper, as the registry cites it where PubMed returns nothing."""
    articles = {pmid: Article(pmid, cited.citation) for pmid, cited in reports.items()}
    terms = " OR ".join(f"{nct_id}[{tag}]" for nct_id in nct_ids for tag in ("si", "tiab"))
    try:
        linked = sources.pubmed.search(PaperQuery(terms), MOST_LINKED)
        found = sources.pubmed.lookup([*reports, *linked.pmids][:MOST_LINKED])
    except SourceError as error:
        failures.append(_failed(error, "These are only the citations in the trial's record."))
    else:
        articles |= {article.pmid: article for article in found.records}
        if caveat := linked.caveat or found.caveat:
            failures.append(Coverage(source="PubMed", caveat=caveat))
    return [
        replace(article, warnings=("retracted", *article.warnings))
        if pmid in reports and reports[pmid].retracted and "retracted" not in article.warnings
        else article
        for pmid, article in articles.items()
    ]


def _fits(article: Article, narrowing: PaperQuery) -> bool:
    """A paper known only by its citation is kept, since nothing shows that it does not fit."""
    if article.year is None:
        return True
    first, last = (narrowing.published_from or "0")[:4], (narrowing.published_to or "9999")[:4]
    types = {name.lower() for name in article.types}
    return int(first) <= article.year <= int(last) and (
        not narrowing.types or any(name in found for name in narrowing.types for found in types)
    )


def _ranked(
    articles: list[Article], reports: dict[str, Reference], narrowing: PaperQuery
) -> list[Article]:
    """Those with the words asked for, then the sponsor's own reports, then the earliest."""
    words = stems(narrowing.terms)

    def rank(article: Article) -> tuple[int, bool, int]:
        text = " ".join([article.title, *map(str, article.abstract)])
        # PMIDs rise with time, and a citation has no other date that can be relied on.
        order = -int(article.pmid) if narrowing.sort == "newest" else int(article.pmid)
        is_result = article.pmid in reports and reports[article.pmid].kind == "RESULT"
        return -len(words & stems(text)), not is_result and narrowing.sort != "newest", order

    return sorted(articles, key=rank)


def _cited(reference: Reference) -> str:
    label = f"[{ids.article_id(reference.pmid)}] " if reference.pmid else ""
    return f"{label}{'(RETRACTED) ' * reference.retracted}{clip(reference.citation, 160)}"


def _failed(error: SourceError, consequence: str) -> Coverage:
    return Coverage(source=error.source, caveat=f"{error} {consequence}")
