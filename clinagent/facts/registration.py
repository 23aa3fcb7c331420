"""What a trial registered: who runs it, its plan, who may take part and where."""

from collections import Counter
from collections.abc import Iterable

from clinagent.facts.fact import Fact, Value
from clinagent.records.criteria import Criterion
from clinagent.records.text import clip, count_of
from clinagent.records.trial import Arm, Intervention, PlannedOutcome, Site, Trial
from clinagent.records.vocabulary import STOPPED, label


def overview(trial: Trial) -> list[Fact]:
    return [identity(trial), *arms(trial), *fields(trial), *interventions(trial)]


def details(trial: Trial) -> list[Fact]:
    posted = {outcome.title for outcome in trial.results.outcomes} if trial.results else set()
    planned = [planned_outcome(trial, o) for o in trial.planned_outcomes if o.title not in posted]
    papers = sum(not reference.is_background for reference in trial.references)
    listed = f"The record lists {count_of(papers, 'paper')} on the trial."
    return [
        *planned,
        Fact(trial.id, "registration", "", listed),
        *site_counts(trial),
        *contacts(trial),
        *(Fact(trial.id, "site", "Sites", site(place)) for place in trial.sites),
    ]


def identity(trial: Trial) -> Fact:
    posted = f"results {'posted' if trial.has_results else 'not posted'}"
    words = [trial.full_title, standing(trial), why_stopped(trial), posted]
    enrolment = Value("", f"enrolment {trial.enrollment_text}", trial.enrollment)
    return Fact(
        trial.id, "identity", "", " | ".join(filter(None, words)), (enrolment,), unit="people"
    )


def standing(trial: Trial, *more: str) -> str:
    """Status, phase, design and sponsor."""
    sponsor = f"lead sponsor {clip(trial.sponsor, 90) or 'not given'}"
    parts = [
        trial.status_text,
        trial.phase or label(trial.study_type),
        str(trial.design),
        *more,
        sponsor + (f" ({label(trial.sponsor_class).lower()})" if trial.sponsor_class else ""),
    ]
    return " | ".join(filter(None, parts))


def why_stopped(trial: Trial) -> str:
    if trial.status not in STOPPED and not trial.why_stopped:
        return ""
    return f"Why stopped: {trial.why_stopped or 'the record gives no reason'}"


def fields(trial: Trial) -> list[Fact]:
    named = {
        "Official title": trial.official_title,
        "Type": label(trial.study_type),
        "Dates": dates(trial),
        "First posted": trial.first_posted and trial.first_posted.text,
        "Results first posted": trial.results_posted and trial.results_posted.text,
        "Conditions": "; ".join(trial.conditions),
        "Collaborators": "; ".join(trial.collaborators) or "none listed",
        "Documents": "; ".join(f"{d.title} ({d.date})" for d in trial.documents) or "none posted",
        "Purpose": " ".join(trial.summary.split()),
    }
    return [
        Fact(
            trial.id,
            "registration",
            "",
            f"{name}: {value}",
            brief=f"{name}: {clip(value, 300)}",
            is_key=name in ("Conditions", "Dates"),
        )
        for name, value in named.items()
        if value
    ]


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


def arms(trial: Trial) -> list[Fact]:
    return [Fact(trial.id, "arm", "Arms", _arm(arm), is_key=True) for arm in trial.arms]


def interventions(trial: Trial) -> list[Fact]:
    # The doses are here if the arms are not described.
    is_key = not all(arm.description for arm in trial.arms)
    return [
        Fact(trial.id, "arm", "Interventions", _given(item), is_key=is_key)
        for item in trial.interventions
    ]


def planned_outcome(trial: Trial, outcome: PlannedOutcome) -> Fact:
    title = f"{label(outcome.kind)}: {outcome.title} (time frame: {outcome.time_frame})."
    words = f"{title} {clip(outcome.description, 400)}".strip()
    is_primary = outcome.kind == "PRIMARY"
    return Fact(
        trial.id,
        "registration",
        "Planned outcomes",
        words,
        brief=words if is_primary else title,
        is_key=is_primary and not trial.has_results,
    )


def eligibility(trial: Trial) -> list[Fact]:
    return [*population(trial), *(criterion(trial, item) for item in trial.criteria)]


def population(trial: Trial) -> list[Fact]:
    lines = [f"Eligibility: {who(trial)}.", trial.population and f"Population: {trial.population}"]
    return [
        Fact(trial.id, "criterion", "", line, is_key=line is lines[0]) for line in lines if line
    ]


def who(trial: Trial) -> str:
    sex = {"ALL": "all sexes", "": ""}.get(trial.sex, f"{trial.sex.lower()} only")
    volunteers = "accepts healthy volunteers" if trial.healthy_volunteers else ""
    return ", ".join(filter(None, (trial.ages, sex, volunteers)))


def criterion(trial: Trial, item: Criterion) -> Fact:
    heading = item.heading or f"{item.kind.capitalize()} criteria"
    if item.kind == "unsorted":
        heading = "Criteria that the record does not mark as inclusion or exclusion"
    elif item.kind not in heading.lower().split():
        heading += f" ({item.kind})"
    return Fact(trial.id, "criterion", heading, item.text)


def site_counts(trial: Trial) -> list[Fact]:
    if not trial.sites:
        named = f" It names only countries: {', '.join(trial.countries)}." * bool(trial.countries)
        return [Fact(trial.id, "site", "", f"The record lists no sites.{named}")]
    countries = [site.country or "country not given" for site in trial.sites]
    statuses = [site_status(site).lower() for site in trial.sites]
    in_all = f"{count_of(len(trial.sites), 'site')}. By their own status: {_tally(statuses)}."
    spread = f"Sites by country ({len(trial.countries)} in all): {_tally(countries)}."
    return [Fact(trial.id, "site", "", in_all), Fact(trial.id, "site", "", spread)]


def contacts(trial: Trial) -> list[Fact]:
    named = {
        "Central contact": "; ".join(trial.contacts),
        "Study officials": clip("; ".join(trial.officials), 300),
    }
    return [Fact(trial.id, "site", "", f"{role}: {who}") for role, who in named.items() if who]


def site_status(site: Site) -> str:
    return label(site.status) or "Status not given"


def site(place: Site, distance: str = "") -> str:
    status = site_status(place).lower()
    return f"{place.facility or 'Unnamed site'}, {place.place} ({status}{distance})"


def _tally(names: Iterable[str]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in Counter(names).most_common())


def _arm(arm: Arm) -> str:
    role = f" ({label(arm.kind).lower()})" if arm.kind else ""
    gets = f" Gets {'; '.join(arm.interventions)}." if arm.interventions else ""
    return f"{arm.title}{role}: {arm.description}{gets}"


def _given(item: Intervention) -> str:
    names = f"; also called {', '.join(item.other_names)}" if item.other_names else ""
    return f"{item.name} ({label(item.kind).lower()}{names}): {item.description}"
