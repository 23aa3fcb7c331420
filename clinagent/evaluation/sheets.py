"""The rating sheet: written blind, and read back however a spreadsheet saved it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from clinagent import markup
from clinagent.answer import Tally
from clinagent.errors import ClinAgentError
from clinagent.evaluation.results import Result
from clinagent.exports.spreadsheet import LONGEST_CELL
from clinagent.records.text import clip
from clinagent.sources.uploads import MAX_BYTES, UploadError, delimited, workbook
from clinagent.state.formats import digest

CRITERIA = (
    "Clarity",
    "Completeness",
    "Logical consistency",
    "Correctness",
    "Factuality",
    "Relevance to the question",
    "Quality of interaction",
    "Clinical relevance",
)

Ratings = dict[tuple[str, str], int]
"""One rater's, by item and criterion."""
Rows = list[tuple[int, dict[int, str]]]

_ITEM = "Item"
_UNRATED = {"", "-", "–", "—", "na", "n/a", "#n/a", "null", "nan", "none"}
# A spreadsheet that expects another separator starts a cell after a semicolon, tab or line end.
_FORMULA = re.compile(r'(^|[;\t\n])(?=[\s"]*[=+\-@＝＋－＠])')


def item_of(result: Result) -> str:
    """A code that hides the back end. The "R" stops a spreadsheet from reading it as a number."""
    return f"R{digest(result.answers[-1].id)[:8].upper()}"


def write(results: Iterable[Result], folder: Path) -> Path | None:
    """Sorting by code shuffles it. It is named for its items, so a filled one is never replaced."""
    items = {item_of(result): result for result in results if result.mark.verdict != "failed"}
    if not items:
        return None
    path = folder / f"rating-sheet-{digest(' '.join(sorted(items)))[:6]}.csv"
    if not path.exists():
        out = io.StringIO()
        writer = csv.writer(out)
        writer.writerow([_ITEM, "Question", "Answer", *(f"{name} (1-5)" for name in CRITERIA)])
        for item in sorted(items):
            writer.writerow([item, *map(_cell, _blinded(items[item])), *[""] * len(CRITERIA)])
        path.write_bytes(out.getvalue().encode("utf-8-sig", errors="replace"))
    return path


def read(path: Path) -> Ratings:
    """One rater's filled sheet, as CSV, TSV or XLSX."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise UploadError(f"is over the limit of {MAX_BYTES // 10**6} MB.")
        for rows in _readings(data):
            for at, (_, cells) in enumerate(rows):
                if columns := _columns(cells):
                    if ratings := _ratings(rows[at + 1 :], columns):
                        return ratings
                    raise UploadError("holds no ratings. Fill in its columns from 1 to 5.")
    except OSError as error:
        raise ClinAgentError(f"{path} could not be opened: {error.strerror}.") from None
    except UploadError as error:
        raise ClinAgentError(f"{path} {error}") from None
    raise ClinAgentError(
        f"{path} is not a rating sheet in CSV, TSV or XLSX: no row has the headings "
        f"{_ITEM}, {', '.join(CRITERIA)}."
    )


def _blinded(result: Result) -> tuple[str, str]:
    """The questions, and the last answer without the small print on who wrote and checked it."""
    shown = result.answers[-1].model_copy(update={"checked": Tally()}).markdown
    unsigned = shown.rpartition("\n")[0]
    return "\nThen: ".join(result.question.turns), re.sub(r"(?m)^( *)- ", r"\1• ", unsigned)


def _cell(text: str) -> str:
    return _FORMULA.sub(r"\1'", clip(markup.printable(text).strip(), LONGEST_CELL))


def _readings(data: bytes) -> Iterator[Rows]:
    """Each way to see the file as a table. Answers hold every separator, so headings decide."""
    if data.startswith(b"PK\x03\x04"):
        yield from (sorted(sheet.rows.items()) for sheet in workbook.sheets(data))
        return
    text = delimited.decoded(data)
    for separator in delimited.SEPARATORS:
        rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        yield [(number, dict(enumerate(row))) for number, row in enumerate(rows, 1)]


def _columns(cells: dict[int, str]) -> dict[str, int] | None:
    names = {_letters(name): name for name in (_ITEM, *CRITERIA)}
    found = [(names[word], at) for at, cell in cells.items() if (word := _letters(cell)) in names]
    columns = dict(found)
    if len(columns) < len(names):
        return None
    if len(found) > len(names):
        raise UploadError("has a heading twice. Give each rater a file of their own.")
    return columns


def _letters(heading: str) -> str:
    return re.sub(r"[^a-z]", "", heading.casefold())


def _ratings(rows: Rows, columns: dict[str, int]) -> Ratings:
    ratings: Ratings = {}
    for number, cells in rows:
        if _columns(cells):
            continue
        texts = {name: _plain(cells.get(at, "")) for name, at in columns.items()}
        item = texts.pop(_ITEM).upper()
        given = {name: text for name, text in texts.items() if text.casefold() not in _UNRATED}
        if given and not re.fullmatch(r"R[0-9A-F]{8}", item):
            raise UploadError(f"has ratings in row {number}, but no item code such as R1A2B3C4D.")
        for name, text in given.items():
            if not re.fullmatch(r"[1-5]([.,]0+)?([eE]\+?0+)?", text):
                raise UploadError(
                    f"has {clip(text, 20)!r} in row {number}, under {name}. "
                    "A rating is a whole number from 1 to 5, or empty."
                )
            if ratings.setdefault((item, name), int(text[0])) != int(text[0]):
                raise UploadError(f"rates {item} a second time, and differently, in row {number}.")
    return ratings


def _plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip().lstrip("'")
