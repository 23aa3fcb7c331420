"""Endpoints, reasons for stopping and criteria, as numbered rows that a model may group."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from clinagent.analysis.charts.wording import sentences
from clinagent.analysis.design.wordings import STOPPED, Group, assigned, endpoints, reasons
from clinagent.answer import Cell, Table
from clinagent.facts import counts
from clinagent.records.text import clip, count_of, first_few, some
from clinagent.records.trial import Trial
from clinagent.tools.analyses.computed import without_foreign_ids
from clinagent.tools.analyses.design.showing import MOST_ROWS, Scope, cited, with_all_rows
from clinagent.tools.result import ToolResult

EXAMPLE = "Slow recruitment: 1 4 7-9"
MOST_CITED = 3
MOST_GROUPS = 15
UNASSIGNED = "Has a wording in no group"
_NUMBERS = re.compile(r"(\d{1,5})(?: ?[-–] ?(\d{1,5}))?")
_FOR_THE_ADVICE = 600


class GroupsError(ValueError):
    """Worded for the model."""


@dataclass(frozen=True)
class Subject:
    noun: str
    title: str
    """Around the number of trials that it applies to."""
    rows: Callable[[Sequence[Trial]], list[Group]]
    applies: Callable[[Trial], bool]
    again: str
    """How to ask for the same rows."""
    has_time_frames: bool = False

    @property
    def plural(self) -> str:
        return "criteria" if self.noun == "criterion" else f"{self.noun}s"


SUBJECTS = {
    "primary_outcome": Subject(
        "endpoint",
        "Primary endpoints of {}",
        endpoints,
        lambda _: True,
        again='breakdown ["primary_outcome"]',
        has_time_frames=True,
    ),
    "why_stopped": Subject(
        "reason",
        "Reasons given for {} terminated, withdrawn or suspended",
        reasons,
        lambda trial: trial.status in STOPPED,
        again='breakdown ["why_stopped"]',
    ),
}


@dataclass(frozen=True)
class _Grouping:
    subject: Subject
    total: int
    rows: list[Group]
    chosen: dict[str, set[int]]
    """The numbers of the rows in each of the model's groups, if it gave any."""

    @cached_property
    def shown(self) -> list[Group]:
        return assigned(self.rows, self.chosen) or self.rows[:MOST_ROWS]

    @cached_property
    def rest(self) -> dict[int, Group]:
        """By their numbers."""
        placed = set[int]().union(*self.chosen.values()) or range(MOST_ROWS + 1)
        return {n: row for n, row in enumerate(self.rows, 1) if n not in placed}

    @property
    def counts(self) -> list[tuple[str, int]]:
        """The groups shown, and then all the trials that they leave out."""
        others = UNASSIGNED if self.chosen else f"Any of {count_of(len(self.rest), 'other')}"
        tail = [(others, _how_many(self.rest.values()))]
        tail.append(("Not given", self.total - _how_many(self.rows)))
        shown = [(clip(group.name, 100), len(group.trials)) for group in self.shown]
        return [*shown, *(pair for pair in tail if pair[1])]

    @property
    def method(self) -> str:
        noun = self.subject.noun
        if self.chosen:
            return f"The model grouped the {self.subject.plural} by reading them, and code counted."
        return f"Only like wordings are grouped, so one {noun} may be in several rows."

    @property
    def note(self) -> str:
        left = f"It left {len(self.rest):,} of {len(self.rows):,} wordings unassigned"
        overlap = sum(count for _, count in self.counts) > self.total
        return sentences(
            self.method,
            f"{left}, so counts are minimums" if self.chosen and self.rest else "",
            "A trial can be counted in more than one" if overlap else "",
        )


def add(
    result: ToolResult, scope: Scope, by: str, subject: Subject, given: Sequence[str], room: int
) -> ToolResult:
    before = len(result.text)
    trials = list(filter(subject.applies, scope.trials))
    title = subject.title.replace("{}", count_of(len(trials), "trial"))
    if not (rows := subject.rows(trials)):
        return scope.say(result, f"{title}: none is registered.")
    grouping = _Grouping(subject, len(trials), rows, _chosen(given, len(rows)))
    table = _table(scope.name(by), title if given else f"{title}, by wording", grouping)
    lines = [_line(group, subject, in_full=True) for group in grouping.shown]
    if not given:
        lines = [f"{number}. {line}" for number, line in enumerate(lines, 1)]
    lines += [f"{name}: {count_of(n, 'trial')}" for name, n in grouping.counts[len(lines) :]]
    examples = [trial for group in grouping.shown for trial in group.trials[:MOST_CITED]]
    result = scope.offer(result, table, lines, examples, grouping.method if given else "")
    result = scope.draw(result, table, grouping.counts)
    room -= len(result.text) - before + _FOR_THE_ADVICE
    result = _with_rows(result, scope.about(table), subject, grouping.rest, room)
    if given or len(rows) == 1:
        return result
    return result.plus(
        f"Rows that mean the same {subject.noun} are still apart. Before you rank them, call again "
        f"with {subject.again} and `groups` of these row numbers; code then counts each group."
    )


