"""Deaths and adverse events by group."""

import re
from collections.abc import Sequence
from functools import partial

from clinagent.answer import Table
from clinagent.facts import harms as facts
from clinagent.facts.harms import event_name, threshold_note, time_frame
from clinagent.records.harms import AdverseEvent, Harms
from clinagent.records.trial import Trial
from clinagent.records.words import stems
from clinagent.tools.paging import Block, Section
from clinagent.tools.sections import figures
from clinagent.tools.sections.focus import Focus
from clinagent.tools.sections.results import NOT_POSTED
from clinagent.tools.sections.tables import MAX_ROWS, trial_table

KINDS = {"serious": True, "non-serious": False}
_NOT_AN_EVENT = stems(
    "serious non other adverse event sae saes ae aes death all cause total any most common frequent"
)


def section(trial: Trial, focus: Focus) -> Section:
    harms = trial.harms
    if not harms:
        return Section("No adverse events are posted." if trial.has_results else NOT_POSTED)
    lead = [
        "Adverse events, as people affected/at risk. Never add groups, rows, or serious and "
        "non-serious: they can hold the same people.",
        threshold_note(harms),
        time_frame(harms),
    ]
    asked = stems(focus.find or "")
    wants_all = "all" in asked and asked <= _NOT_AN_EVENT and "death" not in asked
    events = named_events(harms, focus) if focus.find and not wants_all else []
    for phrase in focus.phrases:
        if not stems(phrase) <= _NOT_AN_EVENT and not named_events(harms, Focus(phrase)):
            lead.append(f"No listed event is named {phrase!r}. Try another medical term.")
    if any("death" in stems(event.term) for event in events):
        lead.append("An event named death is not the number who died, which is under Totals.")
    blocks = [_totals(trial, harms)]
    if harms.description:
        blocks.append(Block("Sponsor's note:", [harms.description], "the sponsor's note"))
    if events:
        blocks.insert(0, _named(trial, harms, focus, events))
    else:
        blocks += _by_frequency(trial, harms, wants_all)
    return Section("\n".join(filter(None, lead)), blocks, facts=facts.notes(trial))


def named_events(harms: Harms, focus: Focus) -> list[AdverseEvent]:
    """Events of that name in any spelling, then those that contain it, then its organ system's."""
    exact = [stems(phrase) for phrase in focus.phrases]
    focus = Focus(
        re.sub(r"(?i)\b(?:non-?)?serious |\b(?:adverse )?events?\b", "", focus.find or "")
    )
    if not focus.phrases:
        return []
    by_term = [event for event in harms.events if focus.matches(event.term)]
    by_term.sort(key=lambda event: (stems(event.term) not in exact, -event.most_affected))
    by_system = [
        e for e in harms.events if focus.matches(e.organ_system) and not focus.matches(e.term)
    ]
    return by_term + sorted(by_system, key=lambda event: -event.most_affected)


def _totals(trial: Trial, harms: Harms) -> Block:
    rows = [[t.group.title, str(t.deaths), str(t.serious), str(t.other)] for t in harms.totals]
    columns = ["Group", "Deaths, all causes", "Any serious event", "Any listed non-serious event"]
    rates = [(t.group.title, (t.deaths, t.serious, t.other)) for t in harms.totals]
    in_full = partial(figures.of_rates, headings=columns, rows=rates)
    title = "people affected / at risk"
    table = trial_table(trial, "harms", title, columns, rows, time_frame(harms), in_full=in_full)
    return Block.of(f"Totals [table: {table.name}]:", facts.totals(trial), "totals", table)


def _named(trial: Trial, harms: Harms, focus: Focus, events: list[AdverseEvent]) -> Block:
    title = f"events that match {focus.find}"
    table = _table(trial, harms, focus.table_name("events"), title, events)
    heading = f"Events whose name or organ system matches {focus.find!r} [table: {table.name}]:"
    return Block.of(heading, facts.events(trial, events), "the matches", table)


def _by_frequency(trial: Trial, harms: Harms, wants_all: bool) -> list[Block]:
    """The commonest of each kind, which is what most questions want, unless all are asked for."""
    blocks = []
    for kind, serious in KINDS.items():
        events = [event for event in harms.events if event.serious is serious]
        events.sort(key=lambda event: -event.most_affected)
        if not events:
            blocks.append(Block(f"No {kind} events are listed.", name=f"{kind} events"))
            continue
        table = _table(trial, harms, kind, f"most frequent {kind} events", events)
        shown = events if wants_all else events[:MAX_ROWS]
        rest = (
            f" (of {len(events):,}; `find` one by name, or 'all')" if events[len(shown) :] else ""
        )
        heading = f"Most frequent {kind} events{rest} [table: {table.name}]:"
        blocks.append(Block.of(heading, facts.events(trial, shown), f"{kind} events", table))
    return blocks


def _table(
    trial: Trial, harms: Harms, name: str, title: str, events: Sequence[AdverseEvent]
) -> Table:
    groups = [total.group.title for total in harms.totals]
    rates = [
        (event.term if name in KINDS else event_name(event), [event.rates[g] for g in groups])
        for event in events
    ]
    rows = [[term, *map(str, by_group)] for term, by_group in rates[:MAX_ROWS]]
    note = f"People affected / at risk. {time_frame(harms)}"
    if name != "serious":
        note += f" {threshold_note(harms)}"
    columns = ["Event", *groups]
    in_full = partial(figures.of_rates, headings=columns, rows=rates)
    return trial_table(trial, name, title, columns, rows, note, len(events), in_full)
