"""Labelled questions, from a JSON Lines file or a set that ships with ClinAgent."""

import json
from pathlib import Path
from typing import Annotated

from pydantic import ConfigDict, Field, StringConstraints, ValidationError, field_validator

from clinagent.answer import Data
from clinagent.errors import ClinAgentError
from clinagent.limits import MAX_QUESTION
from clinagent.records import ids
from clinagent.sources.uploads.delimited import decoded

SAMPLE = "sample"
SETS = {name: Path(__file__).parent / "sets" / f"{name}.jsonl" for name in (SAMPLE, "landmarks")}
MAX_BYTES = 10_000_000

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Expected(Data):
    """What the last answer of a conversation must and must not hold."""

    # A misspelt expectation would otherwise pass every answer.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    cites: list[Words] = Field(default_factory=list)
    contains: list[Annotated[list[Words], Field(min_length=1)]] = Field(default_factory=list)
    """Groups of spellings. One of each group must be in the answer."""
    absent: list[Words] = Field(default_factory=list)
    declines: bool = False

    @field_validator("cites")
    @classmethod
    def _as_cited(cls, names: list[str]) -> list[str]:
        if unknown := [name for name in names if not ids.find_ids(name)]:
            raise ValueError(f"{unknown[0]!r} is not an id such as NCT01234567 or PMID 12345678")
        return [found for name in names for found in ids.find_ids(name)]


class Question(Data):
    """One conversation."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    id: Words
    turns: list[Annotated[Words, Field(max_length=MAX_QUESTION)]] = Field(min_length=1)
    kind: Words = "other"
    needs_model: bool = False
    expect: Expected | None = None
    why: str = ""


def read(name: str | Path) -> list[Question]:
    """The questions of a bundled set or a file, or an error that names the line at fault."""
    found: dict[str, Question] = {}
    for number, line in enumerate(_text(name).split("\n"), 1):
        if not line.strip():
            continue
        try:
            question = _parsed(line)
            if question.id in found:
                raise ValueError(f"the id {question.id!r} is used twice")
        except ValueError as error:
            raise ClinAgentError(f"{name}, line {number}: {error}.") from None
        found[question.id] = question
    if not found:
        raise ClinAgentError(f"{name} holds no questions.")
    return list(found.values())


def _text(name: str | Path) -> str:
    try:
        with SETS.get(str(name), Path(name)).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ClinAgentError(
            f"{name} could not be opened: {error.strerror}. "
            f"Give a JSON Lines file, or a bundled set: {', '.join(SETS)} or claims."
        ) from None
    if len(data) > MAX_BYTES:
        raise ClinAgentError(f"{name} is over the limit of {MAX_BYTES // 10**6} MB.")
    return decoded(data)


def _parsed(line: str) -> Question:
    try:
        fields = json.loads(line)
    except (json.JSONDecodeError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise ValueError('should be one JSON object, such as {"id": "q1", "turns": ["…"]}')
    try:
        return Question.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ")
        if first["type"] == "extra_forbidden":
            problem = "no such field"
        raise ValueError(f"{'.'.join(map(str, first['loc']))}: {problem}") from None
