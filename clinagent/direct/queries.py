"""A reading as a search of the registry, on its own or as a change to the last one."""

from pydantic import ValidationError

from clinagent.direct.ranges import Filters
from clinagent.direct.reading import ParsedSearch
from clinagent.direct.roles import SUBJECTS, Term
from clinagent.direct.wording import UnclearError
from clinagent.sources.query import TrialQuery

_ALREADY_FILTERED = (
    "The last search already has a different filter of that kind, and I can't apply both. To swap "
    "it, start with “what about”."
)
# Fields that make up one filter, and so are replaced or dropped together.
_TOGETHER = [
    ("condition", "or_conditions"),
    ("intervention", "or_interventions", "class_members"),
    ("place", "near"),
    ("age", "age_group"),
    ("sponsor", "sponsor_classes"),
    ("min_enrollment", "max_enrollment"),
    *((f"{event}_from", f"{event}_to") for event in ("started", "completed", "primary_completion")),
]


def filters_of(reading: ParsedSearch, terms: list[Term]) -> Filters:
    """What the question itself says. A name that fits no filter is added to `reading.unread`."""
    filters = dict(reading.filters)
    for term in terms:
        if term.long_form:
            reading.glosses[term.text] = term.long_form
        role = "near" if term.role == "place" and "miles" in filters else term.role
        if not _add(term, role, filters):
            reading.unread.append(f"{term.join} {term.text}" if term.join == "or" else term.text)
    return filters


def _add(term: Term, role: str, filters: Filters) -> bool:
    """A second condition fits nowhere: as a word to find, it would find trials that exclude it."""
    forms = [term.long_form, term.text] if term.long_form else [term.text]
    if role in SUBJECTS and (role not in filters or term.join == "or"):
        first, *others = [*_names(filters, role), *forms]
        filters |= {role: first, f"or_{role}s": others}
    elif role == "intervention":
        filters["and_interventions"] = [*filters.get("and_interventions", []), forms[0]]
    elif role and role not in filters and term.join != "or":
        filters[role] = forms[0].removesuffix("'s")
    else:
        return False
    return True


def _names(filters: Filters, role: str) -> list[str]:
    return [filters[role], *filters.get(f"or_{role}s", [])] if role in filters else []


def follows_on(reading: ParsedSearch, filters: Filters) -> bool:
    has_subject = any(name in filters for name in SUBJECTS)
    if reading.follow_up == "swap" or "drop" in reading.wants or "more" in reading.wants:
        return True
    if reading.names_trials and has_subject:
        return reading.follow_up == "among" and reading.refers_back_first
    if reading.follow_up or ("widen" in reading.wants and not reading.names_trials):
        return True
    if reading.names_trials:
        return not filters.keys() - {"sort"}
    return not has_subject or all(phrase.cue in ("in", "for", "with") for phrase in reading.phrases)


def changed(earlier: TrialQuery, reading: ParsedSearch, new: Filters) -> Filters:
    filters = earlier.model_dump(exclude_defaults=True)
    for name in reading.dropped:
        _drop(filters, name)
    if "drop" in reading.wants:
        return _without(filters, new)
    adding = ("with",) if earlier.intervention or "condition" not in new else ("with", "in")
    is_added = any(phrase.cue in adding or phrase.is_of_a_patient for phrase in reading.phrases)
    is_narrower = reading.follow_up == "among" or is_added
    if "widen" in reading.wants and not is_narrower:
        return _widened(filters, new)
    if is_narrower or reading.denied:
        return _narrowed(filters, new)
    if reading.follow_up != "swap" and any(role in filters and role in new for role in SUBJECTS):
        raise UnclearError(_ALREADY_FILTERED)
    if "condition" in filters and "condition" in new:
        reading.glosses[new["condition"]] = f"a new subject, in place of {filters['condition']}"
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
    for role in SUBJECTS:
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
    if "intervention" in filters and "intervention" in new and not new["or_interventions"]:
        new = dict(new)
        new["and_interventions"] = [new.pop("intervention"), *new.get("and_interventions", [])]
        del new["or_interventions"]
    for name, value in new.items():
        held = filters.get(name)
        if held is None or name in ("sort", "miles"):
            filters[name] = value
        elif name in ("text", "and_interventions"):
            filters[name] = f"{held} {value}" if name == "text" else [*held, *value]
        elif name.startswith(("min_", "max_")) or name.endswith(("_from", "_to")):
            tighter = max if name.startswith("min_") or name.endswith("_from") else min
            filters[name] = tighter(held, value)
        elif isinstance(held, list) and (both := [code for code in held if code in value]):
            filters[name] = both
        elif held != value:
            raise UnclearError(_ALREADY_FILTERED)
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
