"""Where a trial runs."""

from clinagent.facts import Fact, registration
from clinagent.facts.registration import site_status
from clinagent.records.text import count_of
from clinagent.records.trial import Site, Trial
from clinagent.sources.places import read_place
from clinagent.tools.paging import Block, Section
from clinagent.tools.sections.focus import Focus
from clinagent.tools.sections.tables import trial_table


def section(trial: Trial, focus: Focus) -> Section:
    overview = [*registration.site_counts(trial), *registration.contacts(trial)]
    chosen, wanted = matching(trial, focus), focus.place or focus.find
    found = []
    if focus.city and chosen and chosen[0].status != "RECRUITING":
        found.append(nearest_recruiting(chosen, focus))
    if trial.sites and wanted:
        found.append(f"{count_of(len(chosen), 'site')} matching {wanted!r}.")
    facts = [*(Fact(trial.id, "site", "", words) for words in found), *overview]
    lead = "\n".join(fact.body for fact in facts)
    if not chosen:
        return Section(lead, facts=facts)
    columns = ["Site", "Place", "Site status", *(["Miles"] if focus.city else [])]
    rows = [
        [site.facility, site.place, site_status(site), _miles(site, focus)][: len(columns)]
        for site in chosen
    ]
    title = f"sites in {wanted}" if wanted else "sites"
    if focus.city:
        title = f"sites nearest {focus.city.name}"
    table = trial_table(trial, focus.table_name("sites"), title, columns, rows)
    heading = f"{title[0].upper()}{title[1:]}"
    sites = [
        Fact(trial.id, "site", heading, "; ".join([describe(site, focus), *site.contacts]))
        for site in chosen
    ]
    block = Block.of(f"{heading} [table: {table.name}]:", sites, "the sites", table)
    return Section(lead, [block], facts=facts)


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
        return sorted(sites, key=focus.city.miles_to)
    return sorted(sites, key=lambda site: site.status != "RECRUITING")


def nearest_recruiting(nearest_first: list[Site], focus: Focus) -> str:
    """Closed sites can fill a list of the nearest, and the asker mostly wants an open one."""
    site = next((site for site in nearest_first if site.status == "RECRUITING"), None)
    if site is None:
        return "No site is listed as recruiting" + " there" * bool(focus.place or focus.find) + "."
    return f"Nearest recruiting site: {describe(site, focus)}."


def describe(site: Site, focus: Focus) -> str:
    miles = _miles(site, focus)
    return registration.site(site, "" if miles is None else f", {count_of(miles, 'mile')} away")


def _miles(site: Site, focus: Focus) -> int | None:
    return round(focus.city.miles_to(site)) if focus.city and site.position else None
