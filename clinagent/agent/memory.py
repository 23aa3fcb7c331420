"""What a conversation remembers: a list of turns, as plain JSON of bounded size."""

import json
from typing import Any, NotRequired, TypedDict

from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    HumanMessage,
    messages_from_dict,
    messages_to_dict,
)

from clinagent.answer import Answer, PatientData
from clinagent.tools.notes import Notes

# Sizes are characters of stored JSON, which is more than a model is sent.
HISTORY_SIZE = 80_000
TOOL_TEXT_SIZE = 40_000
TURNS_WITH_TOOL_TEXT = 2
TURNS_WITH_FIGURES = 6
TURNS_WITH_MESSAGES = 20
PLAIN_ANSWER_SIZE = 6_000
DROPPED = "(This result is no longer in memory. Call the tool again if you need it.)"

Stored = dict[str, Any]


class Turn(TypedDict):
    """One question's whole share of the memory, so that it can be erased alone."""

    id: str
    asker: str | None
    notes: Stored
    question: str
    messages: list[Stored]
    """Emptied, as is `question`, when the turn falls out of the history."""
    case: NotRequired[Stored]
    """The patient that it screened."""
    patient_data: NotRequired[PatientData]


def new_turn(answer: Answer, messages: list[BaseMessage], notes: Notes) -> Turn:
    """The turn that ended in `answer`. Without a model's `messages`, it is a plain exchange."""
    stored = messages_to_dict(messages)
    if not stored or _size(_without_tool_text(stored)) > HISTORY_SIZE:
        shown = "\n\n".join([answer.text, *(table.markdown for table in answer.tables)])
        reply = AIMessage(_whole_lines(shown.strip(), PLAIN_ANSWER_SIZE))
        stored = messages_to_dict([HumanMessage(answer.question), reply])
    turn = Turn(
        id=answer.id,
        asker=answer.asker,
        notes=_stored(notes.bounded()),
        question=answer.question,
        messages=stored,
    )
    if answer.patient_data:
        turn["patient_data"] = answer.patient_data
    return turn


def retold(turn: Turn, answer: Answer) -> Turn:
    """The turn without a model's working, which may quote the turns before it."""
    return new_turn(answer, [], Notes.model_validate(turn["notes"]))


def ending_in(messages: list[BaseMessage], text: str) -> list[BaseMessage]:
    """The messages with `text` for the model's last words, and its reasoning left in place."""
    *earlier, last = messages
    if not isinstance(last, AIMessage) or last.tool_calls:
        return [*messages, AIMessage(text)]
    if last.text == text:
        return messages
    if isinstance(last.content, str):
        return [*earlier, last.model_copy(update={"content": text})]
    blocks = [block for block in last.content if isinstance(block, dict)]
    thoughts = [block for block in blocks if block.get("type") != "text"]
    # Gemini's signature rides on one of the text blocks.
    signed = {k: v for block in blocks if block.get("type") == "text" for k, v in block.items()}
    content = [*thoughts, {**signed, "type": "text", "text": text}]
    return [*earlier, last.model_copy(update={"content": content})]


def trimmed(turns: list[Turn]) -> list[Turn]:
    """The turns within the size budget: tool text goes first, then whole turns, never ids."""
    kept: list[Turn] = []
    used = 0
    for age, turn in enumerate(reversed(turns)):
        if age == TURNS_WITH_FIGURES:
            lasting = Notes.model_validate(turn["notes"]).without_figures()
            turn = {**turn, "notes": _stored(lasting)}
        messages = turn["messages"] if age < TURNS_WITH_MESSAGES else []
        if age >= TURNS_WITH_TOOL_TEXT or used + _size(messages) > TOOL_TEXT_SIZE:
            messages = _without_tool_text(messages)
        if messages:
            used += _size(messages)
        if messages and used <= HISTORY_SIZE:
            kept.append({**turn, "messages": messages})
        else:
            kept.append({**turn, "question": "", "messages": []})
    return kept[::-1]


def history(turns: list[Turn]) -> list[BaseMessage]:
    return messages_from_dict([message for turn in turns for message in turn["messages"]])


def notes(turns: list[Turn]) -> Notes:
    return Notes.merged([Notes.model_validate(turn["notes"]) for turn in turns])


def _stored(notes: Notes) -> Stored:
    # Every turn's notes are read and written at each question, and most of a search is defaults.
    return notes.model_dump(mode="json", exclude_defaults=True)


def _without_tool_text(messages: list[Stored]) -> list[Stored]:
    # The results themselves stay, because a model's service refuses a call that has none.
    return [
        {**message, "data": {**message["data"], "content": DROPPED, "artifact": None}}
        if message["type"] == "tool"
        else message
        for message in messages
    ]


def _whole_lines(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    return text[:limit].rsplit("\n", 1)[0] + "\n…"


def _size(messages: list[Stored]) -> int:
    return len(json.dumps(messages))
