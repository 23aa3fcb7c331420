"""Who is to be screened: a note, a form, a file and the patient before, as one case."""

from collections.abc import Iterable
from contextlib import suppress

from clinagent import privacy
from clinagent.check.reader import Reader, ReaderError
from clinagent.records import ids
from clinagent.records.words import has_phrase, tokens
from clinagent.screening import description
from clinagent.screening.profile import PatientFact, Profile
from clinagent.screening.request import NO_NOTE, Case, DeclinedError, Form, Request, Thread
from clinagent.sources import places

MOST_TERMS = 32
LONGEST_TERM = 10
"""In words."""

NO_PATIENT = (
    "Describe the patient in your message to me: age, sex, conditions, medicines, results and "
    "city. Leave out names and record numbers."
)
SEVERAL = "That describes more than one patient. Ask about one at a time."
NOT_YOURS = (
    "Only the person who described that patient can add to the worksheet. "
    "Describe the patient in full for one of your own."
)
HELD_BACK = "I left a term out of the search, as it could hold a name or a record number."
NOT_JOINED = "It was screened by itself, without anything said before."


def case_of(
    request: Request, note: str, thread: Thread, model: Reader | None, *, shares_records: bool
) -> Case:
    """Raises `DeclinedError`."""
    earlier, note = None, "" if note == NO_NOTE else note
    if request.record:
        profile = request.record
        if model and shares_records and not (request.trials or request.form.conditions):
            profile = _with_search_terms(model, profile)
    elif model and note:
        profile, earlier = _read(model, note, thread, shares_records)
    else:
        profile = description.by_rules(note)
    profile = _with_form(profile, request.form)
    if not earlier:
        profile = _filled(profile, request.suggested)
    if request.form.place and not _is_a_place(request.form.place):
        raise DeclinedError(_unknown(request.form.place))
    if profile.place and not _is_a_place(profile.place):
        notices = [*profile.notices, f"Distance was not applied. {_unknown(profile.place)}"]
        profile = profile.model_copy(update={"place": "", "notices": notices})
    profile = _without_names(profile, note)
    profile = profile.model_copy(update={"conditions": _terms(profile)})
    trials = list(dict.fromkeys(request.trials or ids.find_nct_ids(note)))
    if not earlier:
        return Case(profile=profile, trials=trials, limit=request.limit, filters=request.filters)
    is_same_search = profile.conditions == earlier.profile.conditions
    given = request.filters.model_dump(exclude_defaults=True)
    return Case(
        profile=profile,
        trials=trials or (earlier.trials if is_same_search else []),
        limit=earlier.limit,
        filters=earlier.filters.model_copy(update=given),
        verdicts=earlier.verdicts,
        added=[fact.text for fact in profile.facts[len(earlier.profile.facts) :]],
    )


def _read(
    model: Reader, note: str, thread: Thread, shares_records: bool
) -> tuple[Profile, Case | None]:
    """The profile, and the earlier case if this adds to it."""
    last, shown = thread.case, []
    if last:
        is_withheld = not thread.is_own or (last.profile.from_file and not shares_records)
        shown = [description.WITHHELD] if is_withheld else last.profile.lines
    try:
        reading = description.read(model, note, shown, thread.said)
    except ReaderError as error:
        notice = f"The description was read by rules. {error} {NOT_JOINED if last else ''}"
        return description.by_rules(note).model_copy(update={"notices": [notice.strip()]}), None
    profile = description.as_read(reading, note, thread.said)
    if reading.patients > 1:
        raise DeclinedError(SEVERAL)
    if last and reading.same_patient:
        if not thread.is_own:
            raise DeclinedError(NOT_YOURS)
        still_taken = last.profile.medicines
        if not last.profile.from_file:
            still_taken = [
                name for name in still_taken if has_phrase(" ".join(reading.medicines), name)
            ]
        return _added(last.profile, profile, still_taken), last
    if not reading.patients:
        raise DeclinedError(NO_PATIENT)
    return profile, None


def _with_search_terms(model: Reader, record: Profile) -> Profile:
    """A file's coded names are narrower than a registry's, and in no useful order."""
    if record.conditions:
        with suppress(ReaderError):
            listed = "\n".join([record.person, "Current conditions:", *record.conditions])
            terms = description.read(model, listed, [], []).conditions
            return record.model_copy(update={"conditions": terms or record.conditions})
    return record


def _added(before: Profile, news: Profile, still_taken: list[str]) -> Profile:
    return Profile(
        age=before.age if news.age is None else news.age,
        sex=news.sex or before.sex,
        place=news.place or before.place,
        facts=[*before.facts, *news.facts],
        conditions=news.conditions or before.conditions,
        medicines=_distinct([*still_taken, *news.medicines]),
        notices=before.notices if before.from_file else [],
        from_file=before.from_file,
    )


def _with_form(profile: Profile, form: Form) -> Profile:
    conditions, medicines = _redacted(form.conditions), _redacted(form.medicines)
    facts = [
        *(PatientFact(text=f"Has {name}", kind="condition") for name in conditions),
        *(PatientFact(text=f"Takes {name}", kind="medicine") for name in medicines),
    ]
    changes = {
        "age": profile.age if form.age is None else form.age,
        "sex": form.sex or profile.sex,
        "place": form.place or profile.place,
        "facts": [*profile.facts, *facts],
        "conditions": conditions or profile.conditions,
        "medicines": _distinct([*profile.medicines, *medicines]),
    }
    return profile.model_copy(update=changes)


def _filled(profile: Profile, suggested: Form) -> Profile:
    changes = {
        "age": suggested.age if profile.age is None else profile.age,
        "sex": profile.sex or suggested.sex,
        "place": profile.place or suggested.place,
        "conditions": profile.conditions or suggested.conditions,
    }
    return profile.model_copy(update=changes)


def _without_names(profile: Profile, note: str) -> Profile:
    """A model or a person may give a name as a condition, and conditions go to the registry."""
    unsearchable = privacy.Unsearchable.of(note, about_a_patient=True)
    kept = [
        term
        for term in map(privacy.without_placeholders, profile.conditions)
        # In a term, a capital letter is no sign of a name.
        if not privacy.redact(term.lower(), about_a_patient=True).kinds
        and not unsearchable.found_in(term)
    ]
    notices = [*profile.notices, *([HELD_BACK] if len(kept) < len(profile.conditions) else [])]
    return profile.model_copy(update={"conditions": kept, "notices": notices})


def _terms(profile: Profile) -> list[str]:
    """A medicine is a fact about the patient: a trial of it more likely bars than wants her."""
    taken = [tokens(name) for name in profile.medicines]
    terms = [
        term
        for term in _distinct(profile.conditions)
        if 0 < len(tokens(term)) <= LONGEST_TERM and tokens(term) not in taken
    ]
    return terms[:MOST_TERMS]


def _redacted(fields: list[str]) -> list[str]:
    cleaned = (privacy.without_placeholders(privacy.redact(field).text) for field in fields)
    return _distinct(filter(tokens, cleaned))


def _distinct(names: Iterable[str]) -> list[str]:
    return list({name.strip().casefold(): name.strip() for name in names}.values())


def _is_a_place(name: str) -> bool:
    return bool(tokens(name)) and bool(places.is_region(name) or places.find_city(name))


def _unknown(place: str) -> str:
    return (
        f"I don't know a city called “{privacy.redact(place).text}”. Name one of 15,000 people "
        "or more, with its US state or its country."
    )
