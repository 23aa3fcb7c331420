"""A trial at a glance."""

from clinagent.facts import Fact, registration
from clinagent.records.text import clip, count_of, some
from clinagent.records.trial import Trial
from clinagent.tools.paging import Section
from clinagent.tools.sections.focus import Focus


def headline(trial: Trial) -> str:
    """The two lines that introduce a trial above any of its sections."""
    lines = [
        f"[{trial.id}] {clip(trial.full_title, 220)}",
        registration.standing(trial, f"enrolment {trial.enrollment_text}"),
        clip(registration.why_stopped(trial), 273),
    ]
    return "\n".join(filter(None, lines))


def section(trial: Trial, focus: Focus) -> Section:
    primary = trial.primary_outcomes
    papers = sum(not reference.is_background for reference in trial.references)
    where = (
        some(trial.countries, 40)
        if len(trial.countries) < 3
        else f"{len(trial.countries)} countries"
    )
    named = {
        "Collaborators": some(trial.collaborators, 80),
        "Conditions": some(trial.conditions, 100),
        "Interventions": some((item.name for item in trial.interventions), 130),
        "Dates": registration.dates(trial),
        "Who": registration.who(trial),
        "Primary outcomes": some((f"{o.title} ({o.time_frame})" for o in primary), 280),
        "Sites": f"{trial.site_count:,} in {where}" if trial.site_count else "none listed",
        "Results": "posted" if trial.has_results else "not posted",
        "Record lists": papers and f"{count_of(papers, 'paper')} (search_pubmed with nct_ids)",
        "Purpose": clip(trial.summary, 220),
    }
    abridged = [
        *registration.fields(trial),
        *registration.population(trial),
        *(registration.planned_outcome(trial, outcome) for outcome in primary),
        # The sites themselves may not have been fetched.
        Fact(trial.id, "site", "", f"Sites: {named['Sites']}"),
    ]
    lines = [f"{name}: {value}" for name, value in named.items() if value]
    return Section("\n".join(lines), facts=abridged)
