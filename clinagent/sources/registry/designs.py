"""What each design filter asks of a record: one meaning, for the service and for local records."""

from dataclasses import dataclass

from clinagent.records.vocabulary import DesignFeature


@dataclass(frozen=True)
class Test:
    area: str
    """The registry's name for the field."""
    column: str
    """Where the local index keeps its values."""
    codes: tuple[str, ...]
    or_intervention: str = ""
    """A word in an intervention's name that will do instead."""


TESTS: dict[DesignFeature, Test] = {
    "RANDOMIZED": Test("DesignAllocation", "other", ("RANDOMIZED",)),
    "BLINDED": Test("DesignMasking", "other", ("SINGLE", "DOUBLE", "TRIPLE", "QUADRUPLE")),
    "DOUBLE_BLIND": Test("DesignMasking", "other", ("DOUBLE", "TRIPLE", "QUADRUPLE")),
    # Crossover trials and old records often give a placebo and have no arm of that type.
    "PLACEBO_CONTROLLED": Test("ArmGroupType", "drug_detail", ("PLACEBO_COMPARATOR",), "placebo"),
}
