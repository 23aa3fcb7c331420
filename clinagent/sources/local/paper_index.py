"""The tables in which papers are searched. The library and the cache each have a set."""

import re
import sqlite3
from calendar import month_abbr

from clinagent.records.article import Article
from clinagent.sources.local import phrases

_COLUMNS = "title, abstract, subject, author, journal, type, trial, ids, year"
SCHEMA = f"""
create table if not exists paper_facts (
    n integer primary key, revision text, saved real, published text
);
create virtual table if not exists paper_words using fts5({_COLUMNS}, {phrases.TOKENIZER});
"""


class Entry:
    def __init__(self, article: Article, revision: str = "", saved: float = 0) -> None:
        self.n = int(article.pmid)
        self._facts = self.n, revision, saved, published_on(article)
        # As in PubMed, the broader type takes in the narrower.
        broader = ["Clinical Trial"] * ("Randomized Controlled Trial" in article.types)
        self._words = [
            phrases.indexed(values)
            for values in (
                [article.title],
                [passage.text for passage in article.abstract],
                article.subjects,
                article.authors,
                [article.journal],
                [*article.types, *broader],
                article.nct_ids,
                [article.pmid, article.doi, article.pmc_id],
                [str(article.year or "")],
            )
        ]

    def write(self, db: sqlite3.Connection) -> None:
        remove(db, self.n)
        db.execute("insert into paper_facts values (?, ?, ?, ?)", self._facts)
        db.execute(
            f"insert into paper_words (rowid, {_COLUMNS}) values (?{', ?' * len(self._words)})",
            (self.n, *self._words),
        )


def remove(db: sqlite3.Connection, n: int) -> None:
    if db.execute("delete from paper_facts where n = ?", (n,)).rowcount:
        db.execute("delete from paper_words where rowid = ?", (n,))


def published_on(article: Article) -> str | None:
    """The first day of the date, which is free text such as "2020 Jul - Aug" or "2021 10 14"."""
    parts = re.search(r"(\d{4})(?: (\w+)(?: (\d\d?)\b)?)?", article.published)
    if not parts:
        return None
    name, names = (parts[2] or "")[:3].title(), list(month_abbr)
    month = int(name) if name.isdecimal() else names.index(name) if name in names else 1
    return f"{parts[1]}-{month if 1 <= month <= 12 else 1:02}-{int(parts[3] or 1):02}"
