"""What a drug class, a brand or a code in a search stands for."""

from typing import Literal

from pydantic import Field

from clinagent.answer import Data


class Expansion(Data):
    """Stored with its search, so that a watch or an export asks the same after the lists change."""

    term: str
    kind: Literal["class", "drug"]
    name: str = ""
    """A listed class's own."""
    words: list[str] = Field(default_factory=list)
    """Looked for only in names and titles: in a description, a class is background therapy."""
    members: list[str] = Field(default_factory=list)
    """A listed class's members, any of which will do; or a drug's ingredients, all of them."""
    codes: list[str] = Field(default_factory=list)
    from_model: list[str] = Field(default_factory=list)

    @property
    def drugs(self) -> list[str]:
        return [*self.members, *self.from_model]

    @property
    def choices(self) -> list[list[str]]:
        """A record matches if it has all the phrases of any one choice, or else the `words`."""
        if self.kind == "drug":
            return [[self.term], self.members]
        own = [] if self.words else [self.term]
        return [[phrase] for phrase in [*own, *self.drugs, *self.codes]]

    def __str__(self) -> str:
        members, named = ", ".join(self.members), ", ".join(self.from_model)
        if self.kind == "drug":
            return f"“{self.term}” was also searched for as {' with '.join(self.members)}."
        if self.members:
            codes = " and their code names" if self.codes else ""
            added = named and f" The model added these from its own knowledge: {named}."
            return (
                f"Searched for {self.name} as a class, and for these members{codes} from "
                f"ClinAgent's model-written list: {members}.{added}"
            )
        unlisted = f"ClinAgent has no list of the drugs in “{self.term}”"
        if named:
            return (
                f"{unlisted}, so the model named these from its own knowledge, and they were "
                f"searched for beside those words: {named}. Some may be wrong or missing."
            )
        return (
            f"{unlisted}, so only those words were searched for. Trials that name just the drug "
            "may be missing."
        )
