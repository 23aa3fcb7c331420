"""A model's drafts: the first for a question, and a second if that fails the check."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Any

from langchain_core.messages import BaseMessage, HumanMessage

from clinagent import waiting
from clinagent.agent import prompt, replies
from clinagent.agent.effort import Effort
from clinagent.agent.failures import ModelError, persist
from clinagent.answer import Draft, Finding, Usage
from clinagent.settings import ModelChoice
from clinagent.tools import Research

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.runnables import Runnable

CUT_SHORT = f"{replies.CUT_SHORT_OPENING} at the {{}} limit, so it may be incomplete."


@dataclass(frozen=True)
class Attempt:
    draft: Draft
    messages: list[BaseMessage]
    """This turn, whole, from the question on."""
    effort: Effort

    @property
    def usage(self) -> Usage:
        """All that the question has cost so far, a failed repair included."""
        return self.effort.usage


class Reasoner:
    """Answers questions with one model. Threads may share it."""

    def __init__(self, choice: ModelChoice, *, fda: bool = False) -> None:
        self._choice = choice
        self._fda = fda
        self._lock = threading.Lock()
        self._parts: tuple[BaseChatModel, Runnable[Any, Any]] | None = None

    def __str__(self) -> str:
        return str(self._choice)

    def run(self, history: list[BaseMessage], question: str, research: Research) -> Attempt:
        """Work on the question, after the whole earlier turns in `history`."""
        instructions = prompt.instructions(date.today(), research.briefing(), fda=self._fda)
        effort = Effort(research, instructions)
        draft, messages = self._continue([*history, HumanMessage(question)], effort)
        return Attempt(draft, messages[len(history) :], effort)

    def repair(
        self, history: list[BaseMessage], first: Attempt, faults: Sequence[Finding]
    ) -> Attempt:
        """A second draft. Its messages keep every tool call, but no first draft or feedback."""
        sent = [*history, *first.messages, HumanMessage(prompt.repair(faults))]
        draft, messages = self._continue(sent, first.effort)
        return Attempt(draft, [*first.messages[:-1], *messages[len(sent) :]], first.effort)

    def ping(self) -> None:
        """Make one tiny call, with no long waits, and raise `ModelError` if it fails."""
        model, _ = self.connect()
        with waiting.within(seconds=0):
            persist(lambda: model.invoke("Reply with the word OK."), self._choice)

    def connect(self) -> "tuple[BaseChatModel, Runnable[Any, Any]]":
        """The client and its loop, made on first use. Nothing is sent."""
        with self._lock:
            if not self._parts:
                # LangChain's agents are slow to import, and many questions need no model.
                from clinagent.agent import backends, react

                model = backends.connect(self._choice)
                self._parts = model, react.loop(model, self._choice, fda=self._fda)
            return self._parts

    def _continue(
        self, messages: list[BaseMessage], effort: Effort
    ) -> tuple[Draft, list[BaseMessage]]:
        """Loop from these messages to the next answer, within what is left of the turn's limits."""
        _, agent = self.connect()
        try:
            state = agent.invoke({"messages": messages}, {"recursion_limit": 100}, context=effort)
        except ModelError as error:
            error.usage = effort.usage
            raise
        draft = replies.draft_of(state["messages"][-1])
        assert draft, "the loop ends only on an answer"
        limit = effort.cut_short_at
        notices = [*draft.notices, CUT_SHORT.format(limit)] if limit else draft.notices
        signed = draft.model_copy(update={"model": str(self._choice), "notices": notices})
        return signed, state["messages"]
