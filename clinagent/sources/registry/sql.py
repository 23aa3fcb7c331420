"""A `TrialQuery` as SQL, as `essie` has it for the service. The asker's words are bound values."""

import math
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from clinagent.records.study import UNKNOWN_ENROLLMENT
from clinagent.sources import places
from clinagent.sources.lists import LISTED, as_list
from clinagent.sources.local.phrases import all_of, any_of, phrase, whole_value
from clinagent.sources.local.trial_index import ANYWHERE, number_of, spaced
from clinagent.sources.query import TrialQuery, first_day, last_day
from clinagent.sources.registry import essie
from clinagent.sources.registry.designs import TESTS, Test
from clinagent.sources.registry.order import ORDERS

Clause = tuple[str, Sequence[Any]]
Rank = tuple[float, int]
"""A match's place in the order asked for, and its number."""

_HAS_WORDS = "n in (select rowid from trial_words where trial_words match ?)"
# Limits are in months and weeks too, which years hold only approximately.
_AGE_SLACK = 1e-4
_BUCKET = re.compile(r"(NOT )?AREA\[(\w+)\](?:RANGE\[(.+),(.+)\]|(\w+))")
_BUCKET_TESTS = {
    "Phase": "instr(phases, ' ' || ? || ' ')",
    "OverallStatus": "status = ?",
    "LeadSponsorClass": "sponsor_class = ?",
    "StudyType": "study_type = ?",
    "HasResults": "has_results = (? = 'true')",
    "StartDate": "start between ? and ?",
    "EnrollmentCount": "enrollment between ? and ?",
}


def where(query: TrialQuery, bucket: str = "") -> Clause:
    return _joined("and", [("1", []), *_clauses(query), *_bucket(bucket)])


def count(db: sqlite3.Connection, matching: Clause, hidden: Sequence[int]) -> int:
    sql = f"select count(*) from trial_facts where {matching[0]} and n not in {LISTED}"
    return int(db.execute(sql, [*matching[1], as_list(hidden)]).fetchone()[0])


def first(
    db: sqlite3.Connection, query: TrialQuery, limit: int, hidden: Sequence[int]
) -> tuple[list[Rank], int]:
    """The first matches, and how many there are. Those without the value to sort by come last."""
    (order, ordering), (test, values) = _order(query), where(query)
    rows = db.execute(
        f"with hits as materialized (select coalesce({order}, 9e99) as rank, n from trial_facts "
        f"where {test} and n not in {LISTED}) "
        "select rank, n, (select count(*) from hits) from hits order by rank, n limit ?",
        [*ordering, *values, as_list(hidden), max(limit, 1)],
    ).fetchall()
    return [(rank, n) for rank, n, _ in rows], rows[0][2] if rows else 0


def _order(query: TrialQuery) -> Clause:
    if query.sort != "relevance":
        return ORDERS[query.sort].sql, []
    # Trials that are about the terms, then those with results, then the largest.
    weight = f"-has_results * 1e8 - coalesce(enrollment % {UNKNOWN_ENROLLMENT}, 0)"
    columns = "title condition drug"
    terms = [query.conditions, *map(_one, essie.words_of(query.text or ""))]
    drugs = _drugs(query, query.interventions, columns)
    about = all_of([drugs, *(_either(names, columns) for names in terms)])
    return (f"{weight} - ({_HAS_WORDS}) * 1e9", [about]) if about else (weight, [])


def _clauses(query: TrialQuery) -> Iterator[Clause]:
    if query.nct_ids:
        numbers = [number_of(i) for i in query.nct_ids if re.fullmatch(r"NCT[0-9]{8}", i)]
        yield (
            "n in (select value from json_each(?) "
            f"union select n from trial_aliases where alias in {LISTED})",
            [as_list(numbers), as_list(query.nct_ids)],
        )
    if words := all_of(_words(query)):
        yield _HAS_WORDS, [words]
    allowed: dict[str, Sequence[str]] = {
        "status": query.statuses,
        "sponsor_class": query.sponsor_classes,
        "study_type": _one(query.study_type),
        "sex": ["ALL", query.sex] if query.sex else [],
    }
    for column, codes in allowed.items():
        if codes:
            yield f"{column} in {LISTED}", [as_list(codes)]
    if query.phases:
        yield _joined("or", [(_BUCKET_TESTS["Phase"], [phase]) for phase in query.phases])
    if query.age_group:
        yield "instr(age_groups, ?)", [f" {query.age_group} "]
    if query.has_results is not None:
        yield "has_results = ?", [query.has_results]
    yield from (_design(TESTS[feature]) for feature in query.designs)
    yield from _ranges(query)
    if query.place or query.city:
        test, values = _joined("and", _site(query))
        if query.city:
            yield f"n in (select n from trial_sites where {test})", values
        else:
            yield f"exists (select 1 from trial_sites where n = trial_facts.n and {test})", values


