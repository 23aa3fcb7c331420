"""One question's tool calls, and the answer that is put together from them."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from typing import Any

from pydantic import ValidationError

from clinagent import faults, markup, privacy
from clinagent.analysis.sandbox import Sandbox
from clinagent.answer import (
    Answer,
    Chart,
    Coverage,
    Draft,
    PatientData,
    Progress,
    Search,
    Step,
    Table,
)
from clinagent.errors import NewerFormatError
from clinagent.facts import Fact, counts
from clinagent.records.text import clip, count_of
from clinagent.sources import SourceError, Sources
from clinagent.sources.cache_file import DamagedCacheError
from clinagent.sources.http import RefusedError
from clinagent.tools import (
    analyze_trials,
    attachments,
    basis,
    lists,
    more,
    search_fda,
    search_pubmed,
    search_trials,
)
from clinagent.tools.fda import quotes
from clinagent.tools.notes import Call, Notes
from clinagent.tools.result import MAX_CHARACTERS, ToolResult, failure
from clinagent.tools.tool import Context, Tool, explain
from clinagent.waiting import Stopped

log = logging.getLogger(__name__)

BRIEFED_SETS = 8
# There are exactly three: a new ability is a new argument.
TOOLS: dict[str, Tool[Any]] = {
    module.TOOL.name: module.TOOL for module in (search_trials, analyze_trials, search_pubmed)
}


def tools_offered(*, fda: bool) -> dict[str, Tool[Any]]:
    """The three, and the add-on if its setting is on."""
    return TOOLS | ({search_fda.TOOL.name: search_fda.TOOL} if fda else {})


EVERY_TOOL = tools_offered(fda=True)


class Research:
    def __init__(
        self,
        sources: Sources,
        sandbox: Sandbox,
        earlier: Notes,
        on_step: Callable[[Progress], None] | None = None,
    ) -> None:
        self.sources = sources
        self.steps: list[Step] = []
        self.results: list[ToolResult] = []
        self.tables: list[Table] = []
        self.attached: ToolResult | None = None
        """What came of the list that was attached to the question."""
        self.shown: list[str] = []
        """Ids that the answer is about. Unless its writer says, those that it lists or cites."""
        self.listed: list[str] = []
        """The answer's list, if it is of other records than those that it is about."""
        self.topic = ""
        self.unsearchable = privacy.Unsearchable()
        self.patient_data: PatientData | None = None
        self._notices: list[str] = []
        self._abandoned = 0
        self._started = time.monotonic()
        self._sandbox = sandbox
        self.earlier = earlier
        self._on_step = on_step or (lambda progress: None)

    @property
    def notes(self) -> Notes:
        """What this question adds to the conversation's notes."""
        calls = [
            step for step in self.steps[self._abandoned :] if step.ok and step.tool in EVERY_TOOL
        ]
        is_list = self.shown[1:] or any(c.filters for r in self.results for c in r.coverage)
        return Notes(
            topic=self.topic,
            shown=self.shown,
            listed=self.listed or (self.shown if is_list else []),
            last_call=Call(tool=calls[-1].tool, arguments=calls[-1].arguments) if calls else None,
            retrieved=list(dict.fromkeys(i for result in self.results for i in result.retrieved)),
            read_from=basis.merged(*(result.read_from for result in self.results)),
            result_sets=[result.result_set for result in self.results if result.result_set],
            counted=[fact.text for fact in self.facts if fact.kind == "count"],
            estimated=[fact.text for fact in self.facts if fact.kind == "estimate"],
            computed=[result.computed for result in self.results if result.computed],
        )

    @property
    def facts(self) -> list[Fact]:
        """The lines that this question's tools showed, and what each look covered."""
        shown = [
            fact
            for result in self.results
            for fact in [*counts.said(*map(str, result.coverage)), *result.facts]
        ]
        return list(dict.fromkeys([*shown, *counts.said(*self._expansions())]))

    @property
    def offered(self) -> dict[str, Table | Chart]:
        """What a draft may attach, by its name in lower case."""
        charts = [chart for result in self.results for chart in result.charts]
        shown: list[Table | Chart] = [*self.tables, *charts]
        return {each.name.lower(): each for each in shown}

    @property
    def trace(self) -> list[Step]:
        """The steps. Where a patient is discussed, a tool's call could repeat any of the facts."""
        wordless = {"arguments": {}, "purpose": "", "result": ""}
        return [
            step.model_copy(update=wordless) if self.patient_data and step.tool in TOOLS else step
            for step in self.steps
        ]

    @property
    def known(self) -> Notes:
        return Notes.merged([self.earlier, self.notes])

    def call(self, tool: str, arguments: dict[str, Any]) -> ToolResult:
        """Run a tool. Whatever goes wrong comes back as a result that says what to do next."""
        step = Step(
            tool=tool,
            arguments={name: value for name, value in arguments.items() if name != "purpose"},
            purpose=clip(str(arguments.get("purpose") or ""), 200),
            ok=True,
        )
        if refusal := self.unsearchable.refusal(str([*step.arguments.values()])):
            self._notices += [] if refusal in self._notices else [refusal]
            return self._take(step, lambda _: failure(refusal, privacy.Unsearchable.ADVICE))
        return self._take(step, lambda context: _run(tool, arguments, context))

    def attach(self, attached: lists.Attached) -> None:
        """Make the asker's list the result set, as a step of the trace."""

        def look_up(context: Context) -> ToolResult:
            result, notices = lists.look_up(attached, context)
            self._notices += notices
            return result

        self._notices += attached.notices
        arguments = {"files": attached.names, "ids": len(attached.ids)}
        step = Step(tool="read_list", arguments=arguments, purpose="Read the list", ok=True)
        self.attached = self._take(step, look_up)

    def perform(self, name: str, purpose: str, run: Callable[[Context], ToolResult]) -> ToolResult:
        """Do work that no tool does, as a step of the trace."""
        return self._take(Step(tool=name, arguments={}, purpose=purpose, ok=True), run)

    @contextmanager
    def announce(self, wait: str) -> Iterator[None]:
        """Show a wait as progress. It is no step of the trace, so the next step replaces it."""
        index, step = len(self.steps), Step(tool="wait", arguments={}, purpose=wait, ok=True)
        self._on_step(Progress(index=index, step=step, done=False))
        yield
        self._on_step(Progress(index=index, step=step, done=True))

    def point_at(self, named: list[str]) -> None:
        """Let "it" mean the last of these ids. That retrieves none of them."""
        pointer = Notes(shown=named[-1:], listed=named if named[1:] else [])
        self.earlier = Notes.merged([self.earlier, pointer])

    def start_over(self) -> None:
        """Forget what the calls so far found. The trace keeps them, and an attached list stays."""
        self._abandoned = len(self.steps)
        self.results = [self.attached] if self.attached else []
        self.tables = [table for result in self.results for table in result.tables]
        self.shown = []

    def _take(self, step: Step, run: Callable[[Context], ToolResult]) -> ToolResult:
        index, started = len(self.steps), time.monotonic()

        def report(news: str) -> None:
            self._on_step(
                Progress(index=index, step=step.model_copy(update={"result": news}), done=False)
            )

        report("")
        context = Context(self.sources, self._sandbox, self.known, index + 1, report)
        result = _within_limit(_guarded(step.tool, run, context))
        seconds = round(time.monotonic() - started, 3)
        ending = {"ok": result.ok, "result": clip(result.summary, 400), "seconds": seconds}
        self.steps.append(step.model_copy(update=ending))
        self.results.append(result)
        self.tables += result.tables
        self._on_step(Progress(index=index, step=self.steps[-1], done=True))
        return result

    def briefing(self) -> str:
        """The conversation's result sets, which outlive the tool text that introduced them."""
        lines = [
            f"- {found.name}: {count_of(found.total, 'trial')} ({lists.origin_of(found)})"
            for found in self.known.result_sets[-BRIEFED_SETS:]
        ]
        if self.attached:
            lines.append(self.attached.text)
        return "\n".join(["Result sets so far; the last is `trials`:", *lines]) if lines else ""

    def answer(self, draft: Draft, **fields: Any) -> Answer:
        """The draft with the tables it names, its citations, its coverage and the trace."""
        names = attachments.names(self.results, draft.attachments)
        shown = [self.offered.get(name) for name in names]
        attached = [draft.placed(table) for table in shown if isinstance(table, Table)]
        drawn = [chart for chart in shown if isinstance(chart, Chart)]
        draft = quotes.completed(draft, self.results, fields.get("findings", []), self.sources)
        cited = [
            *markup.CITATION.findall(draft.text),
            *(i for table in attached for i in table.sources),
            *(i for chart in drawn for i in chart.sources),
        ]
        retrieved = self.known.citable
        in_order = next((table.sources for table in attached if table.sources[1:]), cited)
        self.shown = self.shown or [i for i in dict.fromkeys(in_order) if i in retrieved]
        return Answer(
            status=draft.status,
            text=draft.text,
            model=draft.model,
            notices=[
                *self._notices,
                *self._expansions(),
                *attachments.notices(self.results, [*attached, *drawn]),
                *draft.notices,
            ],
            tables=attached,
            charts=drawn,
            citations=self.sources.citations([i for i in dict.fromkeys(cited) if i in retrieved]),
            coverage=basis.stated(self._coverage(), cited, self.known.read_from),
            search=self._search(names),
            more=more.next_page(self.steps, self.results, attached, set(cited)),
            patient_data=self.patient_data,
            steps=self.trace,
            answered_on=date.today(),
            **fields,
        )

    def _expansions(self) -> list[str]:
        """What each class or brand stood for, in the last search that had it."""
        sets = filter(None, (result.result_set or result.analysed for result in self.results))
        latest = {each.term.casefold(): each for found in sets for each in found.query.expansions}
        return list(dict.fromkeys(map(str, latest.values())))

    def _coverage(self) -> list[Coverage]:
        covered = _widest([found for result in self.results for found in result.coverage])
        if any(found.source == "ClinicalTrials.gov" for found in covered):
            return covered
        # Reading a question may search for a name or a term without calling a tool.
        return [*covered, *self.sources.registry.standby.searches_since(self._started)]

    def _search(self, shown: list[str]) -> Search | None:
        """The trials of the last step whose table or chart is shown, or else of the last step."""

        def is_shown(result: ToolResult) -> bool:
            return any(name.lower() in shown for name in result.names)

        ranked = sorted(self.results, key=is_shown)[::-1]
        last = next(filter(None, (result.result_set or result.analysed for result in ranked)), None)
        if not last or not last.total:
            return None
        filters = last.query.model_dump(mode="json", exclude_defaults=True)
        return Search(filters=filters, total=last.total)


