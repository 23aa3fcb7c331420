"""Turns about a patient: marking them to expire, and keeping a record file's from the model."""

from collections.abc import Sequence
from itertools import dropwhile

from langchain_core.messages import AIMessage, HumanMessage, messages_to_dict

from clinagent.agent.memory import Turn
from clinagent.answer import Answer, PatientData
from clinagent.screening import description
from clinagent.screening.profile import Profile
from clinagent.state.patient_data import Marks

WITHHELD = (
    "(This reply drew on a patient's record file, and is withheld from you. "
    "Nothing is known here of the patient or of any verdict.)"
)

_IDS = ("retrieved", "shown", "listed")


def follow(
    marks: Marks, conversation: str, question: str, turns: Sequence[Turn], *, shares_records: bool
) -> PatientData | None:
    """What a question after these turns may repeat of a patient. If anything, it is marked."""
    held = {turn.get("patient_data") for turn in turns} - {None}
    if not held:
        return None
    marks.add_follow_up(conversation, question)
    return "file" if shares_records and "file" in held else "note"


def mark_sources(marks: Marks, conversation: str, turns: Sequence[Turn], profile: Profile) -> None:
    """Mark the earlier message that a worksheet's facts came from, and all that followed it."""

    def is_no_source(turn: Turn) -> bool:
        return not any(fact.text in turn["question"] for fact in profile.facts)

    sources = list(dropwhile(is_no_source, turns))
    for turn in sources:
        if not marks.has(conversation, turn["id"]):
            marks.add(conversation, turn["id"], sources[0]["asker"])


def mark_if_unanswered(marks: Marks, answer: Answer) -> None:
    """A description that was stopped, failed or was declined expires as a worksheet does."""
    if answer.status == "answered" or answer.patient_data:
        return
    if description.is_of_a_patient(answer.question):
        marks.add(answer.conversation, answer.id, answer.asker)


def for_a_model(turns: Sequence[Turn], *, shares_records: bool) -> list[Turn]:
    """The turns as a model or the reader may see them. Decided now, as the setting can change."""
    return [
        _withheld(turn) if turn.get("patient_data") == "file" and not shares_records else turn
        for turn in turns
    ]


def _withheld(turn: Turn) -> Turn:
    """The asker's own words stay, and so do the ids, for "the first trial"."""
    notes = {name: turn["notes"][name] for name in _IDS if name in turn["notes"]}
    notes["result_sets"] = [
        found for found in turn["notes"].get("result_sets", []) if [*found["query"]] == ["nct_ids"]
    ]
    listed = f" Its records, in order: {', '.join(notes['shown'])}." if "shown" in notes else ""
    exchange = [HumanMessage(turn["question"]), AIMessage(WITHHELD + listed)]
    return Turn(
        id=turn["id"],
        asker=turn["asker"],
        notes=notes,
        question=turn["question"],
        messages=messages_to_dict(exchange) if turn["messages"] else [],
    )
