"""Trials as a CSV file that Excel opens as it is."""

import csv
import io
from collections.abc import Callable, Iterable

from clinagent.answer import Cell
from clinagent.records import ids
from clinagent.records.names import treatments
from clinagent.records.names.organisations import merged_sponsors
from clinagent.records.text import clip
from clinagent.records.trial import Trial
from clinagent.records.vocabulary import label

# Excel spills a longer cell into the next row.
LONGEST_CELL = 32_000

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def _joined(values: Iterable[str]) -> str:
    # Names hold commas and semicolons of their own.
    return " | ".join(dict.fromkeys(values))


_COLUMNS: dict[str, Callable[[Trial], object]] = {
    "NCT Number": lambda t: t.id,
    "Title": lambda t: t.title,
    "Acronym": lambda t: t.acronym,
    "Status": lambda t: t.status_text,
    "Why stopped": lambda t: t.why_stopped,
    "Study type": lambda t: label(t.study_type),
    "Phase": lambda t: t.phase,
    "Design": lambda t: t.design,
    "Conditions": lambda t: _joined(t.conditions),
    "Interventions": lambda t: _joined(item.name for item in t.interventions),
    "Lead sponsor": lambda t: t.sponsor,
    "Sponsor class": lambda t: label(t.sponsor_class),
    "Collaborators": lambda t: _joined(t.collaborators),
    "Enrolment": lambda t: t.enrollment,
    "Enrolment basis": lambda t: t.enrollment_basis,
    "Sex": lambda t: label(t.sex),
    "Minimum age": lambda t: t.minimum_age.lower(),
    "Maximum age": lambda t: t.maximum_age.lower(),
    "Countries": lambda t: _joined(t.countries),
    "Sites": lambda t: t.site_count,
    "Start": lambda t: t.start and t.start.text,
    "Start basis": lambda t: t.start and t.start.basis,
    "Primary completion": lambda t: t.primary_completion and t.primary_completion.text,
    "Primary completion basis": lambda t: t.primary_completion and t.primary_completion.basis,
    "Completion": lambda t: t.completion and t.completion.text,
    "Completion basis": lambda t: t.completion and t.completion.basis,
    "Has results": lambda t: "Yes" if t.has_results else "No",
    "Results posted": lambda t: t.results_posted and t.results_posted.text,
    "First posted": lambda t: t.first_posted and t.first_posted.text,
    "Last updated": lambda t: t.last_updated and t.last_updated.text,
    "Link": lambda t: ids.url_of(t.id),
    "Data date": lambda t: t.data_date,
    "Interventions by ingredient": lambda t: _joined(treatments.of(t)),
    "Controls": lambda t: _joined(treatments.controls_of(t)),
}


def cells(trials: Iterable[Trial], *, fictional: bool) -> tuple[list[str], list[list[Cell]]]:
    """The headings, and a row for each trial."""
    columns = _COLUMNS
    if fictional:
        columns = _COLUMNS | {"Link": lambda t: None, "Title": lambda t: f"FICTIONAL: {t.title}"}
    trials = list(trials)
    merged = merged_sponsors(trial.sponsor for trial in trials)
    columns = columns | {"Lead sponsor (merged)": lambda t: merged[t.sponsor]}
    rows = [[_typed(value(trial)) for value in columns.values()] for trial in trials]
    return list(columns), rows


def write(trials: Iterable[Trial], *, fictional: bool = False) -> bytes:
    headings, rows = cells(trials, fictional=fictional)
    out = io.StringIO()
    csv.writer(out).writerows([headings, *(map(_cell, row) for row in rows)])
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    return out.getvalue().encode("utf-8-sig", errors="replace")


def _typed(value: object) -> Cell:
    return value if value is None or isinstance(value, int) else str(value)


def _cell(value: Cell) -> str:
    text = "" if value is None else clip(" ".join(str(value).split()), LONGEST_CELL)
    # Where the list separator is a semicolon, Excel starts a new cell after each one.
    for start in _FORMULA_STARTS:
        text = text.replace(f";{start}", f"; {start}")
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
