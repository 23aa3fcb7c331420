"""Papers as text and tables."""

from collections.abc import Sequence

from clinagent.answer import Table
from clinagent.records.article import Article
from clinagent.records.text import clip
from clinagent.tools.paging import fair_shares

MOST_TRIALS_NAMED = 8
# Room for the line that stands for an abstract, or for its start.
_NOTE = 100


def describe(articles: Sequence[Article], budget: int) -> str:
    """The articles with as much of each abstract as fits."""
    room = budget // max(1, len(articles)) - _NOTE
    headings = [_heading(article, room) for article in articles]
    sizes = [sum(len(str(passage)) + 1 for passage in article.abstract) for article in articles]
    shares = fair_shares(sizes, max(0, budget - sum(len(heading) + _NOTE for heading in headings)))
    return "\n\n".join(
        f"{heading}\n{_abstract(article, share, is_alone=len(articles) == 1)}"
        for article, heading, share in zip(articles, headings, shares, strict=True)
    )


def retrieved_with(articles: Sequence[Article]) -> list[str]:
    """A paper's own record vouches for the trials that it names."""
    trials = [nct_id for article in articles for nct_id in article.nct_ids[:MOST_TRIALS_NAMED]]
    return [*(article.id for article in articles), *trials]


def paper_list(articles: Sequence[Article], name: str) -> Table:
    return Table(
        name=name,
        title="Papers",
        columns=["Paper", "Title", "Published"],
        rows=[[a.id, _flagged(a, clip(a.title, 200)), clip(a.byline, 100)] for a in articles],
        sources=[article.id for article in articles],
    )


def _flagged(article: Article, text: str) -> str:
    return f"({article.warning.upper()}) {text}" if article.warnings else text


def _heading(article: Article, limit: int) -> str:
    trials = " ".join(f"[{nct_id}]" for nct_id in article.nct_ids[:MOST_TRIALS_NAMED])
    types = [name for name in article.types if not name.startswith(("Journal Art", "Research Sup"))]
    facts = [
        clip(article.byline, 160),
        ", ".join(types),
        article.doi and f"doi {article.doi}",
        article.pmc_id and f"free full text: {article.free_text_url}",
        trials and f"linked to {trials}",
    ]
    details = " | ".join(filter(None, facts))
    # The title of a citation comes after its authors, who may be many.
    longest = 600 if article.is_citation_only else 320
    title = clip(_flagged(article, article.title), min(longest, max(120, limit - len(details))))
    return f"[{article.id}] {title}\n{details}".strip()


def _abstract(article: Article, limit: int, is_alone: bool) -> str:
    """Cut from the start, since the findings come last."""
    if article.is_citation_only:
        return "(As the trial's record cites it; the paper itself could not be read.)"
    text = "\n".join(map(str, article.abstract))
    if len(text) <= limit:
        return text or "(No abstract.)"
    _, _, ending = text[len(text) - limit :].partition(". ")
    advice = "" if is_alone else "; ask for this PMID alone to read it"
    return f"(The start of the abstract is left out{advice}.) {ending}"
