"""The work behind an answer: its steps and its cost."""

from typing import Any

from clinagent.answer.data import Data


class Step(Data):
    """One tool call in the trace."""

    tool: str
    arguments: dict[str, Any]
    ok: bool
    purpose: str = ""
    """Why the call was made, in its caller's words."""
    result: str = ""
    """What came of it, in a line."""
    seconds: float = 0.0


class Progress(Data):
    """News of the step at `index`, for `on_step`: it has started, moved on or ended."""

    index: int
    step: Step
    done: bool
    """Until this is true, `step.result` is a note of progress and `step.ok` means nothing."""


class Usage(Data):
    """What a question cost."""

    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0