def _run(name: str, arguments: dict[str, Any], context: Context) -> ToolResult:
    tool = EVERY_TOOL.get(name)
    if tool is None:
        names = ", ".join(tools_offered(fda=context.sources.fda.is_on))
        return failure(f"There is no tool named {name!r}.", f"Use one of: {names}.")
    try:
        valid = tool.arguments.model_validate(arguments)
    except ValidationError as error:
        return failure(explain(error, tool.arguments), "Correct the arguments and call again.")
    return tool.run(valid, context)


def _guarded(name: str, run: Callable[[Context], ToolResult], context: Context) -> ToolResult:
    try:
        return run(context)
    except Stopped:
        raise
    except RefusedError as error:
        return failure(str(error), "Simplify the arguments and call again.")
    except SourceError as error:
        return failure(
            str(error),
            "It has been retried already. This does not mean that nothing matches: tell the asker "
            "that the service failed, and use the other source if it can help.",
            Coverage(source=error.source, caveat=str(error)),
        )
    except Exception as error:
        # No other call would fare better, and the asker should hear why.
        if faults.is_disk_full(error) or isinstance(error, DamagedCacheError | NewerFormatError):
            raise
        faults.record(log, name, error)
        return failure(
            f"{name} failed unexpectedly ({type(error).__name__}).",
            "Try other arguments, or tell the asker that this could not be looked up.",
        )


def _within_limit(result: ToolResult) -> ToolResult:
    if len(result.text) <= MAX_CHARACTERS:
        return result
    note = "\n(Cut short here. Ask for less at a time.)"
    return replace(result, text=clip(result.text, MAX_CHARACTERS - len(note)) + note)


def _widest(coverage: list[Coverage]) -> list[Coverage]:
    """One line for each search: that of the step that saw the most of its matches."""
    widest: dict[tuple[str, str, str], Coverage] = {}
    for found in coverage:
        key = found.source, found.filters, found.caveat + found.note
        if key not in widest or found.seen > widest[key].seen:
            widest[key] = found
    # A lookup adds only a date, which a search of the same source has given already.
    dated = {(found.source, found.as_of) for found in widest.values() if found.filters}
    return [
        found
        for found in widest.values()
        if found.filters or found.caveat or (found.source, found.as_of) not in dated
    ]
