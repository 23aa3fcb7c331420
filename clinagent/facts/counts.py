"""What ClinAgent's own code counted. What a model's code prints is never one of these."""

from collections.abc import Iterable
from dataclasses import replace

from clinagent.facts.fact import Fact, Value


def said(*lines: str) -> list[Fact]:
    """What a tool said of its own search: how many matched, and what it could not find."""
    return [Fact("", "count", "", " ".join(line.split())) for line in lines if line]


def rows(heading: str, *lines: str) -> list[Fact]:
    """The lines of one table, which the check keeps together."""
    return [replace(fact, heading=heading) for fact in said(*lines)]


def buckets(heading: str, counts: Iterable[tuple[str, int]], total: int, *, overlap: bool) -> Fact:
    values = tuple(
        Value(name, f"{name}: {count:,} ({round(100 * count / total, 1):g}%)", count, total)
        for name, count in counts
    )
    return Fact("", "count", heading, "", values, unit="trials", are_apart=not overlap)
