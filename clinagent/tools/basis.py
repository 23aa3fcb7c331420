"""Saying whether an answer rests on a paper's full text or on its abstract alone."""

from collections.abc import Mapping, Sequence

from clinagent.answer import Coverage
from clinagent.records.kinds import FULL_TEXT, Source, kind_of
from clinagent.records.text import first_few

ABSTRACT_ONLY = "abstract only"


def stated(
    coverage: Sequence[Coverage], cited: Sequence[str], read_from: Mapping[str, str]
) -> list[Coverage]:
    """The coverage, with what was read of each paper that is cited."""
    read = {id_: read_from[id_] for id_ in cited if id_ in read_from}
    abstracts = [id_ for id_, how in read.items() if how == ABSTRACT_ONLY]
    lines = list(coverage)
    if abstracts:
        named = f": {first_few(abstracts, 5)}" if len(abstracts) < len(read) else ""
        _note(lines, kind_of(abstracts[0]).source, f"{ABSTRACT_ONLY}{named}")
    for id_, licence in read.items():
        if id_ not in abstracts:
            _note(lines, FULL_TEXT.source, f"full text of {id_}, {licence}")
    return lines


def merged(*parts: Mapping[str, str]) -> dict[str, str]:
    """A full text stays read, whatever lists the paper afterwards."""
    pairs = [pair for part in parts for pair in part.items()]
    return dict(sorted(pairs, key=lambda pair: pair[1] != ABSTRACT_ONLY))


def _note(lines: list[Coverage], source: Source, note: str) -> None:
    at = next((n for n, line in enumerate(lines) if line.source == source), len(lines))
    line = lines[at] if lines[at:] else Coverage(source=source)
    lines[at : at + 1] = [
        line.model_copy(update={"note": " · ".join(filter(None, [line.note, note]))})
    ]
