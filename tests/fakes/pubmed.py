"""PubMed's esearch (JSON) and efetch (XML), without term mapping. Also for PubMed Central."""

import re
from xml.etree import ElementTree

from tests.fakes import full_texts
from tests.fakes.essie import words
from tests.fakes.server import FakeService, Refusal, Reply, json_reply

_COMMON = {"db", "tool", "email", "api_key", "retmode", "rettype", "retmax", "retstart"}
_PARAMETERS = {
    "/esearch.fcgi": _COMMON | {"term", "sort", "datetype", "mindate", "maxdate", "usehistory"},
    "/efetch.fcgi": _COMMON | {"id"},
}
_TAGS = {
    "ti": ["ArticleTitle", "BookTitle"],
    "tiab": ["ArticleTitle", "BookTitle", "AbstractText", "Keyword"],
    "mh": ["DescriptorName"],
    "majr": ["DescriptorName"],
    "au": ["Author"],
    "ta": ["Title", "ISOAbbreviation"],
    "pt": ["PublicationType"],
    "doi": ["ArticleId"],
    "pmcid": ["ArticleId"],
    "si": ["AccessionNumber"],
}
_TOKEN = re.compile(r'[()]|(?:"[^"]*"|[^\s()"\[\]]+)(?:\s*\[[^\]]*\])?')


class FakePubMed(FakeService):
    base_path = "/entrez/eutils"

    def __init__(self, articles=()):
        self.articles = {}
        self.full_texts = full_texts.standard()
        """JATS, by PMC id."""
        self._index = {}
        self.add(*articles)
        super().__init__()
        too_fast = {"error": "API rate limit exceeded", "count": "4", "limit": "3"}
        self.canned["429"] = json_reply(too_fast, 429, {"Retry-After": "2"})
        self.canned["esearch-error"] = Reply(
            '{"esearchresult":{"ERROR":"Search Backend failed:\nTry again later."}}',
            content_type="application/json",
        )
        self.canned["efetch-timeout"] = _efetch_error(
            "Error: External viewer error: Empty Response. Bytes read: 0 Status: Timeout"
        )
        self.canned["efetch-gateway"] = _efetch_error(
            "proxy_stream(): <html><title>502 Proxy Error</title>Invalid response upstream</html>"
        )

    def add(self, *articles):
        """Add articles, given as XML, replacing any that have the same PMID."""
        for xml in articles:
            root = ElementTree.fromstring(xml)
            pmid = root.findtext("*/PMID")
            fields = {
                tag: "|".join(words(" ".join(e.itertext())) for n in names for e in root.iter(n))
                for tag, names in _TAGS.items()
            }
            fields["pmid"] = fields["uid"] = words(pmid)
            fields["all"] = "|".join(fields.values())
            year = re.search(r"<PubDate>.*?(\d{4})", xml, re.DOTALL)
            self.articles[pmid] = xml
            self._index[pmid] = fields | {"year": year[1] if year else ""}

    def clear(self):
        self.articles, self._index = {}, {}

    def respond(self, request):
        path, params = request.path.removeprefix(self.base_path), request.params
        if path not in _PARAMETERS:
            return Reply("Not found", 404)
        for name in params.keys() - _PARAMETERS[path]:
            raise Refusal(f"Unknown parameter: {name}")
        if params.get("db") not in ("pubmed", "pmc"):
            raise Refusal("Invalid db name")
        if params.get("retmode") != ("xml" if path == "/efetch.fcgi" else "json"):
            raise Refusal("This fake serves esearch as JSON and efetch as XML")
        is_pmc = params["db"] == "pmc"
        if path == "/efetch.fcgi":
            return (self._fetch_texts if is_pmc else self._fetch)(params.get("id", "").split(","))
        result = self._search_texts(params) if is_pmc else self._search(params)
        return json_reply({"header": {"type": "esearch"}, "esearchresult": result})

    def _fetch(self, pmids):
        if not all(pmid.isdecimal() for pmid in pmids) or not any(map(int, pmids)):
            return _efetch_error("ID list is empty! Possibly it has no correct IDs.")
        # PMID order, so that a client has to restore the order of its search.
        found = "".join(self.articles.get(pmid, "") for pmid in sorted(set(pmids), key=int))
        doctype = '<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">'
        body = f'<?xml version="1.0" ?>\n{doctype}\n<PubmedArticleSet>{found}</PubmedArticleSet>'
        return Reply(body, content_type="text/xml")

    def _fetch_texts(self, numbers):
        if not all(number.isdecimal() for number in numbers):
            return _efetch_error("ID list is empty! Possibly it has no correct IDs.")
        absent = '<error id="{0}">The following PMCID is not available: {0}</error>'
        found = "".join(self.full_texts.get(f"PMC{n}") or absent.format(n) for n in numbers)
        return Reply(f"<pmc-articleset>{found}</pmc-articleset>", content_type="text/xml")

    def _search_texts(self, params):
        if not (doi := re.fullmatch(r'"(.+)"\[doi\]', params.get("term", ""))):
            raise Refusal("This fake searches PubMed Central by DOI alone")
        found = [i[3:] for i, xml in self.full_texts.items() if f'"doi">{doi[1]}<' in xml.lower()]
        return {"count": str(len(found)), "idlist": found}

    def _search(self, params):
        term = params.get("term", "").strip()
        start, size = int(params.get("retstart", 0)), int(params.get("retmax", 20))
        if not term:
            return {"ERROR": "Empty term and query_key - nothing todo"}
        if start > 9998:
            return {"ERROR": "Search Backend failed: 'retstart' cannot be larger than 9998."}
        query = _Query(term, self._index)
        found = query.group() or set()
        if "mindate" in params and "maxdate" in params:
            found &= query.published(params["mindate"], params["maxdate"])
        pmids = sorted(found, key=int, reverse=True)
        if params.get("sort") == "relevance":
            wanted = words(term).split()
            pmids.sort(key=lambda p: -sum(f" {w} " in self._index[p]["ti"] for w in wanted))
        elif params.get("sort") == "pub_date":
            pmids.sort(key=lambda pmid: self._index[pmid]["year"], reverse=True)
        page = pmids[start : start + size]
        result = {
            "count": str(len(pmids)),
            "retmax": str(len(page)),
            "retstart": str(start),
            "idlist": page,
            "querytranslation": " ".join(query.kept),
        }
        if query.dropped:
            result["errorlist"] = {"phrasesnotfound": query.dropped, "fieldsnotfound": []}
        if not pmids:
            result["warninglist"] = {
                "phrasesignored": [],
                "quotedphrasesnotfound": query.missing_phrases,
                "outputmessages": ["No items found."],
            }
        return result


