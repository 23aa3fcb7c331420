"""The `analyze_trials` tool: counts, charts and pandas over every trial that a search matched."""

import re
from contextlib import nullcontext
from dataclasses import replace
from typing import Annotated, Any, Literal, Self, cast

from pydantic import BeforeValidator, Field, field_validator, model_validator

from clinagent.analysis.breakdowns import By
from clinagent.analysis.counting import COUNTABLE
from clinagent.analysis.design import NEEDS, DesignBy
from clinagent.analysis.evidence.request import Choice, Request, request_of
from clinagent.analysis.frames import COLUMNS
from clinagent.analysis.loading import IncompleteError, TooManyError
from clinagent.analysis.pooling.effects import NAMES
from clinagent.records.text import clip
from clinagent.sources import spellings
from clinagent.sources.query import ResultSet, TrialQuery
from clinagent.sources.registry import IDS_PER_REQUEST, PAGE_SIZE
from clinagent.tools.analyses import code, counts, design, evidence, pictures
from clinagent.tools.analyses.design import criteria, wordings
from clinagent.tools.result import ToolResult, failure
from clinagent.tools.tool import Arguments, Context, Tool
from clinagent.waiting import in_background

LONGEST = 500
_BREAKDOWN_WORDS = {
    "phase": r"phases?",
    "status": r"(overall_|recruitment_)?status(es)?",
    "year": r"(start_)?(years?|date)|start(ed)?",
    "sponsor": r"(lead_)?sponsors?(_name)?",
    "sponsor_class": r"(lead_)?(sponsor|funder)_?(class(es)?|types?)",
    "country": r"countr(y|ies)|locations?",
    "condition": r"(condition|disease|indication)s?",
    "intervention": r"(intervention|treatment)s?",
    "enrollment": r"enroll?ment(_stat(istic)?s)?|(sample_)?size",
    "study_type": r"(study_?)?types?",
    "has_results": r"(has_?|posted_)?results(_posted)?",
    "site": r"sites?|facilit(y|ies)|cent(er|re)s?",
    "investigator": r"(principal_)?investigators?",
    "primary_outcome": r"(primary_)?(outcome|end_?point)s?",
    "why_stopped": r"why_stopped|(stop_)?reasons?",
    "enrollment_rate": r"(enroll?ment|recruitment)_rates?",
}
_CHART_WORDS = {"line": "trend", "gantt": "timeline", "column": "bar", "bars": "bar"}


def _breakdowns(text: str) -> list[str]:
    parts = (spellings.code(part).lower() for part in re.split(r",| and ", text) if part.strip())
    words = (part.removeprefix("by_") for part in parts)
    return [
        next((by for by, spelt in _BREAKDOWN_WORDS.items() if re.fullmatch(spelt, word)), word)
        for word in words
    ]


def _chart(value: Any) -> str:
    word = re.sub(r"_(chart|plot|graph)$", "", spellings.code(value).lower())
    return _CHART_WORDS.get(word, word)


def _measure(value: Any) -> str:
    words = spellings.code(value).lower().replace("_", " ").replace("relative risk", "risk ratio")
    return next((metric for metric, name in NAMES.items() if name == words), words.upper())


def _choices(text: str) -> list[str]:
    return [part for part in re.split(r"[,;]", text) if part.strip()]


class AnalyzeTrials(Arguments):
    breakdown: Annotated[list[Literal[By, DesignBy]], spellings.list_of(_breakdowns)] = Field(
        [],
        max_length=4,
        description="Count by each of these, with no code. year is the start year; enrollment "
        "adds median, mean and total; sponsor with phase adds one split by the other; reporting "
        "finds completed trials with no results or linked paper.",
    )
    groups: Annotated[list[str], spellings.list_of(lambda text: [text])] = Field(
        [], description=f"Of the rows that a call numbered: {wordings.EXAMPLE!r}."
    )
    code: str = Field(
        "",
        max_length=10_000,
        description="Python with pd, np and stats. Prints and the last expression come back; a "
        "frame or Series there becomes a table.",
    )
    chart: Annotated[
        Literal["bar", "trend", "timeline", "forest"] | None, BeforeValidator(_chart)
    ] = Field(
        None,
        description="bar, trend (by year): of the breakdown, or of a Series that the code ends "
        "with. timeline, forest (posted ratios): of the trials, or the rows the code ends with.",
    )
    find: spellings.Term = Field(
        None,
        description="Alone: quotes every trial's eligibility criteria on this ('ejection "
        "fraction'). With a forest: its outcome.",
    )
    evidence: str = Field(
        "",
        description="A row a trial of: an outcome or event ('all-cause mortality', 'nausea'), "
        "primary, or safety tables' deaths or serious_adverse_events.",
    )
    pool: bool = False
    arms: str = Field("", description="For evidence: '5 mg vs placebo'.")
    measure: Annotated[Literal["HR", "RR", "OR", "RD", "MD"] | None, BeforeValidator(_measure)] = (
        None
    )
    choose: Annotated[list[str], spellings.list_of(_choices)] = Field(
        [], description="As evidence explains."
    )
    title: str = Field("", description="For a computed table, or a chart.")
    result_set: str = Field("", description="Such as search_1; default the latest.")
    nct_ids: spellings.NctIds = Field(
        [], max_length=IDS_PER_REQUEST, description="These trials, in place of a result set."
    )

    @property
    def finds_criteria(self) -> bool:
        return bool(self.find) and not (self.breakdown or self.code) and self.chart in (None, "bar")

    @field_validator("choose")
    @classmethod
    def _are_choices(cls, written: list[str]) -> list[str]:
        if len({Choice.read(each).trial for each in written}) < len(written):
            raise ValueError("names a trial twice, and a trial counts once")
        return written

    @model_validator(mode="after")
    def _asks_for_one_thing(self) -> Self:
        if max(len(self.evidence), len(self.arms), len(self.choose)) > LONGEST:
            raise ValueError(f"`evidence`, `arms` and `choose` may each be at most {LONGEST} long")
        if self.evidence.strip():
            if self.breakdown or self.code or self.find or self.chart not in (None, "forest"):
                raise ValueError(
                    "`evidence` takes no `breakdown`, `code` or `find`, and only a forest `chart`"
                )
        elif self.pool or self.arms or self.measure or self.choose:
            raise ValueError("`pool`, `arms`, `measure` and `choose` need `evidence`")
        elif not (self.breakdown or self.code or self.find) and self.chart in (None, "bar"):
            raise ValueError(
                "Give `breakdown`, `evidence`, `find` or `code`, or a timeline or forest `chart`"
            )
        if self.breakdown and self.code:
            raise ValueError("A `breakdown` takes no `code`: send each in a call of its own")
        numbered = self.finds_criteria + sum(by in wordings.SUBJECTS for by in self.breakdown)
        if self.groups and numbered != 1:
            raise ValueError(
                "`groups` goes with one `breakdown` of primary_outcome or why_stopped, or `find`"
            )
        if self.result_set and self.nct_ids:
            raise ValueError("Give `result_set` or `nct_ids`, not both")
        if self.find and self.chart != "forest" and not self.finds_criteria:
            raise ValueError(
                "`find` goes alone or with a forest `chart`; filter with search_trials"
            )
        return self


