"""What a job's output must hold. Every client's is read in the same way."""

import html
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from defusedxml.ElementTree import fromstring

ENDING = 80


@dataclass(frozen=True)
class Facts:
    wanted: int
    found_in: Callable[[str], int]

    def __add__(self, other: "Facts") -> "Facts":
        return Facts(
            self.wanted + other.wanted, lambda text: self.found_in(text) + other.found_in(text)
        )


def values(*patterns: str) -> Facts:
    """Each as a whole word or number, with or without commas between the thousands."""

    def found_in(text: str) -> int:
        text = re.sub(r"(\d),(\d{3})\b", r"\1\2", text)
        return sum(bool(re.search(rf"(?i)(?<![\w.])(?:{p})(?!\w|\.\d)", text)) for p in patterns)

    return Facts(len(patterns), found_in)


def numbers(listed: str) -> Facts:
    return values(*map(re.escape, listed.split()))


def any_of(candidates: Iterable[str], wanted: int, read: Callable[[str], str] = str) -> Facts:
    """Clients rank the matches in their own ways, so any of the true ones count."""
    known = set(candidates)

    def found_in(text: str) -> int:
        plain = read(text)
        return min(wanted, sum(candidate in plain for candidate in known))

    return Facts(wanted, found_in)


def abstracts(xml: str, wanted: int) -> Facts:
    """An abstract has arrived whole if its last letters have."""
    last_parts = (node.findall("AbstractText")[-1] for node in fromstring(xml).iter("Abstract"))
    endings = (_letters("".join(part.itertext()))[-ENDING:] for part in last_parts)
    return any_of(endings, wanted, _letters)


def by_phase(pages: list[str], overlapping: bool) -> Counter[str]:
    """A phase 2/3 trial is in both phases if they overlap, and otherwise in a bucket of its own."""
    tally: Counter[str] = Counter()
    for page in pages:
        for study in json.loads(page)["studies"]:
            phases = study.get("protocolSection", {}).get("designModule", {}).get("phases")
            names = phases or ["not given"]
            tally.update(["all", *(names if overlapping else ["/".join(names)])])
    return tally


def _letters(text: str) -> str:
    return re.sub(r"</?[a-z]+>|[^A-Za-z]", "", html.unescape(text))
