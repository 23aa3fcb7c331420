"""PubMed Central, through the same E-utilities as PubMed and within the same limits."""

import re

from clinagent.records import jats
from clinagent.records.kinds import FULL_TEXT
from clinagent.settings import Settings
from clinagent.sources.http import RefusedError, UnreadableError
from clinagent.sources.pubmed.online import NO_VALID_IDS, EUtilities, read_hits


class OnlinePMC:
    def __init__(self, settings: Settings) -> None:
        self._utilities = EUtilities(FULL_TEXT.source, "pmc", settings, jats.MOST_BYTES)
        self.service = self._utilities.service

    def xml(self, pmc_id: str) -> str:
        """The paper's `article`, or "" if there is no such paper."""
        request = {"id": pmc_id.removeprefix("PMC"), "retmode": "xml"}
        try:
            return self._utilities.call("efetch.fcgi", request, lambda body: _read(body, pmc_id))
        except RefusedError as error:
            if NO_VALID_IDS in error.problem:
                return ""
            raise

    def with_doi(self, doi: str) -> list[str]:
        request = {"term": f'"{doi}"[doi]', "retmode": "json", "retmax": "1"}
        return [f"PMC{n}" for n in self._utilities.call("esearch.fcgi", request, read_hits).pmids]


def _read(body: bytes, pmc_id: str) -> str:
    try:
        root = jats.parse_xml(body)
    except jats.TooLargeError:
        raise RefusedError(FULL_TEXT.source, "sent a paper too large or deep to read") from None
    article = root if root.tag == "article" else root.find("article")
    if article is None:
        if root.tag == "pmc-articleset" and re.search(rb"(?i)not (?:available|found)", body):
            return ""
        raise UnreadableError("reported an error in place of a paper")
    if jats.pmc_id_of(article) != pmc_id:
        raise RefusedError(FULL_TEXT.source, f"sent another paper in place of {pmc_id}")
    return jats.trimmed(article)
