"""A registered trial."""

from dataclasses import dataclass
from datetime import date

from clinagent.records.criteria import Criterion
from clinagent.records.deferred import Deferred
from clinagent.records.harms import Harms
from clinagent.records.numbers import posted_number
from clinagent.records.results import FlowRow, Measure, Results
from clinagent.records.units import DAYS
from clinagent.records.vocabulary import label, phase_label


@dataclass(frozen=True, slots=True)
class TrialDate:
    text: str
    """As precise as it was given: "2024", "2024-03" or "2024-03-15"."""
    basis: str
    """ "actual", "estimated" or ""."""

    @property
    def first_day(self) -> date:
        year, month, day = [*map(int, self.text.split("-")), 1, 1][:3]
        return date(year, month, day)

    def __str__(self) -> str:
        return f"{self.text} ({self.basis})" if self.basis else self.text


@dataclass(frozen=True, slots=True)
class Design:
    """Registry codes, such as RANDOMIZED, PARALLEL and QUADRUPLE."""

    allocation: str
    model: str
    masking: str
    masked: tuple[str, ...]
    purpose: str
    time_perspective: str

    def __str__(self) -> str:
        masking = "open-label" if self.masking == "NONE" else ""
        if self.masking and not masking:
            who = ", ".join(label(role).lower() for role in self.masked)
            masking = f"{self.masking.lower()} masking" + (f" ({who})" if who else "")
        codes = (self.allocation, self.model, self.time_perspective)
        words = [label(code).lower() for code in codes if code not in ("", "NA")]
        purpose = self.purpose and f"purpose: {label(self.purpose).lower()}"
        return ", ".join(filter(None, [*words, masking, purpose]))


@dataclass(frozen=True, slots=True)
class Intervention:
    name: str
    kind: str
    other_names: tuple[str, ...]
    description: str

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.other_names


@dataclass(frozen=True, slots=True)
class Arm:
    title: str
    kind: str
    description: str
    interventions: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class PlannedOutcome:
    kind: str
    title: str
    time_frame: str
    description: str


@dataclass(frozen=True, slots=True)
class Site:
    facility: str
    city: str
    state: str
    country: str
    postcode: str
    status: str
    """The site's own, which only trials that are recruiting tend to give."""
    position: tuple[float, float] | None
    contacts: tuple[str, ...]

    @property
    def place(self) -> str:
        return ", ".join(dict.fromkeys(filter(None, (self.city, self.state, self.country))))


@dataclass(frozen=True, slots=True)
class Official:
    name: str
    role: str
    """PRINCIPAL_INVESTIGATOR, STUDY_CHAIR or STUDY_DIRECTOR."""
    affiliation: str


@dataclass(frozen=True, slots=True)
class Reference:
    pmid: str
    citation: str
    kind: str
    """RESULT if the sponsor lists it as one, DERIVED if PubMed links it, or BACKGROUND."""
    retracted: bool

    @property
    def is_background(self) -> bool:
        return self.kind not in ("RESULT", "DERIVED")


@dataclass(frozen=True, slots=True)
class Document:
    title: str
    date: str


@dataclass(frozen=True, slots=True)
class Trial:
    """The fields under each comment are empty unless that `Part` of the record was loaded."""

    # Part.CORE
    id: str
    aliases: tuple[str, ...]
    title: str
    official_title: str
    acronym: str
    status: str
    last_known_status: str
    why_stopped: str
    study_type: str
    phases: tuple[str, ...]
    design: Design
    enrollment: int | None
    enrollment_basis: str
    sponsor: str
    sponsor_class: str
    collaborators: tuple[str, ...]
    conditions: tuple[str, ...]
    mesh_terms: tuple[str, ...]
    interventions: tuple[Intervention, ...]
    countries: tuple[str, ...]
    site_count: int
    sex: str
    minimum_age: str
    maximum_age: str
    age_groups: tuple[str, ...]
    healthy_volunteers: bool | None
    start: TrialDate | None
    primary_completion: TrialDate | None
    completion: TrialDate | None
    first_posted: TrialDate | None
    results_posted: TrialDate | None
    last_updated: TrialDate | None
    has_results: bool
    data_date: date | None
    # Part.PROTOCOL
    summary: str
    arms: tuple[Arm, ...]
    planned_outcomes: tuple[PlannedOutcome, ...]
    population: str
    criteria: tuple[Criterion, ...]
    references: tuple[Reference, ...]
    documents: tuple[Document, ...]
    # Part.SITES
    _sites: Deferred[tuple[Site, ...]] | None
    contacts: tuple[str, ...]
    officials: tuple[str, ...]
    investigators: tuple[Official, ...]
    """The officials but for study directors, who are mostly the sponsor's staff or helpline."""
    # Part.RESULTS
    _results: Deferred[Results] | None
    # Part.HARMS
    _harms: Deferred[Harms] | None

    @property
    def sites(self) -> tuple[Site, ...]:
        return self._sites.value if self._sites else ()

    @property
    def results(self) -> Results | None:
        return self._results.value if self._results else None

    @property
    def outcomes(self) -> tuple[Measure, ...]:
        return self.results.outcomes if self.results else ()

    @property
    def baseline(self) -> tuple[Measure, ...]:
        return self.results.baseline if self.results else ()

    @property
    def flow(self) -> tuple[FlowRow, ...]:
        return self.results.flow if self.results else ()

    @property
    def harms(self) -> Harms | None:
        return self._harms.value if self._harms else None

    @property
    def primary_outcomes(self) -> list[PlannedOutcome]:
        return [outcome for outcome in self.planned_outcomes if outcome.kind == "PRIMARY"]

    @property
    def intervention_names(self) -> list[str]:
        return [name for item in self.interventions for name in item.names]

    @property
    def full_title(self) -> str:
        named = self.acronym and self.acronym not in self.title
        return f"{self.acronym}: {self.title}" if named else self.title

    @property
    def cited_as(self) -> str:
        return self.full_title

    @property
    def warning(self) -> str:
        return ""

    @property
    def phase(self) -> str:
        return phase_label(self.phases)

    @property
    def status_text(self) -> str:
        if self.last_known_status:
            return f"{label(self.status)} (last known: {label(self.last_known_status).lower()})"
        return label(self.status) or "Status not given"

    @property
    def enrollment_text(self) -> str:
        if self.enrollment is None:
            return "not given"
        basis = f" ({self.enrollment_basis})" if self.enrollment_basis else ""
        return f"{self.enrollment:,}{basis}"

    @property
    def ages(self) -> str:
        low, high = self.minimum_age.lower(), self.maximum_age.lower()
        if low and high:
            return f"{low} to {high}"
        return f"{low} and older" if low else f"up to {high}" if high else "no age limit given"


def years(age: str) -> float | None:
    """An age limit such as "6 Months", in years."""
    amount, _, unit = age.lower().partition(" ")
    value, days = posted_number(amount), DAYS.get(unit.removesuffix("s"))
    return value * days / DAYS["year"] if days and value is not None else None
