"""Outcomes by arm, with their analyses."""

from clinagent.records.results import Analysis, Measure
from clinagent.records.text import clip, count_of
from clinagent.records.trial import Trial
from clinagent.records.vocabulary import label
from clinagent.records.words import stems
from clinagent.tools.paging import Block, Section
from clinagent.tools.sections import figures
from clinagent.tools.sections.design import planned_outcome
from clinagent.tools.sections.focus import Focus

NOT_POSTED = "No results are posted in the registry. A paper may report them (search_pubmed)."


def section(trial: Trial, focus: Focus) -> Section:
    if not trial.results or not trial.results.outcomes:
        planned = [o for o in trial.planned_outcomes if o.kind == "PRIMARY"]
        lines = [f"- {planned_outcome(outcome, focus)}" for outcome in planned]
        news = "The posted results hold no outcomes." if trial.has_results else NOT_POSTED
        return Section(news, [Block("Planned:", lines, "planned outcomes")] if lines else [])
    outcomes = trial.results.outcomes
    primaries = sum(outcome.kind == "PRIMARY" for outcome in outcomes)
    lead = [
        f"Results: {count_of(len(outcomes), 'outcome')}, {primaries} primary. n is the number "
        f"analysed. Attach outcome N as [table: {trial.id}-outcome-N]."
    ]
    if trial.results.limitations:
        lead.append(f"Sponsor's limitations: {clip(trial.results.limitations, 600)}")
    chosen = matching(outcomes, focus)
    if not chosen:
        titles = [f"- {o.position} ({label(o.kind).lower()}): {o.title}" for o in outcomes]
        heading = (
            f"No outcome mentions {focus.find!r}. Use `find` with words from these, or a number:"
        )
        return Section("\n".join(lead), [Block(heading, titles, "outcome titles")])
    if focus.find:
        lead.append(f"Only the {len(chosen)} that match {focus.find!r}, closest first.")
    blocks = [_block(trial, o, in_full=bool(focus.find) or o.kind == "PRIMARY") for o in chosen]
    # Arms are often named "Group A" or by a code, so what each received comes after the first.
    return Section("\n".join(lead), [blocks[0], *_arms(chosen[0]), *blocks[1:]])


def matching(outcomes: tuple[Measure, ...], focus: Focus) -> list[Measure]:
    """Primary outcomes first; or those that `find` names, a single event before its composites."""
    if not focus.find:
        return sorted(outcomes, key=lambda outcome: outcome.kind != "PRIMARY")
    if all(phrase.isdecimal() for phrase in focus.phrases):
        return [outcome for outcome in outcomes if str(outcome.position) in focus.phrases]
    by_title = [o for o in outcomes if focus.matches(o.title, f"{o.kind} outcome endpoint")]
    if by_title:
        asks_kind = stems(focus.find) <= stems("primary secondary outcome endpoint")
        return by_title if asks_kind else sorted(by_title, key=lambda o: len(stems(o.title)))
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


def _block(trial: Trial, outcome: Measure, in_full: bool) -> Block:
    name = f"{label(outcome.kind)} outcome {outcome.position}"
    counted = (
        "" if outcome.analysed_unit == "participants" else f"; n counts {outcome.analysed_unit}"
    )
    time_frame = clip(outcome.time_frame, 200 if in_full else 90)
    heading = (
        f"{name}: {outcome.title} [{figures.unit_text(outcome)}{counted}] Time frame: {time_frame}"
    )
    lines = [
        *(figures.measure_lines(outcome) or ["- No values are posted."]),
        *(_analysis(analysis, in_full) for analysis in outcome.analyses),
    ]
    if outcome.population and (in_full or not outcome.measurements):
        lines.append(f"Population: {clip(outcome.population, 240)}")
    if outcome.description and in_full:
        lines.append(f"Definition: {clip(outcome.description, 300)}")
    table = figures.measure_table(trial, outcome, f"outcome-{outcome.position}")
    return Block(heading, lines, f"{outcome.position} {clip(outcome.title, 60)}", table)


def _analysis(analysis: Analysis, in_full: bool) -> str:
    # "and", not "versus": the record lists groups in table order, whichever is the reference.
    text = f"Analysis of {' and '.join(analysis.groups)} (test: {analysis.hypothesis}): "
    notes = [analysis.method, *analysis.comments] if in_full else []
    context = [
        clip(note, 200 if in_full else 100) for note in (analysis.description, *notes) if note
    ]
    return "; ".join([text + figures.effect_text(analysis), *context])


def _arms(outcome: Measure) -> list[Block]:
    lines = [f"- {g.title}: {clip(g.description, 140)}" for g in outcome.groups if g.description]
    return [Block(f"Arms of outcome {outcome.position}:", lines, "the arms")] if lines else []
