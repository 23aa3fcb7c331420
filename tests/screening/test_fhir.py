"""A FHIR file becomes a profile, or is refused with the cause."""

import json
from datetime import date, timedelta

import pytest

from clinagent import ClinAgentError
from clinagent.screening import fhir
from tests.fakes.fhir import (
    BORN,
    IDENTIFIERS,
    LOINC,
    PATIENT,
    SNOMED,
    bundle,
    concept,
    condition,
    medicine,
    ndjson,
    observation,
    quantity,
    resource,
)

GOUT = condition("Gout (disorder)", onsetDateTime="2019-04")


def lines(*resources):
    return [fact.text for fact in fhir.read(bundle(*resources)).facts]


@pytest.mark.parametrize(
    "data",
    [
        *(bundle(GOUT, type=kind) for kind in ("transaction", "searchset", "document")),
        ndjson(GOUT),
        ndjson(GOUT).replace(b"\n", b"\r\n\r\n"),
        bundle(GOUT).decode().encode("utf-16"),
        bundle(GOUT).decode().encode("utf-8-sig"),
        bundle(json.loads(bundle(GOUT))),
        json.dumps([GOUT, PATIENT]).encode(),
    ],
    ids=range(9),
)
def test_every_shape_gives_the_same_profile(data):
    profile = fhir.read(data)
    assert (profile.age, profile.sex, profile.conditions) == (72, "female", ["Gout"])
    assert [fact.text for fact in profile.facts] == ["Current condition: Gout; onset 2019-04"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (bundle(PATIENT | {"id": "another"}), "more than one patient"),
        (bundle(GOUT | {"subject": {"reference": "Patient/another"}}), "who is not in it"),
        (bundle(patient=PATIENT | {"deceasedBoolean": True}), "has died"),
        (bundle(patient=PATIENT | {"deceasedDateTime": "2020-02-02"}), "has died"),
        (bundle(observation("69453-9", "Cause of Death")), "has died"),
        (bundle(GOUT, patient=None), "holds no Patient"),
        (bundle(patient=PATIENT | {"birthDate": "01/02/1954"}), "not valid FHIR R4, at birthDate"),
        (bundle(GOUT)[:-30], "cut short"),
        (ndjson(GOUT)[:-30], "at line 2"),
        (b'<Patient xmlns="http://hl7.org/fhir"><id value="p-7c41e9"/></Patient>', "XML"),
        (b'{"name": "Ysolde Quillfeather"}', "not FHIR"),
        (b'{"resourceType": 3}', "not FHIR"),
        (b"", "not FHIR"),
    ],
    ids=range(13),
)
def test_a_refusal_names_the_cause_and_nothing_of_the_patient(data, cause):
    with pytest.raises(ClinAgentError, match=cause) as refusal:
        fhir.read(data)
    assert not [each for each in [*IDENTIFIERS, "1954", "2020"] if each in str(refusal.value)]


def test_a_file_over_the_limit_is_refused():
    with pytest.raises(ClinAgentError, match="over the limit of 50 MB"):
        fhir.read(bytes(50_000_001))


def test_only_a_current_diagnosis_is_searched_for():
    profile = fhir.read(
        bundle(
            GOUT,
            condition("Colon cancer", clinical="resolved", abatementString="last spring"),
            condition("Lupus", verified="differential"),
            condition("Diabetes", verified="refuted"),
            condition("Asthma", verified="entered-in-error"),
            condition("Appendicitis", "74400008", onsetDateTime="1961"),
            condition("Full-time employment (finding)", "160903007"),
            condition("Family history of stroke", onsetAge=quantity(52, "a")),
        )
    )
    assert profile.conditions == ["Gout"]
    assert [fact.text for fact in profile.facts[1:]] == [
        "Probably past, though still marked active: Appendicitis; onset 1961",
        "Past condition: Colon cancer; undated; ended last spring",
        "Background, not a current diagnosis: Family history of stroke; onset at age 52 years",
        "Suspected, not diagnosed: Lupus; undated",
        "Confirmed absent: Diabetes; undated",
    ]


def test_a_staged_cancer_and_then_a_treated_condition_come_first():
    profile = fhir.read(
        bundle(
            condition("Eczema", onsetDateTime="2024"),
            condition("Heart failure", id="hf", onsetDateTime="2010"),
            condition("Melanoma", stage=[{"summary": {"text": "III"}}]),
            medicine("furosemide", reasonReference=[{"reference": "urn:uuid:hf"}]),
        )
    )
    assert profile.conditions == ["Melanoma", "Heart failure", "Eczema"]


def test_a_medicine_is_found_by_any_kind_of_reference():
    def drug(name):
        return {"resourceType": "Medication", "id": name, "code": {"text": name}}

    def order(reference, **fields):
        return medicine("", medicationReference={"reference": reference}, **fields)

    profile = fhir.read(
        bundle(
            *map(drug, ["warfarin", "digoxin", "insulin"]),
            order("urn:uuid:warfarin"),
            order("Medication/digoxin"),
            order("https://ehr.invalid/fhir/Medication/insulin/_history/2"),
            order("#aspirin", contained=[drug("aspirin")]),
            order("Medication/absent"),
        )
    )
    assert profile.medicines == ["warfarin", "digoxin", "insulin", "aspirin"]
    assert "1 item naming a medicine that is not in the file" in profile.notices[0]


