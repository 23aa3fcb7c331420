"""Deaths and adverse events by group."""

from collections.abc import Sequence

from clinagent.answer import Table
from clinagent.records.harms import AdverseEvent, Harms
from clinagent.records.text import clip
from clinagent.records.trial import Trial
from clinagent.records.words import stems
from clinagent.tools.paging import Block, Section
from clinagent.tools.sections.focus import Focus
from clinagent.tools.sections.results import NOT_POSTED
from clinagent.tools.sections.tables import MAX_ROWS, trial_table

KINDS = {"serious": True, "non-serious": False}
_NOT_AN_EVENT = stems("serious non other adverse event sae ae death all cause total any")


def section(trial: Trial, focus: Focus) -> Section:
    harms = trial.harms
    if not harms:
        return Section("No adverse events are posted." if trial.has_results else NOT_POSTED)
    lead = [
        "Adverse events, as people affected/at risk. Never add groups, rows, or serious and "
        "non-serious: they can hold the same people.",
        harms.time_frame and f"Time frame: {clip(harms.time_frame, 300)}",
        harms.description and f"Note: {clip(harms.description, 300)}",
        threshold_note(harms),
    ]
    blocks = _named(trial, harms, focus) if focus.find else []
    if not blocks:
        blocks = _by_frequency(trial, harms)
        if focus.find and not stems(focus.find) <= _NOT_AN_EVENT:
            lead.append(f"No listed event is named {focus.find!r}. Try another medical term.")
    return Section("\n".join(filter(None, lead)), [_totals(trial, harms), *blocks])


def threshold_note(harms: Harms) -> str:
    if harms.threshold in ("", "0"):
        return ""
    return (
        f"Non-serious events are listed only above {harms.threshold}% in some group, "
        "so one that is not listed may still have occurred."
    )


def named_events(harms: Harms, focus: Focus) -> list[AdverseEvent]:
    """Events of that name in any spelling, then those that contain it, then its organ system's."""
    exact = [stems(phrase) for phrase in focus.phrases]
    found = [event for event in harms.events if focus.matches(event.term)]
    found = found or [event for event in harms.events if focus.matches(event.organ_system)]
    return sorted(found, key=lambda event: (stems(event.term) not in exact, -event.most_affected))


def _totals(trial: Trial, harms: Harms) -> Block:
    rows = [[t.group.title, str(t.deaths), str(t.serious), str(t.other)] for t in harms.totals]
    columns = ["Group", "Deaths, all causes", "Any serious event", "Any listed non-serious event"]
    table = trial_table(trial, "harms", "people affected / at risk", columns, rows, _when(harms))
    lines = [
        f"- {group}: deaths (all causes) {deaths}; any serious {serious}; any non-serious {other}"
        for group, deaths, serious, other in rows
    ]
    return Block(f"Totals [table: {table.name}]:", lines, "totals", table)


def _named(trial: Trial, harms: Harms, focus: Focus) -> list[Block]:
    if not (events := named_events(harms, focus)):
        return []
    name = "events-" + "-".join(sorted(stems(focus.find or "")))[:40]
    table = _table(trial, harms, name, f"events named {focus.find}", events)
    heading = f"Events that match {focus.find!r} [table: {table.name}]:"
    return [Block(heading, [_line(event, _name(event)) for event in events], "the matches", table)]


def _by_frequency(trial: Trial, harms: Harms) -> list[Block]:
    """The commonest of each kind, which is what most questions want. `find` reaches the rest."""
    blocks = []
    for kind, serious in KINDS.items():
        events = [event for event in harms.events if event.serious is serious]
        events.sort(key=lambda event: -event.most_affected)
        if not events:
            blocks.append(Block(f"No {kind} events are listed.", name=f"{kind} events"))
            continue
        table = _table(trial, harms, kind, f"most frequent {kind} events", events)
        shown = events[:MAX_ROWS]
        rest = f"; the other {len(events) - len(shown):,} by `find`" if events[MAX_ROWS:] else ""
        heading = f"Most frequent {kind} events{rest} [table: {table.name}]:"
        blocks.append(Block(heading, [_line(e, e.term) for e in shown], f"{kind} events", table))
    return blocks


def _table(
    trial: Trial, harms: Harms, name: str, title: str, events: Sequence[AdverseEvent]
) -> Table:
    groups = [total.group.title for total in harms.totals]
    rows = [
        [event.term if name in KINDS else _name(event), *(str(event.rates[g]) for g in groups)]
        for event in events
    ]
    note = f"People affected / at risk. {_when(harms)}"
    return trial_table(trial, name, title, ["Event", *groups], rows, note)


def _name(event: AdverseEvent) -> str:
    return f"{event.term} ({'serious' if event.serious else 'non-serious'})"


def _line(event: AdverseEvent, name: str) -> str:
    rates = " | ".join(f"{group}: {rate}" for group, rate in event.rates.items())
    return f"- {name} → {rates}" + (f" (note: {clip(event.notes, 100)})" if event.notes else "")


def _when(harms: Harms) -> str:
    return harms.time_frame and f"Time frame: {clip(harms.time_frame, 200).rstrip('.')}."
