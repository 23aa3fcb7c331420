"""What is known of a patient, from a note, a form or a record file."""

from typing import Literal

from pydantic import Field

from clinagent.answer.data import Data
from clinagent.records.text import count_of
from clinagent.records.units import DAYS

Sex = Literal["female", "male"]
FactKind = Literal["condition", "medicine", "procedure", "allergy", "observation", "note"]


class PatientFact(Data):
    """One thing about a patient."""

    text: str
    """A line that stands alone, with its value, unit, status and date: "eGFR 38 mL/min"."""
    kind: FactKind = "note"
    value: float | None = None
    """An exact measurement, which also stands in `text`. A bound such as ">60" has none."""
    unit: str = ""
    date: str = ""
    """As much of YYYY-MM-DD as is known."""


class Profile(Data):
    """A patient, with no identifier."""

    age: float | None = None
    """In years."""
    sex: Sex | None = None
    place: str = ""
    """A city, near which a site is wanted."""
    facts: list[PatientFact] = Field(default_factory=list)
    """Those of a file leave out age and sex."""
    conditions: list[str] = Field(default_factory=list)
    """Current conditions to search for, most important first. They go to the registry."""
    medicines: list[str] = Field(default_factory=list)
    """The names of current medicines."""
    notices: list[str] = Field(default_factory=list)
    """What the reader should know, such as that two results conflict."""
    from_file: bool = False
    """Its facts are from a record file, so a model sees them only by `CLINAGENT_SHARE_RECORDS`."""

    @property
    def person(self) -> str:
        """The age and sex in words, as far as they are known: "Female, 72 years old"."""
        age = ""
        if self.age is not None:
            days = self.age * DAYS["year"]
            unit = "year" if self.age >= 2 else "month" if days >= 60 else "day"
            age = f"{count_of(int(days / DAYS[unit] + 1e-3), unit)} old"
        return ", ".join(filter(None, [self.sex, age])).capitalize()

    @property
    def lines(self) -> list[str]:
        """The facts as a model is shown them, numbered from 1."""
        return [*filter(None, [self.person]), *(fact.text for fact in self.facts)]
