"""An evidence table as facts, which the model is shown and the check reads."""

from dataclasses import replace

from clinagent.analysis.evidence.design import design_of
from clinagent.analysis.evidence.gathering import Evidence, Row
from clinagent.analysis.pooling.effects import NAMES
from clinagent.facts import Fact
from clinagent.records.text import clip, first_few
from clinagent.tools.analyses.evidence import figures


def of_row(row: Row, evidence: Evidence) -> list[Fact]:
    found, option = row.found, row.found.option
    name = " ".join(filter(None, [found.trial.id, found.trial.acronym]))
    heading = f"{name}, {option.name.rstrip('.')} ({option.time_frame or 'time frame not given'})"
    arms = figures.sides(found)
    estimate = [f"{NAMES[row.metric]} with 95% CI: {figures.estimate(row)}", figures.as_posted(row)]
    absolute = figures.absolute(found)
    said = [
        "; ".join(filter(None, [arms, figures.unit(found), *estimate])),
        absolute and f"Risk difference with 95% CI, over that time frame: {absolute}",
        str(design_of(found)),
    ]
    facts = [Fact(found.trial.id, "estimate", heading, words) for words in said if words]
    if weight := figures.weight(evidence, row):
        which = " (common / random effects)" * figures.has_two_weights(evidence)
        facts.append(replace(facts[0], words=f"Weight{which}: {weight}", unit="weight"))
    return facts


def of_pool(evidence: Evidence) -> list[Fact]:
    if not (pool := evidence.pool):
        return []
    rows = evidence.estimated
    metric, found = rows[0].metric, [row.found for row in rows]
    outcome = clip(min((each.option.name for each in found), key=len), 200)
    arms = " versus ".join(" + ".join(side) for side in found[0].sides)
    treated, control = (sum(each.sizes[side] for each in found) for side in (0, 1))
    heading = (
        f"Pooled {NAMES[metric]} of {len(rows)} trials "
        f"({first_few(each.trial.id for each in found)}) and {treated + control:,} people "
        f"({treated:,} treated, {control:,} controls), for arms such as {arms} and outcomes such "
        f"as {outcome}"
    )
    said = [
        f"{name} with 95% CI: {figures.figure(model.interval, metric)}, which "
        f"{'spans' if model.interval.spans_zero else 'excludes'} no effect"
        for name, model in figures.models(pool).items()
    ]
    said.append(figures.heterogeneity(pool, metric))
    return [Fact("", "estimate", heading, words, is_key=True) for words in said]


def shown(facts: list[Fact]) -> str:
    """Facts that share a heading."""
    return "\n".join([f"{facts[0].heading}:", *(line for fact in facts for line in fact.lines())])
