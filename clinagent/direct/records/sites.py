"""Where a trial runs, and whether each site is itself recruiting."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from clinagent.direct.grammar.names import NATIONALITIES
from clinagent.direct.records.passage import Passage, say
from clinagent.direct.records.reading import Ask
from clinagent.facts.registration import site_status
from clinagent.records.text import count_of
from clinagent.records.trial import Site, Trial
from clinagent.records.words import has_phrase
from clinagent.sources.places import City, find_city, read_place
from clinagent.tools.sections.focus import Focus
from clinagent.tools.sections.sites import describe, nearest_recruiting

MOST_LISTED = 25
NEAREST = 5
_OUTSIDE = (
    r"\b(?:outside(?: of)?|not in|other than|except(?: in| for)?|besides|apart from|non|ex)\b"
)


def answer(trial: Trial, ask: Ask) -> list[Passage]:
    if not trial.sites:
        return [Passage(say(trial, "{} lists no sites."))]
    if found := named(trial, ask):
        return found
    countries = [site.country or "country not given" for site in trial.sites]
    spread = "1 country" if len(set(countries)) == 1 else f"{len(set(countries))} countries"
    total = count_of(len(trial.sites), "site")
    lead = say(trial, f"{{}} lists {total} in {spread}: {_tally(countries)}.")
    is_brief = ask.has("countries") or len(trial.sites) > MOST_LISTED
    items = [] if is_brief else [_site(site, ask) for site in trial.sites]
    note = _statuses(trial, list(trial.sites)) + (" Name a place to see its sites." * is_brief)
    return [Passage(lead, items, note=note)]


def named(trial: Trial, ask: Ask) -> list[Passage]:
    """The sites in or near each place that the asker named."""
    places = [phrase for phrase in ask.phrases if not phrase.isdecimal()]
    if not ask.has("sites", "countries", "near", "status"):
        places = [
            place for place in places if ask.says(rf"\b(?:in|at) (?:the )?{re.escape(place)}")
        ]
    # "Portland, Maine" is one place.
    for first, second in pairwise(places):
        both = f"{first}, {second}"
        if ask.says(rf"{re.escape(first)}, *{re.escape(second)}") and find_city(both):
            places = [both if place == first else place for place in places if place != second]
    passages = (_at(trial, place, ask) for place in places) if trial.sites else ()
    return [replace(p, used=place) for place, p in zip(places, passages, strict=False) if p]


def _at(trial: Trial, place: str, ask: Ask) -> Passage | None:
    place = NATIONALITIES.get(place, place)
    reading = read_place(place)
    is_region = all(r.field == "country" for r in reading.parts[0]) or (
        reading.parts[0][0].field == "state"
    )
    city = None if is_region else find_city(place)
    if city and ask.has("near"):
        return _nearest(trial, city, ask)
    name = place.upper() if len(place) < 4 else place.title()
    town = re.escape(place.split(",")[0])
    outside = rf"{_OUTSIDE}[ -](?:the )?{town}"
    is_outside = bool(is_region or city) and ask.says(outside)
    sites = [site for site in trial.sites if reading.holds(site) != is_outside]
    where = f"{'outside' if is_outside else 'in'} {name}"
    if is_outside and not sites:
        return Passage(say(trial, f"{{}} lists no sites {where}."))
    is_named = any(has_phrase(site.place, place.split(",")[0]) for site in sites)
    if not (is_region or is_outside or is_named):
        where = f"with “{name}” in the name or address"
    if sites:
        sites.sort(key=lambda site: site.status != "RECRUITING")
        lead = f"{{}} lists {count_of(len(sites), 'site')} {where}, of {len(trial.sites):,} in all."
        items = [_site(site, ask) for site in sites[:MOST_LISTED]]
        if rest := sites[MOST_LISTED:]:
            items.append(f"… and {len(rest):,} more. Name a city to see its sites.")
        return Passage(say(trial, f"{lead} {_statuses(trial, sites)}"), items)
    if not ask.says(rf"\b(?:in|at|near|around) (?:the )?{town}|\b{town} (?:site|cent|locat)"):
        return None
    if city:
        return _nearest(trial, city, ask, none_in=name)
    if is_region:
        countries = ", ".join(trial.countries)
        return Passage(say(trial, f"{{}} lists no sites in {name}. Its sites are in: {countries}."))
    return None


def _nearest(trial: Trial, city: City, ask: Ask, none_in: str = "") -> Passage:
    sites = sorted((site for site in trial.sites if site.position), key=city.miles_to)
    if not sites:
        return Passage(say(trial, f"{{}} gives no positions to measure from {city.name}."))
    recruiting = [site for site in sites if site.status == "RECRUITING"]
    kind, shown, note = "sites", sites[:NEAREST], ""
    wants_open = ask.says(r"(?<!not )(?<!yet )\b(?:recruiting|enrolling|open)\b")
    if recruiting and wants_open:
        kind, shown = "recruiting sites", recruiting[:NEAREST]
        if nearer := sites[: sites.index(recruiting[0])]:
            note = f"{count_of(len(nearer), 'nearer site')} left out. {_statuses(trial, nearer)}"
    elif wants_open or (recruiting and recruiting[0] not in shown):
        note = nearest_recruiting(sorted(trial.sites, key=city.miles_to), Focus(city=city))
    whose = f"{{}} lists no sites in {none_in}. Its {kind}" if none_in else f"The {kind} of {{}}"
    lead = f"{whose} nearest {city.name}:"
    return Passage(say(trial, lead), [_site(site, ask, city) for site in shown], note=note)


def _site(site: Site, ask: Ask, city: City | None = None) -> str:
    text = describe(site, Focus(city=city)).replace(" (status not given)", "")
    return "; ".join([text, *(site.contacts if ask.has("contacts") else ())])


def _statuses(trial: Trial, sites: list[Site]) -> str:
    if not any(site.status for site in sites):
        return (
            f"The trial's status is {trial.status_text.lower()}; its sites give none of their own."
        )
    return f"By their own status: {_tally(site_status(site).lower() for site in sites)}."


def _tally(names: Iterable[str]) -> str:
    return ", ".join(f"{name} ({count:,})" for name, count in Counter(names).most_common())
