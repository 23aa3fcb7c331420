"""The conversation graph: route → model or direct → check → remember."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal, TypedDict

from langchain_core.messages import BaseMessage
from langchain_core.runnables import RunnableConfig
from langgraph.channels import UntrackedValue
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from clinagent import direct
from clinagent.agent import memory
from clinagent.agent.react import Reasoner
from clinagent.answer import Answer, Draft, Usage
from clinagent.databases import FORMAT, Databases, require_known_format
from clinagent.grounding.citations import check_citations
from clinagent.tools import Research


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
    draft: Annotated[Draft, UntrackedValue]
    messages: Annotated[list[BaseMessage], UntrackedValue]
    usage: Annotated[Usage, UntrackedValue]
    answer: Annotated[Answer, UntrackedValue]


class Conversations:
    """The graph, checkpointed by conversation id. Hold a conversation's lock to use it."""

    def __init__(self, databases: Databases, reasoner: Reasoner | None) -> None:
        self._databases = databases
        self._reasoner = reasoner
        graph = StateGraph(State, context_schema=Work)
        graph.add_node("model", self._model)
        graph.add_node("direct", _direct)
        graph.add_node("check", _check)
        graph.add_node("remember", _remember)
        graph.add_conditional_edges(START, self._route)
        graph.add_edge("model", "check")
        graph.add_edge("direct", "check")
        graph.add_edge("check", "remember")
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
        return State(draft=attempt.draft, messages=attempt.messages, usage=attempt.usage)


def _direct(state: State, runtime: Runtime[Work]) -> State:
    work = runtime.context
    return State(draft=direct.reply(work.question.text, work.research), messages=[], usage=Usage())


def _check(state: State, runtime: Runtime[Work]) -> State:
    question, research = runtime.context.question, runtime.context.research
    asked = "\n".join([*(turn["question"] for turn in state["turns"]), question.text])
    draft, removed = check_citations(state["draft"], research.known.retrieved, asked)
    answer = research.answer(
        draft,
        id=question.id,
        conversation=question.conversation,
        question=question.text,
        asker=question.asker,
        removed=removed,
        usage=state["usage"],
    )
    return State(draft=draft, answer=answer)


def _remember(state: State, runtime: Runtime[Work]) -> State:
    messages = state["messages"] and memory.ending_in(state["messages"], state["draft"].as_written)
    turn = memory.new_turn(state["answer"], messages, runtime.context.research.notes)
    return State(turns=memory.trimmed([*state["turns"], turn]))


def _config(conversation: str) -> RunnableConfig:
    return {"configurable": {"thread_id": conversation}}
