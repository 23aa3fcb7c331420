"""An answer as a file to send. Internal, but for `clinagent.Export`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from clinagent.answer import FICTIONAL, Answer, Chart
from clinagent.errors import ClinAgentError
from clinagent.exports import bibliography, matches, sheets, spreadsheet
from clinagent.sources import Sources
from clinagent.waiting import in_background

Format = Literal["csv", "ris", "xlsx", "docx"]

CHOICES: dict[str, tuple[Format, bool]] = {
    "csv": ("csv", False),
    "xlsx": ("xlsx", False),
    "docx": ("docx", False),
    "ris": ("ris", False),
    "ris-all": ("ris", True),
}
"""What a button or a typed word asks for: a format, and whether of all matches."""


@dataclass(frozen=True)
class Export:
    """A file made from an answer."""

    filename: str
    data: bytes = field(repr=False)
    note: str
    """For the reader: what the file holds, and what it lacks."""


@in_background()
def export(
    answer: Answer,
    format: Format,
    sources: Sources,
    draw: Callable[[Chart], bytes],
    all_matches: bool = False,
) -> Export:
    match format:
        case "csv":
            made = _csv(answer, sources)
        case "ris":
            data, note = bibliography.of(answer, sources, all_matches)
            made = Export(
                f"{'matches' if all_matches else 'papers'}-{date.today()}.ris", data, note
            )
        case "xlsx":
            made = _workbook(answer, sources)
        case "docx":
            made = _brief(answer, draw)
        case _:
            raise ClinAgentError(
                f"There is no export format {format!r}. Use csv, xlsx, docx or ris."
            )
    if answer.fictional:
        return Export(f"fictional-{made.filename}", made.data, f"{made.note} {FICTIONAL}")
    return made


def _csv(answer: Answer, sources: Sources) -> Export:
    if not (trials := matches.trials(answer, sources)):
        raise ClinAgentError("This answer has no trials to export.")
    data = spreadsheet.write(trials.records, fictional=answer.fictional)
    return Export(f"trials-{trials.as_of or date.today()}.csv", data, trials.note)


def _workbook(answer: Answer, sources: Sources) -> Export:
    from clinagent.exports import workbook

    if not (tables := sheets.of(answer, sources)):
        raise ClinAgentError("This answer has no tables or sources to export.")
    data = workbook.write(tables, sheets.about(answer))
    return Export(f"tables-{answer.answered_on or date.today()}.xlsx", data, sheets.note(tables))


def _brief(answer: Answer, draw: Callable[[Chart], bytes]) -> Export:
    from clinagent.exports import brief

    if answer.status != "answered":
        raise ClinAgentError("There is no answer to make a brief of.")
    note = "The answer as it was posted, with its references and a record of its searches."
    return Export(
        f"brief-{answer.answered_on or date.today()}.docx", brief.write(answer, draw), note
    )