def _words(query: TrialQuery) -> Iterator[str]:
    conditions = "condition" if query.listed_only else "condition title keyword condition_heading"
    drugs = "drug" if query.listed_only else "drug title keyword drug_detail"
    yield _either(query.conditions, conditions)
    yield from (_drugs(query, group, drugs) for group in query.drug_groups)
    yield from (phrase(word, ANYWHERE) for word in essie.words_of(query.text or ""))
    yield _either(_one(query.title), "title")
    yield _either(_one(query.outcome), "outcome population")
    yield _either(_one(query.sponsor), "sponsor")
    yield _either(_one(query.collaborator), "collaborator")
    yield _either(query.cites_pmid, "pmid")
    # Only to spare reading every site: `_site` decides.
    for readings in places.read_place(query.place).parts if query.place else []:
        yield _either(dict.fromkeys(reading.name for reading in readings), "place postcode")


def _design(test: Test) -> Clause:
    """A code must be a whole value of its column: "randomized" is in summaries too."""
    holds = [(f"instr(? || {test.column} || ?, ?)", whole_value(code)) for code in test.codes]
    either, values = _joined("or", holds)
    coded = f"exists (select 1 from trial_words where rowid = trial_facts.n and {either})", values
    named = [(_HAS_WORDS, [phrase(word, "drug")]) for word in _one(test.or_intervention)]
    return _joined("or", [coded, *named])


def _ranges(query: TrialQuery) -> Iterator[Clause]:
    for column, start, end in [
        ("start", query.started_from, query.started_to),
        ("primary_completion", query.primary_completion_from, query.primary_completion_to),
        ("completion", query.completed_from, query.completed_to),
    ]:
        if start or end:
            yield f"{column} between ? and ?", [first_day(start or "1000"), last_day(end or "9999")]
    least, most = query.min_enrollment, query.max_enrollment
    if least is not None or most is not None:
        # As floats, since SQLite refuses a very large integer.
        most = UNKNOWN_ENROLLMENT - 1 if most is None else most
        yield "enrollment between ? and ?", [float(least or 0), float(most)]
    elif query.sort == "largest":
        yield "enrollment is not ?", [UNKNOWN_ENROLLMENT]
    if query.age is not None:
        yield "coalesce(minimum_age, 0) <= ?", [query.age + _AGE_SLACK]
        yield "coalesce(maximum_age, 999) >= ?", [query.age - _AGE_SLACK]


def _site(query: TrialQuery) -> Iterator[Clause]:
    for readings in places.read_place(query.place).parts if query.place else []:
        yield _joined("or", map(_site_is, readings))
    if city := query.city:
        x, y, z = places.on_globe(city.position)
        angle = query.miles / places.EARTH_RADIUS_MILES
        yield "z between ? and ?", [z - angle, z + angle]
        yield "x * ? + y * ? + z * ? >= ?", [x, y, z, math.cos(angle)]
    if query.site_statuses:
        yield f"trial_sites.status in {LISTED}", [as_list(query.accepted_site_statuses)]


def _site_is(reading: places.SiteName) -> Clause:
    test = f"{reading.field} = ?" if reading.is_whole else f"instr({reading.field}, ?)"
    return test, [spaced(reading.name)]


def _bucket(clause: str) -> Iterator[Clause]:
    """A breakdown's bucket, which is written in Essie: areas joined by AND, some negated."""
    for part in filter(None, clause.split(" AND ")):
        if not (term := _BUCKET.fullmatch(part.strip("()"))):
            raise ValueError(f"{part!r} has no local form")
        negation, area, low, high, code = term.groups()
        # Text sorts after every number, and "MAX" after every date.
        values = [code] if code else [0 if low == "MIN" else low, high]
        yield f"{negation or ''}({_BUCKET_TESTS[area]})", values


def _either(terms: Iterable[str], columns: str) -> str:
    return any_of(phrase(term, columns) for term in terms)


def _drugs(query: TrialQuery, terms: list[str], columns: str) -> str:
    choices = (all_of(phrase(name, columns) for name in each) for each in query.choices(terms))
    named_in = "drug" if query.listed_only else "drug title"
    words = (phrase(word, named_in) for word in query.class_words(terms))
    return any_of([*(f"({choice})" for choice in choices), *words])


def _one(value: str | None) -> list[str]:
    return [value] if value else []


def _joined(operator: str, clauses: Iterable[Clause]) -> Clause:
    given = list(clauses)
    text = f" {operator} ".join(test for test, _ in given)
    return f"({text})", [value for _, values in given for value in values]
