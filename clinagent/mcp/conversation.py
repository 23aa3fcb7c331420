"""One connection's calls, each a turn of the same conversation."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from pydantic import BaseModel

from clinagent import markup
from clinagent.agent.graph import Question
from clinagent.answer import FICTIONAL, Answer, Chart, Draft
from clinagent.errors import ClinAgentError
from clinagent.mcp import forms
from clinagent.service import ClinAgent, OnStep
from clinagent.tools import Research
from clinagent.tools.result import MAX_CHARACTERS, ToolResult
from clinagent.waiting import Waiter, on_behalf_of

# The tools write for ClinAgent's own model, whose answers code completes.
NOTHING_IS_ADDED = (
    "Here, no code attaches, quotes or adds anything to your answer, whatever is said above. "
    "Write out each table, warning and note that your reader needs."
)


@dataclass(frozen=True)
class Caller:
    on_step: OnStep
    cancelled: Callable[[], bool]


@dataclass(frozen=True)
class Reply:
    text: str
    typed: BaseModel
    charts: list[Chart] = field(default_factory=list)


class Conversation:
    """Its methods raise `ClinAgentError` with words for the client."""

    def __init__(self, agent: ClinAgent) -> None:
        self._agent = agent
        self._id = f"mcp:{uuid.uuid4().hex}"

    def ask(self, asked: forms.Ask, caller: Caller) -> Reply:
        answer = self._turn(Question(uuid.uuid4().hex, self._id, asked.question, None), caller)
        return Reply(answer.markdown, forms.Answer.of(answer), answer.charts)

    def check(self, asked: forms.Check, caller: Caller) -> Reply:
        with on_behalf_of(Waiter(cancelled=caller.cancelled)):
            findings = self._agent.check(asked.text, reader=asked.reader)
        typed = forms.Findings(findings=list(map(forms.Finding.of, findings)))
        return Reply(typed.model_dump_json(), typed)

    def call(self, tool: str, arguments: dict[str, Any], caller: Caller) -> Reply:
        """One of the agent's own tools, whose searches and ids later turns remember."""
        results: list[ToolResult] = []

        def rule(research: Research) -> Draft:
            results.append(result := research.call(tool, arguments))
            drawn = [chart.name for chart in result.charts]
            return Draft(text=markup.escape(result.summary), attachments=drawn)

        question = Question(uuid.uuid4().hex, self._id, f"Call {tool}", None, rule=rule)
        answer = self._turn(question, caller)
        if not (result := results[-1]).ok:
            raise ClinAgentError(result.text)
        # A trial's results can offer a hundred tables, and `text` has their figures already.
        tables = list(map(forms.Table.of, result.tables))
        sizes = accumulate(len(table.model_dump_json()) for table in tables)
        citations = self._agent.sources.citations(result.retrieved)
        typed = forms.Result(
            text=markup.paragraphs(result.text, NOTHING_IS_ADDED),
            tables=tables[: max(1, sum(size <= MAX_CHARACTERS for size in sizes))],
            citations=[
                c.model_copy(update={"url": ""}) if answer.fictional else c for c in citations
            ],
            coverage=list(map(str, answer.coverage)),
            notices=[*[FICTIONAL] * answer.fictional, *answer.notices],
        )
        text = markup.paragraphs(typed.text, *typed.notices, *typed.coverage)
        return Reply(text, typed, answer.charts)

    def _turn(self, question: Question, caller: Caller) -> Answer:
        answer = self._agent.respond(question, (), caller.on_step, caller.cancelled)
        if answer.status == "failed":
            raise ClinAgentError(answer.text)
        return answer