def test_a_stopped_medicine_is_history_and_a_cancelled_one_is_nothing():
    daily = {
        "doseAndRate": [{"doseQuantity": quantity(10, "mg")}],
        "timing": {"repeat": {"frequency": 2, "period": 1, "periodUnit": "d"}},
    }
    assert lines(
        medicine("warfarin", authoredOn="2018-01-01"),
        medicine("warfarin", "stopped", authoredOn="2019-01-01"),
        medicine("prednisone", "stopped", authoredOn="2018-01-01"),
        medicine("prednisone", authoredOn="2020-01-01", dosageInstruction=[daily]),
        medicine("digoxin", "cancelled"),
        medicine("aspirin", doNotPerform=True),
        resource("Procedure", status="not-done", code=concept("1", "Biopsy")),
    ) == [
        "Current medicine: prednisone; 10 mg 2 times every day; prescribed 2020-01-01",
        "Past medicine: warfarin; prescribed 2019-01-01",
    ]


def test_an_allergy_that_was_refuted_or_denied_is_not_an_allergy():
    def allergy(code, name, **fields):
        return resource("AllergyIntolerance", code=concept(code, name), **fields)

    assert lines(
        allergy("716186003", "No known allergy"),
        allergy("1", "Latex", verificationStatus=concept("refuted")),
    ) == ["Confirmed not allergic to: Latex; undated", "No known allergy; undated"]


def test_the_latest_result_that_has_a_value_is_shown_with_its_date():
    def creatinine(value, when=None, **fields):
        return observation("2160-0", "Creat\u200binine", value, "mg/dL", when, **fields)

    assert lines(
        creatinine(1.0, "2021-03-01T23:00:00+09:00"),
        creatinine(
            1.4,
            effectivePeriod={"start": "2021-03-01T10:00:00-08:00"},
            referenceRange=[{"high": quantity(1.1, "mg/dL")}],
        ),
        creatinine(9, "2022-01-01", status="entered-in-error"),
        creatinine(None, "2023-01-01", dataAbsentReason=concept("error")),
        creatinine(3),
    ) == ["Creatinine: 1.4 mg/dL; normal range up to 1.1 mg/dL; 2021-03-01"]


def test_values_are_read_from_components_bounds_and_other_units():
    parts = [
        {"code": concept("8480-6", system=LOINC), "valueQuantity": quantity(150, "mm[Hg]")},
        {"code": concept("8462-4", system=LOINC), "dataAbsentReason": concept("unknown")},
    ]
    coded_unit = {"value": 28, "unit": "mmol/L", "system": SNOMED, "code": "258813002"}
    facts = fhir.read(
        bundle(
            observation("85354-9", "Blood pressure", component=parts),
            observation("33914-3", "", valueQuantity=quantity(60, "mL/min", comparator=">")),
            observation("89247-1", "", valueInteger=0),
            observation("1963-8", "Bicarbonate", valueQuantity=coded_unit),
            observation("29463-7", "Weight", 185, "[lb_av]"),
        )
    ).facts
    assert [(fact.text.removesuffix("; undated"), fact.value) for fact in facts] == [
        ("Systolic blood pressure: 150 mmHg", 150),
        ("eGFR: >60 mL/min", None),
        ("ECOG performance status: 0", 0),
        ("Bicarbonate: 28 mmol/L", 28),
        ("Weight: 83.9 kg (185 lb)", 83.9),
    ]


def test_conflicting_and_implausible_results_are_reported_and_give_no_value():
    profile = fhir.read(
        bundle(
            observation("33914-3", "", 37, "mL/min/{1.73_m2}", "2021-03-13T10:00:00Z"),
            observation("33914-3", "", 82, "mL/min", "2021-03-13T10:00:00Z"),
            observation("4548-4", "", 2.8, "%"),
        )
    )
    assert "37 mL/min/1.73 m2 and 82 mL/min; conflicting" in profile.facts[0].text
    assert [fact.value for fact in profile.facts] == [None, None]
    assert profile.notices[:2] == [
        "The file holds conflicting latest results for: eGFR.",
        "The file holds an implausible result for: HbA1c.",
    ]


def test_missing_pages_and_unreadable_entries_are_reported():
    link = [{"relation": "next", "url": "https://ehr.invalid/page2"}]
    profile = fhir.read(bundle(GOUT, GOUT | {"code": "gout"}, resource("condition"), link=link))
    assert profile.notices[:2] == [
        "The file is one page of a longer export, so some of the record is missing.",
        "Left out of the file: 2 items not valid as FHIR R4.",
    ]


def test_identifiers_in_free_text_are_removed_and_never_searched_for():
    profile = fhir.read(
        bundle(
            GOUT | {"note": [{"text": "Seen with her nephew"}], "onsetDateTime": BORN},
            resource("Condition", code={"text": "quillfeather's cough, ZX88213"}),
            condition("Rash of Ysolde Quillfeather", onsetString=f"since {BORN}"),
            observation("56799-0", "Address", valueString="Wrenhollow Cottage"),
            observation("1-1", "Contact", valueString="call 617-555-0142"),
            observation("2-2", "Comment", valueString="Her nephew says that " * 5),
        )
    )
    kept = profile.model_dump_json().lower()
    assert not [each for each in [*IDENTIFIERS, "nephew", "0142"] if each.lower() in kept]
    assert profile.conditions == ["Gout"]


def test_a_disease_that_shares_the_patients_name_is_kept():
    patient = PATIENT | {"name": [{"family": "Graves"}]}
    profile = fhir.read(bundle(condition("Graves' disease"), patient=patient))
    assert profile.conditions == ["Graves' disease"]


def test_an_infants_age_is_in_months_and_an_unknown_sex_is_said():
    born = str(date.today() - timedelta(days=200))
    profile = fhir.read(bundle(patient=PATIENT | {"birthDate": born, "gender": "unknown"}))
    assert (profile.age, profile.sex) == (0.5, None)
    assert "limits on sex were not applied" in profile.notices[0]
