"""Medicines, allergies and procedures as facts."""

from collections import Counter, defaultdict

from clinagent.screening.fhir import codes, conditions, quantities
from clinagent.screening.fhir.allowed import Concept, Medicine, Problem, Procedure, Quantity
from clinagent.screening.fhir.chart import UNNAMED, Chart
from clinagent.screening.profile import PatientFact

CURRENT, PAST, NOT_TAKEN = "Current medicine", "Past medicine", "Medicine not taken"
UNSURE = "Medicine, not known if still taken"

_STANDINGS = {
    "active": CURRENT,
    "in-progress": CURRENT,
    "on-hold": "Medicine on hold",
    "intended": "Planned medicine",
    "unknown": UNSURE,
    "completed": PAST,
    "stopped": PAST,
    "not-taken": NOT_TAKEN,
}
_ORDER = list(dict.fromkeys(_STANDINGS.values()))
_VERBS = {
    "MedicationRequest": "prescribed",
    "MedicationStatement": "taken from",
    "MedicationAdministration": "given",
    "MedicationDispense": "dispensed",
}
# SNOMED CT's "no known allergy" and its kinds, and the International Patient Summary's.
_NO_ALLERGY = {"716186003", "409137002", "429625007", "428607008", "716184000"}
_NO_INFORMATION = ("no-known-", "no-allergy-info", "no-medication-info", "no-procedure-info")


def medicines(chart: Chart) -> tuple[list[PatientFact], list[str]]:
    """A fact for each drug, however often it was ordered, and the names of the current ones."""
    by_drug: defaultdict[str, list[tuple[Medicine, Concept]]] = defaultdict(list)
    for each in sorted(chart.medicines, key=lambda each: (each.start, each.status == "active")):
        if each.do_not_perform or each.intent in ("proposal", "option"):
            continue
        if (drug := _drug(each, chart)) is None:
            chart.left_out["naming a medicine that is not in the file"] += 1
        elif not _says_none(drug):
            by_drug[codes.key(drug)].append((each, drug))
    newest = [_telling(records, chart) for records in by_drug.values()]
    newest.sort(key=lambda pair: pair[0].start, reverse=True)
    newest.sort(key=lambda pair: _ORDER.index(_standing(pair[0], chart)))
    facts, current = [], []
    for medicine, drug in chart.at_most(newest, "medicines"):
        if not (name := chart.labels.name_or_code(drug)):
            chart.left_out[UNNAMED] += 1
            continue
        standing, start, end = _standing(medicine, chart), *_days(medicine, chart)
        when = f"{_VERBS[medicine.resource_type]} {start}" if start else "undated"
        parts = [f"{standing}: {name}", _dose(medicine, chart), when, end and f"until {end}"]
        text = "; ".join(filter(None, parts))
        facts.append(PatientFact(text=text, kind="medicine", date=start))
        current += [name] if standing == CURRENT else []
    return facts, list(dict.fromkeys(current))


def allergies(chart: Chart) -> list[PatientFact]:
    found = chart.entries(Problem, "AllergyIntolerance")
    latest = {
        codes.key(each.code or Concept()): each
        for each in sorted(found, key=conditions.since)
        if "entered-in-error" not in each.states
    }
    facts = []
    for allergy in chart.at_most([*reversed(latest.values())], "allergies"):
        if not (allergy.code and (name := chart.labels.name_or_code(allergy.code))):
            chart.left_out[UNNAMED] += 1
            continue
        says_none = allergy.code.codes & _NO_ALLERGY or _says_none(allergy.code)
        lead = name if says_none else f"{_allergy_standing(allergy)}: {name}"
        risk = "high risk" if allergy.criticality == "high" else ""
        text = "; ".join(filter(None, [lead, risk, conditions.began(allergy, chart)]))
        day = chart.day(conditions.since(allergy))
        facts.append(PatientFact(text=text, kind="allergy", date=day))
    return facts


