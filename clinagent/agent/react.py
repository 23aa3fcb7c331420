"""The ReAct loop: the model reasons and calls tools until it has an answer."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from langchain.agents import AgentState, create_agent
from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse, hook_config
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import (
    AIMessage,
    AnyMessage,
    BaseMessage,
    HumanMessage,
    SystemMessage,
    ToolCall,
    ToolMessage,
)
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_openai_function
from langgraph.runtime import Runtime

from clinagent.agent import backends, prompt, replies
from clinagent.agent.failures import ModelError, Stopped, persist
from clinagent.answer import Draft, Finding, Usage
from clinagent.settings import ModelChoice
from clinagent.tools import TOOLS, Research

__all__ = ["Attempt", "ModelError", "Reasoner", "Stopped"]

MAX_ROUNDS = 8
MAX_CALLS = 24
MAX_TOOL_TEXT = 60_000
"""Characters of tool results in one request: five of the longest, or about 15,000 tokens."""

CUT_SHORT = "This answer was cut short at the step limit, so it may be incomplete."


@dataclass
class _Turn:
    """One question's progress."""

    research: Research
    cancelled: Callable[[], bool]
    instructions: str
    rounds: int = 0
    calls: int = 0
    usage: Usage = field(default_factory=Usage)

    @property
    def spent(self) -> bool:
        return self.rounds >= MAX_ROUNDS or self.calls >= MAX_CALLS

    def stop_if_cancelled(self) -> None:
        if self.cancelled():
            raise Stopped("Stopped.")

    def count(self, reply: AIMessage) -> None:
        tokens = reply.usage_metadata
        self.usage = Usage(
            model_calls=self.usage.model_calls + 1,
            input_tokens=self.usage.input_tokens + (tokens["input_tokens"] if tokens else 0),
            output_tokens=self.usage.output_tokens + (tokens["output_tokens"] if tokens else 0),
        )


@dataclass(frozen=True)
class Attempt:
    draft: Draft
    messages: list[BaseMessage]
    """This turn, whole, from the question on."""
    turn: _Turn

    @property
    def usage(self) -> Usage:
        """All that the question has cost so far, a failed repair included."""
        return self.turn.usage


class Reasoner:
    """Answers questions with one model. Threads may share it."""

    def __init__(self, choice: ModelChoice, timeout: float) -> None:
        self._choice = choice
        self._timeout = timeout
        self._lock = threading.Lock()
        self._parts: tuple[BaseChatModel, Runnable[Any, Any]] | None = None

    def run(
        self,
        history: list[BaseMessage],
        question: str,
        research: Research,
        cancelled: Callable[[], bool],
    ) -> Attempt:
        """Work on the question, after the whole earlier turns in `history`."""
        turn = _Turn(research, cancelled, prompt.instructions(date.today(), research.briefing()))
        draft, messages = self._continue([*history, HumanMessage(question)], turn)
        return Attempt(draft, messages[len(history) :], turn)

    def repair(
        self, history: list[BaseMessage], first: Attempt, faults: Sequence[Finding]
    ) -> Attempt:
        """A second draft. Its messages keep every tool call, but no first draft or feedback."""
        sent = [*history, *first.messages, HumanMessage(prompt.repair(faults))]
        draft, messages = self._continue(sent, first.turn)
        return Attempt(draft, [*first.messages[:-1], *messages[len(sent) :]], first.turn)

    def ping(self) -> None:
        """Make one tiny call, and raise `ModelError` if it fails."""
        model, _ = self._connect()
        persist(lambda: model.invoke("Reply with the word OK."), self._choice)

    def _continue(
        self, messages: list[BaseMessage], turn: _Turn
    ) -> tuple[Draft, list[BaseMessage]]:
        """Loop from these messages to the next answer, within what is left of the turn's limits."""
        _, agent = self._connect()
        try:
            state = agent.invoke({"messages": messages}, {"recursion_limit": 100}, context=turn)
        except ModelError as error:
            error.usage = turn.usage
            raise
        draft = replies.draft_of(state["messages"][-1])
        assert draft, "the loop ends only on an answer"
        notices = [*draft.notices, CUT_SHORT] if turn.spent else draft.notices
        signed = draft.model_copy(update={"model": str(self._choice), "notices": notices})
        return signed, state["messages"]

    def _connect(self) -> tuple[BaseChatModel, Runnable[Any, Any]]:
        with self._lock:
            if not self._parts:
                model = backends.connect(self._choice, self._timeout)
                agent = create_agent(
                    model,
                    _declarations(),
                    middleware=[_Reason(self._choice), _Act()],
                    context_schema=_Turn,
                    # None would inherit the conversation's, and store unfinished turns in it.
                    checkpointer=False,
                )
                self._parts = model, agent
            return self._parts


