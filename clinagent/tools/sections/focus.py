"""What part of a long section is wanted."""

import re
from dataclasses import dataclass

from clinagent.records.synonyms import with_synonyms
from clinagent.records.words import mentions, tokens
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
        if not self.find:
            return True
        text = with_synonyms(" ".join(texts))
        return any(mentions(text, phrase) for phrase in self.phrases)

    def table_name(self, base: str) -> str:
        """Distinct for each focus, so that a second look does not replace the first one's table."""
        wanted = f"{self.find or ''} {self.place or ''} {self.city.name if self.city else ''}"
        return "-".join([base, *tokens(wanted)])[:60]
