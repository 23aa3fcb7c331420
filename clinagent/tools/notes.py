"""What the tools remember of a conversation."""

from typing import Any

from pydantic import Field, model_validator

from clinagent.answer import Data
from clinagent.sources.query import ResultSet
from clinagent.tools import basis

MOST_CHARACTERS = 20_000
_FIGURES = ("counted", "estimated", "computed")


class Call(Data):
    tool: str
    arguments: dict[str, Any]


class Notes(Data):
    """No records, which can be fetched again: only ids, searches and what was worked out."""

    retrieved: list[str] = Field(default_factory=list)
    read_from: dict[str, str] = Field(default_factory=dict)
    """How much was read of each paper, by each of its ids."""
    result_sets: list[ResultSet] = Field(default_factory=list)
    """Oldest first."""
    counted: list[str] = Field(default_factory=list)
    """What ClinAgent's own code counted, as lines."""
    estimated: list[str] = Field(default_factory=list)
    """What it worked out for evidence tables, as lines."""
    computed: list[str] = Field(default_factory=list)
    """The output of model-written code."""
    shown: list[str] = Field(default_factory=list)
    """Ids that the last answer was about, in the reader's order: what "it" means."""
    topic: str = ""
    """What was asked about them, which "what about X?" asks again."""
    listed: list[str] = Field(default_factory=list)
    """The last list of several: what "the second one" counts in."""
    last_call: Call | None = None
    """The last tool call that succeeded."""

    @model_validator(mode="before")
    @classmethod
    def _from_pairs(cls, stored: dict[str, Any]) -> dict[str, Any]:
        """Stored turns may hold their counts as labels and values."""
        lines = [f"{label}: {value:,.12g}" for label, value in stored.get("counts", [])]
        return {"counted": lines, **stored}

    @property
    def citable(self) -> set[str]:
        """A paper may be cited by its PMC id too."""
        return {*self.retrieved, *self.read_from}

    def bounded(self) -> "Notes":
        """With only the latest counts and output, for storing."""
        latest = {name: _latest(getattr(self, name)) for name in _FIGURES}
        return self.model_copy(update=latest)

    def without_figures(self) -> "Notes":
        return self.model_copy(update={name: [] for name in _FIGURES})

    @classmethod
    def merged(cls, parts: list["Notes"]) -> "Notes":
        by_name: dict[str, ResultSet] = {}
        for found in (found for part in parts for found in part.result_sets):
            # A search that is run again becomes the latest.
            by_name.pop(found.name, None)
            by_name[found.name] = found
        return cls(
            retrieved=list(dict.fromkeys(id_ for part in parts for id_ in part.retrieved)),
            read_from=basis.merged(*(part.read_from for part in parts)),
            result_sets=list(by_name.values()),
            counted=list(dict.fromkeys(line for part in parts for line in part.counted)),
            estimated=list(dict.fromkeys(line for part in parts for line in part.estimated)),
            computed=[text for part in parts for text in part.computed],
            shown=next((part.shown for part in parts[::-1] if part.shown), []),
            topic=next((part.topic for part in parts[::-1] if part.shown), ""),
            listed=next((part.listed for part in parts[::-1] if part.listed), []),
            last_call=next((part.last_call for part in parts[::-1] if part.last_call), None),
        )


def _latest(texts: list[str]) -> list[str]:
    kept = list(texts)
    while sum(map(len, kept)) > MOST_CHARACTERS:
        del kept[0]
    return kept
