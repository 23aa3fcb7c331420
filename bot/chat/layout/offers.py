"""What can be done with an answer, which decides the buttons under it."""

from clinagent.answer import Answer
from clinagent.records.kinds import TRIAL, kind_of


def has_reasoning(answer: Answer) -> bool:
    return bool(answer.steps or answer.repaired or answer.removed)


def can_be_watched(answer: Answer) -> bool:
    """A watch would keep a patient's search for longer than the worksheet."""
    has_search = _has_trials(answer) or any(look.query for look in answer.coverage)
    return has_search and not answer.screenings


def exports(answer: Answer) -> dict[str, str]:
    """The label of each that it has something for, by its name in `exports.CHOICES`."""
    if answer.screenings:
        return {"xlsx": "Export XLSX"}
    applies = {
        ("csv", "Export CSV"): _has_trials(answer),
        ("xlsx", "Export XLSX"): answer.tables or answer.charts,
        ("docx", "Export DOCX"): answer.status == "answered"
        and (answer.citations or answer.coverage),
        ("ris-all", "Export RIS"): answer.citations or _has_trials(answer),
    }
    return dict(offer for offer, is_offered in applies.items() if is_offered)


def _has_trials(answer: Answer) -> bool:
    is_cited = any(kind_of(citation.id) == TRIAL for citation in answer.citations)
    return is_cited or bool(answer.search and answer.search.total)
