"""How a trial was planned: arms, doses, outcomes, dates and documents."""

from clinagent.facts import registration
from clinagent.records.text import clip
from clinagent.records.trial import Trial
from clinagent.records.vocabulary import label
from clinagent.tools.paging import Block, Section
from clinagent.tools.sections.focus import Focus
from clinagent.tools.sections.tables import trial_table


def section(trial: Trial, focus: Focus) -> Section:
    lists = {
        "Design": registration.fields(trial),
        "Arms": registration.arms(trial),
        "Interventions": registration.interventions(trial),
        "Planned outcomes": [
            registration.planned_outcome(trial, outcome) for outcome in trial.planned_outcomes
        ],
    }
    blocks = [
        Block.of(f"{name}:", matching, name.lower(), in_full=bool(focus.find) or name == "Design")
        for name, facts in lists.items()
        if (matching := [fact for fact in facts if focus.matches(name, fact.body)])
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
