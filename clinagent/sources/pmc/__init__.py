"""Papers by PMC id, with their open text. PubMed's record of one is used where there is one."""

from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import lru_cache
from pathlib import Path

from clinagent.records import jats
from clinagent.records.article import Article
from clinagent.settings import Settings
from clinagent.sources.cache import LIFETIME, Cache
from clinagent.sources.found import Found, lacking, saved_on
from clinagent.sources.http import RefusedError, SourceError
from clinagent.sources.pmc.online import OnlinePMC
from clinagent.sources.pubmed import PubMed
from clinagent.sources.standby import Standby

# An open paper that `doctor` and `make live` read.
KNOWN_PAPER = "PMC4480825"
FOREVER = float("inf")


class PubMedCentral:
    setting_names = PubMed.setting_names

    def __init__(self, settings: Settings, cache: Cache, pubmed: PubMed) -> None:
        self._cache = cache
        self._pubmed = pubmed
        self._online = OnlinePMC(settings)
        self._standby = Standby(self._online.service, settings.offline)
        self.files: dict[str, Path] = {}
        """Papers that are on disk, as the sample's is."""

    def read(
        self, keys: list[str], max_age: float = LIFETIME, whole: bool = False
    ) -> Found[Article]:
        """Each has its PMID for an id if PubMed has it, and then its PMC id is an alias."""
        each, errors = [], []
        for pmc_id in keys:
            try:
                each.append(self._paper(pmc_id, max_age))
            except SourceError as error:
                errors.append(error)
        if errors and not each:
            raise errors[0]
        return Found.merged([*each, *(Found([], 0, None, caveat=str(e)) for e in errors)])

    def with_text(self, article: Article) -> Found[Article]:
        """The paper with its full text, if that is open. The caveat says why it was not read."""
        if article.full_text or not article.pmc_id:
            return Found([article], 1, None)
        try:
            found = self._text(article.pmc_id, LIFETIME)
        except SourceError as error:
            return Found([article], 1, None, caveat=str(error))
        if not found.records or found.records[0].pmid not in ("", article.pmid):
            return Found([article], 1, None)
        return replace(found, records=[replace(article, full_text=found.records[0].full_text)])

    def known(self, keys: list[str]) -> dict[str, Article]:
        with suppress(SourceError):
            return {article.pmc_id: article for article in self.read(keys, FOREVER).records}
        return {}

    def has_saved(self, pmc_id: str) -> bool:
        return pmc_id in self.files or self._cache.reply("pmc", pmc_id) is not None

    def with_doi(self, doi: str) -> Article | None:
        """For a paper that PubMed lacks."""
        saved = self._cache.reply("pmc by doi", doi)
        pmc_ids = [saved.value] if saved else []
        if not pmc_ids and not self._standby.is_offline:
            with suppress(RefusedError):
                pmc_ids = self._online.with_doi(doi)
        return next((a for a in self.known(pmc_ids).values() if a.doi.lower() == doi), None)

    def ping(self) -> str:
        if not self._online.xml(KNOWN_PAPER):
            raise SourceError(self._standby.source, f"did not send {KNOWN_PAPER}, an open paper")
        return "answers"

    def close(self) -> None:
        self._online.service.close()

    def _paper(self, pmc_id: str, max_age: float) -> Found[Article]:
        try:
            found = self._text(pmc_id, max_age)
        except SourceError as error:
            with suppress(SourceError):
                if article := self._pubmed.with_id(pmc_id, "pmcid"):
                    aliased = replace(article, aliases=(pmc_id,))
                    return Found([aliased], 1, None, caveat=str(error))
            raise
        if not found.records or not (paper := found.records[0]).pmid:
            return found
        try:
            indexed = self._pubmed.lookup([paper.pmid], max_age).records
        except SourceError as error:
            unsure = f"{error} So a retraction of {pmc_id} might not show."
            return replace(found, caveat=f"{found.caveat} {unsure}".strip())
        for article in indexed:
            paper = replace(article, pmc_id=pmc_id, aliases=(pmc_id,), full_text=paper.full_text)
        return replace(found, records=[self._pubmed.flagged(paper)])

    def _text(self, pmc_id: str, max_age: float) -> Found[Article]:
        """The paper as PubMed Central alone has it."""
        if path := self.files.get(pmc_id):
            return Found([_parsed(path.read_text(encoding="utf-8"))], 1, None)

        def fetch() -> str:
            if (xml := self._online.xml(pmc_id)) and (doi := _parsed(xml).doi):
                self._cache.save_reply(pmc_id, "pmc by doi", doi.lower())
            return xml

        def online() -> Found[Article]:
            xml = self._cache.fresh(fetch, "pmc", pmc_id, max_age=max_age)
            return Found([_parsed(xml)], 1, date.today()) if xml else Found([], 0, None, [pmc_id])

        def local() -> Found[Article]:
            if (saved := self._cache.reply("pmc", pmc_id)) and saved.value:
                return Found([_parsed(saved.value)], 1, None, caveat=saved_on([saved.at]))
            return Found([], 0, None, caveat=lacking([pmc_id]))

        return self._standby.lookup(online, local)


@lru_cache(maxsize=16)
def _parsed(xml: str) -> Article:
    return jats.parse_paper(jats.parse_xml(xml.encode()))
