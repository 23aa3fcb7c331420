"""Holding what code printed to the records: their criteria, and their dates as registered."""

import re
from collections.abc import Iterable, Iterator, Mapping

from clinagent.analysis.sandbox import Run
from clinagent.answer import Cell
from clinagent.facts import Fact, registration
from clinagent.records import ids
from clinagent.records.trial import Trial

QUOTED = "(a criterion, in its record's words)"
WORDS_IN_A_PIECE = 4
_FIRST_DAY = re.compile(r"\b(\d{4}-\d\d-01)\b(?: 00:00:00)?")


def criteria_in(output: str, trials: Mapping[str, Trial]) -> list[Fact]:
    """Those that it holds whole, or of which a trial's line has a piece with a figure."""
    pieces: dict[str, set[str]] = {}
    for line in output.splitlines():
        for trial in _named(line, trials):
            pieces.setdefault(trial.id, set()).update(_pieces(line))
    return [
        registration.criterion(trials[id_], item)
        for id_, own in pieces.items()
        for item in trials[id_].criteria
        if (" " in item.text and item.text in output) or not own.isdisjoint(_pieces(item.text))
    ]


def without_criteria(output: str, trials: Mapping[str, Trial]) -> str:
    """A criterion that code only printed is the record's own line, and is checked as one."""
    lines = []
    for line in output.splitlines():
        texts = [item.text for trial in _named(line, trials) for item in trial.criteria]
        whole = sorted((text for text in texts if " " in text and text in line), key=len)
        pattern = "|".join(map(re.escape, reversed(whole)))
        lines.append(re.sub(pattern, QUOTED, line) if whole else line)
    return "\n".join(lines)


def with_dates_as_registered(run: Run, trials: Mapping[str, Trial]) -> Run:
    """A frame holds a month as its first day, which the record never gave."""
    of_any = _months(trials.values())

    def mended(text: str, row: str) -> str:
        if not _FIRST_DAY.search(text):
            return text
        months = _months(named) if (named := _named(row, trials)) else of_any
        return _FIRST_DAY.sub(lambda day: months.get(day[1], day[0]), text)

    def cells(row: list[Cell]) -> list[Cell]:
        return [mended(cell, str(row)) if isinstance(cell, str) else cell for cell in row]

    output = "\n".join(mended(line, line) for line in run.output.splitlines())
    table = run.table and (run.table[0], list(map(cells, run.table[1])))
    return run.model_copy(update={"output": output, "table": table})


def _months(trials: Iterable[Trial]) -> dict[str, str]:
    """The dates that were given without a day, by their first."""
    dates = {d for t in trials for d in (t.start, t.primary_completion, t.completion) if d}
    vague = [day for day in dates if day.text != str(day.first_day)]
    return {str(day.first_day): day.text for day in sorted(vague, key=lambda day: day.text)}


def _named(line: str, trials: Mapping[str, Trial]) -> list[Trial]:
    return [trials[id_] for id_ in ids.find_nct_ids(line) if id_ in trials]


def _pieces(text: str) -> Iterator[str]:
    words = text.split()
    for at in range(len(words) - WORDS_IN_A_PIECE + 1):
        if any(map(str.isdecimal, piece := " ".join(words[at : at + WORDS_IN_A_PIECE]))):
            yield piece
