"""The ReAct loop: the model reasons and calls tools until it has an answer."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from langchain.agents import AgentState, create_agent
from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse, hook_config
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import (
    AIMessage,
    AnyMessage,
    HumanMessage,
    SystemMessage,
    ToolCall,
    ToolMessage,
)
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_openai_function
from langgraph.runtime import Runtime

from clinagent import waiting
from clinagent.agent import prompt, replies
from clinagent.agent.effort import MAX_CALLS, Effort, HandedOver
from clinagent.agent.failures import ModelError, persist
from clinagent.settings import ModelChoice
from clinagent.tools import tools_offered

MAX_TOOL_TEXT = 60_000
"""Characters of tool results in one request: five of the longest, or about 15,000 tokens."""


def loop(model: BaseChatModel, choice: ModelChoice, *, fda: bool) -> Runnable[Any, Any]:
    """Invoke it with the messages so far, and an `Effort` for its context."""
    return create_agent(
        model,
        _declarations(fda=fda),
        middleware=[_Reason(choice), _Act()],
        context_schema=Effort,
        # None would inherit the conversation's, and store unfinished turns in it.
        checkpointer=False,
    )


class _Reason(AgentMiddleware[AgentState[Any], Effort]):
    """Gets tool calls or an answer out of the model, or else raises `ModelError`."""

    def __init__(self, choice: ModelChoice) -> None:
        self._choice = choice

    def wrap_model_call(
        self,
        request: ModelRequest[Effort],
        handler: Callable[[ModelRequest[Effort]], ModelResponse],
    ) -> AIMessage:
        effort = request.runtime.context
        limit = effort.cut_short_at = effort.cut_short_at or effort.limit_reached()
        request = request.override(
            system_message=SystemMessage(effort.instructions),
            messages=_within_window(request.messages),
            tool_choice="none" if limit else None,
        )

        def ask(reminder: str | None) -> AIMessage:
            # A reminder is only ever in the request, so a stored turn has one human message.
            messages = [*request.messages, HumanMessage(reminder)] if reminder else request.messages
            call = partial(handler, request.override(messages=messages))
            reply = persist(call, self._choice).result[0]
            assert isinstance(reply, AIMessage)
            effort.count(reply)
            waiting.stop_if_cancelled()
            return replies.mended(reply, messages)

        for reminder in (prompt.WRAP_UP,) * 2 if limit else (None, prompt.NUDGE):
            reply = ask(reminder)
            if replies.is_blocked(reply):
                raise self._error("was stopped by its safety filter. Try other words.")
            if replies.draft_of(reply) or (reply.tool_calls and not limit):
                return reply
        if limit:
            problem = f"reached the {limit} limit without an answer. Try a narrower question."
            raise self._error(problem)
        raise self._error("gave no answer, though asked twice. Try other words.")

    def _error(self, problem: str) -> ModelError:
        return ModelError(f"The model ({self._choice}) {problem}")


class _Act(AgentMiddleware[AgentState[Any], Effort]):
    """Runs the calls in the order written.

    LangGraph's own tool node would run them at once, though an analysis needs the search before
    it, and would keep wrong calls out of the trace.
    """

    @hook_config(can_jump_to=["model"])
    def after_model(
        self, state: AgentState[Any], runtime: Runtime[Effort]
    ) -> dict[str, Any] | None:
        reply, effort = state["messages"][-1], runtime.context
        if not isinstance(reply, AIMessage) or not reply.tool_calls:
            return None
        effort.rounds += 1
        results = [self._run(call, effort) for call in reply.tool_calls]
        return {"messages": results, "jump_to": "model"}

    def _run(self, call: ToolCall, effort: Effort) -> ToolMessage:
        waiting.stop_if_cancelled()
        if call["name"] == "search_trials" and _asks_to_screen(call):
            # Before it can become a step, whose purpose and arguments would describe the patient.
            raise HandedOver(call["args"], effort.usage)
        effort.calls += 1
        text, ok = prompt.NOT_RUN, False
        if effort.calls <= MAX_CALLS and not effort.is_late:
            result = effort.research.call(call["name"], call["args"])
            text, ok = result.text, result.ok
        return ToolMessage(
            text, tool_call_id=call["id"], name=call["name"], status="success" if ok else "error"
        )


def _asks_to_screen(call: ToolCall) -> bool:
    return str(call["args"].get("screen")).lower() in ("true", "1", "yes")


@cache
def _declarations(*, fda: bool) -> list[dict[str, Any]]:
    return [
        {
            "type": "function",
            "function": convert_to_openai_function(tool.arguments)
            | {"name": tool.name, "description": tool.description},
        }
        for tool in tools_offered(fda=fda).values()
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
