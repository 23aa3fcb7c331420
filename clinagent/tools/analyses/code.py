"""Model-written pandas: the frames that it names are loaded, and it runs in the sandbox."""

import ast
import difflib
import re
from collections.abc import Collection
from typing import TYPE_CHECKING

from clinagent.analysis.companions import COMPANIONS, Companion
from clinagent.analysis.design.frames import DESIGN_FRAMES, DesignFrame
from clinagent.analysis.design.reporting import reporting_of
from clinagent.analysis.frames import trials_frame
from clinagent.analysis.loading import MOST_TRIALS, Loaded, Loader, TooManyError
from clinagent.analysis.sandbox import Run
from clinagent.answer import Coverage, Table
from clinagent.facts import counts
from clinagent.records import ids
from clinagent.records.parts import Part
from clinagent.records.text import clip, count_of, some
from clinagent.records.trial import Trial
from clinagent.sources.query import ResultSet
from clinagent.tools.analyses import computed, pictures, quoting
from clinagent.tools.analyses.design import rates, reporting
from clinagent.tools.result import ToolResult, failure
from clinagent.tools.tool import Context

if TYPE_CHECKING:
    import pandas as pd

OUTPUT_CHARACTERS = 9_000
UNMERGED = (
    "Intervention names are as registered. To count drugs use `ingredients`, which merges brands, "
    "codes and doses, and leaves out placebo and standard care."
)
CRITERION_CHARACTERS = 400
NO_CHART = "No chart was drawn:"
ONLY_POSTED = (
    "Only rows of `analyses`, with their values unchanged, are drawn. For a pooled estimate, call "
    "with `evidence` and `pool`."
)
FRAMES: dict[str, DesignFrame | Companion] = {**DESIGN_FRAMES, **COMPANIONS}
_KEYS = {
    "sites": "`site` is a merged name with its place, and is missing where a site is unnamed.",
    "criteria": "`kind` is INCLUSION, EXCLUSION or UNSORTED. Quote a criterion as it is written. "
    "To read or tally a threshold, `find` with no `code` is surer than a pattern.",
    "reporting": "`reporting` has the trials completed over a year ago. `state` is one of "
    f"{', '.join(reporting.STATES)}.",
}
_NOTICES = {"enrollment_rates": rates.CRUDE, "reporting": reporting.NOT_PROOF}


class _Workspace:
    """The frames that some code names, and the trials in them."""

    def __init__(self, code: str, chosen: ResultSet, context: Context) -> None:
        earlier = context.notes.result_sets
        sets = {"trials": [chosen], "all_trials": earlier or [chosen]}
        sets |= {found.name: [found] for found in earlier}
        self.available = [*sets, *FRAMES]
        names = _free_names(code)
        # That column loads the table of drug names, which most code has no use for.
        self._has_ingredients = "ingredients" in code
        self._is_unmerged = "interventions" in code and not self._has_ingredients
        sets = {name: sets[name] for name in sets if name in names} or {"trials": [chosen]}
        self._loader = Loader(context.sources.registry, context.report)
        self._context = context
        parts = list({frame.part for name, frame in DESIGN_FRAMES.items() if name in names})
        needed = {found.name: found for group in sets.values() for found in group}
        self.loaded: dict[str, Loaded] = {}
        self.trials: dict[str, Trial] = {}
        for name, found in needed.items():
            self.loaded[name] = self._loader.load(found, parts)
            self.trials |= {trial.id: trial for trial in self.loaded[name].trials}
            if len(self.trials) > MOST_TRIALS:
                raise TooManyError(len(self.trials), what="or more trials of these searches")
        self.frames = {name: self._union(group) for name, group in sets.items()}
        self.frames |= {name: self._companion(name) for name in FRAMES if name in names}

    @property
    def coverage(self) -> list[Coverage]:
        return [*(loaded.coverage for loaded in self.loaded.values()), *self._loader.caveats]

    def describe(self) -> list[str]:
        lines = [*map(str, self.loaded.values()), *(each.caveat for each in self._loader.caveats)]
        for name, frame in self.frames.items():
            if name in FRAMES:
                lines.append(
                    f"`{name}` has rows for {frame['nct_id'].nunique():,} of the "
                    f"{count_of(len(self.trials), 'trial')} in {' and '.join(self.loaded)}."
                )
        lines += [UNMERGED] if self._is_unmerged else []
        return [*lines, *(_KEYS[name] for name in self.frames if name in _KEYS)]

    def _union(self, group: list[ResultSet]) -> "pd.DataFrame":
        parts = [self.loaded[found.name] for found in group]
        trials = {trial.id: trial for part in parts for trial in part.trials}
        direct = {t.id for part in parts for t in part.trials if t.id not in part.indirect}
        return trials_frame(
            list(trials.values()), trials.keys() - direct, ingredients=self._has_ingredients
        )

    def _companion(self, name: str) -> "pd.DataFrame":
        companion, trials = FRAMES[name], list(self.trials.values())
        if name == "reporting":
            found = reporting_of(trials, self._context.sources.pubmed, self._context.report)
            self._loader.caveats += [reporting.not_checked(found.problem)] * bool(found.problem)
            return DESIGN_FRAMES[name].frame(found.reports)
        if companion.part in (Part.RESULTS, Part.HARMS):
            return companion.frame(self._loader.with_part(trials, companion.part))
        return companion.frame(trials)


