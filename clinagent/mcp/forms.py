"""What an MCP client sends and gets back. It is shown each class's schema."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from clinagent import answer
from clinagent.answer import Cell, Citation, Status, Verdict


class Ask(BaseModel):
    model_config = ConfigDict(extra="forbid")

    question: str = Field(description="In plain language. It may follow up on earlier calls.")


class Check(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str = Field(description="Prose that names the NCT IDs or papers' ids that it rests on.")
    reader: bool = Field(False, description="Have ClinAgent's model read it, if it has one.")


class Form(BaseModel):
    """Copies what it declares from one of ClinAgent's own values, and so nothing internal."""

    @classmethod
    def of(cls, value: Any) -> Self:
        return cls.model_validate(value, from_attributes=True)


class Table(Form):
    name: str
    title: str
    columns: list[str]
    rows: list[list[Cell]]
    note: str


class Finding(Form):
    sentence: str
    verdict: Verdict
    reason: str
    evidence: list[str]


class Findings(BaseModel):
    findings: list[Finding]


class Result(BaseModel):
    text: str
    tables: list[Table] = Field(description="The first few, if there are many.")
    citations: list[Citation]
    coverage: list[str] = Field(description="What was searched, how much was read, and its date.")
    notices: list[str] = Field(description="Caveats to pass on.")


class Answer(Result):
    status: Status
    findings: list[Finding]

    @classmethod
    def of(cls, given: answer.Answer) -> Self:
        return cls(
            status=given.status,
            text=given.markdown,
            tables=list(map(Table.of, given.tables)),
            citations=given.citations,
            coverage=list(map(str, given.coverage)),
            notices=given.notices,
            findings=list(map(Finding.of, given.findings)),
        )
