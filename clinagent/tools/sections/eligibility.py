"""Who may take part."""

from itertools import groupby

from clinagent.facts import registration
from clinagent.records.trial import Trial
from clinagent.tools.paging import Block, Section
from clinagent.tools.sections.focus import Focus


def section(trial: Trial, focus: Focus) -> Section:
    population = registration.population(trial)
    lead = [fact.body for fact in population]
    chosen = [item for item in trial.criteria if focus.matches(item.kind, "criteria", item.text)]
    if not trial.criteria:
        lead.append("The record gives no criteria.")
    elif not chosen:
        lead.append(f"No criterion has the words {focus.find!r}; one may put it another way:")
    elif focus.find:
        lead.append(f"{len(chosen)} of {len(trial.criteria)} criteria mention {focus.find!r}.")
    facts = [(item.kind, registration.criterion(trial, item)) for item in chosen or trial.criteria]
    blocks = [
        Block.of(f"{heading}:", [fact for _, fact in alike], f"{kind} criteria")
        for (kind, heading), alike in groupby(facts, key=lambda each: (each[0], each[1].heading))
    ]
    return Section("\n".join(lead), blocks, facts=population)
