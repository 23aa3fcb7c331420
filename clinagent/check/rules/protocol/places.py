"""The sites that a sentence picks out by their facility, city, state or country."""

import re

from clinagent.records.trial import Site, Trial
from clinagent.records.words import tokens
from clinagent.sources.places import read_place

_SPOKEN = {
    "United States": r"\b(?:US|USA|U\.S\b|American?)\b",
    "United Kingdom": r"\b(?:UK|U\.K\b|Britain|British)\b",
    "Korea, Republic of": r"\bKorean?\b",
    "South Korea": r"\bKorean?\b",
    "Russian Federation": r"\bRussian?\b",
    "Czechia": r"\bCzech\b",
}


def countries_named(text: str, trial: Trial) -> list[str]:
    return [
        country
        for country in trial.countries
        if re.search(_SPOKEN.get(country, "(?!)"), text) or country.partition(" (")[0] in text
    ]


def is_absent_country(name: str, trial: Trial) -> bool:
    """Whether the name is a country's, and the trial lists no site there."""
    place = read_place(name)
    is_country = all(reading.field == "country" for part in place.parts for reading in part)
    return is_country and bool(trial.sites) and not any(map(place.holds, trial.sites))


def sites_named(text: str, trial: Trial) -> list[Site]:
    """The sites at the narrowest kind of place that the text names."""
    said, countries = f" {' '.join(tokens(text))} ", countries_named(text, trial)
    for field in ("facility", "city", "state"):
        names = {getattr(site, field) for site in trial.sites} - {"", *countries}
        named = {name for name in names if f" {' '.join(tokens(name))} " in said}
        # "Research Site" names nothing, and neither does Reading in "reading".
        if named := {name for name in named if name.lower() not in text}:
            return [site for site in trial.sites if getattr(site, field) in named]
    return [site for site in trial.sites if site.country in countries]
