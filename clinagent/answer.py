"""An answer and its parts: what every front end renders, and what the store keeps."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from clinagent import markup

Status = Literal["answered", "declined", "failed"]
Verdict = Literal["supported", "unsupported", "unchecked"]
Source = Literal["ClinicalTrials.gov", "PubMed"]
Cell = str | int | float | None

NO_VALUE = "–"
UNCHECKED_MARK = "†"
_ID = re.compile(r"NCT\d{8}|PMID \d+")
_ATTACHMENT = re.compile(r"`?\[(?:table|chart): *([^\[\]\n]+?) *\]`?", re.IGNORECASE)


class Data(BaseModel):
    """An immutable value that is stored as plain JSON."""

    model_config = ConfigDict(frozen=True)


class Citation(Data):
    """A record that the answer rests on."""

    id: str
    title: str
    url: str
    warning: str = ""
    """What a reader must know before relying on it, such as "Retracted"."""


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


class Finding(Data):
    """The check's verdict on one sentence."""

    sentence: str
    verdict: Verdict
    reason: str


@dataclass(frozen=True)
class Count:
    """A figure that ClinAgent's own code counted. What model-written code prints is never one."""

    label: str
    value: float


class Tally(Data):
    """What the check made of a model's prose. The figures are those in the text as posted."""

    matched: int = 0
    counted: int = 0
    computed: int = 0
    marked: int = 0
    """Sentences that carry the mark for "not checked"."""
    unsupported_at_first: int = 0
    """Sentences and attachments of the first draft that failed, whatever became of them."""

    def __str__(self) -> str:
        figures = [
            (self.matched, "matches its record", "match their records"),
            (self.counted, "matches ClinAgent's own count", "match ClinAgent's own counts"),
            (
                self.computed,
                "was computed by the model's code",
                "were computed by the model's code",
            ),
        ]
        parts = [
            f"1 figure {one}" if n == 1 else f"{n} figures {many}" for n, one, many in figures if n
        ]
        if self.marked:
            parts.append(f"{UNCHECKED_MARK} could not be fully checked against a record")
        return " · ".join(parts)


class Table(Data):
    """Rows that code built from records. Every text in it is plain, not Markdown."""

    name: str
    title: str
    columns: list[str]
    rows: list[list[Cell]]
    note: str = ""
    sources: list[str] = Field(default_factory=list)
    """Ids of the records that it shows."""
    computed: bool = False
    """Made by code that the model wrote."""

    @property
    def text_rows(self) -> list[list[str]]:
        return [[_cell_text(cell) for cell in row] for row in self.rows]

    @property
    def numeric_columns(self) -> list[bool]:
        return [
            not any(isinstance(row[index], str) for row in self.rows)
            for index in range(len(self.columns))
        ]

    @property
    def markdown(self) -> str:
        """The table, with a cell that is an id written as a citation."""
        header = [markup.escape(column) for column in self.columns]
        rows = [
            [f"[{cell}]" if _ID.fullmatch(cell) else markup.escape(cell) for cell in row]
            for row in self.text_rows
        ]
        body = markup.table(header, rows, self.numeric_columns)
        return _paragraphs(f"**{markup.escape(self.title)}**", body, markup.escape(self.note))


class Bars(Data):
    kind: Literal["bar"] = "bar"
    axis: str
    buckets: list[tuple[str, float]]


class Trend(Data):
    kind: Literal["trend"] = "trend"
    axis: str
    points: list[tuple[int, float]]
    current_year: int


class Milestone(Data):
    name: str
    day: date
    basis: str
    """ "actual", "estimated" or ""."""


class Span(Data):
    """One trial on a timeline."""

    heading: str
    details: list[str]
    milestones: list[Milestone]


class Timeline(Data):
    kind: Literal["timeline"] = "timeline"
    rows: list[Span]
    today: date


class Ratio(Data):
    """One posted analysis on a forest plot. A limit that is None is not drawn."""

    trial: str
    outcome: str
    details: list[str]
    figures: str
    caution: str
    estimate: float
    lower: float | None
    upper: float | None


class Forest(Data):
    kind: Literal["forest"] = "forest"
    rows: list[Ratio]


class Chart(Data):
    """All that a picture shows, as data that code took from records. It is drawn on demand."""

    name: str
    title: str
    alt_text: str
    """The main figures, and what was left out."""
    plot: Bars | Trend | Timeline | Forest = Field(discriminator="kind")
    note: str = ""
    credit: str = ""
    """Where the data is from, and its date."""
    sources: list[str] = Field(default_factory=list)
    """Ids of the records that it shows."""


class Coverage(Data):
    """What one look at a source covered."""

    source: Source
    filters: str = ""
    """Empty for a lookup by id."""
    seen: int = 0
    total: int | None = None
    as_of: date | None = None
    caveat: str = ""
    """A failure, or the age of saved records that were used in the service's place."""

    def __str__(self) -> str:
        noun = "trial" if self.source == "ClinicalTrials.gov" else "paper"
        parts = [f"{self.source}, data of {long_date(self.as_of)}" if self.as_of else self.source]
        if self.filters:
            parts.append(self.filters)
        if self.total is not None:
            plural = "" if self.total == 1 else "s"
            parts.append(f"{self.seen:,} of {self.total:,} matching {noun}{plural}")
        return " · ".join([*parts, self.caveat] if self.caveat else parts)


class Search(Data):
    """The trials behind an answer, as the search that finds all of them again."""

    filters: dict[str, Any]
    """Arguments of `search_trials`."""
    total: int


class Usage(Data):
    """What a question cost."""

    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0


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
        return _paragraphs(self.text, *(f"[table: {name}]" for name in self.attachments))


class Answer(Data):
    """The reply to one question."""

    id: str
    conversation: str
    question: str
    asker: str | None = None
    status: Status
    text: str
    """The prose: untrusted Markdown, citing as `[NCT03057951]`. Show `markdown` instead."""
    model: str | None = None
    """The model that wrote the prose, or None when code did."""
    notices: list[str] = Field(default_factory=list)
    """Plain sentences about the answer itself, such as that it was cut short."""
    tables: list[Table] = Field(default_factory=list)
    charts: list[Chart] = Field(default_factory=list)
    citations: list[Citation] = Field(default_factory=list)
    coverage: list[Coverage] = Field(default_factory=list)
    search: Search | None = None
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
        return markup.with_citation_links(_paragraphs(*parts), urls)


def long_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def _cell_text(cell: Cell) -> str:
    if cell is None or isinstance(cell, str):
        return (cell or "").strip() or NO_VALUE
    return f"{cell:,}" if isinstance(cell, int) else f"{cell:,.10g}"


def _source_line(citation: Citation) -> str:
    warning = f"**{markup.escape(citation.warning)}.** " if citation.warning else ""
    return f"[{citation.id}] {warning}{markup.escape(citation.title)}"


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)
