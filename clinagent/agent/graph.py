"""The conversation graph: model → check → repair, or direct or screen instead; then remember."""

import logging
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Annotated, Literal, TypedDict

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_core.runnables import RunnableConfig
from langgraph.channels import UntrackedValue
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from langsmith import tracing_context

from clinagent import direct, privacy, waiting
from clinagent.agent import fallback, heard, memory, patients, prompt
from clinagent.agent.effort import HandedOver
from clinagent.agent.failures import ModelError
from clinagent.agent.reading import ReadingModel
from clinagent.agent.reasoner import Attempt, Reasoner
from clinagent.agent.screening import Screenings, is_for_a_worksheet, thread_of, with_how_to_screen
from clinagent.agent.vetted import Vetted
from clinagent.agent.vetting import vet
from clinagent.answer import Answer, Draft, Finding, Usage
from clinagent.check.checker import Report, TooLongError, check
from clinagent.check.shelf import Shelf
from clinagent.direct import discussion, drugs
from clinagent.screening.request import Request
from clinagent.screening.screener import Screened
from clinagent.settings import Settings
from clinagent.state.databases import Databases
from clinagent.state.formats import Format
from clinagent.state.patient_data import Marks
from clinagent.tools import Research

_FORMAT = Format("This conversation")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Question:
    id: str
    conversation: str
    text: str
    asker: str | None
    rule: direct.Rule | None = field(default=None, kw_only=True)
    screening: Request | None = field(default=None, kw_only=True)
    context: str = ""
    """Other people's words, which serve this question and are never stored."""


@dataclass(frozen=True)
class Work:
    """What the nodes are given for one question. None of it is checkpointed."""

    question: Question
    research: Research
    seen: list[memory.Turn]
    """The earlier turns, as a model may see them."""


class State(TypedDict, total=False):
    format: int
    turns: list[memory.Turn]
    # Untracked values never reach a checkpoint, so neither does an unfinished turn.
    attempt: Annotated[Attempt, UntrackedValue]
    failure: Annotated[ModelError, UntrackedValue]
    first_faults: Annotated[list[Finding], UntrackedValue]
    handed_over: Annotated[HandedOver, UntrackedValue]
    is_described: Annotated[bool, UntrackedValue]
    screened: Annotated[Screened, UntrackedValue]
    vetted: Annotated[Vetted, UntrackedValue]
    answer: Annotated[Answer, UntrackedValue]


