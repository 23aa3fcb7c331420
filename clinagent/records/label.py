"""A US drug label, parsed from openFDA's JSON."""

import re
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any, Literal

from clinagent.records import ids
from clinagent.records.kinds import LABEL
from clinagent.records.label_text import Subsection, subsections
from clinagent.records.text import clip
from clinagent.records.words import tokens

Raw = dict[str, Any]
SectionName = Literal[
    "indications",
    "boxed_warning",
    "contraindications",
    "warnings",
    "dosage",
    "adverse_reactions",
    "interactions",
    "special_populations",
    "clinical_studies",
]


@dataclass(frozen=True)
class Layout:
    title: str
    number: int | None
    """In labels of today's format."""
    fields: tuple[str, ...]
    otherwise: tuple[str, ...] = ()
    """Where older and over-the-counter labels have it."""


LAYOUTS: dict[SectionName, Layout] = {
    "indications": Layout("Indications", 1, ("indications_and_usage",)),
    "boxed_warning": Layout("Boxed warning", None, ("boxed_warning",)),
    "contraindications": Layout("Contraindications", 4, ("contraindications",), ("do_not_use",)),
    "warnings": Layout(
        "Warnings",
        5,
        ("warnings_and_cautions",),
        (
            *("warnings", "precautions", "do_not_use", "ask_doctor", "ask_doctor_or_pharmacist"),
            *("when_using", "stop_use", "pregnancy_or_breast_feeding"),
        ),
    ),
    "dosage": Layout("Dosage", 2, ("dosage_and_administration",)),
    "adverse_reactions": Layout("Adverse reactions", 6, ("adverse_reactions",)),
    "interactions": Layout(
        "Interactions", 7, ("drug_interactions",), ("ask_doctor_or_pharmacist",)
    ),
    "special_populations": Layout(
        "Special populations",
        8,
        ("use_in_specific_populations",),
        (
            *("pregnancy", "labor_and_delivery", "nursing_mothers", "pediatric_use"),
            *("geriatric_use", "pregnancy_or_breast_feeding"),
        ),
    ),
    "clinical_studies": Layout("Clinical studies", 14, ("clinical_studies",)),
}
QUOTED: tuple[SectionName, ...] = ("indications", "boxed_warning")
NAMING_TRIALS: tuple[SectionName, ...] = (
    "clinical_studies",
    "special_populations",
    "adverse_reactions",
)

_HEAD = ("set_id", "version", "effective_time", "openfda", "spl_product_data_elements")
_TEXTS = {name for layout in LAYOUTS.values() for name in (*layout.fields, *layout.otherwise)}
_KEPT = {*_HEAD, *_TEXTS, *(f"{name}_table" for name in _TEXTS)}
_APPLICATION = re.compile(r"(?:A?NDA|BLA)\d{6}")
_LONGEST_NAME = 80


