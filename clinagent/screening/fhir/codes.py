"""What is known of FHIR's codes. They are matched in place of names, whose spelling varies."""

from clinagent.screening.fhir.allowed import Coding, Concept

LOINC, UCUM = "http://loinc.org", "http://unitsofmeasure.org"
# Of a concept's codings, the one whose system comes first here gives its name.
SYSTEMS = {
    LOINC: "LOINC",
    "http://www.nlm.nih.gov/research/umls/rxnorm": "RxNorm",
    "http://www.whocc.no/atc": "ATC",
    "http://snomed.info/sct": "SNOMED CT",
    "http://hl7.org/fhir/sid/icd-10-cm": "ICD-10-CM",
    "http://hl7.org/fhir/sid/icd-10": "ICD-10",
}
# Those that mCODE leaves bare, and those whose names no criterion uses.
LOINC_NAMES = {
    "89247-1": "ECOG performance status",
    "89243-0": "Karnofsky performance status",
    "21908-9": "Clinical cancer stage",
    "21902-2": "Pathological cancer stage",
    "21905-5": "Clinical T category",
    "21906-3": "Clinical N category",
    "21907-1": "Clinical M category",
    "69548-6": "Genetic variant",
    "48018-6": "Gene studied",
    "8480-6": "Systolic blood pressure",
    "8462-4": "Diastolic blood pressure",
    "10230-1": "Left ventricular ejection fraction",
    "4548-4": "HbA1c",
    "33914-3": "eGFR",
    "62238-1": "eGFR (CKD-EPI)",
    "98979-8": "eGFR (CKD-EPI 2021)",
    "48642-3": "eGFR (MDRD, non-Black)",
    "48643-1": "eGFR (MDRD, Black)",
}
CAUSE_OF_DEATH = {"69453-9", "69409-1", "81956-5"}
# The least and the most that a living person can have, by LOINC code and unit.
PLAUSIBLE = {("4548-4", "%"): (3, 25), ("10230-1", "%"): (3, 95)}

# Work, schooling, housing and the like, which some systems list as conditions.
_SOCIAL = {
    *("160903007", "160904001", "741062008", "73438004", "224355006", "266948004", "446654005"),
    *("224299000", "224295006", "473461003", "5251000175109", "105531004", "32911000"),
    *("423315002", "422650009", "73595000", "706893006", "424393004", "713458007", "266934004"),
    "314529007",
}
_SOCIAL_ICD = tuple(f"Z{number}" for number in range(55, 66))
# Appendicitis, acute infections, injuries, cardiac arrest and pregnancy are often left active.
_BRIEF = {
    *("74400008", "47693006", "10001005", "91302008", "386661006", "410429000", "233604007"),
    *("10509002", "195662009", "444814009", "43878008", "44465007", "70704007", "62106007"),
    *("72892002", "77386006", "19169002", "35999006", "79586000", "156073000", "398254007"),
}
_BRIEF_ICD = ("K35", "K37", "A40", "A41", "I46", "J0", "J1", "J20", "O", "R50", "S", "Z33", "Z34")
_BACKGROUND_ICD = tuple(f"Z{number}" for number in range(80, 88))


def standard(concept: Concept) -> list[Coding]:
    """Its codings in well-known systems, the preferred first."""
    return [each for system in SYSTEMS for each in concept.coding if each.system == system]


def key(concept: Concept) -> str:
    """The same for every mention of one thing."""
    for coding in [*standard(concept), *concept.coding]:
        if coding.code:
            return f"{coding.system}|{coding.code}"
    return concept.text or "|".join(coding.display for coding in concept.coding)


def is_social(concept: Concept) -> bool:
    return bool(concept.codes & _SOCIAL) or _in_icd(concept, _SOCIAL_ICD)


def is_brief(concept: Concept) -> bool:
    return bool(concept.codes & _BRIEF) or _in_icd(concept, _BRIEF_ICD)


def is_background(concept: Concept) -> bool:
    """A relative's illness, a past one or a suspicion, which the code's own name says."""
    names = [name.lower() for name in (concept.text, *(each.display for each in concept.coding))]
    return _in_icd(concept, _BACKGROUND_ICD) or any(
        name.endswith("(situation)") or name.startswith(("family history", "fh:", "history of"))
        for name in names
    )


def _in_icd(concept: Concept, blocks: tuple[str, ...]) -> bool:
    return any("icd-10" in each.system and each.code.startswith(blocks) for each in concept.coding)