class Conversations:
    """The graph, checkpointed by conversation id. Hold a conversation's lock to use it.

    LangSmith's tracing is kept off, since any turn may hold a patient's facts.
    """

    def __init__(self, databases: Databases, settings: Settings, shelf: Shelf) -> None:
        choice, self._seconds = settings.model_choice, settings.question_seconds
        self._databases = databases
        self._reasoner = choice and Reasoner(choice, fda=settings.fda)
        self._outage = fallback.Outage(databases.store, choice) if choice else None
        reader = choice and settings.reader_choice
        self._reading = reader and ReadingModel(
            reader, fallback.Outage(databases.store, reader, " as reader")
        )
        self._screenings = Screenings(settings, self._outage)
        self._shelf = shelf
        graph = StateGraph(State, context_schema=Work)
        graph.add_node("model", self._model)
        graph.add_node("direct", _direct)
        graph.add_node("screen", self._screen)
        graph.add_node("check", self._check)
        graph.add_node("repair", self._repair)
        graph.add_node("remember", _remember)
        graph.add_conditional_edges(START, self._route)
        graph.add_conditional_edges("model", _after_model)
        graph.add_conditional_edges("check", _after_check)
        graph.add_edge("repair", "remember")
        graph.add_conditional_edges("direct", _after_direct)
        graph.add_edge("screen", "remember")
        graph.add_edge("remember", END)
        self._graph = graph.compile(checkpointer=databases.checkpointer)

    def warm_up(self) -> None:
        if self._reasoner:
            self._reasoner.connect()
        if self._reading:
            self._reading.connect()
        elif self._reasoner:
            import_module("clinagent.check.rules")

    def turns(self, conversation: str) -> list[memory.Turn]:
        checkpoint = self._databases.checkpointer.get(_config(conversation))
        state = checkpoint["channel_values"] if checkpoint else {}
        return list(_FORMAT.read(state).get("turns", [])) if "format" in state else []

    @tracing_context(enabled=False)
    def answer(self, work: Work, turns: list[memory.Turn]) -> Answer:
        """Answer a question that follows `turns`, and checkpoint them with its own."""
        question, conversation = work.question, work.question.conversation
        said = [question.text, question.context, *(turn["question"] for turn in turns)]
        work.research.unsearchable = privacy.Unsearchable.of(*said)
        try:
            with waiting.within(self._seconds, work.research.announce):
                state = self._graph.invoke(
                    State(format=_FORMAT.version, turns=turns),
                    _config(conversation),
                    context=work,
                    durability="exit",
                )
        finally:
            self._databases.prune(conversation)
        answer: Answer = state["answer"]
        return answer

    def involving(self, asker: str) -> set[str]:
        """The conversations that hold a turn of this person's. Needs no lock."""
        return {
            saved.config["configurable"]["thread_id"]
            for saved in self._databases.checkpointer.list(None)
            for turn in saved.checkpoint["channel_values"].get("turns", [])
            if turn["asker"] == asker
        }

    def first_turns(self) -> dict[str, str]:
        """Each conversation, with the id of its oldest turn. Needs no lock."""
        return {
            saved.config["configurable"]["thread_id"]: turn["id"]
            for saved in self._databases.checkpointer.list(None)
            for turn in saved.checkpoint["channel_values"].get("turns", [])[:1]
        }

    def keep(self, conversation: str, kept: list[memory.Turn]) -> None:
        """Erase every other turn."""
        if kept:
            self._write(conversation, kept)
        else:
            self._databases.checkpointer.delete_thread(conversation)

    def prepend(self, conversation: str, turns: list[memory.Turn]) -> None:
        later = [turn for turn in self.turns(conversation) if turn not in turns]
        self._write(conversation, [*turns, *later])

    @tracing_context(enabled=False)
    def _write(self, conversation: str, turns: list[memory.Turn]) -> None:
        state = State(format=_FORMAT.version, turns=turns)
        self._graph.update_state(_config(conversation), state, as_node="remember")
        self._databases.prune(conversation)

    def _route(self, state: State, runtime: Runtime[Work]) -> Literal["model", "direct", "screen"]:
        work = runtime.context
        if work.question.screening:
            return "screen"
        if work.question.rule:
            return "direct"
        listed = work.research.attached
        # Without its list, a question about "these" would be answered over an earlier search.
        if listed and (not listed.result_set or work.question.text == direct.LIST_THEM):
            return "direct"
        if not self._reasoner or (not listed and direct.is_bare_reference(work.question.text)):
            return "direct"
        return "model"

    def _model(self, state: State, runtime: Runtime[Work]) -> State:
        assert self._reasoner and self._outage
        if known := self._outage.current():
            return State(failure=known)
        work = runtime.context
        history = _history(work)
        try:
            attempt = self._reasoner.run(history, work.question.text, work.research)
        except HandedOver as call:
            return State(handed_over=call)
        except ModelError as error:
            log.warning("Question %s goes without the model. %s", work.question.id, error)
            self._outage.note(error)
            return State(failure=error)
        return State(attempt=attempt)

    def _screen(self, state: State, runtime: Runtime[Work]) -> State:
        question, research = runtime.context.question, runtime.context.research
        thread = thread_of(state["turns"], question.asker)
        asked = question.screening or state.get("handed_over") or Request()
        marks = Marks(self._databases.store)
        marks.add(question.conversation, question.id, question.asker)
        screened = self._screenings.run(asked, question.text, thread, research)
        if screened.case:
            patients.mark_sources(
                marks, question.conversation, state["turns"], screened.case.profile
            )
        return State(screened=screened, vetted=Vetted(screened.draft))

    def _check(self, state: State, runtime: Runtime[Work]) -> State:
        try:
            vetted = self._vet(state["attempt"], state, runtime.context)
        except ModelError as error:
            return State(failure=error)
        return State(vetted=vetted, first_faults=vetted.removed)

    def _repair(self, state: State, runtime: Runtime[Work]) -> State:
        assert self._reasoner and self._outage
        history = _history(runtime.context)
        try:
            second = self._reasoner.repair(history, state["attempt"], state["first_faults"])
            return State(attempt=second, vetted=self._vet(second, state, runtime.context))
        except ModelError as error:
            log.warning("Question %s goes without a repair.", runtime.context.question.id)
            self._outage.note(error)
            return State()
        except HandedOver:
            return State()

    def _vet(self, attempt: Attempt, state: State, work: Work) -> Vetted:
        conversation = heard.conversation(attempt, work.seen, work.question.text, work.research)
        reader = self._reading.reader(attempt.effort.count) if self._reading else None
        earlier = state["vetted"].report if "vetted" in state else None

        def checked(text: str) -> Report:
            # A refusal claims nothing unless it gives a figure or an id.
            is_a_refusal = attempt.draft.status == "declined" and not any(map(str.isdigit, text))
            report = check(
                text, self._shelf, None if is_a_refusal else reader, conversation, earlier
            )
            if report.problem:
                log.warning("Question %s was not all read. %s", work.question.id, report.problem)
            sentences = [
                heard.without_earlier_words(each, conversation) for each in report.sentences
            ]
            return replace(report, sentences=sentences)

        try:
            return vet(attempt.draft, checked, work.research, "\n".join(conversation.questions))
        except TooLongError:
            problem = "wrote more than can be checked. Ask for less at once."
            raise ModelError(f"The model ({self._reasoner}) {problem}", attempt.usage) from None


