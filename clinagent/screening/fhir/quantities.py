"""A measurement as it is read out: its number, and its unit as people write it."""

from clinagent.screening.fhir import codes
from clinagent.screening.fhir.allowed import Quantity
from clinagent.screening.fhir.labels import Labels

_SPELLINGS = {
    "mm[Hg]": "mmHg",
    "mL/min/{1.73_m2}": "mL/min/1.73 m2",
    "mL/min/1.73m2": "mL/min/1.73 m2",
    "10*3/uL": "x10^3/uL",
    "10*6/uL": "x10^6/uL",
    "10*9/L": "x10^9/L",
    "10*12/L": "x10^12/L",
    "[IU]/L": "IU/L",
    "[iU]/L": "IU/L",
    "[pH]": "",
    "pH": "",
    "Cel": "°C",
    "[degF]": "°F",
    "[lb_av]": "lb",
    "lbs": "lb",
    "[in_i]": "in",
    "a": "years",
    "mo": "months",
    "wk": "weeks",
    "d": "days",
    "h": "hours",
}
_METRIC = {"lb": (0.45359237, "kg"), "in": (2.54, "cm")}
_SIGNS = {"<=": "≤", ">=": "≥"}


def number(value: float) -> str:
    """As it was written, unless it has a computed value's run of decimals."""
    if round(value, 4) != value:
        value = round(value, 1) if abs(value) >= 100 else float(f"{value:.4g}")
    return f"{value:.12f}".rstrip("0").removesuffix(".")


def unit_of(quantity: Quantity, labels: Labels) -> str:
    """Only UCUM's codes are units. Another system's, such as SNOMED CT's, is a number."""
    code = quantity.code if quantity.system in (codes.UCUM, "") else ""
    is_a_count = code == "1" or code.startswith("{") or not quantity.system
    unit = quantity.unit if is_a_count and quantity.unit else code or quantity.unit
    if unit == "1" or (unit.startswith("{") and unit.endswith("}")):
        return ""
    return _SPELLINGS[unit] if unit in _SPELLINGS else labels.free(unit)


def said(quantity: Quantity | None, labels: Labels) -> str:
    if quantity is None or quantity.value is None:
        return ""
    sign = _SIGNS.get(quantity.comparator, quantity.comparator)
    return f"{sign}{number(quantity.value)} {unit_of(quantity, labels)}".rstrip()


def metric(quantity: Quantity, labels: Labels) -> Quantity:
    """Pounds and inches as kilograms and centimetres, and anything else as it is."""
    if quantity.value is None or (unit := unit_of(quantity, labels)) not in _METRIC:
        return quantity
    factor, unit = _METRIC[unit]
    converted = {"value": round(quantity.value * factor, 1), "unit": unit, "code": ""}
    return quantity.model_copy(update=converted)
