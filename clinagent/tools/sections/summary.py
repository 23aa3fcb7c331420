"""A trial at a glance."""

from collections.abc import Iterable

from clinagent.records.text import clip, count_of
from clinagent.records.trial import Trial
from clinagent.records.vocabulary import STOPPED, label
from clinagent.tools.paging import Section
from clinagent.tools.sections.focus import Focus


def headline(trial: Trial) -> str:
    """The two lines that introduce a trial above any of its sections."""
    sponsor = f"lead sponsor {clip(trial.sponsor, 90) or 'not given'}"
    facts = [
        trial.status_text,
        trial.phase or label(trial.study_type),
        str(trial.design),
        f"enrolment {trial.enrollment_text}",
        sponsor + (f" ({label(trial.sponsor_class).lower()})" if trial.sponsor_class else ""),
    ]
    lines = [f"[{trial.id}] {clip(trial.full_title, 220)}", " | ".join(filter(None, facts))]
    if trial.status in STOPPED or trial.why_stopped:
        lines.append(f"Why stopped: {clip(trial.why_stopped, 260) or 'the record gives no reason'}")
    return "\n".join(lines)


def section(trial: Trial, focus: Focus) -> Section:
    primary = [outcome for outcome in trial.planned_outcomes if outcome.kind == "PRIMARY"]
    papers = sum(not reference.is_background for reference in trial.references)
    where = (
        some(trial.countries, 40)
        if len(trial.countries) < 3
        else f"{len(trial.countries)} countries"
    )
    facts = {
        "Collaborators": some(trial.collaborators, 80),
        "Conditions": some(trial.conditions, 100),
        "Interventions": some((item.name for item in trial.interventions), 130),
        "Dates": dates(trial),
        "Who": who(trial),
        "Primary outcomes": some((f"{o.title} ({o.time_frame})" for o in primary), 280),
        "Sites": f"{trial.site_count:,} in {where}" if trial.site_count else "none listed",
        "Results": "posted" if trial.has_results else "not posted",
        "Record lists": papers and f"{count_of(papers, 'paper')} (search_pubmed with nct_ids)",
        "Purpose": clip(trial.summary, 220),
    }
    return Section("\n".join(f"{name}: {value}" for name, value in facts.items() if value))


def dates(trial: Trial) -> str:
    named = {
        "start": trial.start,
        "primary completion": trial.primary_completion,
        "completion": trial.completion,
    }
    given = [f"{name} {day or 'not given'}" for name, day in named.items()]
    if trial.last_updated:
        given.append(f"last updated {trial.last_updated.text}")
    return "; ".join(given)


def who(trial: Trial) -> str:
    sex = {"ALL": "all sexes", "": ""}.get(trial.sex, f"{trial.sex.lower()} only")
    volunteers = "accepts healthy volunteers" if trial.healthy_volunteers else ""
    return ", ".join(filter(None, (trial.ages, sex, volunteers)))


def some(items: Iterable[str], limit: int) -> str:
    """As many of the items as fit, and how many did not."""
    every = list(dict.fromkeys(items))
    shown = every[:1]
    while len(shown) < len(every) and len("; ".join(every[: len(shown) + 1])) <= limit:
        shown = every[: len(shown) + 1]
    more = f" (+{len(every) - len(shown)} more)" if len(every) > len(shown) else ""
    return clip("; ".join(shown), limit) + more
