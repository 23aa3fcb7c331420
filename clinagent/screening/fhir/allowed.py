"""The fields that are copied out of a file, under FHIR's names. Nothing else is ever read."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, AliasChoices, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel


def instant(written: str) -> datetime:
    """When a date, which may lack its day or month, begins."""
    start = datetime.fromisoformat(written + "-01-01"[max(len(written) - 4, 0) :])
    return start if start.tzinfo else start.replace(tzinfo=UTC)


def _is_a_date(written: str) -> str:
    instant(written)
    return written


When = Annotated[
    str, Field(pattern=r"^\d{4}(-\d\d(-\d\d([T ].*)?)?)?$"), AfterValidator(_is_a_date)
]


class Element(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
        hide_input_in_errors=True,
    )


class Coding(Element):
    system: str = ""
    code: str = ""
    display: str = ""


class Concept(Element):
    coding: list[Coding] = Field(default_factory=list)
    text: str = ""

    @property
    def codes(self) -> set[str]:
        return {each.code for each in self.coding} or {self.text.lower()}


class Reference(Element):
    reference: str = ""


class NamedReference(Reference):
    display: str = ""


class Quantity(Element):
    value: float | None = None
    comparator: Literal["", "<", "<=", ">=", ">"] = ""
    unit: str = ""
    system: str = ""
    code: str = ""


class Range(Element):
    low: Quantity | None = None
    high: Quantity | None = None


class Ratio(Element):
    numerator: Quantity
    denominator: Quantity


class Period(Element):
    start: When | None = None
    end: When | None = None


class Entry(Element):
    """What every clinical resource has."""

    resource_type: str
    id: str = ""
    subject: Reference | None = Field(None, validation_alias=AliasChoices("subject", "patient"))
    status: str = ""
    code: Concept | None = None


class Stage(Element):
    summary: Concept | None = None


class Problem(Entry):
    """An AllergyIntolerance, or what a Condition shares with one."""

    clinical_status: Concept | None = None
    verification_status: Concept | None = None
    onset_date_time: When | None = None
    onset_period: Period | None = None
    onset_age: Quantity | None = None
    onset_string: str = ""
    recorded_date: When | None = None
    criticality: str = ""

    @property
    def states(self) -> set[str]:
        given = filter(None, [self.clinical_status, self.verification_status])
        return {code for status in given for code in status.codes}


class Condition(Problem):
    category: list[Concept] = Field(default_factory=list)
    severity: Concept | None = None
    body_site: list[Concept] = Field(default_factory=list)
    stage: list[Stage] = Field(default_factory=list)
    abatement_date_time: When | None = None
    abatement_period: Period | None = None
    abatement_age: Quantity | None = None
    abatement_string: str = ""


class Treatment(Entry):
    date: When | None = Field(
        None,
        validation_alias=AliasChoices(
            "performedDateTime", "effectiveDateTime", "authoredOn", "whenHandedOver"
        ),
    )
    period: Period | None = Field(
        None, validation_alias=AliasChoices("performedPeriod", "effectivePeriod")
    )

    @property
    def start(self) -> str:
        return (self.period and self.period.start) or self.date or ""

    @property
    def end(self) -> str:
        return (self.period and self.period.end) or ""


class Procedure(Treatment):
    body_site: list[Concept] = Field(default_factory=list)
    performed_age: Quantity | None = None
    performed_string: str = ""


class Repeat(Element):
    frequency: int = 1
    period: float | None = None
    period_unit: Literal["", "s", "min", "h", "d", "wk", "mo", "a"] = ""


class Timing(Element):
    repeat: Repeat | None = None


class Dose(Element):
    dose_quantity: Quantity | None = None


class Dosage(Element):
    timing: Timing | None = None
    as_needed_boolean: bool = False
    dose_and_rate: list[Dose] = Field(default_factory=list)


class Medicine(Treatment):
    """A MedicationRequest, MedicationStatement, MedicationAdministration or MedicationDispense."""

    intent: str = ""
    reason_reference: list[Reference] = Field(default_factory=list)
    do_not_perform: bool = False
    medication_codeable_concept: Concept | None = None
    medication_reference: NamedReference | None = None
    contained: list[Entry] = Field(default_factory=list)
    dosage: list[Dosage] | Dosage = Field(
        default_factory=list, validation_alias=AliasChoices("dosage", "dosageInstruction")
    )


class NormalRange(Range):
    type: Concept | None = None


class Result(Element):
    """An Observation, or one of its components."""

    code: Concept | None = None
    value_quantity: Quantity | None = None
    value_integer: int | None = None
    value_boolean: bool | None = None
    value_string: str = ""
    value_codeable_concept: Concept | None = None
    value_range: Range | None = None
    value_ratio: Ratio | None = None
    data_absent_reason: Concept | None = None
    reference_range: list[NormalRange] = Field(default_factory=list)


class Observation(Entry, Result):
    focus: list[Reference] = Field(default_factory=list)
    body_site: Concept | None = None
    component: list[Result] = Field(default_factory=list)
    effective_date_time: When | None = None
    effective_instant: When | None = None
    effective_period: Period | None = None
    issued: When | None = None

    @property
    def taken(self) -> str:
        in_period = self.effective_period and (
            self.effective_period.end or self.effective_period.start
        )
        return self.effective_date_time or self.effective_instant or in_period or ""


class Patient(Element):
    id: str = ""
    gender: str = ""
    birth_date: When | None = None
    deceased_boolean: bool = False
    deceased_date_time: str = ""
