"""The screening form: its fields, and what was typed into them, as the queue stores it."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from clinagent import privacy
from clinagent.screening import disclosure
from clinagent.screening.request import Form, Request
from clinagent.settings import Settings

TITLE = "Screen a patient"
OLDEST = 130
LONGEST_DESCRIPTION = 3_000
LONGEST_FIELD = 500
SEXES = ("female", "male")
NO_IDENTIFIERS = "Leave out names, dates of birth and record numbers."
NEEDS_SOMETHING = "Describe the patient, or give a condition or some trials."
NEEDS_A_CONDITION = "With no model to read a description, I need a condition or some trials."
WRONG_AGE = f"Give a number of years from 0 to {OLDEST}."


class Field(NamedTuple):
    label: str
    example: str


FIELDS = {
    "description": Field("Description", "HFpEF, EF 58%, eGFR 38, NT-proBNP 900 pg/mL"),
    "condition": Field("Condition", "heart failure"),
    "medicines": Field("Medicines", "dapagliflozin, furosemide"),
    "age": Field("Age in years", "72"),
    "sex": Field("Sex", "Choose"),
    "place": Field("City, for sites within 50 miles", "Chicago"),
    "trials": Field("Trials, if you have some in mind", "NCT IDs or names"),
}


def small_print(settings: Settings) -> str:
    return f"{NO_IDENTIFIERS} {disclosure.of_a_description(settings)}"


def problems(typed: Mapping[str, str], settings: Settings) -> dict[str, str]:
    """What is wrong, by field."""
    if typed["age"] and not _is_an_age(typed["age"]):
        return {"age": WRONG_AGE}
    if typed["condition"] or typed["trials"]:
        return {}
    if not settings.model_choice:
        return {"condition": NEEDS_A_CONDITION}
    return {} if typed["description"] else {"description": NEEDS_SOMETHING}


def description_in(typed: Mapping[str, str]) -> str:
    return privacy.redact(typed["description"], about_a_patient=True).text


def request_in(typed: Mapping[str, str]) -> Request:
    """All but the description, which is the question's text."""
    clean = {name: privacy.redact(text).text for name, text in typed.items()}
    fields = {
        # A comma is part of many a condition's name: "diabetes, type 2".
        "conditions": _items(clean["condition"], "[;\n]"),
        "medicines": _items(clean["medicines"], r"[;\n]|,(?!\d)"),
        "age": typed["age"] or None,
        "sex": typed["sex"] or None,
        "place": clean["place"],
    }
    return Request(form=Form.model_validate(fields), trials=_items(clean["trials"], "[,;\n]"))


def _items(text: str, separator: str) -> list[str]:
    return [item.strip() for item in re.split(separator, text) if item.strip()]


def _is_an_age(text: str) -> bool:
    try:
        return 0 <= float(text) <= OLDEST
    except ValueError:
        return False