def run(arguments: AnalyzeTrials, context: Context) -> ToolResult:
    chosen = _chosen(arguments, context)
    names = ", ".join(found.name for found in context.notes.result_sets)
    if chosen is None and not names:
        return failure("There are no trials to analyse yet.", "Call search_trials first.")
    if chosen is None:
        return failure(
            f"There is no result set named {clip(arguments.result_set, 60)!r}.",
            f"Use one of: {names}. Their union is the frame `all_trials`, in `code`.",
        )
    try:
        with in_background() if chosen.total > PAGE_SIZE else nullcontext():
            result = _analyse(arguments, chosen, context)
    except TooManyError as error:
        return failure(
            f"{error} Nothing was counted, because a part would mislead.",
            "Tell the asker. Narrow the search, or get exact counts of any number of trials with "
            f"a `breakdown` by: {', '.join(COUNTABLE)}.",
        )
    except wordings.GroupsError as error:
        return failure(str(error), "Correct `groups` and call again.")
    except IncompleteError as error:
        return failure(f"{error} Nothing was counted.", "Tell the asker to try again later.")
    return replace(result, analysed=result.analysed or chosen) if result.ok else result


def _chosen(arguments: AnalyzeTrials, context: Context) -> ResultSet | None:
    if arguments.nct_ids:
        query = TrialQuery(nct_ids=arguments.nct_ids)
        return ResultSet(name="nct_ids", query=query, total=len(query.nct_ids))
    return context.named(arguments.result_set)


def _analyse(arguments: AnalyzeTrials, chosen: ResultSet, context: Context) -> ToolResult:
    chart, title = arguments.chart, clip(arguments.title, 100)
    if arguments.evidence.strip():
        return evidence.run(chosen, _request(arguments, chosen.query), title, context)
    if arguments.code:
        return code.run(arguments.code, chosen, chart, title, arguments.find, context)
    if arguments.finds_criteria:
        return criteria.run(chosen, arguments.find or "", arguments.groups, bool(chart), context)
    picture = chart if chart in pictures.KINDS else None
    of_counts = None if picture else chart
    wanted = arguments.breakdown or ([] if picture else ["year"])
    plain = cast(list[By], [by for by in wanted if by not in NEEDS])
    designers = cast(list[DesignBy], [by for by in wanted if by in NEEDS])
    result = counts.run(chosen, plain, of_counts, context) if plain else None
    if picture:
        result = pictures.run(chosen, picture, title, arguments.find, context, result)
    if result and not designers:
        return result
    return design.run(chosen, designers, arguments.groups, bool(of_counts), context, result)


def _request(arguments: AnalyzeTrials, query: TrialQuery) -> Request:
    return replace(
        request_of(
            arguments.evidence, [*query.interventions, *query.class_members], arguments.arms
        ),
        metric=arguments.measure,
        pool=arguments.pool,
        on_one_scale=arguments.pool or arguments.chart == "forest",
        choices={choice.trial: choice for choice in map(Choice.read, arguments.choose)},
    )


_COMPANIONS = "\n".join(f"{name}: {' '.join(it.columns)}" for name, it in code.FRAMES.items())
TOOL = Tool(
    "analyze_trials",
    "Count, chart or compute over ALL the trials of a result set. Frames for `code`:\n"
    f"trials, a row each ([] is a list): {' '.join(COLUMNS)} on_topic (false if it only mentions "
    "the term). Values are codes: PHASE2/PHASE3, COMPLETED, INDUSTRY.\n"
    "Likewise each result set by its name, and their union all_trials. Joined on nct_id:\n"
    f"{_COMPANIONS} (DEATHS, SERIOUS, OTHER).\n"
    "The last four hold posted results. Arms and events can share people: do not add them up.",
    AnalyzeTrials,
    run,
)