class _Reason(AgentMiddleware[AgentState[Any], _Turn]):
    """Gets tool calls or an answer out of the model, or else raises `ModelError`."""

    def __init__(self, choice: ModelChoice) -> None:
        self._choice = choice

    def wrap_model_call(
        self, request: ModelRequest[_Turn], handler: Callable[[ModelRequest[_Turn]], ModelResponse]
    ) -> AIMessage:
        turn = request.runtime.context
        request = request.override(
            system_message=SystemMessage(turn.instructions),
            messages=_within_window(request.messages),
            tool_choice="none" if turn.spent else None,
        )

        def ask(reminder: str | None) -> AIMessage:
            # A reminder is only ever in the request, so a stored turn has one human message.
            messages = [*request.messages, HumanMessage(reminder)] if reminder else request.messages

            def call() -> ModelResponse:
                turn.stop_if_cancelled()
                return handler(request.override(messages=messages))

            reply = persist(call, self._choice).result[0]
            assert isinstance(reply, AIMessage)
            turn.count(reply)
            turn.stop_if_cancelled()
            return replies.mended(reply, messages)

        for reminder in (prompt.WRAP_UP,) * 2 if turn.spent else (None, prompt.NUDGE):
            reply = ask(reminder)
            if replies.is_blocked(reply):
                raise self._error("was stopped by its safety filter. Try other words.")
            if replies.draft_of(reply) or (reply.tool_calls and not turn.spent):
                return reply
        if turn.spent:
            raise self._error("reached the step limit without an answer. Try a narrower question.")
        raise self._error("gave no answer, though asked twice. Try other words.")

    def _error(self, problem: str) -> ModelError:
        return ModelError(f"The model ({self._choice}) {problem}")


class _Act(AgentMiddleware[AgentState[Any], _Turn]):
    """Runs the calls in the order written.

    LangGraph's own tool node would run them at once, though an analysis needs the search before
    it, and would keep wrong calls out of the trace.
    """

    @hook_config(can_jump_to=["model"])
    def after_model(self, state: AgentState[Any], runtime: Runtime[_Turn]) -> dict[str, Any] | None:
        reply, turn = state["messages"][-1], runtime.context
        if not isinstance(reply, AIMessage) or not reply.tool_calls:
            return None
        turn.rounds += 1
        results = [self._run(call, turn) for call in reply.tool_calls]
        return {"messages": results, "jump_to": "model"}

    def _run(self, call: ToolCall, turn: _Turn) -> ToolMessage:
        turn.stop_if_cancelled()
        turn.calls += 1
        text, ok = prompt.NOT_RUN, False
        if turn.calls <= MAX_CALLS:
            result = turn.research.call(call["name"], call["args"])
            text, ok = result.text, result.ok
        return ToolMessage(
            text, tool_call_id=call["id"], name=call["name"], status="success" if ok else "error"
        )


def _declarations() -> list[dict[str, Any]]:
    return [
        {
            "type": "function",
            "function": convert_to_openai_function(tool.arguments)
            | {"name": tool.name, "description": tool.description},
        }
        for tool in TOOLS.values()
    ]


def _within_window(messages: Sequence[AnyMessage]) -> list[AnyMessage]:
    """The messages with the newest tool results that fit, and a note in place of the others."""
    room, kept = MAX_TOOL_TEXT, []
    for message in reversed(messages):
        if isinstance(message, ToolMessage):
            if len(message.text) > max(room, len(prompt.SET_ASIDE)):
                message = message.model_copy(update={"content": prompt.SET_ASIDE})
            room -= len(message.text)
        kept.append(message)
    return kept[::-1]
