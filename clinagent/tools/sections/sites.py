"""Where a trial runs."""

import math
from collections import Counter

from clinagent.records.text import clip, count_of
from clinagent.records.trial import Site, Trial
from clinagent.records.vocabulary import label
from clinagent.sources.places import KM_PER_MILE, read_place
from clinagent.tools.paging import Block, Section
from clinagent.tools.sections.focus import Focus
from clinagent.tools.sections.tables import trial_table


def section(trial: Trial, focus: Focus) -> Section:
    contacts = [f"Central contact: {'; '.join(trial.contacts)}"] if trial.contacts else []
    if trial.officials:
        contacts.append(f"Study officials: {clip('; '.join(trial.officials), 300)}")
    if not trial.sites:
        countries = f" It names only countries: {', '.join(trial.countries)}." * bool(
            trial.countries
        )
        return Section("\n".join([f"The record lists no sites.{countries}", *contacts]))
    by_country = _tally(Counter(site.country or "country not given" for site in trial.sites))
    by_status = _tally(Counter(status_of(site).lower() for site in trial.sites))
    lead = [f"{count_of(len(trial.sites), 'site')}. By their own status: {by_status}.", *contacts]
    lead.append(f"By country: {by_country}.")
    chosen = matching(trial, focus)
    if wanted := focus.place or focus.find:
        lead.insert(0, f"{count_of(len(chosen), 'site')} matching {wanted!r}.")
    if not chosen:
        return Section("\n".join(lead))
    if focus.city and chosen[0].status != "RECRUITING":
        lead.insert(0, nearest_recruiting(chosen, focus))
    columns = ["Site", "Place", "Site status", *(["Miles"] if focus.city else [])]
    rows = [
        [site.facility, site.place, status_of(site), _miles(site, focus)][: len(columns)]
        for site in chosen
    ]
    title = (
        f"sites nearest {focus.city.name}"
        if focus.city
        else f"sites in {wanted}"
        if wanted
        else "sites"
    )
    table = trial_table(trial, focus.table_name("sites"), title, columns, rows)
    lines = ["- " + "; ".join([describe(site, focus), *site.contacts]) for site in chosen]
    heading = f"{title[0].upper()}{title[1:]} [table: {table.name}]:"
    return Section("\n".join(lead), [Block(heading, lines, "the sites", table)])


def matching(trial: Trial, focus: Focus) -> list[Site]:
    """The sites in the place asked for: nearest first, or else those recruiting first."""
    sites = list(trial.sites)
    if focus.place:
        sites = list(filter(read_place(focus.place).holds, sites))
    elif focus.find:
        places = [read_place(phrase) for phrase in focus.find.split(";")]
        sites = [site for site in sites if any(place.holds(site) for place in places)] or [
            site for site in sites if focus.matches(site.facility, site.place)
        ]
    if focus.city:
        return sorted(sites, key=focus.city.km_to)
    return sorted(sites, key=lambda site: site.status != "RECRUITING")


def nearest_recruiting(nearest_first: list[Site], focus: Focus) -> str:
    """Closed sites can fill a list of the nearest, and the asker mostly wants an open one."""
    site = next((site for site in nearest_first if site.status == "RECRUITING"), None)
    if site is None:
        return "No site is listed as recruiting" + " there" * bool(focus.place or focus.find) + "."
    return f"Nearest recruiting site: {describe(site, focus)}."


def describe(site: Site, focus: Focus) -> str:
    miles = _miles(site, focus)
    distance = "" if miles is None else f", {count_of(miles, 'mile')} away"
    return f"{site.facility or 'Unnamed site'}, {site.place} ({status_of(site).lower()}{distance})"


def status_of(site: Site) -> str:
    return label(site.status) or "Status not given"


def _miles(site: Site, focus: Focus) -> int | None:
    km = focus.city.km_to(site) if focus.city else math.inf
    return round(km / KM_PER_MILE) if math.isfinite(km) else None


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.most_common())
