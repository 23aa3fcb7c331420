"""The conversation graph: model → check → repair, or else direct; then remember."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal, TypedDict

from langchain_core.runnables import RunnableConfig
from langgraph.channels import UntrackedValue
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from clinagent import direct
from clinagent.agent import memory, vetting
from clinagent.agent.react import Attempt, ModelError, Reasoner
from clinagent.agent.vetting import Vetted
from clinagent.answer import Answer, Finding, Tally, Usage
from clinagent.databases import FORMAT, Databases, require_known_format
from clinagent.grounding.checker import Checker
from clinagent.tools import Research

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Question:
    id: str
    conversation: str
    text: str
    asker: str | None


@dataclass(frozen=True)
class Work:
    """What the nodes are given for one question. None of it is checkpointed."""

    question: Question
    research: Research
    cancelled: Callable[[], bool]


class State(TypedDict, total=False):
    format: int
    turns: list[memory.Turn]
    # Untracked values never reach a checkpoint, so neither does an unfinished turn.
    attempt: Annotated[Attempt, UntrackedValue]
    first_faults: Annotated[list[Finding], UntrackedValue]
    vetted: Annotated[Vetted, UntrackedValue]
    answer: Annotated[Answer, UntrackedValue]


class Conversations:
    """The graph, checkpointed by conversation id. Hold a conversation's lock to use it."""

    def __init__(self, databases: Databases, reasoner: Reasoner | None, checker: Checker) -> None:
        self._databases = databases
        self._reasoner = reasoner
        self._checker = checker
        graph = StateGraph(State, context_schema=Work)
        graph.add_node("model", self._model)
        graph.add_node("direct", _direct)
        graph.add_node("check", self._check)
        graph.add_node("repair", self._repair)
        graph.add_node("remember", _remember)
        graph.add_conditional_edges(START, self._route)
        graph.add_edge("model", "check")
        graph.add_conditional_edges("check", _after_check)
        graph.add_edge("repair", "remember")
        graph.add_edge("direct", "remember")
        graph.add_edge("remember", END)
        self._graph = graph.compile(checkpointer=databases.checkpointer)

    def turns(self, conversation: str) -> list[memory.Turn]:
        checkpoint = self._databases.checkpointer.get(_config(conversation))
        state = checkpoint["channel_values"] if checkpoint else {}
        require_known_format(state.get("format", FORMAT), "This conversation")
        return list(state.get("turns", []))

    def answer(self, work: Work, turns: list[memory.Turn]) -> Answer:
        """Answer a question that follows `turns`, and checkpoint them with its own."""
        conversation = work.question.conversation
        try:
            state = self._graph.invoke(
                State(format=FORMAT, turns=turns),
                _config(conversation),
                context=work,
                durability="exit",
            )
        finally:
            self._databases.prune(conversation)
        answer: Answer = state["answer"]
        return answer

    def _route(self, state: State, runtime: Runtime[Work]) -> Literal["model", "direct"]:
        work = runtime.context
        listed = work.research.attached
        # Without its list, a question about "these" would be answered over an earlier search.
        if listed and (not listed.result_set or work.question.text == direct.LIST_THEM):
            return "direct"
        return "model" if self._reasoner else "direct"

    def _model(self, state: State, runtime: Runtime[Work]) -> State:
        assert self._reasoner
        work = runtime.context
        history = memory.history(state["turns"])
        attempt = self._reasoner.run(history, work.question.text, work.research, work.cancelled)
        return State(attempt=attempt)

    def _check(self, state: State, runtime: Runtime[Work]) -> State:
        vetted = self._vet(state["attempt"], state, runtime.context)
        return State(vetted=vetted, first_faults=vetted.removed)

    def _repair(self, state: State, runtime: Runtime[Work]) -> State:
        assert self._reasoner
        history = memory.history(state["turns"])
        try:
            second = self._reasoner.repair(history, state["attempt"], state["first_faults"])
        except ModelError:
            log.warning("Question %s goes without a repair.", runtime.context.question.id)
            return State()
        return State(attempt=second, vetted=self._vet(second, state, runtime.context))

    def _vet(self, attempt: Attempt, state: State, work: Work) -> Vetted:
        asked = "\n".join([*(turn["question"] for turn in state["turns"]), work.question.text])
        return vetting.vet(attempt.draft, self._checker, work.research, asked)


def _after_check(state: State) -> Literal["repair", "remember"]:
    return "repair" if state["first_faults"] else "remember"


def _direct(state: State, runtime: Runtime[Work]) -> State:
    """Code copies from the records, so there is nothing to check and no check to claim."""
    work = runtime.context
    return State(vetted=Vetted(direct.reply(work.question.text, work.research), [], Tally()))


def _remember(state: State, runtime: Runtime[Work]) -> State:
    question, research = runtime.context.question, runtime.context.research
    attempt, vetted, faults = state.get("attempt"), state["vetted"], state.get("first_faults", [])
    answer = research.answer(
        vetted.draft,
        id=question.id,
        conversation=question.conversation,
        question=question.text,
        asker=question.asker,
        repaired=vetting.repaired(faults, vetted.removed),
        removed=vetted.removed,
        checked=vetted.tally.model_copy(update={"unsupported_at_first": len(faults)}),
        usage=attempt.usage if attempt else Usage(),
    )
    messages = memory.ending_in(attempt.messages, vetted.draft.as_written) if attempt else []
    turn = memory.new_turn(answer, messages, research.notes)
    return State(answer=answer, turns=memory.trimmed([*state["turns"], turn]))


def _config(conversation: str) -> RunnableConfig:
    return {"configurable": {"thread_id": conversation}}
