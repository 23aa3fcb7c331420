"""A worksheet in chat: its trials as one list, and one trial's criteria."""

from collections.abc import Iterator

from clinagent.answer import FICTIONAL, NO_VALUE, Answer, Criterion, Table
from clinagent.records.text import clip
from clinagent.screening.tables import CAUTION
from clinagent.styled.text import Line, Span, bold

TITLE_CHARACTERS = 90
LABEL = "Pre-screen · health data, erased from ClinAgent after seven days"
"""On each of its messages, by which a copy of one is known and kept from the model."""
WITHHELD = "(A patient's worksheet, which is withheld.)"

_ITALIC = frozenset({"italic"})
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
    """A list, since each table would take a message of its own."""
    cited = {citation.id: citation for citation in answer.citations}
    yield Line([bold(table.title)])
    for trial, *cells in table.text_rows:
        url, title = (cited[trial].url, cited[trial].title) if trial in cited else ("", "")
        spans = [Span(trial, frozenset({"bold"}), url), Span(f" {clip(title, TITLE_CHARACTERS)}")]
        for heading, cell in zip(table.headings[1:], cells, strict=True):
            if heading != "Title" and cell not in ("", NO_VALUE):
                spans += [Span(f"\n{heading}: ", _ITALIC), Span(cell)]
        yield Line(spans, "bullet")
    yield Line([Span(table.note)], "small")


def criteria_groups(answer: Answer, place: int) -> list[list[Line]]:
    """Every criterion of the trial at that place on the worksheet, those that matter most first."""
    screening = answer.screenings[place]
    cited = next((each for each in answer.citations if each.id == screening.trial), None)
    lead = [
        Span(screening.trial, frozenset({"bold"}), cited.url if cited else ""),
        bold(f": {screening.verdict}"),
        Span(f"\n{cited.title}" if cited else ""),
    ]
    groups = [[Line([bold(FICTIONAL)])] * answer.fictional + [Line(lead)]]
    for key, title in _GROUPS.items():
        if alike := [each for each in screening.criteria if _group(each) == key]:
            groups.append([Line([bold(f"{title} ({len(alike)})")]), *map(_criterion, alike)])
    return [*groups, [Line([Span(CAUTION)], "small")]]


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