def _history(work: Work) -> list[BaseMessage]:
    """The context goes with the history, and so stays out of the turn that is remembered."""
    history, question = memory.history(work.seen), work.question
    if not question.context:
        return history
    # Some models' templates refuse two messages in a row from the user.
    quoted = HumanMessage(prompt.context(question.context))
    return [*history, quoted, AIMessage(prompt.CONTEXT_NOTED)]


def _after_model(state: State) -> Literal["check", "direct", "screen"]:
    if "handed_over" in state:
        return "screen"
    return "direct" if "failure" in state else "check"


def _after_check(state: State) -> Literal["repair", "remember", "direct"]:
    if "failure" in state:
        return "direct"
    return "repair" if state["first_faults"] else "remember"


def _after_direct(state: State) -> Literal["screen", "remember"]:
    return "screen" if "is_described" in state else "remember"


def _direct(state: State, runtime: Runtime[Work]) -> State:
    """Code copies from the records, so there is nothing to check and no check to claim."""
    question, research = runtime.context.question, runtime.context.research
    if failure := state.get("failure"):
        research.start_over()
    discussion.follow(research.unsearchable.taken_from(question.context), question.text, research)
    steps_before = len(research.steps)
    if question.rule:
        draft = question.rule(research)
    elif refusal := research.unsearchable.refusal(question.text):
        # The rules try each word on the registry, and to drop one would widen the search.
        draft = Draft(text=f"{refusal} {privacy.Unsearchable.ADVICE}", status="declined")
    else:
        draft = direct.reply(privacy.without_placeholders(question.text), research)
    if is_for_a_worksheet(question.text, draft, research):
        research.start_over()
        return State(is_described=True)
    draft = with_how_to_screen(question.text, draft)
    if failure:
        looked_up = len(research.steps) > steps_before
        draft = fallback.in_place_of_the_model(draft, failure, looked_up=looked_up)
    return State(vetted=Vetted(draft))


def _remember(state: State, runtime: Runtime[Work]) -> State:
    question, research = runtime.context.question, runtime.context.research
    failure, vetted, faults = state.get("failure"), state["vetted"], state.get("first_faults", [])
    attempt = None if failure else state.get("attempt")
    screened = state.get("screened")
    spender = failure or attempt or screened
    is_asked = not (question.rule or screened)
    pointer = drugs.pointer(question.text, research, by_a_model=bool(attempt)) if is_asked else []
    answer = research.answer(
        vetted.draft.model_copy(update={"notices": [*vetted.draft.notices, *pointer]}),
        id=question.id,
        conversation=question.conversation,
        question=question.text,
        asker=question.asker,
        repaired=vetted.repaired(faults),
        removed=vetted.removed,
        findings=vetted.findings,
        checked=vetted.tally.model_copy(update={"unsupported_at_first": len(faults)}),
        screenings=screened.screenings if screened else [],
        usage=spender.usage if spender else Usage(),
    )
    if answer.status == "failed":
        return State(answer=answer)
    messages = memory.ending_in(attempt.messages, vetted.draft.as_written) if attempt else []
    turn = memory.new_turn(answer, messages, research.notes)
    if screened and screened.case:
        turn["case"] = screened.case.model_dump(mode="json", exclude_defaults=True)
    return State(answer=answer, turns=memory.trimmed([*state["turns"], turn]))


def _config(conversation: str) -> RunnableConfig:
    return {"configurable": {"thread_id": conversation}}
