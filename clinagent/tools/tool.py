"""What a tool is, and what it works with."""

import difflib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from clinagent.analysis.sandbox import Sandbox
from clinagent.records.text import clip
from clinagent.sources import Sources, spellings
from clinagent.sources.query import ResultSet, TrialQuery
from clinagent.tools.notes import Notes
from clinagent.tools.result import ToolResult


class Arguments(BaseModel):
    # A misspelt filter must be an error: ignored, it would widen the search in silence.
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    purpose: str = Field("", description="A few words for the reader on why you make this call.")

    @model_validator(mode="before")
    @classmethod
    def _forgive(cls, given: Any) -> Any:
        """Take null for "not given", and `phase` for `phases`."""
        if not isinstance(given, dict):
            return given
        fields = cls.model_fields
        return {
            next((n for n in (name, f"{name}s", f"{name}es") if n in fields), name): value
            for name, value in given.items()
            if value not in (None, "", [])
        }


A = TypeVar("A", bound=Arguments)


@dataclass(frozen=True)
class Context:
    sources: Sources
    sandbox: Sandbox
    notes: Notes
    step: int
    """The call's number within the question, which keeps the names of its tables apart."""
    report: Callable[[str], None]
    """Tells the asker how a slow step is going."""

    def named(self, name: str) -> ResultSet | None:
        """An earlier result set. No name, or `trials`, means the latest."""
        wanted = spellings.code(name)
        for found in reversed(self.notes.result_sets):
            if wanted in ("", "TRIALS", "LATEST", spellings.code(found.name)):
                return found
        return None

    def result_set(self, query: TrialQuery, total: int) -> ResultSet:
        """The query under its name in this conversation: the same one, if it was run before."""
        earlier = self.notes.result_sets
        wanted = {name: getattr(query, name) for name in TrialQuery.model_fields if name != "sort"}
        for found in earlier:
            if all(getattr(found.query, name) == value for name, value in wanted.items()):
                return ResultSet(name=found.name, query=query, total=total)
        number = max((int(found.name.rpartition("_")[2]) for found in earlier), default=0) + 1
        return ResultSet(name=f"search_{number}", query=query, total=total)


@dataclass(frozen=True)
class Tool(Generic[A]):
    name: str
    description: str
    arguments: type[A]
    run: Callable[[A, Context], ToolResult]


def explain(error: ValidationError, arguments: type[BaseModel]) -> str:
    problems = []
    for problem in error.errors()[:5]:
        name = str(problem["loc"][0]) if problem["loc"] else ""
        message = problem["msg"].removeprefix("Value error, ").removeprefix("Input ").rstrip(".")
        if problem["type"] == "extra_forbidden":
            close = difflib.get_close_matches(name, arguments.model_fields, 3, 0.5)
            options = ", ".join(close or arguments.model_fields)
            problems.append(f"`{name}` is not an argument (try: {options}).")
        elif name:
            problems.append(f"`{name}` ({clip(repr(problem['input']), 60)}) {message}.")
        else:
            problems.append(f"{message}.")
    return " ".join(problems)
