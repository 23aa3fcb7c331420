"""A search of the registry, as one typed value."""

from calendar import monthrange
from collections.abc import Callable
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, field_validator, model_validator
from pydantic.json_schema import SkipJsonSchema

from clinagent.answer import Data
from clinagent.records.text import count_of
from clinagent.records.trial import Site
from clinagent.records.vocabulary import OPEN, SponsorClass, Status, label
from clinagent.sources import places, spellings
from clinagent.sources.expansions import Expansion
from clinagent.sources.spellings import PartialDate, Term, Terms

Sort = Literal[
    "relevance", "newest", "oldest", "largest", "smallest", "updated", "finishing_soonest"
]

_SORT_WORDS = {"recent": "newest", "latest": "newest", "enrollment": "largest", "": "relevance"}
_DESIGNS = {
    "RANDOMIZED": "randomised",
    "BLINDED": "blinded (single or more)",
    "DOUBLE_BLIND": "double-blind or more",
    "PLACEBO_CONTROLLED": "placebo-controlled",
}
_RANGES = {
    "start": ("started_from", "started_to"),
    "primary completion": ("primary_completion_from", "primary_completion_to"),
    "completion": ("completed_from", "completed_to"),
    "enrolment": ("min_enrollment", "max_enrollment"),
}


class TrialQuery(Data):
    """Filters that must all hold. The descriptions are what the model reads."""

    nct_ids: spellings.NctIds = Field([], description="NCT IDs or registry links, up to 200.")
    condition: Term = Field(None, description="One disease, as a phrase: 'heart failure'.")
    or_conditions: Terms = Field([], description="Other names or diseases that will also do.")
    intervention: Term = Field(None, description="One drug, drug class, device or procedure.")
    class_members: Terms = Field([], description="If a rare class: its drugs.")
    or_interventions: Terms = Field([], description="Other names or drugs that will also do.")
    and_interventions: Terms = Field([], description="Also required: comparator or combination.")
    listed_only: bool = Field(
        False, description="Leave out trials that only mention the condition or intervention."
    )
    text: Term = Field(None, description="Words that must all occur, anywhere in the record.")
    title: Term = Field(None, description="A phrase in the title or acronym.")
    outcome: Term = Field(None, description="A phrase in an outcome measure.")
    statuses: spellings.Statuses = Field([], description="Any of these.")
    phases: spellings.Phases = Field([], description="Any of these. PHASE3 includes phase 2/3.")
    study_type: spellings.StudyType = None
    designs: spellings.Designs = Field([], description="All of these.")
    sponsor: Term = Field(None, description="Lead sponsor.")
    collaborator: Term = None
    sponsor_classes: spellings.SponsorClasses = Field(
        [], description="Of the lead sponsor. Universities and hospitals are OTHER."
    )
    started_from: PartialDate = Field(None, description="Dates: YYYY[-MM[-DD]], inclusive.")
    started_to: PartialDate = None
    primary_completion_from: PartialDate = None
    primary_completion_to: PartialDate = None
    completed_from: PartialDate = None
    completed_to: PartialDate = None
    min_enrollment: int | None = Field(None, ge=0)
    max_enrollment: int | None = Field(None, ge=0)
    has_results: bool | None = Field(None, description="Results are posted in the registry.")
    age: float | None = Field(None, ge=0, le=130, description="Open to this age, in years.")
    age_group: spellings.AgeGroup = Field(None, description="Open to this age group.")
    sex: spellings.Sex = Field(None, description="Open to this sex.")
    place: Term = Field(
        None,
        description="A site's city, state, country or facility: 'Boston, MA'. With status "
        "RECRUITING, that site itself must be recruiting.",
    )
    near: Term = Field(None, description="A city to measure from: 'Portland, Maine'.")
    miles: float = Field(50, ge=1, le=500, description="Radius for `near`, 1 to 500; default 50.")
    cites_pmid: spellings.Pmids = Field([], description="Records that list one of these papers.")
    sort: Annotated[Sort, BeforeValidator(lambda sort: spellings.word(sort, _SORT_WORDS))] = Field(
        "relevance", description="newest and oldest go by start date."
    )
    expansions: SkipJsonSchema[list[Expansion]] = Field(default_factory=list)
    """Set by the tool. Without them, every term is searched for as it is written."""

    @field_validator("near")
    @classmethod
    def _is_a_known_city(cls, name: str | None) -> str | None:
        if name and not places.find_city(name):
            raise ValueError(
                "is not a known city: name one of 15,000 people or more, with its US state or "
                "its country, or use `place`"
            )
        return name

    @model_validator(mode="after")
    def _ranges_run_forwards(self) -> Self:
        for start, end in _RANGES.values():
            low, high = getattr(self, start), getattr(self, end)
            latest = last_day(high) if isinstance(high, str) else high
            if low is not None and latest is not None and low > latest:
                raise ValueError(f"`{start}` is after `{end}`")
        return self

    @property
    def conditions(self) -> list[str]:
        return list(filter(None, [self.condition, *self.or_conditions]))

    @property
    def interventions(self) -> list[str]:
        return list(filter(None, [self.intervention, *self.or_interventions]))

    @property
    def drug_groups(self) -> list[list[str]]:
        """A trial must match a term of each."""
        return list(filter(None, [self.interventions, *([n] for n in self.and_interventions)]))

    def expansion(self, term: str) -> Expansion | None:
        return next((each for each in self.expansions if each.term == term), None)

    def choices(self, terms: list[str]) -> list[list[str]]:
        """A record matches one of the terms if it has all the phrases of any one choice."""
        each = (found.choices if (found := self.expansion(t)) else [[t]] for t in terms)
        return list(map(list, dict.fromkeys(tuple(c) for choices in each for c in choices)))

    def class_words(self, terms: list[str]) -> list[str]:
        found = filter(None, map(self.expansion, terms))
        return list(dict.fromkeys(word for expansion in found for word in expansion.words))

    @property
    def is_only_ids(self) -> bool:
        """Whether it names trials and filters them no further, so that a lookup answers it."""
        return bool(self.nct_ids) and not self.without("nct_ids").filters

    @property
    def city(self) -> places.City | None:
        return places.find_city(self.near) if self.near else None

    @property
    def site_statuses(self) -> list[str]:
        """ "Recruiting in Boston" asks about the Boston site, and not only about the trial."""
        is_open = {"RECRUITING"} <= set(self.statuses) <= set(OPEN)
        return list(self.statuses) if is_open and (self.place or self.near) else []

    @property
    def needs_site_test(self) -> bool:
        """The registry cannot ask anything more of the site that lies within a radius."""
        return bool(self.near and (self.place or self.site_statuses))

    @property
    def accepted_site_statuses(self) -> list[str]:
        """The sites of a trial that has not opened have no status."""
        return self.site_statuses + ([""] if "NOT_YET_RECRUITING" in self.site_statuses else [])

    def site_test(self) -> Callable[[Site], bool]:
        """Whether one site meets `place`, `near` and the status all at once."""
        city, statuses = self.city, self.accepted_site_statuses
        place = places.read_place(self.place) if self.place else None
        return lambda site: (
            (not statuses or site.status in statuses)
            and (not city or city.miles_to(site) <= self.miles)
            and (not place or place.holds(site))
        )

    @property
    def filters(self) -> dict[str, tuple[str, ...]]:
        """Each filter in words, with the fields that it is made of."""
        listed = "listed " if self.listed_only else ""
        site = f"{_either(self.site_statuses)} site" if self.site_statuses else "site"
        named: list[tuple[str, Any, tuple[str, ...]]] = [
            ("among", self.nct_ids and count_of(len(self.nct_ids), "given trial"), ("nct_ids",)),
            (f"{listed}condition", " or ".join(self.conditions), ("condition", "or_conditions")),
            (
                f"{listed}intervention",
                " or ".join(self.interventions),
                ("intervention", "or_interventions", "class_members"),
            ),
            ("with", " and ".join(self.and_interventions), ("and_interventions",)),
            ("words", self.text, ("text",)),
            ("title", self.title, ("title",)),
            ("outcome", self.outcome, ("outcome",)),
            ("status", _among(self.statuses, Status), ("statuses",)),
            ("phase", _either(self.phases).replace("phase ", ""), ("phases",)),
            ("type", self.study_type and _either([self.study_type]), ("study_type",)),
            ("design", ", ".join(map(_DESIGNS.__getitem__, self.designs)), ("designs",)),
            ("lead sponsor", self.sponsor, ("sponsor",)),
            ("collaborator", self.collaborator, ("collaborator",)),
            ("sponsor class", _among(self.sponsor_classes, SponsorClass), ("sponsor_classes",)),
            *((name, self._range(*fields), fields) for name, fields in _RANGES.items()),
            (
                "results",
                {True: "posted", False: "not posted", None: ""}[self.has_results],
                ("has_results",),
            ),
            ("open to age", self.age is not None and f"{self.age:g}", ("age",)),
            ("open to ages", self.age_group and _either([self.age_group]), ("age_group",)),
            ("open to sex", self.sex and self.sex.lower(), ("sex",)),
            (f"{site} in", self.place, ("place",)),
            (
                f"{site} within",
                self.city and f"{self.miles:g} miles of {self.city.name}",
                ("near",),
            ),
            ("cites PMID", " or ".join(self.cites_pmid), ("cites_pmid",)),
        ]
        return {f"{name}: {value}": fields for name, value, fields in named if value}

    def without(self, *fields: str) -> "TrialQuery":
        """A plain query with these fields back at their defaults."""
        kept = TrialQuery.model_fields.keys() - set(fields)
        return TrialQuery.model_construct(**{name: getattr(self, name) for name in kept})

    def within(self, other: "TrialQuery") -> "TrialQuery":
        """Both queries' filters, in this one's order. A `ValueError` if they share a filter."""
        mine = set(self.filters.values())
        mine.discard(("designs",))
        if shared := [name for name, fields in other.filters.items() if fields in mine]:
            raise ValueError("; ".join(shared))
        theirs = [field for fields in other.filters.values() for field in fields]
        kept = {field: getattr(other, field) for field in theirs}
        kept["listed_only"] = self.listed_only or other.listed_only
        kept["designs"] = list(dict.fromkeys([*other.designs, *self.designs]))
        kept["expansions"] = [*other.expansions, *self.expansions]
        kept["miles"] = other.miles if other.near else self.miles
        return self.model_copy(update=kept)

    def __str__(self) -> str:
        return "; ".join(self.filters)

    def _range(self, start: str, end: str) -> str:
        low, high = getattr(self, start), getattr(self, end)
        if low is None:
            return "" if high is None else f"up to {high}"
        return f"from {low}" if high is None else str(low) if low == high else f"{low} to {high}"


class ResultSet(Data):
    """Trials that a conversation has found, kept as the search that finds them again."""

    name: str
    query: TrialQuery
    total: int


def first_day(partial_date: str) -> str:
    return f"{partial_date}-01-01"[:10]


def last_day(partial_date: str) -> str:
    year, month = f"{partial_date}-12".split("-")[:2]
    day = partial_date[8:] or monthrange(int(year), int(month))[1]
    return f"{year}-{month}-{day}"


def _among(codes: list[Any], every: Any) -> str:
    others = [code for code in get_args(every) if code not in codes]
    return f"any but {_either(others)}" if 0 < len(others) < len(codes) else _either(codes)


def _either(codes: list[Any]) -> str:
    return " or ".join("NIH" if code == "NIH" else label(code).lower() for code in codes)