@dataclass(frozen=True, eq=False)
class Label:
    set_id: str
    brands: tuple[str, ...]
    """A generic's maker puts the ingredient here."""
    generics: tuple[str, ...]
    substances: tuple[str, ...]
    maker: str
    routes: tuple[str, ...]
    applications: tuple[str, ...]
    """Such as NDA215341. A label with none may be of a product that FDA never reviewed."""
    is_original: bool
    """Its maker packs it. A repackager's copy may lag behind."""
    is_listed: bool
    """openFDA has matched it to a product. If not, only its name is known."""
    dated: date | None
    """Of this version, and not of any approval."""
    version: str
    texts: dict[str, list[str]] = field(repr=False)
    aliases: tuple[str, ...] = ()
    _sections: dict[SectionName, list[Subsection]] = field(default_factory=dict, repr=False)

    @property
    def id(self) -> str:
        return LABEL.id_of(self.set_id)

    @property
    def name(self) -> str:
        return clip(next(iter(self.brands or self.generics), "Unnamed product"), _LONGEST_NAME)

    @property
    def product(self) -> str:
        """Such as "Kerendia (finerenone), oral"."""
        generic = clip("; ".join(self.generics).lower(), 2 * _LONGEST_NAME)
        is_repeated = tokens(generic) in ([], tokens(self.name))
        named = self.name if is_repeated else f"{self.name} ({generic})"
        return ", ".join([named, *self.routes[:3]])

    @property
    def packed_by(self) -> str:
        if not self.maker:
            return "maker not given"
        return self.maker if self.is_original else f"{self.maker} (a repackager's copy)"

    @property
    def cited_as(self) -> str:
        return f"{self.product}. US label of {self.dated or 'no date'}, from {self.packed_by}"

    @property
    def warning(self) -> str:
        return "Has a boxed warning" if self.has("boxed_warning") else ""

    @cached_property
    def nct_ids(self) -> list[str]:
        return list(dict.fromkeys(i for name in NAMING_TRIALS for i in self.trials_in(name)))

    def trials_in(self, name: SectionName) -> list[str]:
        return ids.find_nct_ids(
            " ".join(t for each in self._fields(name) for t in self.texts[each])
        )

    def has(self, name: SectionName) -> bool:
        return bool(self._fields(name))

    def section(self, name: SectionName) -> list[Subsection]:
        if name not in self._sections:
            fields = self._fields(name)
            texts = list(dict.fromkeys(text for each in fields for text in self.texts[each]))
            # An older label's fields repeat parts of one another.
            own = [t for t in texts if not any(t in other and t != other for other in texts)]
            tables = [xml for each in fields for xml in self.texts.get(f"{each}_table", [])]
            # What is quoted stays in one piece. A table there is only a frame for text.
            self._sections[name] = subsections(
                own, [] if name in QUOTED else list(dict.fromkeys(tables)), LAYOUTS[name].number
            )
        return self._sections[name]

    def _fields(self, name: SectionName) -> list[str]:
        layout = LAYOUTS[name]
        held = (
            [each for each in fields if self.texts.get(each)]
            for fields in (layout.fields, layout.otherwise)
        )
        return next(filter(None, held), [])


def parse_label(raw: Raw) -> Label:
    listed = raw.get("openfda") or {}
    brands, generics = _lines(listed, "brand_name"), _lines(listed, "generic_name")
    return Label(
        set_id=raw["set_id"].lower(),
        brands=brands or (() if generics else _unlisted_name(raw)),
        generics=generics,
        substances=_lines(listed, "substance_name"),
        maker=next(iter(_lines(listed, "manufacturer_name")), ""),
        routes=tuple(route.lower() for route in _lines(listed, "route")),
        applications=tuple(filter(_APPLICATION.fullmatch, _lines(listed, "application_number"))),
        is_original=True in listed.get("is_original_packager", []),
        is_listed=bool(brands or generics),
        dated=day_of(raw.get("effective_time")),
        version=str(raw.get("version", "")),
        texts={name: list(_lines(raw, name)) for name in raw.keys() & _KEPT - set(_HEAD)},
    )


def trimmed(raw: Raw) -> Raw:
    """Without the sections that are never read."""
    return {name: value for name, value in raw.items() if name in _KEPT}


def head_of(raw: Raw) -> Raw:
    """Enough to choose among labels."""
    return {name: raw[name] for name in _HEAD if name in raw}


def day_of(written: str | None) -> date | None:
    """openFDA writes a day as YYYYMMDD."""
    try:
        return date.fromisoformat(written or "")
    except ValueError:
        return None


def _lines(raw: Raw, name: str) -> tuple[str, ...]:
    return tuple(filter(None, (text.strip() for text in raw.get(name, []))))


def _unlisted_name(raw: Raw) -> tuple[str, ...]:
    """The product data run the brand, the generic name and then every ingredient together."""
    words: list[str] = []
    for word in " ".join(_lines(raw, "spl_product_data_elements")).split()[:12]:
        if tokens(word) in map(tokens, words):
            break
        words.append(word)
    return (" ".join(words),) if words else ()
