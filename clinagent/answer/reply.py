"""The reply to a question: as it is drafted, and as it is posted."""

import re
from typing import Any, Literal

from pydantic import Field, model_validator

from clinagent import markup
from clinagent.answer.chart import Chart
from clinagent.answer.data import Data
from clinagent.answer.findings import Finding, Tally
from clinagent.answer.provenance import Citation, Coverage, Page, Search
from clinagent.answer.table import Table
from clinagent.answer.trace import Step, Usage

Status = Literal["answered", "declined", "failed"]

FICTIONAL = "Fictional sample: every trial, paper, drug and figure here is invented."
_ATTACHMENT = re.compile(r"`?\[(?:table|chart): *([^\[\]\n]+?) *\]`?", re.IGNORECASE)


class Draft(Data):
    """Prose from the model or from rules, before it is checked and its sources are attached."""

    text: str
    """Markdown that cites as `[NCT03057951]`."""
    attachments: list[str] = Field(default_factory=list)
    """Names of tables and charts. Those written in the text as `[table: NAME]` move here."""
    status: Status = "answered"
    model: str | None = None
    notices: list[str] = Field(default_factory=list)

    @model_validator(mode="before")
    @classmethod
    def _take_out_attachments(cls, fields: dict[str, Any]) -> dict[str, Any]:
        # A name may hold an NCT ID or a number, which nothing should then read as prose.
        names = [*fields.get("attachments", []), *_ATTACHMENT.findall(fields["text"])]
        text = re.sub(r"\n\s*\n\s*\n", "\n\n", _ATTACHMENT.sub("", fields["text"])).strip()
        return {**fields, "text": text, "attachments": list(dict.fromkeys(names))}

    @property
    def as_written(self) -> str:
        """The text with its attachments, in the form that the model uses."""
        return markup.paragraphs(self.text, *(f"[table: {name}]" for name in self.attachments))


class Answer(Data):
    """The reply to one question.

    Internal: `search`, `more` and `footer`.
    """

    id: str
    conversation: str
    question: str
    asker: str | None = None
    status: Status
    text: str
    """The prose: untrusted Markdown, citing as `[NCT03057951]`. Show `markdown` instead."""
    model: str | None = None
    """The model that wrote the prose, or None when code did."""
    fictional: bool = False
    """It is from the bundled sample."""
    notices: list[str] = Field(default_factory=list)
    """Plain sentences about the answer itself, such as that it was cut short."""
    tables: list[Table] = Field(default_factory=list)
    charts: list[Chart] = Field(default_factory=list)
    citations: list[Citation] = Field(default_factory=list)
    coverage: list[Coverage] = Field(default_factory=list)
    search: Search | None = None
    more: Page | None = None
    """Where its list goes on, if it does."""
    steps: list[Step] = Field(default_factory=list)
    repaired: list[Finding] = Field(default_factory=list)
    """What failed in the first draft, and the model then rewrote or dropped."""
    removed: list[Finding] = Field(default_factory=list)
    checked: Tally = Tally()
    usage: Usage = Usage()

    @property
    def footer(self) -> list[str]:
        """The small print, as plain lines: what it covers, what was checked and who wrote it."""
        author = "AI-written" if self.model else "Written by code, without a model"
        lines = [*map(str, self.coverage), str(self.checked), f"{author}, not medical advice"]
        return list(dict.fromkeys(filter(None, lines)))

    @property
    def markdown(self) -> str:
        """All that the reader sees: prose, tables, charts, notices, sources and coverage."""
        sources = "\n".join(f"- {_source_line(citation)}" for citation in self.citations)
        parts = [
            f"**{FICTIONAL}**" if self.fictional else "",
            self.text,
            *(table.markdown for table in self.tables),
            *(
                f"**Chart: {markup.escape(chart.title)}**  \n{markup.escape(chart.alt_text)}"
                for chart in self.charts
            ),
            *(f"> {markup.escape(notice)}" for notice in self.notices),
            sources and f"**Sources**\n\n{sources}",
            "  \n".join(map(markup.escape, self.footer)),
        ]
        urls = {citation.id: citation.url for citation in self.citations}
        return markup.with_citation_links(markup.paragraphs(*parts), urls)


def _source_line(citation: Citation) -> str:
    warning = f"**{markup.escape(citation.warning)}.** " if citation.warning else ""
    return f"[{citation.id}] {warning}{markup.escape(citation.title)}"
