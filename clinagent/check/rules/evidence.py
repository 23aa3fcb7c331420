"""What a conversation knows besides its records."""

from dataclasses import dataclass, field

from clinagent.answer import Count


@dataclass(frozen=True)
class Evidence:
    """All empty for a text that comes from outside a conversation."""

    counts: list[Count] = field(default_factory=list)
    """What the tools counted, oldest first."""
    computed: list[str] = field(default_factory=list)
    """The output of code that the model wrote."""
    asked: str = ""
    """What people typed."""
    filters: list[str] = field(default_factory=list)
    """The filters of each search."""
    retrieved: list[str] = field(default_factory=list)
    """Ids of the records that were shown to the model."""