def run(
    code: str, chosen: ResultSet, chart: str | None, title: str, find: str | None, context: Context
) -> ToolResult:
    context.sandbox.warm()
    workspace = _Workspace(code, chosen, context)
    ran = context.sandbox.run(code, workspace.frames)
    if ran.error:
        if reason := context.sandbox.unavailable():
            advice = "Do not send `code` again: use `breakdown`, or count with search_trials."
            return failure(f"Code cannot be run on this machine. {reason}", advice)
        return failure(_with_hint(ran.error, workspace), "Correct the code and call again.")
    known = workspace.trials
    ran = quoting.with_dates_as_registered(ran, known)
    result = _result(ran, workspace, title, context.step)
    if chart in pictures.KINDS:
        picked = [known[i] for i in ids.find_nct_ids(str(ran.table or ran.output)) if i in known]
        if not picked or ran.total_rows > len(ran.table[1] if ran.table else []):
            return result.plus(f"{NO_CHART} end with up to 1,000 rows that have an `nct_id`.")
        result = result.plus(f"The code chose {len(picked):,} to chart.")
        title = computed.titled(title or f"Selected trials: {chart}", known)
        picks = pictures.picks_of(*ran.table) if ran.table and chart == "forest" else None
        if picks:
            result = result.plus(ONLY_POSTED)
        return pictures.add(result, picked, chart, title, find, context, picks)
    if chart:
        name, source = f"computed-chart-{context.step}", "; ".join(map(str, result.coverage))
        try:
            drawn = computed.chart(ran, chart, name, computed.titled(title, known), source, known)
        except ValueError as error:
            return result.plus(f"{NO_CHART} {error}.")
        return result.plus(f"Drawn as [chart: {name}].", retrieved=drawn.sources, charts=[drawn])
    return result


def _result(ran: Run, workspace: _Workspace, title: str, step: int) -> ToolResult:
    known = workspace.trials
    output = ran.output
    if len(output) > OUTPUT_CHARACTERS:
        output = f"{clip(output, OUTPUT_CHARACTERS)}\n[The rest was cut. Print less.]"
    lines = [
        *workspace.describe(),
        "Computed by your code:",
        output or "(Nothing. Print something, or end with an expression.)",
    ]
    mentioned = ids.find_ids(output)
    if foreign := [id_ for id_ in mentioned if id_ not in known]:
        lines.append(f"Not among these trials, so not citable from here: {some(foreign, 200)}.")
    quoted = quoting.criteria_in(output, known)
    table = computed.table(ran, f"computed-{step}", computed.titled(title, known), known)
    if table and quoted:
        table = _with_longer_criteria(table, {fact.words for fact in quoted})
    if table:
        lines.append(f"The last expression is [table: {table.name}]. {table.note}")
    shown = [*(id_ for id_ in mentioned if id_ in known), *(table.sources if table else [])]
    first, *others = workspace.loaded.values()
    return ToolResult(
        text="\n".join(lines),
        summary=f"Computed over {count_of(len(known), 'trial')}.",
        retrieved=list(dict.fromkeys(shown)),
        tables=[table] if table else [],
        coverage=workspace.coverage,
        notices=[notice for name, notice in _NOTICES.items() if name in workspace.frames],
        facts=[*counts.said(*map(str, workspace.loaded.values())), *quoted],
        computed=quoting.without_criteria(output, known),
        analysed=None if others else first.result_set,
    )


def _with_longer_criteria(table: Table, criteria: Collection[str]) -> Table:
    """Cut as other cells are, a criterion would often lose its threshold."""
    rows = [
        [
            clip(str(whole), CRITERION_CHARACTERS) if whole in criteria else cell
            for cell, whole in zip(row, whole_row, strict=False)
        ]
        for row, whole_row in zip(table.rows, table.in_full[0].rows, strict=False)
    ]
    return table.model_copy(update={"rows": rows})


def _free_names(code: str) -> set[str]:
    """The names that the code reads before it has given them a value of its own."""
    try:
        statements = ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set()  # The sandbox explains it.
    free: set[str] = set()
    bound: set[str] = set()
    for statement in statements:
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        free |= {name.id for name in names if isinstance(name.ctx, ast.Load)} - bound
        if isinstance(statement, ast.Assign):
            bound |= {target.id for target in statement.targets if isinstance(target, ast.Name)}
    return free


def _with_hint(error: str, workspace: _Workspace) -> str:
    """The sandbox knows only the frames that were loaded, and the right one may be another."""
    if wrong := re.match(r"NameError: name '(\w+)'", error):
        error = error.partition("\nFrames: ")[0]
        return f"{error}\n{_frame_hint(wrong[1], workspace.available)}"
    if wrong := re.match(r"(?:KeyError: |AttributeError: .* attribute )'(\w+)'", error):
        others = [name for name in FRAMES if name not in workspace.frames]
        if owners := [name for name in others if wrong[1] in FRAMES[name].columns]:
            return f"{error}\n{wrong[1]!r} is a column of: {', '.join(owners)}."
    return error


def _frame_hint(name: str, available: Collection[str]) -> str:
    if close := difflib.get_close_matches(name.lower(), available, 1):
        return f"The nearest frame is `{close[0]}`."
    return f"Nothing is kept from earlier runs. The frames are: {', '.join(available)}."
