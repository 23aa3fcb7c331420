"""A screening as a turn of a conversation: its model, its cost, and what went before it."""

import threading
from dataclasses import replace
from typing import Any

from langchain_core.messages import AIMessage

from clinagent.agent import memory
from clinagent.agent.effort import HandedOver, with_reply
from clinagent.agent.fallback import Outage
from clinagent.agent.reading import ReadingModel
from clinagent.answer import Step, Usage
from clinagent.screening.request import Case, Request, Thread
from clinagent.screening.screener import Screened, Screener
from clinagent.settings import Settings
from clinagent.tools import Research

MOST_EARLIER = 3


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
        # A model may have searched first, and said why.
        research.steps[:] = [Step(tool=s.tool, arguments={}, ok=s.ok) for s in research.steps]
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


def thread_of(turns: list[memory.Turn], asker: str | None) -> Thread:
    last = max((at for at, turn in enumerate(turns) if "case" in turn), default=-1)
    said = [turn["question"] for turn in turns[last + 1 :] if turn["asker"] == asker]
    said = list(filter(None, said))[-MOST_EARLIER:]
    if last < 0:
        return Thread(said=said)
    case = Case.model_validate(turns[last]["case"])
    return Thread(case=case, is_own=turns[last]["asker"] == asker, said=said)
