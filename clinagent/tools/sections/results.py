"""Outcomes by arm, with their analyses."""

from collections import Counter

from clinagent.facts import figures, registration, results
from clinagent.records.results import Measure
from clinagent.records.text import clip, count_of
from clinagent.records.trial import Trial
from clinagent.records.vocabulary import label
from clinagent.records.words import stems
from clinagent.tools.paging import Block, Section
from clinagent.tools.sections.focus import Focus
from clinagent.tools.sections.tables import measure_table

NOT_POSTED = "No results are posted in the registry. A paper may report them (search_pubmed)."
# So few outcomes, when asked for, are shown with nothing cut.
MOST_IN_FULL = 3


def section(trial: Trial, focus: Focus) -> Section:
    if not trial.results or not trial.results.outcomes:
        facts = [registration.planned_outcome(trial, outcome) for outcome in trial.primary_outcomes]
        news = "The posted results hold no outcomes." if trial.has_results else NOT_POSTED
        return Section(news, [Block.of("Planned:", facts, "planned outcomes")] if facts else [])
    outcomes = trial.results.outcomes
    primaries = sum(outcome.kind == "PRIMARY" for outcome in outcomes)
    lead = [f"Results: {count_of(len(outcomes), 'outcome')}, {primaries} primary."]
    chosen = matching(outcomes, focus)
    if not chosen:
        titles = [f"- {o.position} ({label(o.kind).lower()}): {o.title}" for o in outcomes]
        heading = (
            f"No outcome mentions {focus.find!r}. Use `find` with words from these, or a number:"
        )
        return Section(lead[0], [Block(heading, titles, "outcome titles")])
    in_full = bool(focus.find) and len(chosen) <= MOST_IN_FULL
    if focus.find:
        lead.append(f"Only the {len(chosen)} that match {focus.find!r}, closest first.")
    lead.append(f"n is the number analysed. Attach outcome N as [table: {trial.id}-outcome-N].")
    if not in_full:
        lead.append("find=N gives its notes in full.")
    if any(outcome.analyses for outcome in chosen):
        lead.append("The order of arms does not show which is the reference.")
    usual, uses = Counter(outcome.time_frame for outcome in chosen).most_common(1)[0]
    if uses < 3:
        usual = ""
    first, *rest = [_block(trial, outcome, usual, in_full) for outcome in chosen]
    return Section(
        " ".join(lead) + (usual and f"\nTime frame, unless an outcome gives its own: {usual}"),
        # Arms are often named "Group A" or by a code, so what each received comes early.
        [first, *_arms(chosen[0], in_full), *_limitations(trial), *rest],
    )


def matching(outcomes: tuple[Measure, ...], focus: Focus) -> list[Measure]:
    """Primary outcomes first; or those that `find` names, a single event before its composites."""
    if not focus.find:
        return sorted(outcomes, key=lambda outcome: outcome.kind != "PRIMARY")
    asked = stems(focus.find) - stems("outcome endpoint measure result")
    if asked and all(word.isdecimal() for word in asked):
        return [outcome for outcome in outcomes if str(outcome.position) in asked]
    if asked <= stems("primary secondary"):
        return [outcome for outcome in outcomes if not asked or outcome.kind.lower() in asked]
    if by_title := [o for o in outcomes if focus.matches(o.title, f"{o.kind} outcome endpoint")]:
        return sorted(by_title, key=_distance)
    return [
        outcome
        for outcome in outcomes
        if focus.matches(
            outcome.title,
            outcome.description,
            outcome.time_frame,
            *{value.row for value in outcome.measurements},
        )
    ]


def _distance(outcome: Measure) -> tuple[bool, bool, int]:
    return outcome.is_composite, outcome.kind != "PRIMARY", len(stems(outcome.title))


def _block(trial: Trial, outcome: Measure, usual_time_frame: str, in_full: bool) -> Block:
    name = f"{label(outcome.kind)} {outcome.position}"
    heading = f"{name}: {outcome.title} {figures.unit_tag(outcome)}"
    if outcome.time_frame != usual_time_frame:
        heading += f" Time frame: {outcome.time_frame or 'not given'}"
    has_notes = in_full or outcome.kind == "PRIMARY" or not outcome.measurements
    facts = [*results.outcome(trial, outcome), *results.notes(trial, outcome) * has_notes]
    table = measure_table(trial, outcome, f"outcome-{outcome.position}")
    name = f"{outcome.position} {clip(outcome.title, 60)}"
    return Block.of(heading, facts, name, table, in_full=in_full)


def _arms(outcome: Measure, in_full: bool) -> list[Block]:
    lines = [
        f"- {group.title}: {group.description if in_full else clip(group.description, 120)}"
        for group in outcome.groups
        if group.description
    ]
    return [Block(f"Arms of outcome {outcome.position}:", lines, "the arms")] if lines else []


def _limitations(trial: Trial) -> list[Block]:
    return [Block.of(f"{f.heading}:", [f], "limitations") for f in results.limitations(trial)]
