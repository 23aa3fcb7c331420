"""A paper by any of its names: a PMID, a PMC id or a DOI."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from clinagent.records import dois, ids
from clinagent.records.article import Article
from clinagent.records.kinds import FULL_TEXT, PAPER
from clinagent.sources.found import Found, by_name
from clinagent.sources.http import SourceError
from clinagent.sources.pmc import PubMedCentral
from clinagent.sources.pubmed import PubMed

# Each costs up to three requests.
MOST_DOIS = 20


class Papers:
    def __init__(self, pubmed: PubMed, pmc: PubMedCentral) -> None:
        self._pubmed = pubmed
        self._pmc = pmc

    def lookup(self, names: Sequence[str]) -> Found[Article]:
        """In the order given, by bare PMIDs, PMC ids and DOIs."""
        by_doi = {name: self.with_doi(name) for name in names if dois.find_dois(name) == [name]}
        pmc_ids = FULL_TEXT.keys_among(names)
        pmids = [name for name in names if name not in by_doi and name not in pmc_ids]
        keys = {name: _key(article) for name, article in by_doi.items() if article}
        pmc_ids += FULL_TEXT.keys_among(keys.values())
        pmids += [key for key in keys.values() if key not in pmc_ids]
        parts = [self._pubmed.lookup(pmids)] if pmids or not names else []
        parts += [self._pmc.read(pmc_ids)] if pmc_ids else []
        found = Found.merged(parts)
        absent = [key for key in found.missing if key in pmids]
        held = by_name([*self._pubmed.as_cited(absent), *found.records])
        wanted = (keys.get(name, name) for name in names)
        named = (held.get(key) or held.get(PAPER.id_of(key)) for key in wanted)
        articles = list({article.id: article for article in named if article}.values())
        missing = [*found.missing, *(doi for doi, article in by_doi.items() if not article)]
        return replace(found, records=articles, total=len(articles), missing=missing)

    def known(self, record_ids: Sequence[str]) -> list[Article]:
        """As many of the papers among these records as can be had, each once."""
        by_pmid = self._pubmed.known(pmids) if (pmids := PAPER.keys_among(record_ids)) else {}
        held = by_name(
            [*by_pmid.values(), *self._pmc.known(FULL_TEXT.keys_among(record_ids)).values()]
        )
        return list({held[i].id: held[i] for i in record_ids if i in held}.values())

    def with_doi(self, doi: str) -> Article | None:
        return self._pubmed.with_id(doi, "doi") or self._pmc.with_doi(doi)

    def with_ids_for_dois(self, text: str) -> str:
        """The text with its paper's id for each DOI. One that cannot be looked up stays."""
        named, found = set(ids.find_ids(text)), {}
        for doi in dois.find_dois(text)[:MOST_DOIS]:
            with suppress(SourceError):
                if article := self.with_doi(doi):
                    found[doi] = article.pmc_id if article.pmc_id in named else article.id
        return dois.replace_dois(text, found.get)


def _key(article: Article) -> str:
    return PAPER.key_of(article.id)
