"""The model that reads for the check: one call, with no conversation and no tools."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from langsmith import tracing_context

from clinagent import waiting
from clinagent.agent.failures import ModelError, persist
from clinagent.agent.fallback import Outage
from clinagent.check.reader import Reader, ReaderError
from clinagent.settings import ModelChoice

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


class ReadingModel:
    """Threads may share it. With an `outage`, one that has failed is left alone for a while."""

    def __init__(self, choice: ModelChoice, outage: Outage | None = None) -> None:
        self._choice, self._outage = choice, outage
        self._client: BaseChatModel | None = None

    def connect(self) -> "BaseChatModel":
        """The client, made on first use. Nothing is sent."""
        from clinagent.agent import backends

        self._client = self._client or backends.connect(self._choice)
        return self._client

    def reader(self, count: Callable[[AIMessage], None] = lambda reply: None) -> Reader:
        """`count` is given each reply, for its tokens."""

        # A screening calls this from threads of its own, which the graph's setting does not reach.
        @tracing_context(enabled=False)
        def ask(instructions: str, message: str) -> str:
            if known := self._outage and self._outage.current():
                raise ReaderError(str(known))
            client, messages = self.connect(), [SystemMessage(instructions), HumanMessage(message)]
            try:
                reply = persist(lambda: client.invoke(messages), self._choice)
            except ModelError as error:
                if self._outage:
                    self._outage.note(error)
                raise ReaderError(str(error)) from None
            count(reply)
            waiting.stop_if_cancelled()
            return str(reply.text)

        return ask
