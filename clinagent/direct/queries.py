"""A reading as a search of the registry, on its own or as a change to the last one."""

from typing import Any

from pydantic import ValidationError

from clinagent.direct.reading import Reading
from clinagent.direct.roles import Term, is_disease
from clinagent.direct.wording import UnclearError
from clinagent.sources.query import TrialQuery

Filters = dict[str, Any]

# Fields that make up one filter, and so are replaced or dropped together.
_TOGETHER = [
    ("condition", "or_conditions"),
    ("intervention", "or_interventions"),
    ("place", "near"),
    ("age", "age_group"),
    ("sponsor", "sponsor_classes"),
    ("min_enrollment", "max_enrollment"),
    *((f"{event}_from", f"{event}_to") for event in ("started", "completed", "primary_completion")),
]
_SUBJECTS = ("condition", "intervention")


def filters_of(reading: Reading, terms: list[Term]) -> Filters:
    """What the question itself says. A name that fits no filter is added to `reading.unread`."""
    filters = dict(reading.filters)
    # The fullest name of a condition leads, and "metastatic" beside it becomes a word to find.
    has_or = any(term.join == "or" for term in terms)
    for term in terms if has_or else sorted(terms, key=_fullness):
        if term.long_form:
            reading.glosses[term.text] = term.long_form
        role = "near" if term.role == "place" and "miles" in filters else term.role
        is_chance = term.text == reading.predicate and role in _SUBJECTS and not term.is_sure
        if is_chance or not _place(term, role, filters):
            reading.unread.append(f"{term.join} {term.text}" if term.join == "or" else term.text)
    return filters


def _fullness(term: Term) -> tuple[bool, bool, int]:
    if term.role != "condition":
        return not term.is_sure, False, 0
    name = term.long_form or term.text
    return not term.is_sure, not (term.long_form or is_disease(name)), -len(name.split())


def _place(term: Term, role: str, filters: Filters) -> bool:
    forms = [term.long_form, term.text] if term.long_form else [term.text]
    if role in _SUBJECTS and (role not in filters or term.join == "or"):
        first, *others = [*_names(filters, role), *forms]
        filters |= {role: first, f"or_{role}s": others}
    elif term.join == "or" or (role == "intervention" and not (term.is_sure or term.join)):
        # Most stray words are in the name of some intervention.
        return False
    elif role in (*_SUBJECTS, "text"):
        _require(filters, role, forms[0])
    elif role and role not in filters:
        filters[role] = forms[0].removesuffix("'s")
    else:
        return False
    return True


def _names(filters: Filters, role: str) -> list[str]:
    return [filters[role], *filters.get(f"or_{role}s", [])] if role in filters else []


def _require(filters: Filters, role: str, name: str) -> None:
    """A second drug or condition that must hold as well as the first."""
    if role == "intervention":
        filters["and_interventions"] = [*filters.get("and_interventions", []), name]
    else:
        quoted = f'"{name}"' if " " in name else name
        filters["text"] = f"{filters.get('text', '')} {quoted}".strip()


def follows_on(reading: Reading, filters: Filters) -> bool:
    has_subject = any(name in filters for name in _SUBJECTS)
    if reading.lean == "swap" or "drop" in reading.wants or "more" in reading.wants:
        return True
    if reading.names_trials and has_subject:
        return reading.lean == "among" and reading.leans_first
    if reading.lean or ("widen" in reading.wants and not reading.names_trials):
        return True
    if reading.names_trials:
        return not filters.keys() - {"sort"}
    return not has_subject or all(phrase.cue in ("in", "for") for phrase in reading.phrases)


def changed(earlier: TrialQuery, reading: Reading, new: Filters) -> Filters:
    filters = earlier.model_dump(exclude_defaults=True)
    for name in reading.dropped:
        _drop(filters, name)
    if "drop" in reading.wants:
        return _without(filters, new)
    if "widen" in reading.wants and reading.lean != "among":
        return _widened(filters, new)
    if reading.lean == "among" or reading.denied:
        return _narrowed(filters, new)
    for name in new:
        _drop(filters, name)
    return filters | new


def _drop(filters: Filters, name: str) -> None:
    for field in next((fields for fields in _TOGETHER if name in fields), (name,)):
        filters.pop(field, None)


def _without(filters: Filters, unwanted: Filters) -> Filters:
    """ "Drop Germany" takes a filter off; "drop the terminated ones" takes trials out."""
    for name, value in unwanted.items():
        held = filters.get(name)
        if not value or name.startswith("or_"):
            continue
        if isinstance(held, list) and set(value) < set(held):
            filters[name] = [code for code in held if code not in value]
        elif str(held).lower() == str(value).lower():
            _drop(filters, name)
        else:
            raise UnclearError(
                "That is not one of the last search's filters, so I can't take it off. To leave "
                "out a status, say “not terminated”."
            )
    return filters


def _widened(filters: Filters, new: Filters) -> Filters:
    for role in _SUBJECTS:
        if role in filters and role in new:
            first, *others = [*_names(filters, role), *_names(new, role)]
            new = new | {role: first, f"or_{role}s": others}
    for name, value in new.items():
        held = filters.get(name)
        if name in ("statuses", "phases", "sponsor_classes") and held:
            value = list(dict.fromkeys([*held, *value]))
        elif held not in (None, value) and not name.endswith(("condition", "s", "intervention")):
            raise UnclearError("I can search for only one of those at a time.")
        filters[name] = value
    return filters


def _narrowed(filters: Filters, new: Filters) -> Filters:
    new = dict(new)
    for role in _SUBJECTS:
        if role in filters and role in new:
            name = new.pop(role)
            del new[f"or_{role}s"]
            if name.lower() != filters[role].lower():
                _require(filters, role, name)
    for name, value in new.items():
        held = filters.get(name)
        if held is None or name in ("sort", "miles"):
            filters[name] = value
        elif name in ("text", "and_interventions"):
            filters[name] = f"{held} {value}" if name == "text" else [*held, *value]
        elif name.startswith(("min_", "max_")) or name.endswith(("_from", "_to")):
            filters[name] = (max if name.startswith("min_") or "_from" in name else min)(
                held, value
            )
        elif isinstance(held, list) and (both := [code for code in held if code in value]):
            filters[name] = both
        elif held != value:
            raise UnclearError(
                "The last search already has a different filter of that kind. To swap it, "
                "start with “what about”."
            )
    return filters


def valid(filters: Filters) -> TrialQuery:
    try:
        return TrialQuery.model_validate(filters)
    except ValidationError as error:
        problem = error.errors()[0]
        if problem["loc"] == ("near",):
            raise UnclearError(
                f"I don't know a city called “{filters['near']}”. Name one of 15,000 people or "
                "more, with its US state or its country."
            ) from error
        field = str(next(iter(problem["loc"]), "range")).replace("_", " ")
        reason = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
        reason = reason if problem["loc"] else "ends before it starts"
        raise UnclearError(f"I can't search for that: the {field} {reason}.") from error
