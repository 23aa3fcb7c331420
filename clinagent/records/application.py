"""An application to market a drug in the United States, parsed from Drugs@FDA's JSON."""

import re
from dataclasses import dataclass
from datetime import date

from clinagent.records.kinds import APPLICATION
from clinagent.records.label import Raw, day_of
from clinagent.records.text import first_few

TYPES = {"NDA": "new drug", "BLA": "biologic", "ANDA": "generic"}

_NUMBER = re.compile(r"(A?NDA|BLA)(\d{6})")
_OF_A_SUBMISSION = ("type", "status", "status_date", "class_code")


@dataclass(frozen=True, slots=True)
class Product:
    brand: str
    ingredients: tuple[str, ...]
    form: str
    marketing: str


@dataclass(frozen=True, slots=True)
class Application:
    type: str
    """NDA, BLA, or ANDA for a generic."""
    key: str
    sponsor: str
    """Who holds it now, which need not be who won the approval."""
    products: tuple[Product, ...]
    approved: date | None
    """The first approved original. None if it is only tentative, or missing from the record."""
    efficacy_supplements: tuple[date, ...]
    """The days on which any were approved, oldest first."""
    aliases: tuple[str, ...] = ()
    warning: str = ""

    @property
    def id(self) -> str:
        return APPLICATION.id_of(self.key)

    @property
    def number(self) -> str:
        return self.type + self.key

    @property
    def brands(self) -> list[str]:
        return list(dict.fromkeys(product.brand for product in self.products if product.brand))

    @property
    def name(self) -> str:
        return first_few(self.brands, 3) or "Unnamed product"

    @property
    def cited_as(self) -> str:
        return f"{self.name}. {self.number} in Drugs@FDA, held by {self.sponsor}"


def is_an_application(raw: Raw) -> bool:
    """Drugs@FDA has a few records under numbers of other kinds."""
    return bool(_NUMBER.fullmatch(raw["application_number"]))


def parse_application(raw: Raw) -> Application:
    approved = [
        (each.get("submission_type"), each.get("submission_class_code"), day)
        for each in raw.get("submissions", [])
        if each.get("submission_status") == "AP"
        and (day := day_of(each.get("submission_status_date")))
    ]
    supplements = {day for type_, code, day in approved if (type_, code) == ("SUPPL", "EFFICACY")}
    return Application(
        type=raw["application_number"][:-6],
        key=raw["application_number"][-6:],
        sponsor=raw.get("sponsor_name") or "an unnamed sponsor",
        products=tuple(map(_product, raw.get("products", []))),
        approved=min((day for type_, _, day in approved if type_ == "ORIG"), default=None),
        efficacy_supplements=tuple(sorted(supplements)),
    )


def trimmed(raw: Raw) -> Raw:
    """Without the lists of documents and packages, which are most of its size."""
    names = [f"submission_{name}" for name in _OF_A_SUBMISSION]
    submissions = [{name: each.get(name) for name in names} for each in raw.get("submissions", [])]
    return raw | {"openfda": {}, "submissions": submissions}


def _product(raw: Raw) -> Product:
    return Product(
        brand=raw.get("brand_name", "").title(),
        ingredients=tuple(each["name"].lower() for each in raw.get("active_ingredients", [])),
        form=", ".join(filter(None, [raw.get("dosage_form"), raw.get("route")])).lower(),
        marketing=raw.get("marketing_status", "").lower(),
    )
