"""PubMed's lookups and searches, on local records."""

import threading
from collections.abc import Collection, Sequence

from defusedxml.ElementTree import fromstring

from clinagent.records import ids
from clinagent.records.article import Article, parse_article, revision_of
from clinagent.sources.cache import Cache, Saved
from clinagent.sources.found import Found, Hits, lacking, saved_on
from clinagent.sources.lists import batches
from clinagent.sources.local import paper_index
from clinagent.sources.local.library import Library
from clinagent.sources.pubmed import sql
from clinagent.sources.pubmed.online import IDS_PER_REQUEST, PaperQuery


class LocalPubMed:
    """A paper that is both imported and fetched is read from the later revision."""

    def __init__(self, cache: Cache, library: Library) -> None:
        self._cache = cache
        self._library = library
        self._indexing = threading.Lock()

    def search(self, query: PaperQuery, limit: int, start: int = 0) -> Hits:
        self._index_fetched()
        with self._cache.file.transaction() as db:
            revisions = db.execute("select n, revision from paper_facts").fetchall()
        imported = self._library.editions("paper", [n for n, _ in revisions])
        newer = {n for n, at in revisions if n in imported and imported[n].yields_to(at)}
        with self._library.connection() as db:
            ranks, total = sql.first(db, query, start + limit, hidden=list(newer))
        with self._cache.file.transaction() as db:
            older = list(imported.keys() - newer)
            more_ranks, more = sql.first(db, query, start + limit, hidden=older)
        pmids = [str(n) for _, n in sorted(ranks + more_ranks)[start : start + limit]]
        return Hits(pmids, total + more, translation="")

    def lookup(self, pmids: Sequence[str]) -> Found[Article]:
        """Only a malformed id is `missing`: any other may well be in PubMed."""
        valid = list(dict.fromkeys(filter(_is_pmid, pmids)))
        copies = self.copies(valid)
        articles = [parse_article(fromstring(copies[p].value)) for p in valid if p in copies]
        notes = [
            saved_on([copy.at for copy in copies.values() if copy.at]),
            lacking([ids.article_id(pmid) for pmid in valid if pmid not in copies]),
        ]
        malformed = [pmid for pmid in pmids if not _is_pmid(pmid)]
        return Found(articles, len(articles), None, malformed, " ".join(filter(None, notes)))

    def copies(self, pmids: Collection[str]) -> dict[str, Saved[bytes]]:
        """The XML of each article, with when it was fetched, or 0 if it was imported."""
        copies = self._cache.articles(pmids)
        numbers = [int(pmid) for pmid in pmids if _is_pmid(pmid)]
        for n, edition in self._library.editions("paper", numbers).items():
            fetched = copies.get(str(n))
            if not fetched or not edition.yields_to(revision_of(fromstring(fetched.value))):
                copies[str(n)] = Saved(self._library.article(n), 0)
        return copies

    def newest(self, articles: list[Article]) -> list[Article]:
        """These fetched articles, or the imported copy of any that is a later revision."""
        held = self._library.editions("paper", [int(article.pmid) for article in articles])
        newer = {
            pmid: parse_article(fromstring(self._library.article(int(pmid))))
            for pmid, fetched in self._cache.articles(list(map(str, held))).items()
            if held[int(pmid)].version > revision_of(fromstring(fetched.value))
        }
        return [newer.get(article.pmid, article) for article in articles]

    def _index_fetched(self) -> None:
        """Done only when local records are needed, so that fetching never pays for it."""
        with self._indexing:
            fetched = {int(pmid): at for pmid, at in self._cache.article_times().items()}
            with self._cache.file.transaction() as db:
                db.executescript(paper_index.SCHEMA)
                indexed = dict(db.execute("select n, saved from paper_facts").fetchall())
                for n in indexed.keys() - fetched.keys():
                    paper_index.remove(db, n)
            due = [str(n) for n, at in fetched.items() if indexed.get(n) != at]
            for batch in batches(due, IDS_PER_REQUEST):
                copies = self._cache.articles(batch).values()
                entries = list(map(_entry, copies))
                with self._cache.file.transaction() as db:
                    for entry in entries:
                        entry.write(db)


def _entry(fetched: Saved[bytes]) -> paper_index.Entry:
    record = fromstring(fetched.value)
    return paper_index.Entry(parse_article(record), revision_of(record), fetched.at)


def _is_pmid(text: str) -> bool:
    return text.isdecimal() and len(text) <= 9
