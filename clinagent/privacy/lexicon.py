"""What a word may be: English or medicine, a person's name, or a place. NOTICE has the sources."""

import gzip
from bisect import bisect_left
from enum import Flag, auto
from functools import cache
from pathlib import Path

from clinagent.records.words import tokens

FILE = Path(__file__).with_name("lexicon.tsv.gz")


class Sense(Flag):
    WORD = auto()
    NAME = auto()
    GIVEN = auto()
    COMMON = auto()
    """A name that many people have."""
    PLACE = auto()
    """A country, a US state or a large town."""
    TOWN = auto()


def key(text: str) -> str:
    return " ".join(tokens(text.replace("'", "")))


def senses(word: str) -> Sense:
    """Of a word or a place's name, given as its `key`."""
    lines, wanted = _lines(), word.encode() + b"\t"

    def line_at(position: int) -> bytes:
        return lines[lines.rfind(b"\n", 0, position) + 1 : lines.find(b"\n", position)]

    line = line_at(bisect_left(range(len(lines) - 1), wanted, key=line_at))
    return Sense(int(line.removeprefix(wanted)) if line.startswith(wanted) else 0)


@cache
def _lines() -> bytes:
    """Sorted, and searched where they lie: as a set they would take ten times the memory."""
    return gzip.decompress(FILE.read_bytes())
