"""Turns about a patient: marking them to expire, and keeping a record file's from the model."""

from collections.abc import Sequence
from itertools import dropwhile

from langchain_core.messages import AIMessage, HumanMessage, messages_to_dict

from clinagent.agent.memory import Turn
from clinagent.answer import PatientData
from clinagent.direct import people
from clinagent.screening.profile import Profile
from clinagent.state.patient_data import Marks

WITHHELD = (
    "(This reply drew on a patient's record file, and is withheld from you. "
    "Nothing is known here of the patient or of any verdict.)"
)

_IDS = ("retrieved", "shown", "listed")


def mark_if_described(
    marks: Marks, conversation: str, question: str, asker: str | None, text: str
) -> None:
    """A description expires whatever comes of it. The age tells, as rules often miss the sex."""
    if people.age_in(text) is not None:
        marks.add(conversation, question, asker)


def follow(
    marks: Marks, conversation: str, question: str, turns: Sequence[Turn], *, shares_records: bool
) -> PatientData | None:
    """Mark a question that may repeat a patient of these turns. Returns what they screened."""
    held = {turn.get("patient_data") for turn in turns} - {None}
    marked = {mark.question for mark in marks.all(conversation)} if turns else set()
    if held or any(turn["id"] in marked for turn in turns):
        marks.add_follow_up(conversation, question)
    if not held:
        return None
    return "file" if shares_records and "file" in held else "note"


def mark_sources(marks: Marks, conversation: str, turns: Sequence[Turn], profile: Profile) -> None:
    """Mark the earlier message that a worksheet's facts came from, and all that followed it."""

    def is_no_source(turn: Turn) -> bool:
        return not any(fact.text in turn["question"] for fact in profile.facts)

    sources = list(dropwhile(is_no_source, turns))
    for turn in sources:
        if not marks.has(conversation, turn["id"]):
            marks.add(conversation, turn["id"], sources[0]["asker"])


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
