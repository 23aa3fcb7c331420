"""What a breakdown by sponsor gains: its trials for a workbook, and a table split by phase."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from clinagent.answer import Cell, Table
from clinagent.facts import counts
from clinagent.records.names.organisations import merged_sponsors
from clinagent.records.text import clip, count_of
from clinagent.records.trial import Trial
from clinagent.tools.result import ToolResult

MOST_SPONSORS = 8
BY_PHASE = "sponsor-by-phase"
_NUMBERS = {"EARLY_PHASE1": "1", "PHASE1": "1", "PHASE2": "2", "PHASE3": "3", "PHASE4": "4"}
_NO_PHASE = "n/a"


def each_trial(trials: Sequence[Trial], name: str) -> Table:
    merged = merged_sponsors(trial.sponsor for trial in trials)
    rows = sorted([merged[t.sponsor], t.sponsor, t.id] for t in trials)
    columns = ["Lead sponsor", "As registered", "Trial"]
    return Table(name=name, title="Each trial's sponsor", columns=columns, rows=rows)


def with_phases(result: ToolResult, trials: Sequence[Trial], step: int) -> ToolResult:
    merged = merged_sponsors(trial.sponsor for trial in trials)
    phases: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for trial in trials:
        latest = max((_NUMBERS[p] for p in trial.phases if p in _NUMBERS), default=_NO_PHASE)
        phases[merged[trial.sponsor] or "Not given"][latest] += 1
    ranked = sorted(phases.items(), key=lambda pair: (-pair[1].total(), pair[0].casefold()))
    every = sum(phases.values(), Counter[str]())
    shown, rest = ranked[:MOST_SPONSORS], ranked[MOST_SPONSORS:]
    if rest:
        shown.append((count_of(len(rest), "other"), sum((n for _, n in rest), Counter[str]())))
    shown.append(("All sponsors", every))
    columns = sorted(every)

    def table_of(sponsors: list[tuple[str, Counter[str]]]) -> Table:
        rows: list[list[Cell]] = [
            [clip(name, 80), n.total(), *(n[phase] for phase in columns)] for name, n in sponsors
        ]
        return Table(
            name=f"{BY_PHASE}-{step}",
            title="Trials by lead sponsor and phase",
            columns=["Lead sponsor", "All", *(f"Ph {phase}" for phase in columns)],
            rows=rows,
            note="A trial of two phases is under the later. Subsidiaries are not merged.",
        )

    in_full = [table_of(ranked), each_trial(trials, f"{BY_PHASE}-{step}-all")]
    table = table_of(shown).model_copy(update={"in_full": in_full})
    lines = [f"{clip(name, 80)}: {_in_words(counted)}" for name, counted in shown]
    about = f"{table.title} ({result.coverage[0].filters}). {table.note}"
    lead = f"\nBoth in one, as [table: {table.name}]. {table.note}"
    facts = counts.said(*(f"{about} {line}" for line in lines))
    return result.plus("\n".join([lead, *lines]), tables=[table], facts=facts)


def _in_words(phases: Counter[str]) -> str:
    parts = (
        f"{count:,} {'with no phase' if phase == _NO_PHASE else f'in phase {phase}'}"
        for phase, count in sorted(phases.items())
    )
    return f"{count_of(phases.total(), 'trial')}: {', '.join(parts)}"
