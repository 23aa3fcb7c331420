"""FHIR R4 records of an invented patient."""

import json
from datetime import date

LOINC, SNOMED, UCUM = "http://loinc.org", "http://snomed.info/sct", "http://unitsofmeasure.org"
RXNORM = "http://www.nlm.nih.gov/research/umls/rxnorm"

BORN = f"{date.today().year - 72}-01-01"
PATIENT = {
    "resourceType": "Patient",
    "id": "p-7c41e9",
    "identifier": [{"value": "ZX88213"}],
    "name": [{"family": "Quillfeather", "given": ["Ysolde"]}],
    "gender": "female",
    "birthDate": BORN,
    "address": [{"line": ["Wrenhollow Cottage"], "city": "Nether Wexcombe"}],
    "text": {"div": "<div>Ysolde Quillfeather</div>"},
}
IDENTIFIERS = ["p-7c41e9", "ZX88213", "Quillfeather", "Ysolde", BORN, "Wrenhollow", "Wexcombe"]


def concept(code, display="", system=SNOMED):
    return {"coding": [{"system": system, "code": code, "display": display}]}


def quantity(value, unit, **more):
    return {"value": value, "unit": unit, "system": UCUM, "code": unit, **more}


def resource(kind, **fields):
    subject = {"reference": f"Patient/{PATIENT['id']}", "display": "Ysolde Quillfeather"}
    return {"resourceType": kind, "subject": subject, **fields}


def condition(name, code=None, clinical="active", verified="confirmed", **fields):
    statuses = {"clinicalStatus": concept(clinical), "verificationStatus": concept(verified)}
    return resource("Condition", code=concept(code or name, name), **statuses, **fields)


def medicine(name, status="active", **fields):
    drug = {"medicationCodeableConcept": concept(name, name, RXNORM)} if name else {}
    return resource("MedicationRequest", status=status, **drug, **fields)


def observation(code, name, value=None, unit="", when=None, **fields):
    given = {"status": "final", "code": concept(code, name, LOINC)}
    given |= {} if value is None else {"valueQuantity": quantity(value, unit)}
    given |= {"effectiveDateTime": when} if when else {}
    return resource("Observation", **given | fields)


def bundle(*resources, patient=PATIENT, **fields):
    entries = [{"resource": each} for each in [patient, *resources] if each]
    whole = {"resourceType": "Bundle", "type": "collection", "entry": entries, **fields}
    return json.dumps(whole).encode()


def heart_failure_record():
    return bundle(
        condition("Heart failure"),
        medicine("dapagliflozin"),
        observation("33762-6", "NT-proBNP", 1913, "pg/mL"),
    )


def ndjson(*resources):
    return "".join(f"{json.dumps(each)}\n" for each in [PATIENT, *resources]).encode()
