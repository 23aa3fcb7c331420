"""Internal: records from ClinicalTrials.gov and PubMed, through a cache, or imported."""

from clinagent.answer import Citation
from clinagent.records import ids
from clinagent.settings import Settings
from clinagent.sources.cache import Cache
from clinagent.sources.http import SourceError
from clinagent.sources.local.library import Library
from clinagent.sources.pubmed import PubMed
from clinagent.sources.registry import Registry

__all__ = ["LIBRARY_FILE", "SourceError", "Sources"]

LIBRARY_FILE = "imported.db"


class Sources:
    def __init__(self, settings: Settings) -> None:
        self.cache = Cache(settings.data_dir / "cache.db", settings.cache_mb * 1e6)
        self.library = Library(settings.data_dir / LIBRARY_FILE)
        self.registry = Registry(settings, self.cache, self.library)
        self.pubmed = PubMed(settings, self.cache, self.library)

    def citations(self, record_ids: list[str]) -> list[Citation]:
        """A citation for each id. One whose record cannot be had keeps its link, and says so."""
        trials = self.registry.known([id_ for id_ in record_ids if ids.is_trial(id_)])
        articles = self.pubmed.known([ids.pmid_of(i) for i in record_ids if not ids.is_trial(i)])
        described = {id_: (trial.full_title, "") for id_, trial in trials.items()}
        for article in articles:
            title = f"{article.title} {article.byline}".strip()
            described[article.id] = title, article.warning
        citations = []
        for id_ in record_ids:
            title, warning = described.get(id_, ("(its record could not be fetched)", ""))
            citations.append(Citation(id=id_, title=title, url=ids.url_of(id_), warning=warning))
        return citations

    def close(self) -> None:
        self.registry.close()
        self.pubmed.close()
        self.library.close()
        self.cache.close()
