"""A `TrialQuery` as the registry's request parameters, in its Essie syntax."""

import re
from collections.abc import Iterable, Iterator

from clinagent.records.study import UNKNOWN_ENROLLMENT
from clinagent.sources import places
from clinagent.sources.query import TrialQuery, first_day, last_day
from clinagent.sources.registry.designs import TESTS
from clinagent.sources.registry.order import ORDERS

_CLOSED = [
    "ACTIVE_NOT_RECRUITING",
    "ENROLLING_BY_INVITATION",
    "COMPLETED",
    "SUSPENDED",
    "TERMINATED",
    "WITHDRAWN",
]
_DRUG_AREAS = ["InterventionName", "InterventionOtherName"]
_SITE_AREAS: dict[places.Field, str] = {
    "city": "LocationCity",
    "state": "LocationState",
    "country": "LocationCountry",
    "facility": "LocationFacility",
    "postcode": "LocationZip",
}


def parameters(query: TrialQuery) -> dict[str, str]:
    condition_areas = ["Condition"] if query.listed_only else []
    named = {
        "query.cond": _terms([[name] for name in query.conditions], condition_areas),
        "query.intr": _all(_drugs(query, group) for group in query.drug_groups),
        "query.term": _all(map(_phrase, words_of(query.text or ""))),
        "query.titles": _phrase(query.title),
        "query.outc": _phrase(query.outcome),
        "query.lead": _phrase(query.sponsor),
        "filter.ids": ",".join(query.nct_ids),
        "filter.overallStatus": ",".join(query.statuses),
        "filter.advanced": _all(_clauses(query)),
        "filter.geo": _radius(query),
        "sort": "@relevance" if query.sort == "relevance" else ORDERS[query.sort].essie,
    }
    return {name: value for name, value in named.items() if value}


def site_fields(query: TrialQuery) -> str:
    """The least that `TrialQuery.site_test` needs of a record."""
    place = _SITE_AREAS.values() if query.place else ()
    return ",".join(["NCTId", "LocationGeoPoint", "LocationStatus", *place])


def words_of(text: str) -> list[str]:
    """The words of free text. Words in quotes stay together."""
    found = (quoted or word for quoted, word in re.findall(r'"([^"]+)"|(\S+)', text))
    return [word for word in found if re.search(r"[^\W_]", word)]


def _drugs(query: TrialQuery, terms: list[str]) -> str:
    choices, words = query.choices(terms), [[word] for word in query.class_words(terms)]
    if query.listed_only:
        return _terms([*choices, *words], _DRUG_AREAS)
    return _any([_terms(choices, []), _terms(words, [*_DRUG_AREAS, "BriefTitle", "OfficialTitle"])])


def _clauses(query: TrialQuery) -> Iterator[str]:
    yield _any(f"AREA[Phase]{phase}" for phase in query.phases)
    yield _any(f"AREA[LeadSponsorClass]{name}" for name in query.sponsor_classes)
    yield _any(f"AREA[ReferencePMID]{_phrase(pmid)}" for pmid in query.cites_pmid)
    if query.study_type:
        yield f"AREA[StudyType]{query.study_type}"
    for test in map(TESTS.__getitem__, query.designs):
        named = _terms([[test.or_intervention]], _DRUG_AREAS) if test.or_intervention else ""
        yield _any([f"AREA[{test.area}]{_any(test.codes)}", named])
    if query.collaborator:
        yield f"AREA[CollaboratorName]{_phrase(query.collaborator)}"
    if query.has_results is not None:
        yield f"AREA[HasResults]{str(query.has_results).lower()}"
    yield _dates("StartDate", query.started_from, query.started_to)
    yield _dates(
        "PrimaryCompletionDate", query.primary_completion_from, query.primary_completion_to
    )
    yield _dates("CompletionDate", query.completed_from, query.completed_to)
    yield _enrollment(query)
    if query.age is not None:
        # RANGE never matches an empty field, and most trials give no upper age.
        age = _age(query.age)
        yield _any([f"AREA[MinimumAge]RANGE[MIN,{age}]", "AREA[MinimumAge]MISSING"])
        yield _any([f"AREA[MaximumAge]RANGE[{age},MAX]", "AREA[MaximumAge]MISSING"])
    if query.age_group:
        yield f"AREA[StdAge]{query.age_group}"
    if query.sex:
        yield _any(["AREA[Sex]ALL", f"AREA[Sex]{query.sex}"])
    if query.place:
        # With a radius, the site's status is tested on the records.
        yield _site_in(query.place, [] if query.near else query.site_statuses)


def _radius(query: TrialQuery) -> str:
    """By itself: the registry refuses DISTANCE inside SEARCH[Location]."""
    if not (city := query.city):
        return ""
    latitude, longitude = city.position
    return f"distance({latitude:f},{longitude:f},{query.miles:g}mi)"


def _site_in(place: str, statuses: list[str]) -> str:
    there = [_any(map(_site_is, readings)) for readings in places.read_place(place).parts]

    def site(*among: str) -> str:
        status = _any(f"AREA[LocationStatus]{status}" for status in among)
        return f"SEARCH[Location]({_all([*there, status])})"

    if "NOT_YET_RECRUITING" not in statuses:
        return site(*statuses)
    # The sites of a trial that has not opened have no status, and MISSING is not known to work
    # inside SEARCH. So a trial also matches if it has sites there and none of them is closed.
    return _any([site(*statuses), f"({site()} AND (NOT {site(*_CLOSED)}))"])


def _site_is(reading: places.SiteName) -> str:
    coverage = "COVERAGE[FullMatch]" if reading.is_whole else ""
    return f"AREA[{_SITE_AREAS[reading.field]}]{coverage}{_phrase(reading.name)}"


def _age(years: float) -> str:
    """In the unit that limits use, so that half a year is exactly a limit of 6 months."""
    if years % 1 == 0:
        return f"{years:g} years"
    months = round(years * 12)
    return f"{months} months" if abs(years * 12 - months) < 0.05 else f"{years * 365.25:.0f} days"


def _enrollment(query: TrialQuery) -> str:
    if query.min_enrollment is not None or query.max_enrollment is not None:
        most = UNKNOWN_ENROLLMENT - 1 if query.max_enrollment is None else query.max_enrollment
        return f"AREA[EnrollmentCount]RANGE[{query.min_enrollment or 0},{most}]"
    if query.sort == "largest":
        return f"(NOT AREA[EnrollmentCount]RANGE[{UNKNOWN_ENROLLMENT},MAX])"
    return ""


def _dates(area: str, start: str | None, end: str | None) -> str:
    if not start and not end:
        return ""
    low, high = first_day(start) if start else "MIN", last_day(end) if end else "MAX"
    return f"AREA[{area}]RANGE[{low},{high}]"


def _terms(choices: list[list[str]], areas: list[str]) -> str:
    """An area is named once for all the choices, which keeps a class's URL short."""
    each = (f"({_all(map(_phrase, c))})" if c[1:] else _phrase(c[0]) for c in choices)
    either = _any(each)
    return _any(f"AREA[{area}]{either}" for area in areas) if areas and either else either


def _phrase(text: str | None) -> str:
    """Quoted, so that OR, ALL, commas and brackets are words and not syntax."""
    words = re.sub(r'["“”\\\[\]()]', " ", text or "").split()
    return f'"{" ".join(words)}"' if words else ""


def _any(clauses: Iterable[str]) -> str:
    given = list(filter(None, clauses))
    return f"({' OR '.join(given)})" if given[1:] else "".join(given)


def _all(clauses: Iterable[str]) -> str:
    return " AND ".join(filter(None, clauses))
