"""What listeners and jobs are handed: the `Bot`, and a `Job` for each question."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from bot.chat import wording
from bot.chat.delivery import Attempt, Delivery
from bot.chat.layout.answer import answer_parts
from bot.chat.limits import Limits
from bot.chat.platform import Message, Platform, Subject
from bot.chat.question import Place, Question
from bot.chat.queue import Queue, Workflow, current_attempt, step
from clinagent import Answer, ClinAgent, ClinAgentError, faults, privacy, waiting
from clinagent.agent import graph
from clinagent.direct import Rule
from clinagent.styled.text import Line, Part, Span
from clinagent.watch import Watches

T = TypeVar("T")

log = logging.getLogger(__name__)


class Bot:
    def __init__(self, agent: ClinAgent) -> None:
        self.agent, self.settings, self.store = agent, agent.settings, agent.store
        self.queue = Queue(agent.settings, agent.databases)
        self.limits = Limits(agent.settings, agent.store, self.queue)
        self.watches = Watches(agent.databases, agent.sources)
        self.delivery = Delivery(self.queue.require_lease)
        self.platforms: dict[str, Platform] = {}

    @contextmanager
    def working(self, platforms: list[Platform], workflows: list[Workflow]) -> Iterator[None]:
        """Run these kinds of job, and the platforms' own, until the block ends."""
        self.platforms = {platform.name: platform for platform in platforms}
        own = [workflow for platform in platforms for workflow in platform.workflows]
        try:
            with self.queue.running([*workflows, *own], self._run):
                yield
        finally:
            self.delivery.closed.set()

    def _run(self, workflow: Workflow, first: Any, *rest: Any) -> None:
        if isinstance(first, dict):
            job = Job(self, Question.from_stored(first))
            # The sources' pace is shared by asker, whatever the kind of job.
            with waiting.on_behalf_of(waiting.Waiter(job.place.user)):
                workflow.run(job, *rest)
        else:
            workflow.run(self, first)


@dataclass(frozen=True)
class Job:
    """The work on one question, command or click."""

    bot: Bot
    question: Question

    @property
    def place(self) -> Place:
        return self.question.place

    @property
    def platform(self) -> Platform:
        return self.bot.platforms[self.place.platform]

    def request(self, text: str, *, context: str = "", rule: Rule | None = None) -> graph.Question:
        """The text as a question for the agent, in this job's conversation."""
        id_, place = self.question.id, self.place
        form = self.question.screening
        return graph.Question(
            id_, place.conversation, text, place.user, context, rule=rule, screening=form
        )

    def recall(self, answer_id: str) -> Answer:
        if answer := self.bot.agent.recall(answer_id, self.place.conversation):
            return answer
        raise ClinAgentError(wording.NO_ANSWER)

    def crash_limit(self) -> AbstractContextManager[None]:
        """Wraps a step's risky work, and raises an apology in its place after too many crashes."""
        return self.bot.queue.crashes.limited(self.question, current_attempt())

    def reason(self, error: Exception, otherwise: str = wording.OUR_FAULT) -> str:
        """Log the error, and return its message if that was written for the asker."""
        faults.record(log, f"Question {self.question.id}", error)
        return faults.explain(error) or otherwise

    def render(self, parts: Sequence[Part], under: Subject = None) -> list[Message]:
        return self.platform.render(parts, self.place.is_private, under)

    def render_answer(self, answer: Answer) -> list[Message]:
        return self.render(answer_parts(answer, self.place.is_private), under=answer)

    def note(self, text: str) -> list[Message]:
        return self.render([Line([Span(text)])])

    def once(self, post: Callable[[Attempt], T]) -> T:
        """Make a post exactly once, whatever is retried or restarted. Call this inside a step."""
        return self.bot.delivery.once(post, current_attempt())

    def post(self, messages: Sequence[Message]) -> None:
        """A step for each message. Call this outside any step."""
        for message in messages:
            _post(self, message)

    def tell_of_redaction(self) -> None:
        """For jobs whose reply is not an answer, which would say so itself."""
        for sentence in privacy.notice(self.question.text):
            self.post(self.note(sentence))


@step("post")
def _post(job: Job, message: Message) -> None:
    job.once(partial(job.platform.post, job.question, message))
