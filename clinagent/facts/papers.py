"""What a paper says: its citation, and each sentence of its abstract."""

import re

from clinagent.facts.fact import Fact
from clinagent.records.article import Article
from clinagent.records.text import clip

MOST_TRIALS_NAMED = 8

# A stop that is missed only makes a line longer.
_STOP = re.compile(r"(?<=[.!?])(?<!\bvs\.)(?<!\bFig\.)(?<!\b[a-zA-Z]\.[a-zA-Z]\.)\s+(?=[A-Z])")


def facts(article: Article) -> list[Fact]:
    identity = Fact(article.id, "identity", "", f"{flagged_title(article)} | {details(article)}")
    return [identity, *abstract(article)]


def abstract(article: Article) -> list[Fact]:
    return [
        Fact(article.id, "passage", passage.label, sentence, is_key=True)
        for passage in article.abstract
        for sentence in sentences(passage.text)
    ]


def sentences(text: str) -> list[str]:
    return _STOP.split(text)


def flagged_title(article: Article) -> str:
    return f"({article.warning.upper()}) {article.title}" if article.warning else article.title


def details(article: Article) -> str:
    trials = " ".join(f"[{nct_id}]" for nct_id in article.nct_ids[:MOST_TRIALS_NAMED])
    types = [name for name in article.types if not name.startswith(("Journal Art", "Research Sup"))]
    parts = [
        clip(article.byline, 160),
        ", ".join(types),
        article.doi and f"doi {article.doi}",
        f"in PubMed Central as {article.pmc_id}" if article.pmc_id not in ("", article.id) else "",
        trials and f"linked to {trials}",
    ]
    return " | ".join(filter(None, parts))
