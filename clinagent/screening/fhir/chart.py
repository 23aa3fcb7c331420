"""One living patient's resources, by type, and what could not be used."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import filterfalse
from typing import TypeVar

import orjson
from pydantic import ValidationError

from clinagent.screening.fhir import file
from clinagent.screening.fhir.allowed import Entry, Medicine, Patient, instant
from clinagent.screening.fhir.file import FhirError, Json
from clinagent.screening.fhir.labels import Labels

E = TypeVar("E", bound=Entry)
T = TypeVar("T")

NO_PATIENT = (
    "The file is FHIR, but holds no Patient. Export one patient's whole record; "
    "if it comes as several NDJSON files, join them."
)
SEVERAL_PATIENTS = "The file holds records of more than one patient. Export one patient at a time."
STRANGER = (
    "Some of the file's entries refer to a Patient who is not in it, so it may hold more than one "
    "patient. Export one patient's whole record, as a bundle if you can."
)
DIED = "The file says that the patient has died, so I have not screened it."
BAD_PATIENT = "The file's Patient is not valid FHIR R4, at {}. Dates are written as 1970-12-31."

INVALID = "not valid as FHIR R4"
UNNAMED = "with no name"
# Of each kind, so that a profile fits in a prompt.
MOST_FACTS = 120
YEAR = timedelta(days=365)

_NEVER_HAPPENED = {"entered-in-error", "cancelled", "not-done", "draft", "preparation", "declined"}
_MEDICINES = [
    f"Medication{kind}" for kind in ("Request", "Statement", "Administration", "Dispense")
]


class Chart:
    def __init__(self, data: bytes, today: date) -> None:
        self.today = today
        self.notices: list[str] = []
        self.left_out: Counter[str] = Counter()
        self._by_type: defaultdict[str, list[Json]] = defaultdict(list)
        self._by_address: dict[str, Json] = {}
        for address, resource in file.resources(data):
            self._by_type[resource["resourceType"]].append(resource)
            self._by_address[f"{resource['resourceType']}/{resource.get('id')}"] = resource
            # NDJSON that was made from a bundle keeps the references and loses the addresses.
            self._by_address[address or f"urn:uuid:{resource.get('id')}"] = resource
        if not self._by_type:
            raise FhirError(file.NOT_FHIR)
        for kind in filterfalse(_is_a_type, self._by_type):
            self.left_out[INVALID] += len(self._by_type[kind])
        self.patient = _only_patient(self._by_type["Patient"])
        self.labels = Labels([self._by_type["Patient"][0], *self._by_type["RelatedPerson"]])
        self.medicines = list(self.entries(Medicine, *_MEDICINES))

    @property
    def has_more_pages(self) -> bool:
        """Pages that were joined lack nothing if the last is among them."""
        searches = [file.objects(bundle, "link") for bundle in self._by_type["Bundle"]]
        go_on = [any(link.get("relation") == "next" for link in each) for each in searches if each]
        return bool(go_on) and all(go_on)

    def entries(self, form: type[E], *types: str) -> Iterator[E]:
        """The allowed fields of each such resource that is about the patient and did happen."""
        for resource in (each for kind in types for each in self._by_type[kind]):
            try:
                entry = form.model_validate(resource)
            except ValidationError:
                self.left_out[INVALID] += 1
                continue
            if not self._is_about_patient(entry) or entry.status in _NEVER_HAPPENED:
                continue
            if resource.get("modifierExtension"):
                self.left_out["whose meaning an extension changes"] += 1
            else:
                yield entry

    def resolve(self, reference: str) -> Entry | None:
        """What a reference names, if that is in the file. It is never fetched."""
        try:
            return Entry.model_validate(self._target(reference))
        except ValidationError:
            return None

    def day(self, when: str | None) -> str:
        """As much of the date as may be shown: on the day of birth, only its year."""
        day = (when or "")[:10]
        return day[:4] if day == (self.patient.birth_date or "")[:10] else day

    def is_old(self, when: str) -> bool:
        return bool(when) and instant(when).date() < self.today - YEAR

    def at_most(self, items: Sequence[T], what: str) -> Sequence[T]:
        if len(items) > MOST_FACTS:
            self.left_out[f"past the limit of {MOST_FACTS} {what}"] += len(items) - MOST_FACTS
        return items[:MOST_FACTS]

    def _target(self, reference: str) -> Json | None:
        return self._by_address.get(reference) or self._by_address.get(_relative(reference))

    def _is_about_patient(self, entry: Entry) -> bool:
        reference = entry.subject.reference if entry.subject else ""
        # These name the patient by a search, or by a copy that has been compared already.
        if not reference or "?" in reference or reference.startswith("#"):
            return True
        if target := self._target(reference):
            return bool(target["resourceType"] == "Patient")
        if _relative(reference).startswith(("Patient/", "urn:")):
            raise FhirError(STRANGER)
        return False


def _is_a_type(name: str) -> bool:
    return name.isascii() and name.isalpha() and name[0].isupper() and not name.isupper()


def _relative(reference: str) -> str:
    return "/".join(reference.partition("/_history/")[0].split("/")[-2:])


def _only_patient(patients: list[Json]) -> Patient:
    """A patient may be repeated, as on each page of a search."""
    if not patients:
        raise FhirError(NO_PATIENT)
    marks = ("id", "name", "birthDate", "gender")
    who = {orjson.dumps([*map(each.get, marks)], option=orjson.OPT_SORT_KEYS) for each in patients}
    if len(who) > 1:
        raise FhirError(SEVERAL_PATIENTS)
    try:
        copies = [Patient.model_validate(each) for each in patients]
    except ValidationError as error:
        raise FhirError(BAD_PATIENT.format(error.errors()[0]["loc"][0])) from None
    if any(each.deceased_boolean or each.deceased_date_time for each in copies):
        raise FhirError(DIED)
    return copies[0]
