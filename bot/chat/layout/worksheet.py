"""A worksheet in chat: its trials as one list, and one trial's criteria."""

from collections.abc import Iterator

from clinagent.answer import FICTIONAL, NO_VALUE, Answer, Criterion, Table
from clinagent.records.text import clip
from clinagent.screening import tables
from clinagent.styled.text import Line, Span, bold

IN_FULL = 3
FULL_TITLE, BRIEF_TITLE = 80, 35
LABEL = "Pre-screen · health data, erased from ClinAgent after seven days"
"""On each of its messages, by which a copy of one is known and kept from the model."""
WITHHELD = "(A patient's worksheet, which is withheld.)"

_ITALIC = frozenset({"italic"})
_MOST_PRESSING = (tables.TO_CONFIRM, tables.UNKNOWN, tables.TO_CHECK)
_GROUPS = {
    ("fails", False): "✗ Fails",
    ("fails", True): "✗ Presumed to fail, so confirm",
    ("flagged", False): "⚠ Unknown, and touches the patient's facts",
    ("unknown", False): "? Unknown",
    ("passes", True): "✓ Presumed to pass, since nothing says otherwise",
    ("passes", False): "✓ Passes",
    ("not applicable", False): "Not applicable",
}
_KINDS = {"inclusion": "Requires: ", "exclusion": "Excludes: ", "unsorted": ""}


def trial_lines(table: Table, answer: Answer) -> Iterator[Line]:
    """A list that fits a screen: the best few trials in full, and a line for each of the rest."""
    cited = {citation.id: citation for citation in answer.citations}
    best = [each.trial for each in answer.screenings[:IN_FULL] if each.verdict != "ruled out"]
    yield Line([bold(table.title)])
    for trial, title, *row in table.text_rows:
        named = zip(table.headings[2:], row, strict=True)
        cells = {heading: cell for heading, cell in named if cell != NO_VALUE}
        url, name = (cited[trial].url, cited[trial].title) if trial in cited else ("", title)
        about = _in_full(name, cells) if trial in best else _in_brief(name, cells)
        yield Line([Span(trial, frozenset({"bold"}), url), *about], "bullet")
    yield Line([Span(table.note)], "small")


def _in_full(title: str, cells: dict[str, str]) -> Iterator[Span]:
    yield Span(f" {clip(title, FULL_TITLE)}")
    for at, (heading, cell) in enumerate(cells.items()):
        yield from _labelled(" · " if at and heading != tables.SITE else "\n", heading, cell)


def _in_brief(title: str, cells: dict[str, str]) -> Iterator[Span]:
    yield Span(f" {clip(title, BRIEF_TITLE)}")
    if tables.CRITERION in cells:
        yield from (Span(f" · {cell}") for cell in cells.values())
    elif heading := next((each for each in _MOST_PRESSING if each in cells), None):
        yield from _labelled(" · ", heading, cells[heading])


def _labelled(separator: str, heading: str, cell: str) -> list[Span]:
    return [Span(separator), Span(f"{heading}: ", _ITALIC), Span(cell)]


def criteria_groups(answer: Answer, place: int) -> list[list[Line]]:
    """Every criterion of the trial at that place on the worksheet, those that matter most first."""
    screening = answer.screenings[place]
    cited = next((each for each in answer.citations if each.id == screening.trial), None)
    lead = [
        Span(screening.trial, frozenset({"bold"}), cited.url if cited else ""),
        bold(f": {screening.verdict}"),
        Span(f"\n{cited.title}" if cited else ""),
        *(_labelled("\n", tables.SITE, screening.site) if screening.site else []),
    ]
    groups = [[Line([bold(FICTIONAL)])] * answer.fictional + [Line(lead)]]
    for key, title in _GROUPS.items():
        if alike := [each for each in screening.criteria if _group(each) == key]:
            groups.append([Line([bold(f"{title} ({len(alike)})")]), *map(_criterion, alike)])
    return [*groups, [Line([Span(tables.CAUTION)], "small")]]


def _group(criterion: Criterion) -> tuple[str, bool]:
    if criterion.verdict == "unknown" and criterion.evidence:
        return "flagged", False
    return criterion.verdict, criterion.presumed and criterion.verdict in ("passes", "fails")


def _criterion(criterion: Criterion) -> Line:
    notes = [
        criterion.heading and f"Under: {criterion.heading}",
        " ".join(f"“{fact}”" for fact in criterion.evidence),
        criterion.reason,
    ]
    beneath = "".join(f"\n{note}" for note in notes if note)
    return Line([Span(_KINDS[criterion.kind] + criterion.text), Span(beneath, _ITALIC)], "bullet")
