"""The `search_pubmed` tool: search for papers, read them by PMID, or find a trial's."""

from dataclasses import asdict, replace
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from clinagent.answer import Coverage
from clinagent.answer.provenance import as_sent
from clinagent.records import ids
from clinagent.records.ids import is_nct_id
from clinagent.records.text import clip, count_of, some
from clinagent.records.words import tokens
from clinagent.sources import spellings
from clinagent.sources.pubmed import PaperQuery
from clinagent.tools import alternatives, papers
from clinagent.tools.result import MAX_CHARACTERS, ToolResult, failure
from clinagent.tools.tool import Arguments, Context, Tool
from clinagent.tools.trial_papers import trial_papers

MOST_READ = 15
# PubMed pages no further than this.
LAST_RESULT = 9_999
_TAG_HINT = "A [tag] covers all the words since the last operator: put AND before a tagged term."

PublicationType = Literal[
    "randomized controlled trial",
    "clinical trial",
    "meta-analysis",
    "systematic review",
    "review",
    "observational study",
    "case reports",
    "guideline",
    "preprint",
]
_TYPE_WORDS = {
    "rct": "randomized controlled trial",
    "meta analysis": "meta-analysis",
    "meta analyses": "meta-analysis",
    "case report": "case reports",
}
_SORT_WORDS = {
    "best_match": "relevance",
    **dict.fromkeys(["date", "pub_date", "recent", "most_recent", "latest"], "newest"),
}


def _types(text: str) -> list[str]:
    name = spellings.code(text).lower().replace("_", " ").replace("randomised", "randomized")
    singular = name.removesuffix("s")
    return [_TYPE_WORDS.get(name) or _TYPE_WORDS.get(singular, singular)]


def _sort(value: object) -> str:
    return spellings.word(value, _SORT_WORDS)


class SearchPubmed(Arguments):
    query: str = Field(
        "",
        max_length=1000,
        description="A few key words, which must all match. PubMed syntax works: OR, [tiab], [au].",
    )
    pmids: spellings.Pmids = Field([], max_length=MOST_READ, description="Up to 15 papers to read.")
    nct_ids: spellings.NctIds = Field(
        [], max_length=5, description="Papers linked to these trials; `query` then ranks them."
    )
    publication_types: Annotated[list[PublicationType], spellings.list_of(_types)] = Field(
        [], description="Any of these."
    )
    published_from: spellings.PartialDate = Field(None, description="YYYY[-MM[-DD]], inclusive.")
    published_to: spellings.PartialDate = None
    sort: Annotated[Literal["relevance", "newest"], BeforeValidator(_sort)] = "relevance"
    limit: Annotated[int, AfterValidator(lambda limit: min(limit, MOST_READ))] = Field(
        5, ge=1, description="Papers on a page, up to 15; default 5. More means shorter abstracts."
    )
    page: int = Field(1, ge=1)

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if not (self.query.strip() or self.pmids or self.nct_ids):
            raise ValueError("Give `query`, `pmids` or `nct_ids`")
        if malformed := [text for text in self.nct_ids if not is_nct_id(text)]:
            raise ValueError(f"{malformed[0]!r} is not an NCT ID; put a trial's name in `query`")
        if self.page * self.limit > LAST_RESULT:
            raise ValueError(f"PubMed lists only its first {LAST_RESULT:,} matches")
        return self


def run(arguments: SearchPubmed, context: Context) -> ToolResult:
    if arguments.pmids:
        return _read(arguments.pmids, "", context)
    if (pmids := ids.find_pmids(arguments.query)) and not tokens(ids.without_ids(arguments.query)):
        return _read(pmids[:MOST_READ], "", context)
    query = PaperQuery(
        arguments.query,
        arguments.publication_types,
        arguments.published_from,
        arguments.published_to,
        arguments.sort,
    )
    if arguments.nct_ids:
        return trial_papers(arguments.nct_ids, query, arguments.page, arguments.limit, context)
    start = (arguments.page - 1) * arguments.limit
    return _search(query, start, arguments.limit, context)


def _search(query: PaperQuery, start: int, limit: int, context: Context) -> ToolResult:
    hits = context.sources.pubmed.search(query, limit, start)
    if hits.total and not hits.pmids:
        return failure(f"Only {count_of(hits.total, 'paper')} match.", "Ask for an earlier page.")
    ignored = hits.ignored and f"PubMed does not know, and ignored: {some(hits.ignored, 200)}."
    doubt = " So these papers may not be about that." if hits.total else ""
    if ignored and hits.total and alternatives.are_harmless(hits.ignored, query.terms):
        ignored, doubt = f"PubMed has nothing under: {some(hits.ignored, 200)}.", ""
    total = f"{count_of(hits.total, 'paper')} match{'es' * (hits.total == 1)}"
    lead = [
        f"{total}, as PubMed read it: {clip(hits.translation or query.terms, 400)}",
        ignored and f"{ignored}{doubt}",
        _TAG_HINT if "[" in query.terms and (ignored or not hits.total) else "",
        hits.caveat,
        "" if hits.total else "Try fewer or other words, a generic name, or no filters.",
    ]
    read = _read(hits.pmids, "\n".join(line for line in lead if line), context)
    fetched = read.coverage[0]
    coverage = Coverage(
        source="PubMed",
        filters=str(query),
        seen=sum(len(table.rows) for table in read.tables),
        total=hits.total,
        as_of=fetched.as_of,
        caveat=" ".join(line for line in (ignored, hits.caveat or fetched.caveat) if line),
        sent=as_sent(query.parameters()),
        query=asdict(query),
    )
    summary = f"{total}; read {coverage.seen}."
    return replace(read, summary=summary, coverage=[coverage])


def _read(pmids: list[str], lead: str, context: Context) -> ToolResult:
    found = context.sources.pubmed.lookup(pmids)
    articles = found.records + context.sources.pubmed.as_cited(found.missing)
    table = papers.paper_list(articles, f"papers-{context.step}")
    missing = f"PubMed has no record of PMID {', '.join(found.missing)}." if found.missing else ""
    lines = [lead, missing, found.caveat]
    if len(articles) > 1:
        lines.append(f"{len(articles)} shown, as [table: {table.name}].")
    elif articles and not articles[0].nct_ids:
        lines.append("It names no trial; search_trials with `cites_pmid` finds any that cite it.")
    text = "\n".join(filter(None, lines))
    read = f"Read {some((article.id for article in articles), 80)}." if articles else ""
    return ToolResult(
        text=f"{text}\n\n{papers.describe(articles, MAX_CHARACTERS - len(text))}".strip(),
        summary=f"{read} {missing}".strip(),
        retrieved=papers.retrieved_with(articles),
        tables=[table] if articles else [],
        coverage=[Coverage(source="PubMed", as_of=found.as_of, caveat=found.caveat)],
    )


TOOL = Tool(
    "search_pubmed",
    "Search PubMed by `query`, read papers by `pmids`, or list a trial's papers by `nct_ids`. "
    "Gives abstracts, and flags retractions and errata.",
    SearchPubmed,
    run,
)
