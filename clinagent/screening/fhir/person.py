"""Age and sex. The date of birth goes no further."""

from clinagent.screening.fhir.allowed import instant
from clinagent.screening.fhir.chart import Chart
from clinagent.screening.profile import Sex

NO_AGE = "The file gives no usable date of birth, so age limits were not applied."
ROUGH_AGE = "The file gives only part of the date of birth, so the age may be a year too high."
NO_SEX = "The file gives the sex as neither female nor male, so limits on sex were not applied."

_SEXES: dict[str, Sex] = {"female": "female", "male": "male"}


def age(chart: Chart) -> float | None:
    """In whole years, as trials count it. An infant's is in whole months, or a newborn's days."""
    written, today = chart.patient.birth_date, chart.today
    if not written or (born := instant(written).date()) > today:
        chart.notices.append(NO_AGE)
        return None
    if len(written) < len("1970-12-31"):
        chart.notices.append(ROUGH_AGE)
    months = (today.year - born.year) * 12 + today.month - born.month - (today.day < born.day)
    if months >= 24:
        return months // 12
    return months / 12 if months else (today - born).days / 365.25


def sex(chart: Chart) -> Sex | None:
    if (given := _SEXES.get(chart.patient.gender.lower())) is None:
        chart.notices.append(NO_SEX)
    return given
