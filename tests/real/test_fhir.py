"""Each sample FHIR file gives a right profile or a clear refusal, and leaks nothing.

What is expected is read from the raw JSON here, with none of the product's code.
"""

import base64
import json
import logging
import re
from collections import defaultdict
from datetime import date, datetime

import pytest

from clinagent import ClinAgent
from clinagent.screening import fhir
from tests.fakes.disk import stored
from tests.fakes.screening import Screener

REFUSED = {
    "hl7-searchset-two-patients.json": "more than one patient",
    "synthea-lung-cancer-deceased.json": "has died",
}
# Each with its first condition to search for, and lines for the traps in it.
READ = {
    "bulk-with-notes.ndjson": (
        "Essential hypertension",
        "Probably past, though still marked active: Miscarriage in first trimester",
    ),
    "hl7-searchset-renal.json": (
        None,
        "eGFR (MDRD, Black): >60 mL/min/1.73 m2",
        "Creatinine(Serum): 122 umol/L; normal range 64 to 104",
        "Suspected, not diagnosed: Acute renal insufficiency",
        "Entire head and neck; onset at age 52 years; ended at age 54 years",
    ),
    "ips-document.json": ("Menopausal flushing", "Current medicine: anastrozole", "penicillin"),
    "mcode-cancer.json": (
        "Infiltrating duct carcinoma of breast",
        "ECOG performance status: 1; 2019-04-01",
        "Clinical cancer stage: IV",
        "Gene studied: MDM2",
    ),
    "synthea-diabetes-ckd.json": (
        "Diabetes",
        "eGFR: 37.2 mL/min/1.73 m2 and 82.32 mL/min; conflicting",
        "HbA1c: 2.87 %; implausible",
    ),
    "synthea-heart-failure-colon-cancer.json": (
        "Chronic congestive heart failure",
        "ejection fraction: 34.6 % and 36.75 %; conflicting",
        "Past condition: Overlapping malignant neoplasm of colon",
    ),
}
SOCIAL = re.compile("employment|criminal|social|high school|Stress|abuse", re.IGNORECASE)


@pytest.fixture
def folder(shared):
    return shared / "data" / "matching" / "fhir"


def resources(path):
    """By type."""
    text, found = path.read_text(), defaultdict(list)
    if path.suffix == ".ndjson":
        every = map(json.loads, text.splitlines())
    else:
        every = (entry["resource"] for entry in json.loads(text)["entry"])
    for each in every:
        found[each["resourceType"]].append(each)
    return found


def name_of(concept):
    return concept["coding"][0]["display"].rsplit(" (", 1)[0]


def identifiers(path):
    """Names, dates of birth, ids, contacts, and lines of the notes."""
    raw, found = resources(path), set()
    for patient in raw["Patient"]:
        found |= {patient.get("birthDate", ""), *(i["value"] for i in patient["identifier"])}
        found |= {each.get("value", "") for each in patient.get("telecom", [])}
        found |= {line for each in patient.get("address", []) for line in each.get("line", [])}
        for name in patient["name"]:
            found |= {name.get("family", ""), name.get("text", ""), *name.get("given", [])}
    every = [each for alike in raw.values() for each in alike]
    found |= {each["id"] for each in every if len(each.get("id", "")) > 20}
    found |= {note["text"] for each in every for note in each.get("note", [])}
    for document in raw["DocumentReference"]:
        note = base64.b64decode(document["content"][0]["attachment"]["data"]).decode()
        found |= {line.strip() for line in note.splitlines() if len(line) > 60}
    # "Patient" is part of the mCODE sample's name.
    return {each.lower() for each in found if len(each) > 3} - {"patient"}


def test_every_sample_is_tested(folder):
    assert {path.name for path in folder.iterdir()} == REFUSED.keys() | READ.keys()


