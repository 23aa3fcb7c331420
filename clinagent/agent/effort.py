"""How much work a model has put into one question, and how much it may."""

import time
from dataclasses import dataclass, field
from typing import Any

from langchain_core.messages import AIMessage

from clinagent import waiting
from clinagent.answer import Usage
from clinagent.tools import Research

MAX_ROUNDS = 8
MAX_CALLS = 24
MAX_MODEL_CALLS = 12
MAX_TOKENS = 400_000


@dataclass
class Effort:
    """One question's progress."""

    research: Research
    instructions: str
    rounds: int = 0
    calls: int = 0
    usage: Usage = field(default_factory=Usage)
    cut_short_at: str | None = None
    """The limit at which the model was told to answer with what it had."""

    @property
    def is_late(self) -> bool:
        return time.monotonic() >= waiting.current().deadline

    def limit_reached(self) -> str | None:
        used = self.usage
        if self.rounds >= MAX_ROUNDS or self.calls >= MAX_CALLS:
            return "step"
        if used.model_calls >= MAX_MODEL_CALLS:
            return "model call"
        if used.input_tokens + used.output_tokens >= MAX_TOKENS:
            return "token"
        return "time" if self.is_late else None

    def count(self, reply: AIMessage) -> None:
        self.usage = with_reply(self.usage, reply)


class HandedOver(Exception):
    """The model asked for a screening, which code sees through to the answer."""

    def __init__(self, arguments: dict[str, Any], usage: Usage) -> None:
        super().__init__()
        self.arguments, self.usage = arguments, usage


def with_reply(usage: Usage, reply: AIMessage) -> Usage:
    tokens = reply.usage_metadata
    return Usage(
        model_calls=usage.model_calls + 1,
        input_tokens=usage.input_tokens + (tokens["input_tokens"] if tokens else 0),
        output_tokens=usage.output_tokens + (tokens["output_tokens"] if tokens else 0),
    )
