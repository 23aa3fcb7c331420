"""The `search_pubmed` tool: search for papers, read them, or find a trial's."""

from dataclasses import asdict, replace
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from clinagent.answer import Coverage
from clinagent.answer.provenance import as_sent
from clinagent.records import ids
from clinagent.records.article import Article
from clinagent.records.dois import find_dois
from clinagent.records.ids import is_nct_id
from clinagent.records.kinds import FULL_TEXT, PAPER
from clinagent.records.text import clip, count_of, some
from clinagent.sources import spellings
from clinagent.sources.found import Found
from clinagent.sources.pubmed import PaperQuery
from clinagent.tools import alternatives, full_text, papers, strongest
from clinagent.tools.full_text import registered
from clinagent.tools.full_text.sections import Name, outline
from clinagent.tools.result import MAX_CHARACTERS, ToolResult, failure
from clinagent.tools.tool import Arguments, Context, Tool
from clinagent.tools.trial_papers import trial_papers

MOST_READ = 15
# PubMed pages no further than this.
LAST_RESULT = 9_999
LONGEST_FIND = 300
_MAY_BE_OPEN = "For one in PubMed Central, `pmids` with `find` or `sections` reads the full text."
_NEEDS_A_PAPER = "These are abstracts: `find` and `sections` need the paper in `pmids`."
_CITED_BY = "It names no trial; search_trials with `cites_pmid` {} finds any that cite it."
_WEIGH = "Say which design each finding comes from. New papers may not have a type yet."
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
_SECTION_WORDS = {
    **dict.fromkeys(["intro", "background"], "introduction"),
    **dict.fromkeys(["method", "materials_and_methods", "design"], "methods"),
    **dict.fromkeys(["result", "findings", "safety", "adverse_events"], "results"),
    **dict.fromkeys(["conclusion", "conclusions", "limitations"], "discussion"),
    **dict.fromkeys(["funding", "acknowledgements", "disclosures"], "other"),
    **dict.fromkeys(["registration", "registered", "registry"], "vs_registry"),
    "table": "tables",
}
_SORT_WORDS = {
    "best_match": "relevance",
    **dict.fromkeys(["date", "pub_date", "recent", "most_recent", "latest"], "newest"),
}


def _types(text: str) -> list[str]:
    name = spellings.code(text).lower().replace("_", " ").replace("randomised", "randomized")
    singular = name.removesuffix("s")
    return [_TYPE_WORDS.get(name) or _TYPE_WORDS.get(singular, singular)]


def _sections(text: str) -> list[str]:
    """The abstract is what comes with no section named."""
    names = (spellings.word(name, _SECTION_WORDS) for name in text.split(","))
    return [name for name in names if name != "abstract"]


def _phrases(value: object) -> str:
    return clip(", ".join(map(str, value)) if isinstance(value, list) else str(value), LONGEST_FIND)


def _sort(value: object) -> str:
    return spellings.word(value, _SORT_WORDS)


class SearchPubmed(Arguments):
    query: str = Field(
        "",
        max_length=1000,
        description="A few key words, which must all match. PubMed syntax works: OR, [tiab], [au].",
    )
    pmids: spellings.Papers = Field(
        [], max_length=MOST_READ, description="Up to 15 PMIDs, PMC ids or DOIs."
    )
    sections: Annotated[list[Name], spellings.list_of(_sections)] = Field(
        [], description="Of the full text."
    )
    find: Annotated[str, BeforeValidator(_phrases)] = Field(
        "", description="Words in its text or tables."
    )
    nct_ids: spellings.NctIds = Field(
        [], max_length=5, description="Papers linked to these trials; `query` then ranks them."
    )
    publication_types: Annotated[list[PublicationType], spellings.list_of(_types)] = Field(
        [], description="Any of these."
    )
    published_from: spellings.PartialDate = Field(None, description="YYYY[-MM[-DD]], inclusive.")
    published_to: spellings.PartialDate = None
    sort: Annotated[Literal["relevance", "newest", "evidence"], BeforeValidator(_sort)] = (
        "relevance"
    )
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
    if names := arguments.pmids or _only_names(arguments.query):
        return _by_name(names, arguments, context)
    query = PaperQuery(
        arguments.query,
        arguments.publication_types,
        arguments.published_from,
        arguments.published_to,
        "newest" if arguments.sort == "newest" else "relevance",
    )
    if arguments.nct_ids:
        result = trial_papers(arguments.nct_ids, query, arguments.page, arguments.limit, context)
    else:
        result = _search(query, arguments, context)
    is_unheeded = result.tables and (arguments.sections or arguments.find)
    return result.plus(_NEEDS_A_PAPER) if is_unheeded else result


