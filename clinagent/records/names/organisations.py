"""Sponsors, sites and investigators under one name each.

Spellings merge only when they fold to the same words. Nothing is matched by likeness, which would
join USC with UCLA, so one place can stay under several names.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import TypeVar

from clinagent.records.trial import Official, Site
from clinagent.records.words import tokens

T = TypeVar("T", bound=Hashable)
Shown = TypeVar("Shown", str, tuple[str, str])
Place = tuple[str, str, str]

_FILLERS = {"the", "of", "and", "at", "in"}
_ABBREVIATIONS = {
    "centre": "center",
    "ctr": "center",
    "dept": "department",
    "hosp": "hospital",
    "inst": "institute",
    "med": "medical",
    "mt": "mount",
    "saint": "st",
    "univ": "university",
}
# Not KGaA: Merck KGaA is no relation of Merck & Co.
_LEGAL_SUFFIXES = re.compile(
    r"(?: (?:inc|incorporated|l ?l ?c|pllc|llp|ltda?|limited|corp|corporation|co|company|gmbh|ag"
    r"|plc|pty|kft|s ?a|s ?r ?o|s ?p ?a|b ?v|n ?v|a s|p ?a|p ?c|sp z o ?o))+$"
)
# A short number is part of the name, as in "City Hospital 8".
_SITE_NUMBER = re.compile(r"\( ?site [^()]*\d[^()]*\)|/ ?id# ?\d+|[ \-_]+\d{4,}$", re.IGNORECASE)
_SPONSORS_LABEL = re.compile(
    r"^(?:.{0,40}?\binvestigat(?:ional|ive)(?: study)?|\S+ study) (?:site|cent(?:er|re))\b[\d\W]*"
    r"|^\W*for additional information.*|.*\b(?:administrative office|call cent(?:er|re))\b.*",
    re.IGNORECASE,
)
# A site or an official with no other words than these has not been named.
_NO_NAME = set(
    tokens(
        "center centers chief clinical director facility id institution investigator leader local "
        "location locations many medical multiple number officer principal reference research "
        "site sites study trial trials us various"
    )
)
_CLAUSES = re.compile(r"[,;/]| [-–] ")
_DEPARTMENTS = {"department", "division"}
_TITLES = re.compile(r"^(?:(?:dr|prof|professor)\b\.? ?)+", re.IGNORECASE)
_DEGREES = re.compile(r"(?: (?:M\.?D|Ph\.?D)\.?)+$")


@lru_cache(maxsize=50_000)
def organisation_key(name: str) -> str:
    """What all the spellings of an organisation's name share."""
    words = (_ABBREVIATIONS.get(word, word) for word in tokens(re.sub("['’]", "", name)))
    folded = " ".join(word for word in words if word not in _FILLERS)
    return _LEGAL_SUFFIXES.sub("", folded) or name.casefold()


def merged_sponsors(names: Iterable[str]) -> dict[str, str]:
    """Each of the names, and the commonest spelling of it among them."""
    counts = Counter(names)
    return _commonest(counts, organisation_key, str)


def merged_sites(sites: Iterable[Site]) -> Callable[[Site], tuple[str, str] | None]:
    """What gives each of these sites its merged name and place, or None if it is unnamed."""
    counts = Counter(map(_as_registered, sites))
    named = {site: name for site in counts if (name := _site_name(site[0], site[1]))}
    known = {(organisation_key(name), _place_key(*site[1:])) for site, name in named.items()}

    def key(site: tuple[str, str, str, str]) -> tuple[str, Place]:
        place = _place_key(*site[1:])
        name = organisation_key(named[site])
        for form in _shorter_forms(named[site], place[0]):
            if (form, place) in known:
                return form, place
        return name, place

    def shown(site: tuple[str, str, str, str]) -> tuple[str, str]:
        _, city, state, country = site
        return named[site], ", ".join(filter(None, [city, _us_state(state, country) or country]))

    merged = _commonest({site: counts[site] for site in named}, key, shown)
    return lambda site: merged.get(_as_registered(site))


def merged_people(people: Iterable[Official]) -> dict[Official, tuple[str, str]]:
    """The name and affiliation of each who is a person, and not a helpline or a job title."""

    def shown(person: Official) -> tuple[str, str]:
        name = _TITLES.sub("", person.name).partition(",")[0].strip()
        return _DEGREES.sub("", name), person.affiliation

    def key(person: Official) -> tuple[str, str]:
        return " ".join(tokens(shown(person)[0])), organisation_key(person.affiliation)

    def is_named(person: Official) -> bool:
        name, affiliation = key(person)
        is_label = _NO_NAME.issuperset(name.split()) or organisation_key(name) == affiliation
        return " " in name and not is_label and not any(map(str.isdigit, name))

    return _commonest(Counter(filter(is_named, people)), key, shown)


def _commonest(
    counts: dict[T, int], key: Callable[[T], Hashable], shown: Callable[[T], Shown]
) -> dict[T, Shown]:
    keys = {item: key(item) for item in counts}
    spellings: defaultdict[Hashable, Counter[Shown]] = defaultdict(Counter)
    for item, count in counts.items():
        spellings[keys[item]][shown(item)] += count
    best = {
        shared: min(seen, key=lambda spelling: (-seen[spelling], spelling))
        for shared, seen in spellings.items()
    }
    return {item: best[shared] for item, shared in keys.items()}


def _as_registered(site: Site) -> tuple[str, str, str, str]:
    return site.facility, site.city, site.state, site.country


def _us_state(state: str, country: str) -> str:
    """Elsewhere a region is given too unevenly to tell places apart."""
    return state if country == "United States" else ""


def _place_key(city: str, state: str, country: str) -> Place:
    return organisation_key(city), _us_state(state, country).casefold(), country


def _site_name(facility: str, city: str) -> str:
    """Without what a sponsor added to it, which may be all of it."""
    name = _SITE_NUMBER.sub("", _SPONSORS_LABEL.sub("", facility)).strip(" ,-")
    words = set(filter(str.isalpha, organisation_key(name).split()))
    of_the_city = set(organisation_key(city).split())
    # "Boston Medical Center" is a name, while "Boston" and "Research Site Boston" are not.
    if "site" in words or words == of_the_city:
        words -= of_the_city
    return "" if words <= _NO_NAME else name


def _shorter_forms(name: str, city: str) -> list[str]:
    """Its keys without departments and without a city at the end, the shortest first."""
    clauses = _CLAUSES.split(name)
    kept = [each for each in clauses if _DEPARTMENTS.isdisjoint(organisation_key(each).split())]
    keys = dict.fromkeys(organisation_key(" ".join(parts)) for parts in (kept, clauses) if parts)
    forms = []
    for key in keys:
        cut = organisation_key(key.removesuffix(f" {city}"))
        # "University of Chicago" is more than a university with its city added.
        forms += [cut, key] if " " in cut else [key]
    return forms
