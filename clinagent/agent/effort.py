"""How much work a model has put into one question, and how much it may."""

from collections.abc import Callable
from dataclasses import dataclass, field

from langchain_core.messages import AIMessage

from clinagent.agent.failures import Stopped
from clinagent.answer import Usage
from clinagent.tools import Research

MAX_ROUNDS = 8
MAX_CALLS = 24


@dataclass
class Effort:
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
