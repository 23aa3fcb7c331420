"""What part of a long section is wanted."""

import re
from dataclasses import dataclass

from clinagent.records.words import mentions
from clinagent.sources.places import City


@dataclass(frozen=True)
class Focus:
    find: str | None = None
    """Words to look for. Commas separate alternatives."""
    place: str | None = None
    city: City | None = None

    @property
    def phrases(self) -> list[str]:
        return [part.strip() for part in re.split(r"[,;|]| OR ", self.find or "") if part.strip()]

    def matches(self, *texts: str) -> bool:
        text = " ".join(texts)
        return not self.find or any(mentions(text, phrase) for phrase in self.phrases)
