"""A trial's registered facts, a sentence each."""

import math
import re
from collections.abc import Callable

from clinagent.direct.records.passage import Passage, items_of, say
from clinagent.direct.records.reading import Ask
from clinagent.facts import registration
from clinagent.facts.registration import dates, who
from clinagent.records.text import clip, count_of, some
from clinagent.records.trial import Trial, TrialDate, years
from clinagent.records.vocabulary import STOPPED, label


def _date(name: str, day: TrialDate | None) -> str:
    return f"The {name} date of {{}} is {day or 'not given'}."


def _status(trial: Trial) -> str:
    if trial.status in STOPPED:
        return _stopped(trial)
    updated = f", as of its last update on {trial.last_updated.text}" if trial.last_updated else ""
    return f"The status of {{}} is {trial.status_text.lower()}{updated}."


def _stopped(trial: Trial) -> str:
    status = trial.status_text.lower()
    if trial.why_stopped:
        return f"{{}} is {status}. The reason given: “{trial.why_stopped}”"
    if trial.status in STOPPED:
        return f"{{}} is {status}, and the record gives no reason."
    caveat = trial.results.limitations if trial.results else ""
    noted = f" The sponsor's note on its results: “{clip(caveat, 500)}”" if caveat else ""
    return f"{{}} is not registered as stopped early: its status is {status}.{noted}"


def _sponsor(trial: Trial) -> str:
    kind = f" (class: {label(trial.sponsor_class)})" if trial.sponsor_class else ""
    others = f" Collaborators: {some(trial.collaborators, 300)}." if trial.collaborators else ""
    return f"The lead sponsor of {{}} is {trial.sponsor or 'not given'}{kind}.{others}"


def _collaborators(trial: Trial) -> str:
    listed = f"as collaborators: {some(trial.collaborators, 1200)}"
    return (
        f"{{}} lists {listed if trial.collaborators else 'no collaborators'}. "
        f"Its lead sponsor is {trial.sponsor or 'not given'}."
    )


def _design(trial: Trial) -> str:
    arms = count_of(len(trial.arms), "arm") if trial.arms else ""
    facts = [label(trial.study_type).lower(), str(trial.design), arms]
    return f"The design of {{}}: {', '.join(filter(None, facts)) or 'not given'}."


def _phase(trial: Trial) -> str:
    if trial.phases and trial.phases != ("NA",):
        return f"{{}} is a {trial.phase.lower()} trial."
    return f"{{}} has no phase (not applicable); its type is {label(trial.study_type).lower()}."


def _posted(trial: Trial) -> str:
    if not trial.has_results:
        return (
            f"No results are posted for {{}}. Its status is {trial.status_text.lower()}, and its "
            f"primary completion date is {trial.primary_completion or 'not given'}."
        )
    when = f", first on {trial.results_posted.text}" if trial.results_posted else ""
    return f"Yes, results are posted for {{}}{when}."


def _volunteers(trial: Trial) -> str:
    verbs = {True: "accepts", False: "does not accept", None: "does not say whether it accepts"}
    return f"{{}} {verbs[trial.healthy_volunteers]} healthy volunteers."


def _sex(trial: Trial) -> str:
    sexes = {"ALL": "all sexes", "FEMALE": "women only (female)", "MALE": "men only (male)"}
    return f"{{}} is open to {sexes[trial.sex]}." if trial.sex in sexes else "{} gives no sex."


def _duration(trial: Trial) -> str:
    frames = some((o.time_frame for o in trial.primary_outcomes), 400)
    return (
        f"The time frame of the primary outcome of {{}}: {frames.rstrip('.') or 'not given'}. "
        f"The trial's dates: {dates(trial)}."
    )


def _title(trial: Trial) -> str:
    official = f" Its official title: “{trial.official_title}”" if trial.official_title else ""
    return f"{{}} is “{trial.title.rstrip('.')}”.{official}"


