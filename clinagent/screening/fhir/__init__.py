"""A patient's profile from a FHIR R4 file, which is read in memory and never stored."""

from datetime import date

from clinagent.records.text import count_of
from clinagent.screening.fhir import conditions, person, results, treatments
from clinagent.screening.fhir.chart import Chart
from clinagent.screening.fhir.file import FhirError
from clinagent.screening.profile import PatientFact, Profile

__all__ = ["FhirError", "read"]

SILENCE = "What the file does not mention may still be true of the patient."
PAGES_MISSING = "The file is one page of a longer export, so some of the record is missing."


def read(data: bytes) -> Profile:
    """The profile, or a `FhirError` that names the cause and nothing of the patient."""
    chart = Chart(data, date.today())
    diagnoses, searchable = conditions.read(chart, treatments.reasons(chart))
    drugs, current = treatments.medicines(chart)
    facts = [
        *diagnoses,
        *drugs,
        *treatments.allergies(chart),
        *treatments.procedures(chart),
        *results.read(chart),
    ]
    age, sex = person.age(chart), person.sex(chart)
    return Profile(
        age=age,
        sex=sex,
        facts=facts,
        conditions=searchable,
        medicines=current,
        notices=_notices(chart, facts),
        from_file=True,
    )


def _notices(chart: Chart, facts: list[PatientFact]) -> list[str]:
    notices = [PAGES_MISSING] * chart.has_more_pages + chart.notices
    if chart.left_out:
        counts = (f"{count_of(n, 'item')} {why}" for why, n in chart.left_out.items())
        notices.append(f"Left out of the file: {'; '.join(counts)}.")
    latest = max((fact.date for fact in facts), default="")
    stale = f"The file's latest entry is from {latest}. " if chart.is_old(latest) else ""
    return [*notices, stale + SILENCE]
