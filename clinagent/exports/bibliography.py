"""Which records go in an answer's RIS file, and what the reader is told about them."""

from collections.abc import Iterator

from clinagent.answer import Answer
from clinagent.errors import ClinAgentError
from clinagent.exports import matches, ris
from clinagent.records import ids
from clinagent.records.article import Article
from clinagent.records.kinds import FULL_TEXT, LABEL, PAPER, TRIAL
from clinagent.records.text import count_of
from clinagent.sources import Sources
from clinagent.sources.found import naming
from clinagent.sources.lists import batches
from clinagent.sources.pubmed.online import IDS_PER_REQUEST

CITED = ("KW", "Cited in the answer")

Entries = dict[str, list[ris.Field]]
"""By the record's id."""


def of(answer: Answer, sources: Sources, all_matches: bool) -> tuple[bytes, str]:
    """The cited papers and labels, or else every record found, with the cited ones first."""
    cited = [citation.id for citation in answer.citations]
    pmids = [*PAPER.keys_among(cited), *FULL_TEXT.keys_among(cited)]
    if all_matches:
        entries, notes = _every_match(answer, pmids, sources)
        entries = {i: [*entries[i], CITED] for i in cited if i in entries} | {
            i: fields for i, fields in entries.items() if i not in cited
        }
    else:
        entries, notes = _papers(pmids, "cited paper", sources)
        entries |= (labels := _labels(cited, sources))
        notes.append(naming("Labels", list(labels)))
    if not entries:
        raise ClinAgentError(
            "This answer found no papers or trials to export."
            if all_matches
            else "This answer cites no papers to export."
        )
    return ris.write(entries.values(), fictional=answer.fictional), " ".join(filter(None, notes))


def _every_match(answer: Answer, cited: list[str], sources: Sources) -> tuple[Entries, list[str]]:
    found, remarks = matches.pmids(answer, sources)
    entries, notes = _papers(list(dict.fromkeys([*cited, *found])), "paper", sources)
    notes += remarks
    if trials := matches.trials(answer, sources):
        entries |= {trial.id: list(ris.trial(trial)) for trial in trials.records}
        notes.append(trials.note)
    rest = [citation for citation in answer.citations if citation.id not in entries]
    also = sources.registry.known(TRIAL.keys_among(citation.id for citation in rest))
    entries |= _labels([citation.id for citation in rest], sources)
    for citation in rest:
        if citation.id in also:
            entries.setdefault(also[citation.id].id, list(ris.trial(also[citation.id])))
        elif not ids.papers_among([citation.id]):
            entries.setdefault(citation.id, list(ris.web_page(citation)))
    others = [citation.id for citation in rest if citation.id in entries]
    return entries, [*notes, naming("Also cited", others)]


def _labels(cited: list[str], sources: Sources) -> Entries:
    labels = sources.fda.labels.known(LABEL.keys_among(cited)).values()
    return {label.id: list(ris.label(label)) for label in labels}


def _papers(pmids: list[str], noun: str, sources: Sources) -> tuple[Entries, list[str]]:
    if not pmids:
        return {}, []
    entries: Entries = {}
    retracted, as_cited, had = [], [], set()
    for article, xml in _articles(pmids, sources):
        had |= {article.id, article.pmc_id}
        entries[article.id] = list(ris.paper(article, xml))
        retracted += [article.id] * any(w.startswith("retracted") for w in article.warnings)
        as_cited += [article.id] * article.is_citation_only
    if not entries:
        raise ClinAgentError("The papers' records could not be fetched from PubMed. Try again.")
    lacking = [id_ for id_ in map(_id, pmids) if id_ not in had]
    return entries, [
        f"{count_of(len(entries), noun)}.",
        naming("Retracted", retracted),
        naming("Known only by the registry's citation", as_cited),
        naming("Left out, as PubMed gave no record", lacking),
    ]


def _articles(pmids: list[str], sources: Sources) -> Iterator[tuple[Article, bytes | None]]:
    """A batch at a time, since thousands of records would not all stay in the cache."""
    for batch in batches(pmids, IDS_PER_REQUEST):
        articles = sources.papers.known(list(map(_id, batch)))
        records = sources.pubmed.xml([article.pmid for article in articles])
        yield from ((article, records.get(article.pmid)) for article in articles)


def _id(key: str) -> str:
    return key if FULL_TEXT.owns(key) else PAPER.id_of(key)
