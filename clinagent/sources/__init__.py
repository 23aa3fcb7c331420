"""Internal: records from each kind's source, through a cache, or imported."""

from collections.abc import Mapping
from typing import Any, Protocol

from clinagent.answer import Citation
from clinagent.records import ids, kinds
from clinagent.records.kinds import Kind, Record
from clinagent.settings import Settings
from clinagent.sources.cache import LIFETIME, Cache
from clinagent.sources.fda import Fda
from clinagent.sources.fda.service import Searcher
from clinagent.sources.found import Found
from clinagent.sources.http import SourceError
from clinagent.sources.local.library import Library
from clinagent.sources.papers import Papers
from clinagent.sources.pmc import PubMedCentral
from clinagent.sources.pubmed import PubMed
from clinagent.sources.registry import Registry

__all__ = ["LIBRARY_FILE", "SourceError", "Sources"]

LIBRARY_FILE = "imported.db"


class RecordSource(Protocol):
    """What citations, the check, previews and `doctor` need of a source. Its tool may use more."""

    setting_names: str
    """What to look at when it does not answer."""

    def read(self, keys: list[str], max_age: float = LIFETIME, whole: bool = False) -> Found[Any]:
        """The records, or a `SourceError`. Unless `whole`, their large parts may be left out."""

    def known(self, keys: list[str], /) -> Mapping[str, Record]:
        """Enough to cite as many of them as can be had, of any age. It never fails."""

    def ping(self) -> str:
        """A few words on the service's reply to a small request, or a `SourceError`."""

    def close(self) -> None: ...


class Sources:
    def __init__(self, settings: Settings, local_fda: Searcher | None = None) -> None:
        self.cache = Cache(settings.data_dir / "cache.db", settings.cache_mb * 1e6)
        self.library = Library(settings.data_dir / LIBRARY_FILE)
        self.registry = Registry(settings, self.cache, self.library)
        self.pubmed = PubMed(settings, self.cache, self.library)
        self.pmc = PubMedCentral(settings, self.cache, self.pubmed)
        self.papers = Papers(self.pubmed, self.pmc)
        self.fda = Fda(settings, self.cache, local_fda)
        self.of: dict[Kind, RecordSource] = {
            kinds.TRIAL: self.registry,
            kinds.PAPER: self.pubmed,
            kinds.FULL_TEXT: self.pmc,
            kinds.LABEL: self.fda.labels,
            kinds.APPLICATION: self.fda.applications,
        }

    def citations(self, record_ids: list[str]) -> list[Citation]:
        """A citation for each id. One whose record cannot be had keeps its link, and says so."""
        described = {
            kind.id_of(key): (record.cited_as, record.warning)
            for kind, keys in kinds.keys_by_kind(record_ids).items()
            for key, record in self.of[kind].known(keys).items()
        }
        citations = []
        for id_ in record_ids:
            title, warning = described.get(id_, ("(its record could not be fetched)", ""))
            citations.append(Citation(id=id_, title=title, url=ids.url_of(id_), warning=warning))
        return citations

    def close(self) -> None:
        for source in self.of.values():
            source.close()
        self.library.close()
        self.cache.file.close()