SENTENCES: dict[str, Callable[[Trial], str]] = {
    "title": _title,
    "id": lambda t: f"{{}} is “{t.title.rstrip('.')}”.",
    "purpose": lambda t: f"{{}} describes itself so: “{clip(t.summary or t.title, 900)}”",
    "status": _status,
    "stopped": _stopped,
    "phase": _phase,
    "design": _design,
    "sponsor": _sponsor,
    "collaborators": _collaborators,
    "enrolment": lambda t: f"The enrolment of {{}} is {t.enrollment_text}.",
    "start": lambda t: _date("start", t.start),
    "primary completion": lambda t: _date("primary completion", t.primary_completion),
    "completion": lambda t: (
        f"{_date('study completion', t.completion)} "
        f"Its primary completion date is {t.primary_completion or 'not given'}."
    ),
    "last enrolled": lambda t: (
        f"The registry gives no date for the end of recruitment in {{}}. "
        f"Its status is {t.status_text.lower()}. Its dates: {dates(t)}."
    ),
    "first posted": lambda t: _date("first posted", t.first_posted),
    "updated": lambda t: _date("last update", t.last_updated),
    "dates": lambda t: f"The dates of {{}}: {dates(t)}.",
    "duration": _duration,
    "sex": _sex,
    "volunteers": _volunteers,
    "conditions": lambda t: f"{{}} studies: {some(t.conditions, 600) or 'no listed condition'}.",
    "posted": _posted,
}


def overview(trial: Trial, ask: Ask) -> Passage:
    primary = (o.title for o in trial.primary_outcomes)
    places = trial.countries
    where = f"{len(places)} countries" if places[3:] else ", ".join(places)
    facts = {
        "Status": trial.status_text + (f" ({trial.why_stopped})" if trial.why_stopped else ""),
        "Design": f"{trial.phase or label(trial.study_type)}, {trial.design}".strip(", "),
        "Lead sponsor": trial.sponsor,
        "Enrolment": f"{trial.enrollment_text}; {who(trial)}",
        "Conditions": some(trial.conditions, 160),
        "Interventions": some((item.name for item in trial.interventions), 200),
        "Primary outcome": some(primary, 300),
        "Dates": dates(trial),
        "Sites": trial.site_count and f"{trial.site_count:,} in {where}",
        "Results": "posted" if trial.has_results else "no results are posted",
    }
    items = [f"{name}: {value}" for name, value in facts.items() if value]
    return Passage(say(trial, f"{{}} is “{trial.title.rstrip('.')}”."), items)


def ages(trial: Trial, ask: Ask) -> Passage:
    sentence = f"The ages eligible for {{}}: {trial.ages}."
    if given := re.search(r"\b(\d{1,3})[- ]?(?:years?[- ]old|y/?o\b)", ask.text, re.IGNORECASE):
        low, high = years(trial.minimum_age) or 0, years(trial.maximum_age) or math.inf
        where = "within" if low <= int(given[1]) <= high else "outside"
        sentence += f" An age of {given[1]} is {where} that range."
    return Passage(say(trial, sentence))


def interventions(trial: Trial, ask: Ask) -> Passage:
    lead = f"{{}} lists {count_of(len(trial.interventions), 'intervention')}."
    return Passage(say(trial, lead), items_of(registration.interventions(trial)))


def arms(trial: Trial, ask: Ask) -> Passage:
    facts = registration.arms(trial)
    if ask.has("doses") or not facts:
        facts += registration.interventions(trial)
    lead = f"{{}} has {count_of(len(trial.arms), 'arm')}." if trial.arms else "{} lists no arms."
    return Passage(say(trial, lead), items_of(facts))


def documents(trial: Trial, ask: Ask) -> Passage:
    items = [f"{document.title} ({document.date})" for document in trial.documents]
    posted = count_of(len(items), "document") if items else "no documents"
    return Passage(say(trial, f"{{}} has {posted} posted."), items)


def contacts(trial: Trial, ask: Ask) -> Passage:
    items = items_of(registration.contacts(trial))
    if not trial.contacts:
        sites = [site for site in trial.sites if site.contacts][:5]
        items += [f"At {site.facility}, {site.place}: {site.contacts[0]}" for site in sites]
    return Passage(
        say(trial, "{} lists these people." if items else "{} lists no contacts."), items
    )


def limitations(trial: Trial, ask: Ask) -> Passage:
    if not trial.results or not trial.results.limitations:
        return Passage(say(trial, "The sponsor of {} has posted no limitations."))
    return Passage(say(trial, f"The sponsor of {{}} notes: “{trial.results.limitations}”"))
