"""Reading "300 and 529, respectively" as one sentence for each of the things listed."""

import re
from itertools import pairwise

from clinagent.check.rules.claim import Clause
from clinagent.check.rules.units import unit_after

_SEPARATOR = re.compile(r"(?:,? (?:and|vs\.?|versus)|[,;]) (?:(?:about|roughly|in|on) )?")
_ASIDE = re.compile(r" ?\([^()]*\)")
_WORDED = re.compile(
    r"\b(?:(?<=phase )|(?<=phases ))(?:[1-4]|I{1,3}V?)\b"
    r"|\b(?:recruiting|completed|terminated|withdrawn|suspended|open-label|double-blind)\b",
    re.IGNORECASE,
)


def in_turn(text: str, count: int) -> list[str]:
    """The text `count` times, each with its own item of every list of that length, if any."""
    lists = [items for items in _lists(text) if len(items) == count]
    versions = []
    for index in range(count if lists else 0):
        version = text
        for items in reversed(lists):
            start, end = items[index]
            item = text[start:end]
            # In "4.8 and 1.5 months", the last item holds the unit of all.
            if item[-1].isdecimal():
                unit = re.fullmatch(r"[-−\d.,]+(\D+)", text[slice(*items[-1])])
                item += unit[1] if unit else ""
            version = version[: items[0][0]] + item + version[items[-1][1] :]
        versions.append(re.sub(r",? respectively", "", version))
    return versions


def _lists(text: str) -> list[list[tuple[int, int]]]:
    items = _items(text)
    lists = [items[:1]]
    for last, item in pairwise(items):
        if _SEPARATOR.fullmatch(text, last[1], item[0]):
            lists[-1].append(item)
        else:
            lists.append([item])
    return lists


def _items(text: str) -> list[tuple[int, int]]:
    """The span of each value with its unit, and the brackets that follow it."""
    clause = Clause(text)
    spans = [(figure.start, unit_after(text, figure.end)[1]) for figure in clause.figures]
    spans += [(when.start, when.end) for when in clause.dates]
    spans += [match.span() for match in _WORDED.finditer(text)]
    items: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if not items or start >= items[-1][1]:
            aside = _ASIDE.match(text, end)
            items.append((start, aside.end() if aside else end))
    return items