def _chosen(given: Sequence[str], last: int) -> dict[str, set[int]]:
    """The numbers of the rows under each name."""
    chosen: dict[str, set[int]] = {}
    for entry in given:
        name, _, listed = entry.rpartition(":")
        spans = [(int(low), int(high or low)) for low, high in _NUMBERS.findall(listed)]
        name = without_foreign_ids(clip(" ".join(name.split()), 80), ())
        if not name or not spans or any(map(str.isalpha, listed)):
            raise GroupsError(f"Write {clip(entry, 60)!r} as a name and rows: {EXAMPLE!r}.")
        if wrong := [span for span in spans if not 1 <= span[0] <= span[1] <= last]:
            named = first_few(f"{a}" if a == b else f"{a}-{b}" for a, b in wrong)
            raise GroupsError(f"The rows run from 1 to {last}, so there is no {named}.")
        chosen.setdefault(name, set()).update(n for a, b in spans for n in range(a, b + 1))
    if len(chosen) > MOST_GROUPS:
        raise GroupsError(f"Give at most {MOST_GROUPS} groups.")
    return chosen


def _table(name: str, title: str, grouping: _Grouping) -> Table:
    subject, shown = grouping.subject, grouping.shown
    beside = [_beside(group, subject) for group in shown]
    last = "Time frames" if subject.has_time_frames else "Largest"
    table = Table(
        name=name,
        title=title,
        columns=[subject.noun.capitalize(), "Trials", last],
        rows=[[*counted, cell] for counted, cell in zip_longest(grouping.counts, beside)],
        note=grouping.note,
        sources=[] if subject.has_time_frames else beside,
    )
    named = [(group.name, group) for group in shown]
    named += [(UNASSIGNED if grouping.chosen else g.name, g) for g in grouping.rest.values()]
    columns = ["Group", "Trial", "As registered", *["Time frame"] * subject.has_time_frames]
    every: list[list[Cell]] = [
        [label, each.trial.id, each.text, *[each.time_frame] * subject.has_time_frames]
        for label, group in named
        for each in sorted(group.wordings, key=lambda each: each.trial.id)
    ]
    return with_all_rows(table, f"Every {subject.noun}", columns, every)


def _how_many(groups: Iterable[Group]) -> int:
    return len({trial.id for group in groups for trial in group.trials})


def _beside(group: Group, subject: Subject) -> str:
    return _time_frames(group, 50) if subject.has_time_frames else group.trials[0].id


def _time_frames(group: Group, room: int) -> str:
    return some((f"{text} (×{n})" if n > 1 else text for text, n in group.time_frames), room)


def _line(group: Group, subject: Subject, in_full: bool) -> str:
    trials = group.trials
    line = clip(group.name, 250)
    if in_full or trials[1:]:
        line += f": {count_of(len(trials), 'trial')}"
    if in_full and subject.has_time_frames:
        line += f"; time frames: {_time_frames(group, 100) or 'not given'}"
    examples = trials[: MOST_CITED if in_full else 1]
    return f"{line}{'; largest' * (len(trials) > len(examples))} {cited(examples)}"


def _with_rows(
    result: ToolResult, about: str, subject: Subject, rows: dict[int, Group], room: int
) -> ToolResult:
    """As many of the rows that are in no group yet as there is room for."""
    if not rows:
        return result
    lines, examples = [], []
    for number, row in rows.items():
        line = f"{number}. {_line(row, subject, in_full=False)}"
        if (room := room - len(line) - 1) < 0:
            break
        lines.append(line)
        examples.append(row.trials[0].id)
    facts = counts.rows(f"{about}, other rows", *(line.partition(" ")[2] for line in lines))
    if unseen := len(rows) - len(lines):
        lines.append(f"No room for {unseen:,} more. A call with `groups` lists the next of them.")
    text = "\n".join(["The other rows:", *lines])
    return result.plus(text, facts=facts, retrieved=list(dict.fromkeys(examples)))
