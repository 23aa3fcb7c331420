"""What the tools remember of a conversation."""

from pydantic import Field

from clinagent.answer import Data
from clinagent.sources.query import ResultSet


class Notes(Data):
    """Ids and search definitions only: the records themselves can be fetched again."""

    retrieved: list[str] = Field(default_factory=list)
    result_sets: list[ResultSet] = Field(default_factory=list)
    """Oldest first."""

    @classmethod
    def merged(cls, parts: list["Notes"]) -> "Notes":
        by_name: dict[str, ResultSet] = {}
        for found in (found for part in parts for found in part.result_sets):
            # A search that is run again becomes the latest.
            by_name.pop(found.name, None)
            by_name[found.name] = found
        return cls(
            retrieved=list(dict.fromkeys(id_ for part in parts for id_ in part.retrieved)),
            result_sets=list(by_name.values()),
        )
