"""Finding where a sentence copies an outcome's title, whose words and numbers claim nothing."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from clinagent.check.plain import plain
from clinagent.check.rules.numbers import plain_digits
from clinagent.check.rules.results.facts import Topic

# A shorter title is everyday wording, unless it is copied capitals and all.
_FEWEST_WORDS = 5


@dataclass(frozen=True)
class Quote:
    start: int
    end: int
    topics: tuple[Topic, ...]


class Titles:
    def __init__(self, topics: Iterable[Topic]) -> None:
        self._topics: dict[str, list[Topic]] = defaultdict(list)
        for topic in topics:
            if " " in topic.title:
                self._topics[topic.title].append(topic)
        self._longest_first = sorted(((as_written(t), t) for t in self._topics), key=_shortness)

    def quoted_in(self, text: str) -> list[Quote]:
        """Each title in the text, and the title of one of its rows if that is there too."""
        quotes = []
        for written, title in self._longest_first:
            if span := _find(written, text, any_case=len(written.split()) >= _FEWEST_WORDS):
                topics = tuple(self._topics[title])
                found = [Quote(*span, topics)]
                found += _row(topics, masked(text, found))
                quotes += [Quote(each.start, each.end, found[-1].topics) for each in found]
                text = masked(text, found)
        return quotes


def masked(text: str, quotes: Iterable[Quote]) -> str:
    for quote in quotes:
        text = text[: quote.start] + "_" * (quote.end - quote.start) + text[quote.end :]
    return text


def _row(topics: tuple[Topic, ...], text: str) -> list[Quote]:
    rows = {(as_written(topic.row), topic.row) for topic in topics if topic.row}
    found: list[Quote] = []
    for written, row in sorted(rows, key=_shortness):
        name = written if re.search(r"[A-Za-z]", written) else f"({written})"
        if span := _find(name, masked(text, found), any_case=False):
            found.append(Quote(*span, tuple(topic for topic in topics if topic.row == row)))
    return found if len(found) == 1 else []


@lru_cache(maxsize=30_000)
def as_written(title: str) -> str:
    """A record's words as they stand in a clause that copies them."""
    return plain_digits(plain(title)).rstrip(".")


def _shortness(names: tuple[str, str]) -> tuple[int, str]:
    return -len(names[0]), names[1]


def _find(name: str, text: str, any_case: bool) -> tuple[int, int] | None:
    if name.lower() not in text.lower():
        return None
    match = re.search(rf"(?<![\w.\-]){re.escape(name)}(?!\w|\.\d)", text, re.I if any_case else 0)
    return match.span() if match else None
