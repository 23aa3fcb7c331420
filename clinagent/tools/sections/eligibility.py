"""Who may take part."""

from itertools import groupby

from clinagent.records.criteria import Kind
from clinagent.records.trial import Trial
from clinagent.tools.paging import Block, Section
from clinagent.tools.sections.focus import Focus
from clinagent.tools.sections.summary import who


def section(trial: Trial, focus: Focus) -> Section:
    lead = [f"Eligibility: {who(trial)}."]
    if trial.population:
        lead.append(f"Population: {trial.population}")
    chosen = [item for item in trial.criteria if focus.matches(item.kind, "criteria", item.text)]
    if not trial.criteria:
        lead.append("The record gives no criteria.")
    elif not chosen:
        lead.append(f"No criterion has the words {focus.find!r}; one may put it another way:")
    elif focus.find:
        lead.append(f"{len(chosen)} of {len(trial.criteria)} criteria mention {focus.find!r}.")
    blocks = [
        Block(
            _heading(kind, heading),
            [f"- {item.text}" for item in items],
            f"{kind} criteria",
        )
        for (kind, heading), items in groupby(
            chosen or trial.criteria, key=lambda item: (item.kind, item.heading)
        )
    ]
    return Section("\n".join(lead), blocks)


def _heading(kind: Kind, heading: str) -> str:
    if kind == "unsorted":
        return "Criteria that the record does not mark as inclusion or exclusion:"
    heading = heading or f"{kind.capitalize()} criteria"
    return f"{heading}:" if kind in heading.lower().split() else f"{heading} ({kind}):"
