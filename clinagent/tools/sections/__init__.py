"""A trial as text and tables, one section at a time."""

from collections.abc import Callable
from typing import Literal

from clinagent.records.parts import Part
from clinagent.records.trial import Trial
from clinagent.tools.paging import Section
from clinagent.tools.sections import (
    design,
    eligibility,
    harms,
    participants,
    results,
    sites,
    summary,
)
from clinagent.tools.sections.focus import Focus

Name = Literal[
    "summary", "design", "results", "adverse_events", "eligibility", "sites", "flow", "baseline"
]

SECTIONS: dict[Name, tuple[Part, Callable[[Trial, Focus], Section]]] = {
    "summary": (Part.PROTOCOL, summary.section),
    "design": (Part.PROTOCOL, design.section),
    "results": (Part.RESULTS, results.section),
    "adverse_events": (Part.HARMS, harms.section),
    "eligibility": (Part.PROTOCOL, eligibility.section),
    "sites": (Part.SITES, sites.section),
    "flow": (Part.RESULTS, participants.flow),
    "baseline": (Part.RESULTS, participants.baseline),
}
