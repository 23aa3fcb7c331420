"""The reply to a question: as it is drafted, and as it is posted."""

import re
from datetime import date
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Any, Literal

from pydantic import Field, model_validator

from clinagent import markup
from clinagent.answer.chart import Chart
from clinagent.answer.data import Data
from clinagent.answer.findings import Finding, Tally
from clinagent.answer.provenance import Citation, Coverage, Page, Search
from clinagent.answer.screening import PatientData, Screening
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
    first_written: str = ""
    """The text before the check, with each `[table: NAME]` where it stood."""

    @model_validator(mode="before")
    @classmethod
    def _take_out_attachments(cls, fields: dict[str, Any]) -> dict[str, Any]:
        # A name may hold an NCT ID or a number, which nothing should then read as prose.
        names = [*fields.get("attachments", []), *_ATTACHMENT.findall(fields["text"])]
        text = re.sub(r"\n\s*\n\s*\n", "\n\n", _ATTACHMENT.sub("", fields["text"])).strip()
        taken_out = {"text": text, "attachments": list(dict.fromkeys(names))}
        return {"first_written": fields["text"], **fields, **taken_out}

    def placed(self, table: Table) -> Table:
        """The table, told where it was named in the text, which the check may since have cut."""
        for mark in _ATTACHMENT.finditer(self.first_written):
            before, after = self.first_written[: mark.start()], self.first_written[mark.end() :]
            if mark[1].lower() == table.name.lower() and _ATTACHMENT.sub("", after).strip():
                paragraphs = _paragraphs_from(before.split(), after.split(), self.text)
                # With no prose left before it, it goes last.
                return table.model_copy(update={"after_paragraphs": paragraphs or None})
        return table

    @property
    def as_written(self) -> str:
        """The text with its attachments, in the form that the model uses."""
        return markup.paragraphs(self.text, *(f"[table: {name}]" for name in self.attachments))


class Answer(Data):
    """The reply to one question.

    Internal: `search`, `more`, `answered_on`, `patient_data`, `body` and `footer`.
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
    screenings: list[Screening] = Field(default_factory=list)
    """The trials on a patient's worksheet, best first."""
    patient_data: PatientData | None = None
    """It holds a patient's facts, from a note or from a record file."""
    steps: list[Step] = Field(default_factory=list)
    findings: list[Finding] = Field(default_factory=list)
    """One for each posted sentence that makes a claim."""
    repaired: list[Finding] = Field(default_factory=list)
    """What failed in the first draft, and the model then rewrote or dropped."""
    removed: list[Finding] = Field(default_factory=list)
    checked: Tally = Tally()
    usage: Usage = Usage()
    answered_on: date | None = None

    @property
    def body(self) -> list[str | Table]:
        """The prose in pieces, with each table in its place."""
        paragraphs, start = self.text.split("\n\n"), 0
        last = len(paragraphs)
        places = [last if t.after_paragraphs is None else t.after_paragraphs for t in self.tables]
        parts: list[str | Table] = []
        for end, table in sorted(zip(places, self.tables, strict=True), key=lambda pair: pair[0]):
            parts += ["\n\n".join(paragraphs[start:end]), table]
            start = end
        return [*parts, "\n\n".join(paragraphs[start:])]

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
            *(part if isinstance(part, str) else part.markdown for part in self.body),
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


def _paragraphs_from(before: list[str], after: list[str], text: str) -> int:
    """How many of the text's paragraphs begin among the words `before`."""
    shared = SequenceMatcher(None, before + after, text.split(), autojunk=False)
    kept = max(
        (
            b + min(n, len(before) - a)
            for a, b, n in shared.get_matching_blocks()
            if a < len(before)
        ),
        default=0,
    )
    sizes = [len(paragraph.split()) for paragraph in text.split("\n\n")]
    return sum(start < kept for start in accumulate(sizes, initial=0))


def _source_line(citation: Citation) -> str:
    warning = f"**{markup.escape(citation.warning)}.** " if citation.warning else ""
    return f"[{citation.id}] {warning}{markup.escape(citation.title)}"
