"""Papers as text and tables."""

from collections.abc import Sequence

from clinagent.answer import Table
from clinagent.facts.papers import MOST_TRIALS_NAMED, details, flagged_title
from clinagent.records.article import Article
from clinagent.records.text import clip
from clinagent.tools.basis import ABSTRACT_ONLY
from clinagent.tools.paging import fair_shares

# Room for the line that stands for an abstract, or for its start.
_NOTE = 100


def describe(articles: Sequence[Article], budget: int) -> str:
    """The articles with as much of each abstract as fits."""
    room = budget // max(1, len(articles)) - _NOTE
    headings = [heading(article, room) for article in articles]
    sizes = [sum(len(str(passage)) + 1 for passage in article.abstract) for article in articles]
    shares = fair_shares(sizes, max(0, budget - sum(len(each) + _NOTE for each in headings)))
    return "\n\n".join(
        f"{title}\n{_abstract(article, share, is_alone=len(articles) == 1)}"
        for article, title, share in zip(articles, headings, shares, strict=True)
    )


def retrieved_with(articles: Sequence[Article]) -> list[str]:
    """A paper's own record vouches for the trials that it names."""
    trials = [nct_id for article in articles for nct_id in trials_named(article)]
    return [*(article.id for article in articles), *trials]


def trials_named(article: Article) -> list[str]:
    in_text = article.full_text.nct_ids if article.full_text else ()
    return list(dict.fromkeys([*article.nct_ids[:MOST_TRIALS_NAMED], *in_text]))


def read_from(articles: Sequence[Article], *, in_full: bool = False) -> dict[str, str]:
    return {
        id_: article.full_text.licence if in_full and article.full_text else ABSTRACT_ONLY
        for article in articles
        for id_ in (article.id, article.pmc_id)
        if id_ and not article.is_citation_only
    }


def paper_list(articles: Sequence[Article], name: str) -> Table:
    return Table(
        name=name,
        title="Papers",
        columns=["Paper", "Title", "Design", "Published"],
        rows=[[a.id, clip(flagged_title(a), 220), a.design, clip(a.byline, 100)] for a in articles],
        sources=[article.id for article in articles],
    )


def heading(article: Article, limit: int = 1_000) -> str:
    about = details(article)
    # The title of a citation comes after its authors, who may be many.
    longest = 600 if article.is_citation_only else 320
    title = clip(flagged_title(article), min(longest, max(120, limit - len(about))))
    return f"[{article.id}] {title}\n{about}".strip()


def _abstract(article: Article, limit: int, is_alone: bool) -> str:
    """Cut from the start, since the findings come last."""
    if article.is_citation_only:
        return "(As the trial's record cites it; the paper itself could not be read.)"
    text = "\n".join(map(str, article.abstract))
    if len(text) <= limit:
        return text or "(No abstract.)"
    _, _, ending = text[len(text) - limit :].partition(". ")
    advice = "" if is_alone else "; ask for this paper alone to read it"
    return f"(The start of the abstract is left out{advice}.) {ending}"
