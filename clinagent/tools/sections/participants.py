"""Who took part: participant flow and baseline characteristics."""

from itertools import groupby

from clinagent.records.results import FlowRow
from clinagent.records.text import clip
from clinagent.records.trial import Trial
from clinagent.tools.paging import Block, Section
from clinagent.tools.sections import figures
from clinagent.tools.sections.focus import Focus
from clinagent.tools.sections.results import NOT_POSTED
from clinagent.tools.sections.tables import trial_table


def flow(trial: Trial, focus: Focus) -> Section:
    if not trial.results or not trial.results.flow:
        return Section("No participant flow is posted." if trial.has_results else NOT_POSTED)
    rows = trial.results.flow
    chosen = [row for row in rows if focus.matches(row.period, row.step)] or list(rows)
    name = focus.table_name("flow")
    lead = (
        "Participant flow, in people. Periods hold the same people, so never add them. "
        f"Attach as [table: {trial.id}-{name}]. {clip(trial.results.flow_notes, 400)}"
    )
    if len(chosen) < len(rows):
        lead += f" Only the rows that mention {focus.find!r}."
    blocks = [
        Block(f"Period: {period}", list(map(_flow_line, steps)), period)
        for period, steps in groupby(chosen, key=lambda row: row.period)
    ]
    groups = list(dict.fromkeys(group for row in rows for group in row.counts))
    cells = [[row.period, _step(row), *map(row.counts.get, groups)] for row in chosen]
    table = trial_table(trial, name, "participant flow", ["Period", "Step", *groups], cells)
    return Section(lead, blocks, [table])


def baseline(trial: Trial, focus: Focus) -> Section:
    if not trial.results or not trial.results.baseline:
        return Section("No baseline is posted." if trial.has_results else NOT_POSTED)
    measures = trial.results.baseline
    chosen = [m for m in measures if focus.matches(m.title, *{v.row for v in m.measurements})]
    lead = f"Baseline. Attach measure N as [table: {trial.id}-baseline-N]."
    if focus.find:
        lead += f" {len(chosen)} of {len(measures)} measures mention {focus.find!r}."
    blocks = [
        Block(
            f"Measure {measure.position}: {measure.title} {figures.unit_tag(measure)}",
            figures.measure_lines(measure),
            measure.title,
            figures.measure_table(trial, measure, f"baseline-{measure.position}"),
        )
        for measure in chosen or measures
    ]
    return Section(lead, blocks)


def _step(row: FlowRow) -> str:
    return f"Left because of: {row.step}" if row.is_dropout else row.step


def _flow_line(row: FlowRow) -> str:
    counts = (
        f"{group}: {'not reported' if count is None else f'{count:,}'}"
        for group, count in row.counts.items()
    )
    note = row.note and f" (note: {clip(row.note, 300)})"
    return f"- {_step(row)}{note} → {' | '.join(counts)}"
