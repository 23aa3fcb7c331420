"""What a model's code printed, with each row of a frame under its header."""

import re
from collections.abc import Iterator

from clinagent.facts.fact import Fact
from clinagent.records.ids import find_ids
from clinagent.records.numbers import find_numbers

_GAP = re.compile(" {2,}")
# Pandas prints the name of an index on a line of its own, padded to the frame's width.
_INDEX_NAME = re.compile(r"[^\d]+ {2,}")
MOST_HEADER_LINES = 2


def facts(output: str) -> Iterator[Fact]:
    lines = [line for line in output.splitlines() if line.strip()]
    header: list[str] = []
    waiting: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if _has_only_names(line) or _INDEX_NAME.fullmatch(following):
            waiting.append(line)
            continue
        if not _GAP.search(line):
            header = []
        elif waiting:
            waiting, header = waiting[:-MOST_HEADER_LINES], waiting[-MOST_HEADER_LINES:]
        yield from map(_alone, waiting)
        yield Fact("", "computed", _heading(header, line), _cells(line))
        waiting = []
    yield from map(_alone, waiting)


def _has_only_names(line: str) -> bool:
    return not find_ids(line) and all(number.is_in_a_name for number in find_numbers(line))


def _heading(header: list[str], row: str) -> str:
    heading = "; ".join(map(_cells, header))
    is_numbered = len(header) == 1 and header[0].startswith(" ") and row[0].isdecimal()
    return f"(row) | {heading}" if is_numbered else heading


def _alone(line: str) -> Fact:
    return Fact("", "computed", "", _cells(line))


def _cells(line: str) -> str:
    return _GAP.sub(" | ", line.strip())
