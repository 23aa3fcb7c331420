"""PubMed, through NCBI's E-utilities."""

import json
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date
from typing import Any, Literal, TypeVar

from defusedxml.ElementTree import fromstring

from clinagent.records.article import Article, parse_article, trimmed
from clinagent.records.kinds import Source
from clinagent.settings import Settings
from clinagent.sources.cache import LIFETIME, Cache
from clinagent.sources.found import Found, Hits
from clinagent.sources.http import RefusedError, Service, UnreadableError
from clinagent.sources.lists import batches
from clinagent.sources.query import first_day, last_day

T = TypeVar("T")

IDS_PER_REQUEST = 200
# A little under NCBI's limits, which are 3 requests a second, or 10 with a key.
RATE, RATE_WITH_KEY = 2.7, 9.0
LONGEST_URL_QUERY = 1000
# How EFetch refuses a request in which no id could be a PMID, such as 0.
NO_VALID_IDS = "ID list is empty"


@dataclass(frozen=True)
class PaperQuery:
    terms: str
    """In PubMed's own syntax, unquoted, so that it maps words to subject headings."""
    types: Sequence[str] = ()
    published_from: str | None = None
    published_to: str | None = None
    sort: Literal["relevance", "newest"] = "relevance"
    only: Sequence[str] = ()
    """It must have one of these types as well."""
    without: Sequence[str] = ()

    @property
    def days(self) -> tuple[str, str]:
        """The first and last day of publication."""
        return first_day(self.published_from or "1700"), last_day(self.published_to or "3000")

    def parameters(self) -> dict[str, str]:
        terms = _balanced(self.terms)
        if not re.search(r"[^\W_]", re.sub(r"\b(?:AND|OR|NOT)\b|\[\w+\]", "", terms)):
            raise RefusedError("PubMed", "needs a word to search for")
        for operator, names in [("AND", self.types), ("AND", self.only), ("NOT", self.without)]:
            if types := " OR ".join(f'"{name}"[pt]' for name in names):
                terms = f"({terms}) {operator} ({types})"
        request = {"term": terms, "sort": "pub_date" if self.sort == "newest" else "relevance"}
        if self.published_from or self.published_to:
            first, last = (day.replace("-", "/") for day in self.days)
            request |= {"datetype": "pdat", "mindate": first, "maxdate": last}
        return request

    def __str__(self) -> str:
        named = {
            "search": self.terms,
            "type": " or ".join(self.types),
            "published from": self.published_from,
            "published up to": self.published_to,
        }
        return "; ".join(f"{name}: {value}" for name, value in named.items() if value)


class EUtilities:
    """One of NCBI's databases. They all share one limit."""

    def __init__(
        self, source: Source, database: str, settings: Settings, most_bytes: float = math.inf
    ) -> None:
        key = settings.ncbi_api_key.get_secret_value() if settings.ncbi_api_key else None
        named = {"db": database, "tool": "clinagent", "email": settings.ncbi_email, "api_key": key}
        self._identity = {name: value for name, value in named.items() if value}
        rate = settings.pubmed_rate or (RATE_WITH_KEY if key else RATE)
        self.service = Service(source, settings.pubmed_url, rate, settings, _read_refusal)
        self.service.most_bytes = most_bytes

    def call(self, path: str, request: dict[str, str], read: Callable[[bytes], T]) -> T:
        is_long = sum(map(len, request.values())) >= LONGEST_URL_QUERY
        # A key in a URL would reach the logs of HTTP libraries and proxies.
        post = is_long or "api_key" in self._identity
        return self.service.call(path, self._identity | request, read, post=post, slow=is_long)


class OnlinePubMed:
    def __init__(self, settings: Settings, cache: Cache) -> None:
        self._cache = cache
        utilities = EUtilities("PubMed", "pubmed", settings)
        self._call, self.service = utilities.call, utilities.service

    def search(
        self, query: PaperQuery, limit: int, start: int = 0, max_age: float = LIFETIME
    ) -> Hits:
        request = query.parameters() | {"retmax": str(limit), "retstart": str(start)}

        def fetch() -> dict[str, Any]:
            return asdict(self._call("esearch.fcgi", request | {"retmode": "json"}, read_hits))

        hits, caveat = self._cache.latest(fetch, "esearch", request, max_age=max_age)
        return replace(Hits(**hits), caveat=caveat)

    def lookup(self, pmids: Sequence[str], max_age: float = LIFETIME) -> Found[Article]:
        """Articles in the order given, which is not the order that PubMed sends."""
        pmids = list(dict.fromkeys(pmids))
        saved = self._cache.articles(pmids)
        copies = {p: saved.get(p) or self._cache.reply("absent", p) for p in pmids if p.isdecimal()}
        due = [pmid for pmid, copy in copies.items() if not (copy and copy.is_within(max_age))]
        for batch in batches(due, IDS_PER_REQUEST):
            self._fetch(batch)
        saved |= self._cache.articles(due)
        articles = [parse_article(fromstring(saved[p].value)) for p in pmids if p in saved]
        missing = [pmid for pmid in pmids if pmid not in saved]
        as_of = min((date.fromtimestamp(copy.at) for copy in saved.values()), default=date.today())
        return Found(articles, len(articles), as_of, missing)

    def _fetch(self, pmids: list[str]) -> None:
        request = {"id": ",".join(pmids), "retmode": "xml"}
        try:
            records = self._call("efetch.fcgi", request, _read_records)
        except RefusedError as error:
            if NO_VALID_IDS not in error.problem:
                raise
            records = {}
        self._cache.save_articles(records)
        for pmid in set(pmids) - records.keys():
            self._cache.save_reply(True, "absent", pmid)


def read_hits(body: bytes) -> Hits:
    # An error's text may hold a raw newline, which strict JSON forbids.
    reply: dict[str, Any] = json.loads(body, strict=False)
    result = reply.get("esearchresult", {})
    if "error" in reply or "ERROR" in result:
        raise UnreadableError("reported an error in place of results")
    return Hits(
        pmids=list(result["idlist"]),
        total=int(result["count"]),
        translation=result.get("querytranslation", ""),
        ignored=[
            *result.get("errorlist", {}).get("phrasesnotfound", []),
            *result.get("errorlist", {}).get("fieldsnotfound", []),
            *result.get("warninglist", {}).get("quotedphrasesnotfound", []),
        ],
    )


def _read_records(body: bytes) -> dict[str, bytes]:
    root = fromstring(body)
    if root.tag != "PubmedArticleSet" or root.find("ERROR") is not None:
        raise UnreadableError("reported an error in place of articles")
    records = [child for child in root if child.tag in ("PubmedArticle", "PubmedBookArticle")]
    return {parse_article(record).pmid: trimmed(record) for record in records}


def _read_refusal(body: str) -> str:
    """EFetch reports its own time-outs and gateway errors as a 400 too, in XML that may be cut."""
    if not body.startswith("<"):
        return body
    if our_fault := re.search(rf"<ERROR>\s*((?:{NO_VALID_IDS}|Invalid )[^<]*)", body):
        return our_fault[1].strip()
    raise UnreadableError("failed on its own side (HTTP 400)")


def _balanced(terms: str) -> str:
    """The terms without stray quotes or parentheses, which would swallow the other filters."""
    if terms.count('"') % 2:
        terms = terms.replace('"', " ")
    depth = 0
    for character in re.sub(r'"[^"]*"', "", terms):
        depth += {"(": 1, ")": -1}.get(character, 0)
        if depth < 0:
            break
    return " ".join((re.sub(r"[()]", " ", terms) if depth else terms).split())
