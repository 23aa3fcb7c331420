"""Deaths, serious events, the commonest events, or events by name."""

from clinagent.direct.records import grammar
from clinagent.direct.records.matching import beyond_treatments, holds
from clinagent.direct.records.passage import Passage, items_of, not_posted, say
from clinagent.direct.records.reading import Ask
from clinagent.direct.wording import quoted
from clinagent.facts import harms as facts
from clinagent.facts.results import flow_row
from clinagent.records.harms import AdverseEvent, Harms
from clinagent.records.text import clip
from clinagent.records.trial import Trial
from clinagent.records.words import stems
from clinagent.tools.sections.tables import trial_table

MOST_EVENTS = 10
MOST_GROUPS = 8
_GENERAL = stems(f"{grammar.OF_ANY_EVENT} all any cause")


def deaths(trial: Trial, ask: Ask) -> Passage:
    harms = trial.harms
    if not harms or not harms.totals:
        return not_posted(trial, "counts of deaths")
    if all(total.deaths.affected is None for total in harms.totals):
        lead = "All-cause deaths are not reported in the adverse event tables of {}."
        items = items_of(flow_row(trial, row) for row in trial.flow if holds(row.step, "death"))
        return Passage(say(trial, lead), items, note="That does not mean that nobody died.")
    items = [f"{total.group.title}: {total.deaths}" for total in harms.totals]
    lead = "Deaths from any cause in {}, of those at risk:"
    return Passage(say(trial, lead), items, note=_when(harms))


def answer(trial: Trial, ask: Ask) -> list[Passage]:
    harms = trial.harms
    if not harms or not harms.totals:
        return [not_posted(trial, "counts of adverse events")]
    if found := named(trial, ask):
        return found
    if unlisted := _event_phrases(trial, ask):
        lead = say(trial, f"No adverse event listed for {{}} is named {quoted(unlisted)}.")
        return [Passage(lead, note=facts.threshold_note(harms), is_miss=True)]
    serious = ask.has("serious") and not ask.says(r"non-? ?serious")
    if ask.has("commonest"):
        return [_commonest(trial, harms, serious)]
    if serious:
        items = [f"{total.group.title}: {total.serious}" for total in harms.totals]
        lead = say(trial, "People with a serious adverse event in {}, of those at risk:")
        totals = Passage(lead, items, note=_when(harms))
        wants_figures = ask.has("rate", "by arm", "share", "how many")
        wants_names = ask.says(r"\b(?:which|what|list)\b") and not wants_figures
        return [totals, *[_commonest(trial, harms, True)] * wants_names]
    items = items_of(facts.totals(trial))
    lead = say(trial, "Adverse events in {}, as people affected of those at risk:")
    return [Passage(lead, items), _commonest(trial, harms, False)]


def named(trial: Trial, ask: Ask) -> list[Passage]:
    """The events that the asker's words name, if any do."""
    harms = trial.harms
    if not harms:
        return []
    exact: list[AdverseEvent] = []
    related: list[AdverseEvent] = []
    for phrase in _event_phrases(trial, ask):
        found = [event for event in harms.events if holds(event.term, phrase)]
        same = [event for event in found if holds(phrase, event.term)]
        if not ask.has("harms", "serious", "rate", "how many", "share"):
            # Unless events are asked for, "power" is not the "Device power source issue".
            found = [e for e in found if e in same or holds(e.term.split()[-1], phrase.split()[-1])]
        elif not same:
            found += [e for e in harms.events if holds(e.organ_system, phrase) and e not in found]
        exact += [event for event in same if event not in exact]
        related += [event for event in found if event not in same and event not in related]
    if not exact and not related:
        return []
    for events in (exact, related):
        events.sort(key=lambda e: (ask.has("serious") and not e.serious, -e.most_affected))
    items = items_of(facts.events(trial, [*exact, *related[: 3 if exact else MOST_EVENTS]]))
    left_out = len(exact) + len(related) - len(items)
    notes = [
        "" if exact else "Related events may be listed under other names.",
        f"Related terms not shown: {left_out}." if left_out else "",
        "One person can be in several rows, so they cannot be added." if items[1:] else "",
        _when(harms),
        facts.threshold_note(harms) if all(e.serious for e in exact or related) else "",
    ]
    used = " ".join(f"{event.term} {event.organ_system}" for event in [*exact, *related])
    lead = say(trial, "In {}, as people affected of those at risk:")
    return [Passage(lead, items, note=" ".join(filter(None, notes)), used=used)]


def _event_phrases(trial: Trial, ask: Ask) -> list[str]:
    phrases = (
        " ".join(word for word in phrase.split() if not stems(word) <= _GENERAL)
        for phrase in beyond_treatments(trial, ask)
    )
    return [phrase for phrase in phrases if phrase and not phrase.isdecimal()]


def _commonest(trial: Trial, harms: Harms, serious: bool) -> Passage:
    kind = "serious" if serious else "non-serious"
    events = [event for event in harms.events if event.serious is serious]
    events.sort(key=lambda event: -sum(rate.affected or 0 for rate in event.rates.values()))
    if not events:
        note = "" if serious else facts.threshold_note(harms)
        return Passage(say(trial, f"{{}} lists no {kind} events."), note=note)
    groups = [total.group.title for total in harms.totals]
    rows = [[e.term, *(str(e.rates[group]) for group in groups)] for e in events[:MOST_EVENTS]]
    note = f"People affected / at risk. {_when(harms)}"
    table = trial_table(trial, kind, f"commonest {kind} events", ["Event", *groups], rows, note)
    terms = ", ".join(event.term for event in events[:3])
    lead = say(trial, f"The commonest {kind} events in {{}}: {terms}.")
    if len(groups) > MOST_GROUPS:
        return Passage(lead, note=f"With {len(groups)} groups, name an event to see its figures.")
    return Passage(lead, table=table)


def _when(harms: Harms) -> str:
    return clip(facts.time_frame(harms), 253)
