"""PubMed as the rest of ClinAgent sees it: the service, or local records in its place."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from clinagent.errors import ClinAgentError
from clinagent.records.article import Article
from clinagent.records.trial import Reference
from clinagent.settings import Settings
from clinagent.sources.cache import LIFETIME, Cache
from clinagent.sources.found import Found, Hits
from clinagent.sources.http import SourceError
from clinagent.sources.local.library import Library
from clinagent.sources.pubmed.local import LocalPubMed
from clinagent.sources.pubmed.online import OnlinePubMed, PaperQuery
from clinagent.sources.standby import Standby

__all__ = ["Hits", "PaperQuery", "PubMed"]


class PubMed:
    setting_names = "CLINAGENT_PUBMED_URL or NCBI_API_KEY"

    def __init__(self, settings: Settings, cache: Cache, library: Library) -> None:
        self._cache = cache
        self._online = OnlinePubMed(settings, cache)
        self._local = LocalPubMed(cache, library)
        self._standby = Standby(self._online.service, settings.offline)

    def search(
        self, query: PaperQuery, limit: int, start: int = 0, max_age: float = LIFETIME
    ) -> Hits:
        return self._standby.search(
            lambda: self._online.search(query, limit, start, max_age),
            lambda: self._local.search(query, limit, start),
        )

    def lookup(self, pmids: Sequence[str], max_age: float = LIFETIME) -> Found[Article]:
        """Articles in the order given."""

        def online() -> Found[Article]:
            found = self._online.lookup(pmids, max_age)
            # The service's answer does not depend on the library being readable.
            with suppress(ClinAgentError):
                return replace(found, records=self._local.newest(found.records))
            return found

        found = self._standby.lookup(online, lambda: self._local.lookup(pmids))
        return replace(found, records=list(map(self.flagged, found.records)))

    def read(
        self, keys: list[str], max_age: float = LIFETIME, whole: bool = False
    ) -> Found[Article]:
        """The same, with the registry's citation in place of any that PubMed does not have."""
        found = self.lookup(keys, max_age)
        cited = {article.pmid: article for article in self.as_cited(found.missing)}
        missing = [pmid for pmid in found.missing if pmid not in cited]
        return replace(found, records=[*found.records, *cited.values()], missing=missing)

    def with_id(self, name: str, tag: Literal["doi", "pmcid"]) -> Article | None:
        """The article that has this DOI, in lower case, or this PMC id."""
        # A search may also find a comment on it, or drop a word that PubMed does not know.
        pmids = self.search(PaperQuery(f'"{name}"[{tag}]'), limit=3).pmids
        articles = self.lookup(pmids).records if pmids else []
        return next((a for a in articles if name in (a.doi.lower(), a.pmc_id)), None)

    def xml(self, pmids: Sequence[str]) -> dict[str, bytes]:
        """The records of those articles that have been read."""
        return {pmid: copy.value for pmid, copy in self._local.copies(pmids).items()}

    def keep_references(self, references: Iterable[Reference]) -> None:
        """Keep the registry's citations, to stand in for articles that PubMed does not return."""
        for reference in references:
            value = [reference.citation, reference.retracted]
            self._cache.save_reply(value, "reference", reference.pmid)

    def as_cited(self, pmids: Iterable[str]) -> list[Article]:
        """Those of the articles that a trial's record has cited, as it cites them."""
        cited = {pmid: self._cache.reply("reference", pmid) for pmid in pmids}
        return [
            self.flagged(Article(pmid, saved.value[0], is_citation_only=True))
            for pmid, saved in cited.items()
            if saved
        ]

    def known(self, pmids: list[str]) -> dict[str, Article]:
        """As many of the articles as can be had, if only as the registry cites them."""
        articles = {article.pmid: article for article in self.as_cited(pmids)}
        with suppress(SourceError):
            articles |= {a.pmid: a for a in self.lookup(pmids, max_age=float("inf")).records}
        return {pmid: articles[pmid] for pmid in pmids if pmid in articles}

    def ping(self) -> str:
        self._online.search(PaperQuery("trial"), limit=1, max_age=0)
        return "answers"

    def close(self) -> None:
        self._online.service.close()

    def flagged(self, article: Article) -> Article:
        """The registry may know of a retraction that PubMed's record does not show."""
        cited = self._cache.reply("reference", article.pmid)
        _, is_retracted = cited.value if cited else ("", False)
        if not is_retracted or "retracted" in article.warnings:
            return article
        return replace(article, warnings=("retracted", *article.warnings))
