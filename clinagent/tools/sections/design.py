"""How a trial was planned: arms, doses, outcomes, dates and documents."""

from clinagent.records.text import clip
from clinagent.records.trial import Arm, Intervention, PlannedOutcome, Trial
from clinagent.records.vocabulary import label
from clinagent.tools.paging import Block, Section
from clinagent.tools.sections.focus import Focus
from clinagent.tools.sections.summary import dates
from clinagent.tools.sections.tables import trial_table


def section(trial: Trial, focus: Focus) -> Section:
    facts = {
        "Official title": trial.official_title,
        "Type": label(trial.study_type),
        "Dates": dates(trial),
        "First posted": trial.first_posted and trial.first_posted.text,
        "Results first posted": trial.results_posted and trial.results_posted.text,
        "Conditions": "; ".join(trial.conditions),
        "Collaborators": "; ".join(trial.collaborators) or "none listed",
        "Documents": "; ".join(f"{d.title} ({d.date})" for d in trial.documents) or "none posted",
        "Purpose": trial.summary,
    }
    lists = {
        "Design": [f"{name}: {value}" for name, value in facts.items() if value],
        "Arms": [_arm(arm) for arm in trial.arms],
        "Interventions": [_intervention(item) for item in trial.interventions],
        "Planned outcomes": [planned_outcome(o, focus) for o in trial.planned_outcomes],
    }
    blocks = [
        Block(f"{name}:", matching, name.lower())
        for name, lines in lists.items()
        if (matching := [f"- {line}" for line in lines if focus.matches(name, line)])
    ]
    if not blocks:
        whole = section(trial, Focus())
        return Section(
            f"Nothing in the design mentions {focus.find!r}.", whole.blocks, whole.tables
        )
    lead = f"Only the lines that mention {focus.find!r}." if focus.find else ""
    if not trial.arms:
        return Section(f"The record lists no arms. {lead}".strip(), blocks)
    rows = [
        [arm.title, label(arm.kind), clip(arm.description or "; ".join(arm.interventions), 200)]
        for arm in trial.arms
    ]
    table = trial_table(trial, "arms", "arms", ["Arm", "Role", "Treatment"], rows)
    return Section(f"Arms as [table: {table.name}]. {lead}".strip(), blocks, [table])


def planned_outcome(outcome: PlannedOutcome, focus: Focus) -> str:
    in_full = focus.find or outcome.kind == "PRIMARY"
    description = f" {clip(outcome.description, 400)}" if in_full and outcome.description else ""
    return (
        f"{label(outcome.kind)}: {outcome.title} (time frame: {outcome.time_frame}).{description}"
    )


def _arm(arm: Arm) -> str:
    role = f" ({label(arm.kind).lower()})" if arm.kind else ""
    gets = f" Gets {'; '.join(arm.interventions)}." if arm.interventions else ""
    return f"{arm.title}{role}: {arm.description}{gets}"


def _intervention(item: Intervention) -> str:
    names = f"; also called {', '.join(item.other_names)}" if item.other_names else ""
    return f"{item.name} ({label(item.kind).lower()}{names}): {item.description}"
