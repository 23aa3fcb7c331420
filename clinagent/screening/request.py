"""What is asked of a screening, and what a conversation keeps of one."""

from contextlib import suppress
from typing import Any

from pydantic import Field, ValidationError

from clinagent.answer import Data, PatientData
from clinagent.answer.screening import TrialVerdict
from clinagent.errors import ClinAgentError
from clinagent.screening.profile import Profile, Sex
from clinagent.sources.query import TrialQuery
from clinagent.tools.search_trials import SearchTrials

USUALLY_READ = 10
MOST_READ = 50
NO_NOTE = "Screen a patient."
"""The question that a form or a file asks."""

# The other filters could carry a patient's medicine or result to the registry.
_NARROWING = {"statuses", "phases", "study_type", "sponsor", "sponsor_classes", "miles"}
_SEXES: dict[str | None, Sex] = {"FEMALE": "female", "MALE": "male"}


class DeclinedError(ClinAgentError):
    """There is no screening, for a reason that the asker can put right."""


class Form(Data):
    """What a person typed into separate fields. It overrides a note or a file."""

    conditions: list[str] = Field(default_factory=list)
    medicines: list[str] = Field(default_factory=list)
    age: float | None = None
    sex: Sex | None = None
    place: str = ""


class Request(Data):
    """A screening that is asked for. Its note, if it has one, is the question's text."""

    record: Profile | None = None
    """Read from a file, which then takes the note's place."""
    form: Form = Form()
    trials: list[str] = Field(default_factory=list)
    """NCT IDs or names. With none, trials are searched for."""
    limit: int = USUALLY_READ
    suggested: Form = Form()
    """From a model's tool call, for whatever the note's reading leaves open."""
    filters: TrialQuery = TrialQuery()
    result_set: str = ""
    """An earlier search or list, to take the trials from."""

    @property
    def patient_data(self) -> PatientData:
        return "file" if self.record else "note"

    @classmethod
    def of_call(cls, arguments: dict[str, Any]) -> "Request":
        """From `search_trials`. A wrong argument is passed over, since the note is read anyway."""
        sound: dict[str, Any] = {}
        for name, value in arguments.items():
            with suppress(ValidationError):
                alone = SearchTrials.model_validate({name: value, "screen": True})
                sound |= alone.model_dump(exclude_defaults=True)
        call = SearchTrials.model_construct(**sound)
        return cls(
            trials=[*call.nct_ids, *call.names],
            suggested=Form(
                conditions=call.conditions,
                age=call.age,
                sex=_SEXES.get(call.sex),
                place=call.near or call.place or "",
            ),
            filters=TrialQuery(**{name: sound[name] for name in _NARROWING & sound.keys()}),
            result_set=call.result_set,
        )


class Case(Data):
    """A patient who was screened, kept with that turn so that a follow-up can add to it."""

    profile: Profile
    trials: list[str] = Field(default_factory=list)
    """The NCT IDs that were asked about, if the trials were not searched for."""
    limit: int = USUALLY_READ
    filters: TrialQuery = TrialQuery()
    verdicts: dict[str, TrialVerdict] = Field(default_factory=dict)
    """Those of the latest worksheet."""
    added: list[str] = Field(default_factory=list)
    """The facts that a follow-up brought."""


class Thread(Data):
    """What went before a question in its conversation."""

    case: Case | None = None
    """The patient who was screened last."""
    is_own: bool = True
    """This asker described that patient. Another's facts must go when that person is forgotten."""
    said: list[str] = Field(default_factory=list)
    """This asker's messages since then."""
