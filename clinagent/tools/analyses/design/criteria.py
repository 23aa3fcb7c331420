"""The eligibility criteria that name a thing, quoted, as rows that a model may put into groups."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from clinagent.analysis.design.wordings import Group, Wording, verbatim
from clinagent.analysis.loading import Loader
from clinagent.facts import counts, registration
from clinagent.records.parts import Part
from clinagent.records.text import clip, count_of
from clinagent.records.trial import Trial
from clinagent.sources.query import ResultSet
from clinagent.tools.analyses.design import wordings
from clinagent.tools.analyses.design.showing import Scope
from clinagent.tools.result import MAX_CHARACTERS, ToolResult
from clinagent.tools.sections.focus import Focus
from clinagent.tools.tool import Context

WORDS_BEFORE = 4
WORDS_AFTER = 10
# As far as "7% and less than or equal to 11%" has between its limits.
WORDS_TO_A_FIGURE = 8


def run(
    result_set: ResultSet, find: str, groups: Sequence[str], wants_chart: bool, context: Context
) -> ToolResult:
    loaded = Loader(context.sources.registry, context.report).load(result_set, [Part.PROTOCOL])
    focus = Focus(find)
    matching = [(t, c) for t in loaded.trials for c in t.criteria if focus.matches(c.text)]
    quotes = [
        Wording(trial, f"{item.kind.capitalize()}: “{_excerpt(item.text, focus)}”")
        for trial, item in matching
    ]
    subject = wordings.Subject(
        "criterion",
        f"Criteria on “{clip(find, 60)}” in {{}}",
        partial(_rows, quotes),
        lambda _: True,
        again="the same `find`",
    )
    summary = f"Read the criteria of {count_of(len(loaded.trials), 'trial')}."
    result = ToolResult(
        str(loaded), summary, coverage=[loaded.coverage], facts=counts.said(str(loaded))
    )
    scope = Scope(loaded.trials, result_set.query, loaded.coverage, wants_chart, context)
    room = MAX_CHARACTERS - len(result.text)
    result = wordings.add(result, scope, "criteria", subject, groups, room)
    shown = set(result.retrieved)
    lines = [registration.criterion(trial, item) for trial, item in matching if trial.id in shown]
    return replace(result, facts=[*result.facts, *lines])


def _rows(quotes: Sequence[Wording], _: Sequence[Trial]) -> list[Group]:
    """Those with a figure come first, since room may run out."""
    return sorted(verbatim(quotes), key=lambda row: not any(map(str.isdecimal, row.name)))


def _excerpt(text: str, focus: Focus) -> str:
    """The words around each mention."""
    words = text.split()
    span = max((len(phrase.split()) for phrase in focus.phrases), default=1) + 1
    places = [at for at in range(len(words)) if focus.matches(*words[at : at + span])]
    kept = {n for at in places for n in range(at - WORDS_BEFORE, _end(words, at + WORDS_AFTER))}
    if not kept or len(words) <= WORDS_BEFORE + WORDS_AFTER + span:
        return " ".join(words)
    runs = groupby(range(len(words)), key=kept.__contains__)
    return " ".join(" ".join(words[at] for at in run) if is_kept else "…" for is_kept, run in runs)


def _end(words: list[str], end: int) -> int:
    """Moved past any figures that closely follow, with their units, so that a range stays whole."""
    for at in range(end - 1, len(words)):
        if at >= end + WORDS_TO_A_FIGURE:
            break
        if any(map(str.isdecimal, words[at])):
            end = at + 2
    return end
