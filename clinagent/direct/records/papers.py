"""A paper by its id, and the papers of a trial."""

import math

from clinagent.direct.records.passage import Passage, say
from clinagent.direct.records.reading import Ask
from clinagent.markup import escape
from clinagent.records import ids
from clinagent.records.article import Article
from clinagent.records.kinds import kind_of
from clinagent.records.text import clip, count_of, some
from clinagent.records.trial import Trial
from clinagent.tools import Research
from clinagent.tools.papers import trials_named
from clinagent.tools.result import ToolResult
from clinagent.tools.search_pubmed import MOST_READ

MOST_LISTED = 5
_DETAILS = ("authors", "journal", "doi", "retraction", "title", "when")


def of_trial(trial: Trial, ask: Ask, research: Research) -> list[Passage]:
    arguments = {"nct_ids": [trial.id], "limit": MOST_READ, "query": " ".join(ask.words)}
    if ask.says(r"\b(?:latest|newest|recent)\b"):
        arguments["sort"] = "newest"
    result = research.call("search_pubmed", arguments)
    if not result.ok:
        return [Passage(say(trial, f"The papers of {{}} could not be looked up. {result.summary}"))]
    linked = _linked(trial, result, research)
    if not (background := [reference for reference in trial.references if reference.is_background]):
        return [linked]
    count = count_of(len(background), "background reference")
    cites = say(trial, f"The record of {{}} cites {count}.")
    if ask.says("background" if result.tables else "background|reference"):
        page = max(1, math.ceil((result.coverage[0].total or 0) / MOST_LISTED)) + 1
        others = research.call("search_pubmed", arguments | {"page": page, "limit": MOST_LISTED})
        if others.tables:
            research.listed = others.tables[0].sources
            listed = Passage(cites, table=others.tables[0])
            return [listed] if result.tables else [linked, listed]
    retracted = [f"[{ids.article_id(r.pmid)}]" for r in background if r.retracted and r.pmid]
    warning = f" **Retracted:** {', '.join(retracted)}." if retracted else ""
    return [linked, Passage(f"{cites}{warning} Ask for its background references to see them.")]


def _linked(trial: Trial, result: ToolResult, research: Research) -> Passage:
    unindexed = [r.citation for r in trial.references if not r.pmid and not r.is_background]
    if not result.tables:
        lead = "I found no papers linked to {}. That does not show that it is unpublished."
        return Passage(say(trial, lead), unindexed)
    every = result.tables[0]
    rows = [[id_, clip(str(title), 150), *by] for id_, title, *by in every.rows[:MOST_LISTED]]
    table = every.model_copy(update={"rows": rows, "sources": every.sources[:MOST_LISTED]})
    research.listed = table.sources
    total = count_of(result.coverage[0].total or len(rows), "linked paper")
    lead = f"{{}} has {total}, which may include protocols and later analyses."
    if rest := every.sources[MOST_LISTED:]:
        lead += f" The first {MOST_LISTED} are below; the next are {', '.join(rest)}."
    return Passage(say(trial, lead), unindexed[:3], table, used=" ".join(map(str, rows)))


def about(article: Article, ask: Ask, room: int) -> list[Passage]:
    """What was asked about a paper, after any retraction."""
    cite = f"[{article.id}]"
    passages = [Passage(f"**{escape(article.warning)}:** {cite}.")] if article.warning else []
    lead = f"{cite} is “{escape(clip(article.title, 400))}” {escape(article.byline)}".rstrip(". ")
    facts = {
        "authors": f"Authors: {some(article.authors, 900) or 'not given'}",
        "journal": f"Journal: {article.journal or 'not given'}",
        "when": f"Published: {article.published or 'not given'}",
        "doi": f"DOI: {article.doi or 'not given'}; "
        + (f"free full text: {article.pmc_id}" if article.pmc_id else "no free text in PMC"),
    }
    items = [fact for topic, fact in facts.items() if ask.has(topic)]
    if ask.has("retraction") and "retracted" not in article.warnings:
        items.append(f"{kind_of(article.id).source} does not mark it as retracted.")
    passages.append(Passage(f"{lead}.", items))
    is_detail = ask.has(*_DETAILS, "its trial", "id") and not ask.has("results", "overview")
    return passages if is_detail else [*passages, _abstract(article, room)]


def _abstract(article: Article, room: int) -> Passage:
    """As much as fits, from the end, since the findings come last."""
    if article.is_citation_only:
        return Passage("That is how a trial's record cites it; PubMed did not return the paper.")
    parts = [str(part) for part in article.abstract]
    if not parts:
        return Passage("PubMed has no abstract for it.")
    text = "\n".join(parts)
    lead = "Its abstract:"
    if len(text) > room:
        text, lead = text[-room:].partition(". ")[2], "The end of its abstract:"
    return Passage("\n\n".join([lead, *map(escape, text.splitlines())]))


def trials_of(article: Article, research: Research) -> tuple[list[str], Passage]:
    """The trials that the paper names, or else those whose records cite it."""
    cite = f"[{article.id}]"
    if not (article.pmid or trials_named(article)):
        return [], Passage(f"{cite} names no trial.")
    if named := list(article.nct_ids or trials_named(article))[:5]:
        result = research.call("search_trials", {"nct_ids": named})
        lead = f"{cite} names"
    else:
        result = research.call("search_trials", {"cites_pmid": [article.pmid]})
        lead = f"{cite} names no trial. It is cited, perhaps only as background, by"
    found = result.retrieved[:5]
    trials = research.sources.registry.known(found).values()
    listed = [f"[{trial.id}] “{escape(clip(trial.full_title, 200))}”" for trial in trials]
    listed += [i for i in named if not any(i in (t.id, *t.aliases) for t in trials)]
    if listed:
        unread = "" if result.ok and found else f" {escape(result.summary)}"
        return found if named else [], Passage(f"{lead} {'; '.join(listed)}.{unread}")
    ending = "and no registry record cites it." if result.ok else f"and {escape(result.summary)}"
    return [], Passage(f"{cite} names no trial, {ending}")
