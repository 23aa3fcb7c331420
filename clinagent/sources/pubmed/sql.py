"""A `PaperQuery` as a query of the local tables."""

import re
import sqlite3
from collections.abc import Iterator, Sequence

from clinagent.records.words import STOP_WORDS, tokens
from clinagent.sources.http import RefusedError
from clinagent.sources.lists import LISTED, as_list
from clinagent.sources.local import phrases
from clinagent.sources.pubmed.online import PaperQuery

_TAGS = {
    tag: columns
    for columns, tags in {
        "": "all, all fields",
        "title": "ti, title",
        "abstract": "ab, abstract",
        "title abstract subject": "tiab, title/abstract, tw, text word",
        "subject": "mh, mesh, mesh terms, majr, mesh major topic, ot, nm",
        "author": "au, author",
        "journal": "ta, journal, jour",
        "type": "pt, publication type",
        "trial": "si, secondary source id",
        "ids": "pmid, uid, doi, aid, pmcid",
        "year": "dp, pdat",
    }.items()
    for tag in tags.split(", ")
}
_TOKEN = re.compile(r'[()]|(?:"[^"]*"|[^\s()"\[\]]+)(?:\s*\[[^\]]*\])?')
_OPERATORS = ("AND", "OR", "NOT")
_STOP_WORDS = STOP_WORDS | {"are", "as", "from", "is"}
_DEEPEST = 20


def first(
    db: sqlite3.Connection, query: PaperQuery, limit: int, hidden: Sequence[int]
) -> tuple[list[tuple[float, int]], int]:
    """The first matches, and how many there are."""
    request = query.parameters()
    words = _group(iter(_TOKEN.findall(request["term"])), 0)
    if not words:
        raise RefusedError("PubMed", "needs a word to search for")
    order = "-julianday(published)" if query.sort == "newest" else "bm25(paper_words, 5, 1, 2)"
    test, days = "1", []
    if query.published_from or query.published_to:
        test, days = "published between ? and ?", list(query.days)
    rows = db.execute(
        f"with hits as materialized (select coalesce({order}, 9e99) as place, n "
        "from paper_words cross join paper_facts on n = paper_words.rowid "
        f"where paper_words match ? and {test} and n not in {LISTED}) "
        "select place, n, (select count(*) from hits) from hits order by place, n limit ?",
        [words, *days, as_list(hidden), max(limit, 1)],
    ).fetchall()
    return [(rank, n) for rank, n, _ in rows], rows[0][2] if rows else 0


def _group(given: Iterator[str], depth: int) -> str:
    """PubMed's syntax up to a closing bracket. It reads operators from left to right."""
    query, operator, last = "", "AND", ""
    for token in given:
        if token == ")":
            break
        if token in _OPERATORS:
            operator = token
            continue
        if depth > _DEEPEST:
            raise RefusedError("PubMed", "searches of local records cannot nest so deeply")
        term = _group(given, depth + 1) if token == "(" else _term(token)
        if term and query:
            if last not in ("", operator):
                query, depth = f"({query})", depth + 1
            query, last = f"{query} {operator} {term}", operator
        elif term and operator == "NOT":
            raise RefusedError("PubMed", "needs a word to search for before NOT")
        elif term:
            query = term
        operator = "AND" if term else operator
    return query and f"({query})"


def _term(token: str) -> str:
    text, tag = token, "all"
    if tagged := re.fullmatch(r"(?s)(.*?)\s*\[([^\]]*)\]", token):
        text, tag = tagged[1], tagged[2].partition(":")[0].strip().lower()
    if tag not in _TAGS or (_TAGS[tag] == "year" and len(tokens(text)) > 1):
        raise RefusedError("PubMed", f"searches of local records cannot use {token[:60]}")
    if not tokens(text) or text.lower() in _STOP_WORDS:
        return ""
    search = phrases.prefix if text.rstrip('"').endswith("*") else phrases.phrase
    return search(text, _TAGS[tag])
