"""A screening as a turn of a conversation: its model, its cost, and what went before it."""

import threading
from dataclasses import replace
from typing import Any

from langchain_core.messages import AIMessage

from clinagent.agent import memory
from clinagent.agent.effort import HandedOver, with_reply
from clinagent.agent.fallback import Outage
from clinagent.agent.reading import ReadingModel
from clinagent.answer import Draft, Usage
from clinagent.direct.wording import NO_ADVICE
from clinagent.records import ids
from clinagent.screening import description
from clinagent.screening.request import Case, Request, Thread
from clinagent.screening.screener import Screened, Screener
from clinagent.settings import Settings
from clinagent.tools import Research

MOST_EARLIER = 3
HOW_TO_SCREEN = (
    "To screen a patient without a model, give the trials' NCT IDs with the description, or give "
    "the condition in the screening form or to the screen command."
)


class Screenings:
    """Threads may share it."""

    def __init__(self, settings: Settings, outage: Outage | None) -> None:
        self._settings, self._outage = settings, outage
        # It notes no outage: that one long trial timed out says nothing of the next.
        self._model = settings.model_choice and ReadingModel(settings.model_choice)

    def run(
        self, asked: Request | HandedOver, note: str, thread: Thread, research: Research
    ) -> Screened:
        if isinstance(asked, HandedOver):
            request, spent = Request.of_call(asked.arguments), asked.usage
        else:
            request, spent = asked, Usage()
        research.patient_data = request.patient_data
        counting = threading.Lock()

        def count(reply: AIMessage) -> None:
            nonlocal spent
            with counting:
                spent = with_reply(spent, reply)

        failure = self._outage and self._outage.current()
        model = self._model.reader(count) if self._model and not failure else None
        screened = Screener(research, model, self._settings).run(request, note, thread)
        signed: dict[str, Any] = {
            "model": str(self._settings.model_choice) if screened.was_read else None,
            "notices": [*screened.draft.notices, *([str(failure)] if failure else [])],
        }
        return replace(screened, draft=screened.draft.model_copy(update=signed), usage=spent)


def is_for_a_worksheet(note: str, draft: Draft, research: Research) -> bool:
    """The rules declined a description, in which they saw named trials and no other question."""
    sections = {name for step in research.steps for name in step.arguments.get("sections", [])}
    return bool(ids.find_nct_ids(note)) and sections <= {"eligibility"} and _is_unread(note, draft)


def with_how_to_screen(note: str, draft: Draft) -> Draft:
    if ids.find_nct_ids(note) or not _is_unread(note, draft):
        return draft
    return draft.model_copy(update={"notices": [*draft.notices, HOW_TO_SCREEN]})


def _is_unread(note: str, draft: Draft) -> bool:
    is_declined = draft.status == "declined" and draft.text != NO_ADVICE
    return is_declined and description.is_of_a_patient(note)


def thread_of(turns: list[memory.Turn], asker: str | None) -> Thread:
    last = max((at for at, turn in enumerate(turns) if "case" in turn), default=-1)
    said = [turn["question"] for turn in turns[last + 1 :] if turn["asker"] == asker]
    said = list(filter(None, said))[-MOST_EARLIER:]
    if last < 0:
        return Thread(said=said)
    case = Case.model_validate(turns[last]["case"])
    return Thread(case=case, is_own=turns[last]["asker"] == asker, said=said)