def _efetch_error(message):
    """EFetch gives its own failures the same status and form as a caller's."""
    body = f'<?xml version="1.0" ?>\n<eFetchResult>\n\t<ERROR> {message}</ERROR>\n</eFetchResult>'
    return Reply(body, 400, "text/xml")


class _Query:
    """Read from left to right, as PubMed does. An unknown bare word is dropped, not refused."""

    def __init__(self, term, index):
        self.tokens, self.index = _TOKEN.findall(term), index
        self.kept, self.dropped, self.missing_phrases = [], [], []

    def group(self):
        found, operator = None, "AND"
        while self.tokens and (token := self.tokens.pop(0)) != ")":
            if token in ("AND", "OR", "NOT"):
                operator = token
                continue
            mark = len(self.kept)
            self.kept += [operator] * (found is not None) + ["("] * (token == "(")
            hits = self.group() if token == "(" else self.term(token)
            if hits is None:
                del self.kept[mark:]
            else:
                self.kept.append(")" if token == "(" else token)
                join = {"AND": set.intersection, "OR": set.union, "NOT": set.difference}[operator]
                found = hits if found is None else join(found, hits)
            operator = "AND"
        return found

    def term(self, token):
        text, _, tag = token.removesuffix("]").partition("[")
        text, tag = text.strip(), tag.lower()
        if tag in ("dp", "pdat"):
            ends = text.strip('"').split(":")
            return self.published(ends[0], ends[-1])
        phrase = words(text).rstrip() if text.endswith("*") else words(text)
        hits = {pmid for pmid, f in self.index.items() if phrase in f.get(tag, f["all"])}
        if not hits and text.startswith('"'):
            self.missing_phrases.append(token)
        elif not hits and not tag:
            self.dropped.append(text)
            return None
        return hits

    def published(self, first, last):
        return {pmid for pmid, f in self.index.items() if first[:4] <= f["year"] <= last[:4]}
