"""Who took part: participant flow and baseline characteristics."""

from itertools import groupby

from clinagent.facts import figures, results
from clinagent.records.text import clip
from clinagent.records.trial import Trial
from clinagent.tools.paging import Block, Section
from clinagent.tools.sections.focus import Focus
from clinagent.tools.sections.results import NOT_POSTED
from clinagent.tools.sections.tables import measure_table, trial_table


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
        Block.of(f"Period: {period}", [results.flow_row(trial, row) for row in steps], period)
        for period, steps in groupby(chosen, key=lambda row: row.period)
    ]
    groups = list(dict.fromkeys(group for row in rows for group in row.counts))
    cells = [[row.period, results.flow_step(row), *map(row.counts.get, groups)] for row in chosen]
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
        Block.of(
            f"Measure {measure.position}: {measure.title} {figures.unit_tag(measure)}",
            results.rows(trial, measure),
            measure.title,
            measure_table(trial, measure, f"baseline-{measure.position}"),
        )
        for measure in chosen or measures
    ]
    return Section(lead, blocks)
