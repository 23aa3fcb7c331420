"""What code settles from a trial's own fields: age, sex and an open site within reach."""

from clinagent.answer import Criterion
from clinagent.records.text import count_of
from clinagent.records.trial import Site, Trial, years
from clinagent.records.vocabulary import OPEN
from clinagent.screening.profile import Profile
from clinagent.sources.query import TrialQuery

HEADING = "Settled by code"
# Limits are in months and weeks too, which years hold only approximately.
_SLACK = 1e-4


def person(profile: Profile, trial: Trial) -> list[Criterion]:
    """The limits of age and sex that the patient is outside."""
    failed = []
    if profile.age is not None and not _admits(profile.age, trial):
        failed.append(_fails(f"Ages: {trial.ages}", "age", profile.person))
    if profile.sex and trial.sex in ("FEMALE", "MALE") and trial.sex.lower() != profile.sex:
        failed.append(_fails(f"Sex: {trial.sex.lower()} only", "sex", profile.person))
    return failed


def place(trial: Trial, query: TrialQuery) -> list[Criterion]:
    """A failure, if a place was given and no open site is there. Sites may yet be listed."""
    city, sites = query.city, open_sites(trial)
    if not (city or query.place) or (trial.status in OPEN and not trial.sites) or not trial.status:
        return []
    is_there = query.without("statuses").site_test()
    if any(map(is_there, sites)) or (city and sites and not any(s.position for s in sites)):
        return []
    if not sites:
        why = "No site is recruiting" if trial.status in OPEN else trial.status_text
    elif city:
        why = f"The nearest is {count_of(round(min(map(city.miles_to, sites))), 'mile')} away"
    else:
        why = "None is listed there"
    where = f"within {query.miles:g} miles of {city.name}" if city else f"in {query.place}"
    failed = _fails(f"A recruiting site {where}", "site", f"Wants a site {where}")
    return [failed.model_copy(update={"reason": why})]


def open_sites(trial: Trial) -> list[Site]:
    """The sites of a trial that has not opened have no status."""
    return [site for site in trial.sites if trial.status in OPEN and site.status in (*OPEN, "")]


def nearest(trial: Trial, query: TrialQuery) -> Site | None:
    """The open site to ask: one within reach that is recruiting already, if there is one."""
    city, is_there = query.city, query.without("statuses").site_test()
    sites = open_sites(trial)
    if not (city or query.place) and sites[1:]:
        return None

    def rank(site: Site) -> tuple[bool, bool, float]:
        return not is_there(site), site.status != "RECRUITING", city.miles_to(site) if city else 0

    return min(sites, key=rank, default=None)


def _admits(age: float, trial: Trial) -> bool:
    """A limit of 65 years lasts until the 66th birthday, and "2 years old" may be 30 months."""
    low, high = years(trial.minimum_age), years(trial.maximum_age)
    oldest = age + 1 - 2 * _SLACK if age >= 1 and age % 1 == 0 else age
    unit = years(f"1 {trial.maximum_age.partition(' ')[2]}") or 0
    return (low is None or oldest + _SLACK >= low) and (high is None or age + _SLACK < high + unit)


def _fails(text: str, topic: str, fact: str) -> Criterion:
    return Criterion(
        kind="inclusion", text=text, verdict="fails", evidence=[fact], topic=topic, heading=HEADING
    )