@pytest.mark.parametrize("name", READ)
def test_a_profile_agrees_with_the_raw_file(folder, name):
    raw, profile = resources(folder / name), fhir.read((folder / name).read_bytes())
    text = "\n".join(fact.text for fact in profile.facts)
    first, *lines = READ[name]
    assert next(iter(profile.conditions), None) == first
    assert not [line for line in lines if line not in text]

    (patient,) = raw["Patient"]
    born = int(patient["birthDate"].replace("-", ""))
    assert profile.age == (int(f"{date.today():%Y%m%d}") - born) // 10_000
    assert profile.sex == patient["gender"]

    diagnoses = {name_of(each["code"]) for each in raw["Condition"]}
    assert {each for each in diagnoses if each not in text} == set(filter(SOCIAL.search, diagnoses))
    active = {
        name_of(each["code"])
        for each in raw["Condition"]
        if not any(key.startswith("abatement") for key in each)
        and each["verificationStatus"]["coding"][0]["code"] == "confirmed"
    }
    assert set(profile.conditions) <= active
    assert not [each for each in raw["Procedure"] if name_of(each["code"]) not in text]

    orders = [*raw["MedicationRequest"], *raw["MedicationStatement"]]
    if not raw["Medication"]:
        drugs = [(o["status"], o["medicationCodeableConcept"]["coding"][0]) for o in orders]
        assert set(profile.medicines) == {d["display"] for status, d in drugs if status == "active"}
        assert not [drug for _, drug in drugs if drug["display"] not in text]


@pytest.mark.parametrize("name", [name for name in READ if name.startswith("synthea")])
def test_the_values_are_each_tests_latest(folder, name):
    measured = defaultdict(list)
    for observation in resources(folder / name)["Observation"]:
        for part in [observation, *observation.get("component", [])]:
            if "valueQuantity" in part:
                when = datetime.fromisoformat(observation["effectiveDateTime"])
                code = part["code"]["coding"][0]["code"]
                measured[code].append((when, part["valueQuantity"]["value"]))
    expected = []
    for code, results in measured.items():
        last, value = max(results)
        is_alone = len({value for when, value in results if when == last}) == 1
        if is_alone and not (code == "4548-4" and value < 3):
            expected.append((str(last.date()), value))
    facts = fhir.read((folder / name).read_bytes()).facts
    got = sorted((fact.date, fact.value) for fact in facts if fact.value is not None)
    assert got == [(day, pytest.approx(value, rel=1e-3)) for day, value in sorted(expected)]


@pytest.mark.parametrize("is_shared", [False, True])
@pytest.mark.parametrize("name", [*READ, *REFUSED])
def test_nothing_that_identifies_is_stored_logged_or_sent(
    folder, name, is_shared, standin, model, reader, caplog, monkeypatch
):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("CLINAGENT_SHARE_RECORDS", str(int(is_shared)))
    screener = Screener(model)
    screener.reading = {"same_patient": True, "conditions": []}
    with ClinAgent() as agent:
        answer = agent.ask("", "c", files=[folder / name])
        if name in REFUSED:
            assert answer.status == "declined" and REFUSED[name] in answer.text
        else:
            named = agent.screen(folder / name, ["NCT03057951", "NCT05636176"], conversation="c")
            assert len(named.screenings) == 2
            assert len(agent.ask("The patient also has gout.", "c").screenings) == 2
            model.script("It enrolled 5,988 people [NCT03057951].")
            agent.ask("How large is it?", "c")
            assert reader.requests and bool(screener.judged) == is_shared
    asked = [*model.requests, *reader.requests]
    sent = json.dumps([[each.body for each in asked], standin.log()], ensure_ascii=False)
    words = f"{stored()}\n{caplog.text}\n{sent}\n{answer.markdown}".lower()
    held = [each for each in identifiers(folder / name) if each in words]
    assert not [each for each in held if re.search(rf"(?<!\w){re.escape(each)}(?!\w)", words)]
    if name in READ:
        profile = fhir.read((folder / name).read_bytes())
        facts = [*profile.lines, *profile.medicines, *profile.conditions]
        logged = [r.getMessage() for r in caplog.records if r.name.startswith("clinagent")]
        assert not [fact for fact in facts if fact in str(logged)]
        told = "\n".join(each.text for each in asked)
        assert bool([fact for fact in facts if fact in told]) == is_shared
