"""A label's section, which openFDA runs into one line, as subsections, sentences and tables."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from defusedxml.ElementTree import fromstring

from clinagent.records.grid import Grid, grid_of

# The check shows and reads a line only up to about this length.
LONGEST_SENTENCE = 1_100
# A label leaves out the subsections that do not apply, so 8.4 may follow 8.1.
_MOST_SKIPPED = 5

# A stop that is missed or mistaken loses no word. A list's items stay with their lead-in.
_STOP = re.compile(r"(?<!\bvs)(?<!\b[A-Z])(?<!\bSt)[.!?](?: ?\([\d., ]+\))?( )(?=[A-Z])")
_AFTER_A_REFERENCE = ("(", ",", "&", "and", "Table", "Figure")


@dataclass(frozen=True)
class Subsection:
    number: str
    """Such as "14.2". Empty for what comes before the first."""
    parts: list[str | Grid] = field(default_factory=list)

    @property
    def sentences(self) -> list[str]:
        return [part for part in self.parts if isinstance(part, str)]


def subsections(
    texts: Sequence[str], tables: Sequence[str], number: int | None
) -> list[Subsection]:
    """Each table takes the place of its own words, which the text repeats with no columns."""
    unplaced = [table for table in map(_read, tables) if table]
    found = []
    for text in texts:
        found.append(Subsection(""))
        last = 0
        for part in _with_tables(" ".join(text.split()), unplaced):
            if isinstance(part, Grid):
                found[-1].parts.append(part)
                continue
            start = 0
            for mark in re.finditer(rf"(?<!\S){number}\.(\d\d?)\.? (?=[A-Z])", part):
                is_cited = part[: mark.start()].rstrip().endswith(_AFTER_A_REFERENCE)
                if last < int(mark[1]) <= last + _MOST_SKIPPED and not is_cited:
                    found[-1].parts.extend(_sentences(part[start : mark.start()]))
                    start, last = mark.start(), int(mark[1])
                    found.append(Subsection(f"{number}.{last}"))
            found[-1].parts.extend(_sentences(part[start:]))
    found.append(Subsection("", [grid for _, grid in unplaced]))
    return [each for each in found if each.parts]


def _read(markup: str) -> tuple[str, Grid] | None:
    """Its words without spaces, and its grid. One that cannot be read stays in the text."""
    try:
        table = fromstring(markup)
        return "".join("".join(table.itertext()).split()), grid_of(table)
    except (SyntaxError, ValueError, RecursionError):
        return None


def _with_tables(text: str, unplaced: list[tuple[str, Grid]]) -> Iterator[str | Grid]:
    """Takes the tables that it finds out of `unplaced`."""
    places = [at for at, character in enumerate(text) if character != " "] if unplaced else []
    squeezed, spans = text.replace(" ", ""), []
    for words, grid in list(unplaced):
        start = squeezed.find(words) if words else -1
        if start >= 0:
            unplaced.remove((words, grid))
        # A table that is printed twice is listed once.
        while start >= 0:
            end = start + len(words)
            squeezed = squeezed[:start] + " " * len(words) + squeezed[end:]
            spans.append((places[start], places[end - 1] + 1, grid))
            is_awaited = any(words in other for other, _ in unplaced)
            start = -1 if is_awaited else squeezed.find(words, end)
    done = 0
    for start, end, grid in sorted(spans, key=lambda span: span[0]):
        yield from (text[done:start], grid)
        done = end
    yield text[done:]


def _sentences(text: str) -> Iterator[str]:
    ends = [stop.start(1) for stop in _STOP.finditer(text)]
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        sentence = text[start:end].strip()
        if len(sentence) > LONGEST_SENTENCE:
            yield from textwrap.wrap(sentence, LONGEST_SENTENCE, break_on_hyphens=False)
        elif sentence:
            yield sentence