def _only_names(query: str) -> list[str]:
    """The papers in a query that is nothing but their ids, DOIs or links."""
    named = [*map(PAPER.key_of, ids.papers_among(ids.find_ids(query))), *find_dois(query)]
    return named[:MOST_READ] if ids.is_only_names(query) else []


def _by_name(names: list[str], arguments: SearchPubmed, context: Context) -> ToolResult:
    found = context.sources.papers.lookup(names)
    is_in_full = arguments.sections or arguments.find
    is_comparison = "vs_registry" in arguments.sections or (
        len(names) == len(arguments.nct_ids) == 1 and not is_in_full
    )
    if not found.records or not (is_in_full or is_comparison):
        return _abstracts(found, "", context)
    most = 1 if is_comparison else full_text.MOST_READ
    if found.records[most:]:
        return failure(f"That reads {count_of(most, 'paper')} at a time.", "Give fewer `pmids`.")
    if is_comparison:
        result = registered.compare(found.records[0], arguments.nct_ids, arguments.page, context)
    else:
        result = full_text.read(
            found.records, arguments.sections, arguments.find, arguments.page, context
        )
    return result.plus(f"{_missing(found)} {found.caveat}".strip(), coverage=[_coverage(found)])


def _search(query: PaperQuery, arguments: SearchPubmed, context: Context) -> ToolResult:
    pubmed, limit = context.sources.pubmed, arguments.limit
    start = (arguments.page - 1) * limit
    if arguments.sort == "evidence":
        hits, kinds = strongest.search(pubmed, query, limit, start)
    else:
        hits, kinds = pubmed.search(query, limit, start), ""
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
        kinds and f"The strongest designs come first: {kinds}. {_WEIGH}",
        hits.caveat,
        "" if hits.total else "Try fewer or other words, a generic name, or no filters.",
    ]
    found = context.sources.papers.lookup(hits.pmids)
    read = _abstracts(found, "\n".join(line for line in lead if line), context)
    fetched = read.coverage[0]
    coverage = Coverage(
        source="PubMed",
        filters=str(query),
        seen=sum(len(table.rows) for table in read.tables),
        total=hits.total,
        as_of=fetched.as_of,
        caveat=" ".join(line for line in (ignored, hits.caveat or fetched.caveat) if line),
        note=kinds,
        sent=as_sent(query.parameters()),
        query=asdict(query),
    )
    summary = f"{total}; read {coverage.seen}."
    return replace(read, summary=summary, coverage=[coverage])


def _abstracts(found: Found[Article], lead: str, context: Context) -> ToolResult:
    articles, missing = found.records, _missing(found)
    table = papers.paper_list(articles, f"papers-{context.step}")
    lines = [lead, missing, found.caveat]
    if len(articles) > 1:
        lines.append(f"{len(articles)} shown, as [table: {table.name}].")
    elif articles and articles[0].pmid and not papers.trials_named(articles[0]):
        lines.append(_CITED_BY.format(articles[0].pmid))
    if len(articles) == 1 and (whole := articles[0].full_text):
        lines.append(f"This is the abstract. The full text is open. {outline(whole)}")
    elif any(article.pmc_id and not article.is_only_in_pmc for article in articles):
        lines.append(_MAY_BE_OPEN)
    text = "\n".join(filter(None, lines))
    room = MAX_CHARACTERS - len(text) - len(_NEEDS_A_PAPER)
    read = f"Read {some((article.id for article in articles), 80)}." if articles else ""
    return ToolResult(
        text=f"{text}\n\n{papers.describe(articles, room)}".strip(),
        summary=f"{read} {missing}".strip(),
        retrieved=papers.retrieved_with(articles),
        read_from=papers.read_from(articles),
        tables=[table] if articles else [],
        coverage=[_coverage(found)],
    )


def _coverage(found: Found[Article]) -> Coverage:
    is_pmcs = found.records and all(article.is_only_in_pmc for article in found.records)
    source = (FULL_TEXT if is_pmcs else PAPER).source
    return Coverage(source=source, as_of=found.as_of, caveat=found.caveat)


def _missing(found: Found[Article]) -> str:
    pmc_ids = FULL_TEXT.keys_among(found.missing)
    dois = [name for name in found.missing if find_dois(name)]
    pmids = [name for name in found.missing if name not in pmc_ids + dois]
    lacking = {
        "PubMed has no record of PMID": pmids,
        "PubMed Central has no record of": pmc_ids,
        "PubMed has no record with the DOI": dois,
    }
    return " ".join(f"{said} {', '.join(names)}." for said, names in lacking.items() if names)


TOOL = Tool(
    "search_pubmed",
    "Search PubMed by `query`, read papers by `pmids`, or list a trial's papers by `nct_ids`. "
    "Gives abstracts, and flags retractions and errata.",
    SearchPubmed,
    run,
)