def procedures(chart: Chart) -> list[PatientFact]:
    done = chart.entries(Procedure, "Procedure")
    by_kind: defaultdict[str, list[Procedure]] = defaultdict(list)
    for each in sorted(done, key=lambda each: each.end or each.start, reverse=True):
        by_kind[" ".join(map(codes.key, [each.code or Concept(), *each.body_site]))].append(each)
    facts = []
    for last, *earlier in chart.at_most([*by_kind.values()], "procedures"):
        if not (last.code and (name := chart.labels.name_or_code(last.code))):
            chart.left_out[UNNAMED] += 1 + len(earlier)
            continue
        if _says_none(last.code):
            continue
        sites = ", ".join(filter(None, map(chart.labels.name, last.body_site[:3])))
        day = chart.day(last.end or last.start)
        when = conditions.moment(chart, day, last.performed_age, last.performed_string) or "undated"
        parts = [
            f"Procedure: {name}",
            sites and f"site: {sites}",
            last.status if last.status in ("in-progress", "on-hold", "stopped") else "",
            f"{1 + len(earlier)} times, the last {when}" if earlier else when,
        ]
        facts.append(PatientFact(text="; ".join(filter(None, parts)), kind="procedure", date=day))
    return facts


def reasons(chart: Chart) -> Counter[str]:
    """For how many different medicines in use each condition is given as the reason."""
    pairs = {
        (codes.key(reason.code), codes.key(drug))
        for each in chart.medicines
        if _standing(each, chart) == CURRENT and (drug := _drug(each, chart))
        for link in each.reason_reference
        if (reason := chart.resolve(link.reference)) and reason.code
    }
    return Counter(condition for condition, _ in pairs)


def _drug(medicine: Medicine, chart: Chart) -> Concept | None:
    if (link := medicine.medication_reference) is None:
        return medicine.medication_codeable_concept
    inside = (each for each in medicine.contained if f"#{each.id}" == link.reference)
    target = next(inside, None) or chart.resolve(link.reference)
    if target and target.resource_type == "Medication" and target.code:
        return target.code
    # Many systems send no Medication, and name the drug only here.
    return Concept(text=link.display) if link.display else None


def _telling(records: list[tuple[Medicine, Concept]], chart: Chart) -> tuple[Medicine, Concept]:
    """The last record, but a dose given or a course finished does not end an order in force."""
    for pair in reversed(records):
        if _standing(pair[0], chart) == CURRENT:
            return pair
        if pair[0].status in ("stopped", "not-taken", "on-hold"):
            break
    return records[-1]


def _standing(medicine: Medicine, chart: Chart) -> str:
    if medicine.resource_type == "MedicationDispense":
        return UNSURE
    standing = _STANDINGS.get(medicine.status, UNSURE)
    has_ended = medicine.end and medicine.end < str(chart.today)[: len(medicine.end)]
    return PAST if has_ended and standing in (CURRENT, UNSURE) else standing


def _days(medicine: Medicine, chart: Chart) -> tuple[str, str]:
    return chart.day(medicine.start), chart.day(medicine.end)


def _dose(medicine: Medicine, chart: Chart) -> str:
    """Only a lone dosage, since one step of a taper would mislead."""
    if not isinstance(medicine.dosage, list) or len(medicine.dosage) != 1:
        return ""
    (dosage,) = medicine.dosage
    amount = dosage.dose_and_rate[0].dose_quantity if dosage.dose_and_rate else None
    if amount is None or not quantities.unit_of(amount, chart.labels):
        return ""
    parts = [quantities.said(amount, chart.labels)]
    if dosage.timing and (repeat := dosage.timing.repeat) and repeat.period and repeat.period_unit:
        period = Quantity(value=repeat.period, code=repeat.period_unit)
        every = quantities.said(period, chart.labels)
        every = every.removeprefix("1 ").removesuffix("s") if repeat.period == 1 else every
        parts += [f"{repeat.frequency} times"] * (repeat.frequency != 1) + [f"every {every}"]
    return " ".join([*parts, *["as needed"] * dosage.as_needed_boolean])


def _allergy_standing(allergy: Problem) -> str:
    if "refuted" in allergy.states:
        return "Confirmed not allergic to"
    if allergy.states & conditions.OVER:
        return "Past allergy or intolerance"
    is_suspected = allergy.states & conditions.UNCONFIRMED
    return "Suspected allergy or intolerance" if is_suspected else "Allergy or intolerance"


def _says_none(concept: Concept) -> bool:
    return any(code.startswith(_NO_INFORMATION) for code in concept.codes)
